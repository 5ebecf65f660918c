package golden

import (
	"database/sql/driver"
	"slices"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// transcribe adds the statements with which work reads rows, first on the suite's database and then on the replica.
func (s *script) transcribe(title string, own, other *database, work func(*dq.Runner) error) {
	s.heading(title)
	require.NoError(s.t, work(runner(own.source(), dq.WithSource("replica", other.source()))), title)
	for _, statement := range own.planned {
		s.statement(statement)
	}
	for _, statement := range other.planned {
		s.comment("On replica:")
		s.statement(statement)
	}
}

// run measures one rule. The verdict does not matter, but the rule must not end in an error.
func (s *script) run(title string, own, other *database, rule rules.Rule, options ...dq.Option) {
	s.transcribe(title, own, other, func(r *dq.Runner) error {
		report, err := r.Run(s.t.Context(), orders(rule), options...)
		if report == nil || report.Results[0].Status == dq.StatusError {
			return err
		}
		return nil
	})
}

func (s *script) listRows(title string, rule rules.Rule, columns ...string) {
	s.transcribe(title, s.open(), s.open(), func(r *dq.Runner) error {
		shown := dq.WithFailingRows(dq.RowOptions{Columns: columns})
		for _, err := range r.FailingRows(s.t.Context(), orders(rule), rule.Spec().ID(), shown) {
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *script) failingRows() {
	s.listRows("a row rule with a filter", rules.Positive("id").Where("amount > 0"), "id", "name", "clock")
	s.listRows("repeated keys", rules.Unique("name"), "id")
	s.listRows("orphans", rules.References("name").To("archive", "name"), "id")
	s.listRows("a pattern that is matched in Go", rules.Matches("name", `(?=a)a`), "id")
	s.listRows("the user's query", rules.SQLRows("SELECT id FROM orders WHERE amount < 0"))

	shown := dq.WithFailingRows(dq.RowOptions{Limit: 5, Columns: []string{"id"}})
	twoRowsOneNull := answer{dialect.PurposeTotals, [][]driver.Value{{int64(2), int64(1)}}}
	s.run("a run that reports the first five", s.open(twoRowsOneNull), s.open(), rules.NotNull("name"), shown)

	s.heading("the query for people to run")
	rule := rules.NotNull("name")
	query, err := runner(s.open().source()).FailingRowsSQL(s.t.Context(), orders(rule), rule.Spec().ID(), shown)
	require.NoError(s.t, err)
	s.statement(query)
}

func (s *script) compare() {
	inOne := rules.SameRows(archive, "id").Columns("amount").Tolerance(0.01)
	s.explain("in one database, with a tolerance and groups", orders(inOne.GroupBy("name")))
	s.listRows("in one database: the differences", inOne)

	streamed := dq.WithChecksums(false)
	inTwo := rules.SameRows(replica, "name").Columns("amount", "clock")
	s.explain("in two databases, as sorted streams", orders(inTwo), streamed)
	s.explain("references in two databases", orders(rules.References("id").ToTarget(replica)))

	subtypes := s.present("enum", "uuid", "ipv6", "json", "time_of_day", "duration")
	if len(subtypes) > 0 {
		s.explain("subtypes in two databases", orders(rules.SameRows(replica, "id").Columns(subtypes...)), streamed)
	}
}

// checksums compares two databases of 128 rows that differ in the last of three ranges. Only that range
// is then read. An engine without checksums reads every row.
func (s *script) checksums() {
	compare := func(title string, rule rules.Rule, width int64, survey ...driver.Value) {
		sums := func(last int64) answer {
			return answer{dialect.PurposeRows, [][]driver.Value{
				{int64(0), int64(43), int64(7)},
				{width, int64(43), int64(8)},
				{2 * width, int64(42), last},
			}}
		}
		own, other := s.open(), s.open()
		if s.hasChecksums() {
			own.answers = []answer{{dialect.PurposeTotals, [][]driver.Value{survey}}, sums(1)}
			other.answers = []answer{sums(2)}
		}
		s.run(title, own, other, rule, dq.WithChecksums(true))
	}
	columns := s.present("amount", "ratio", "paid", "day", "clock", "instant", "uuid")
	byID := rules.SameRows(replica, "id").Columns(columns...)
	compare("ranges of an integer key", byID, 43, int64(128), int64(0), int64(129))
	compare("ranges of the hash of a text key", rules.SameRows(replica, "name"), 1, int64(128))
}

// present returns the columns that the engine can store.
func (s *script) present(columns ...string) []string {
	return slices.DeleteFunc(columns, func(column string) bool { return !s.has(column) })
}

func (s *script) hasChecksums() bool {
	operands := []dialect.Operand{
		{SQL: "a", Type: dialect.Type{Kind: dialect.Text}},
		{SQL: "1", Type: dialect.Type{Kind: dialect.Integer}},
	}
	_, err := s.Dialect.Render(dialect.Operation{Op: dialect.OpHash, Args: operands})
	return err == nil
}
