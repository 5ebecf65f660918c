package enginetest_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
)

var (
	differentialFactor = flag.Int("differential.factor", 1, "multiplies the rounds of TestDifferential")
	differentialSeed   = flag.Int("differential.seed", 0, "the seed of its first round")
)

// contender is a source that must agree with the reference in differential_reference_test.go.
type contender struct {
	name    string
	rounds  int
	open    func(testing.TB) tableLoader
	noDates bool // it holds a date as its midnight
	noSQL   bool // it cannot run a filter
	slow    bool // it is spared the second run, with merging off

	milliseconds bool // it holds no finer times
}

// tableLoader makes a source that holds a table, and says which columns it could not store.
type tableLoader func(t testing.TB, table string, zone *time.Location, columns []dialecttest.Column) (source dq.Source, leftOut map[string]string)

func contenders() []contender {
	return []contender{
		{name: "Go structs", rounds: 12, open: func(testing.TB) tableLoader { return loadStructs }, noSQL: true, noDates: true},
		{name: "Go maps", rounds: 12, open: func(testing.TB) tableLoader { return loadMaps }, noSQL: true, noDates: true},
		{name: "SQLite", rounds: 12, open: loadInto(sqliteEngine)},
		{name: "PostgreSQL", rounds: 12, open: loadInto(postgresEngine)},
		{name: "MySQL", rounds: 12, open: loadInto(mysqlEngine)},
		{name: "MariaDB", rounds: 12, open: loadInto(mariadbEngine)},
		{name: "DuckDB", rounds: 12, open: loadInto(duckdbEngine)},
		{name: "ClickHouse", rounds: 8, open: loadInto(clickhouseEngine)},
		{name: "Trino", rounds: 2, open: loadInto(trinoEngine), slow: true},
		{name: "Presto", rounds: 4, open: loadInto(prestoEngine), slow: true, milliseconds: true},
		{name: "Spark", rounds: 2, open: loadInto(oddSpark), slow: true},
		{name: "Hive", rounds: 2, open: loadInto(hiveEngine), slow: true},
	}
}

func loadInto(engine func(testing.TB) dialecttest.Engine) func(testing.TB) tableLoader {
	return func(t testing.TB) tableLoader {
		e := engine(t)
		return func(t testing.TB, table string, _ *time.Location, columns []dialecttest.Column) (dq.Source, map[string]string) {
			return dq.SQL(e.DB, e.Dialect), e.Load(t, table, columns...)
		}
	}
}

func sqliteEngine(t testing.TB) dialecttest.Engine {
	db, err := sqlite.Open(":memory:")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return dialecttest.Engine{
		Dialect: sqlite.Dialect(), DB: db, NaN: "'NaN'", Infinity: "9e999",
		Types: map[dialecttest.ColumnType]string{dialecttest.FoldedText: "TEXT COLLATE NOCASE", dialecttest.Instant: "TIMESTAMPTZ"},
	}
}

// TestDifferential runs random rules on random tables. A round's name is its seed.
func TestDifferential(t *testing.T) {
	t.Parallel()
	for _, c := range contenders() {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			load := c.open(t)
			for i := range c.rounds * *differentialFactor {
				seed := *differentialSeed + i
				t.Run(fmt.Sprint(seed), func(t *testing.T) { c.playRound(t, load, seed) })
			}
		})
	}
}

func (c contender) playRound(t *testing.T, load tableLoader, seed int) {
	g := newRuleGenerator(rand.New(rand.NewPCG(uint64(seed), 0)), fmt.Sprint("round_", seed), !c.noSQL, c.milliseconds)
	g.datesAsTimes = c.noDates
	source, leftOut := load(t, g.table, g.zone, g.columns)
	suite := dq.Suite{Table: g.table, Timezone: g.zone.String(), Where: g.scope.sql}
	var trials []ruleTrial
	for i := range 60 {
		trial := g.trial()
		if slices.ContainsFunc(trial.reads, func(name string) bool { return leftOut[name] != "" }) {
			continue
		}
		named := trial.spec
		named.Name = fmt.Sprint("rule ", i)
		trials, suite.Rules = append(trials, trial), append(suite.Rules, named)
	}
	for _, merging := range []bool{true, false} {
		if !merging && c.slow {
			break
		}
		report, err := dq.NewRunner(source).Run(t.Context(), suite, dq.WithMerging(merging), dq.WithConcurrency(2))
		if !errors.Is(err, dq.ErrBlocked) {
			require.NoError(t, err)
		}
		require.Len(t, report.Results, len(trials))
		for i, trial := range trials {
			if faults := g.disagreements(trial, report.Results[i]); faults != nil {
				t.Errorf("%s, merging %t, in %s where %q:\n%q\n%s", trial.spec.ID(), merging, g.zone, suite.Where, faults, g.show(trial.reads))
			}
		}
	}
}

func (g *ruleGenerator) show(names []string) (text string) {
	for _, c := range g.columns {
		if slices.Contains(names, c.Name) {
			text += fmt.Sprintf("%s: %#v\n", c.Name, c.Values)
		}
	}
	return text
}
