package enginetest_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// randomDocument has the keys a, b, l and o.a, each of which may be missing or of any type.
func randomDocument(random *rand.Rand) any {
	scalar := func() string {
		return pick(random, `0`, `1`, `2`, `-3`, `2.5`, `1e1`, `"1"`, `"x"`, `"X "`, `""`, `"中"`, `true`, `false`, `null`, `[]`, `[7]`)
	}
	list := func() string {
		return pick(random, "[]", "["+scalar()+"]", "["+scalar()+", "+scalar()+"]", "[1, 2]", scalar())
	}
	var fields []string
	for _, field := range []string{`"a": ` + scalar(), `"b": ` + scalar(), `"l": ` + list(), `"o": {"a": ` + scalar() + `}`} {
		if random.IntN(6) > 0 {
			fields = append(fields, field)
		}
	}
	if random.IntN(12) == 0 {
		return pick[any](random, nil, `{"a": `, `7`, `null`)
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

// damaged returns one of some texts, often with one character changed.
func damaged(random *rand.Rand, texts []string) any {
	text := []rune(pick(random, texts...))
	if random.IntN(2) == 0 {
		text[random.IntN(len(text))] = pick(random, []rune("0123 .-+eZ")...)
	}
	return string(text)
}

// Engines must read paths and text as the engine for Go values does, which shares no SQL with them.
func TestDifferentialOnUntypedData(t *testing.T) {
	t.Parallel()
	for _, c := range contenders() {
		if c.noSQL {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			load := c.open(t)
			for i := range (c.rounds + 3) / 4 * *differentialFactor {
				seed := *differentialSeed + i
				t.Run(fmt.Sprint(seed), func(t *testing.T) { c.playUntypedRound(t, load, seed) })
			}
		})
	}
}

func (c contender) playUntypedRound(t *testing.T, load tableLoader, seed int) {
	random := rand.New(rand.NewPCG(uint64(seed), 2))
	suite := dq.Suite{Table: fmt.Sprint("untyped_", seed), Timezone: "Asia/Kolkata", ReadAs: map[string]string{}}
	columns := []dialecttest.Column{{Name: "id", Type: dialecttest.Integer}, {Name: "doc", Type: dialecttest.Text}}
	const rows = 40
	for id := range rows {
		columns[0].Values = append(columns[0].Values, int64(id))
		columns[1].Values = append(columns[1].Values, randomDocument(random))
	}
	var candidates []rules.Rule
	for i, texts := range [][]string{
		{"number", "10.25", "-0.5", "1e2"}, {"integer", "120", "-7", "3.0"}, {"boolean", "t", "No", "1"},
		{"yyyyMMdd", "20240229", "20261231"}, {"yyyy/M/d H:mm", "2026/1/5 9:30", "2026/11/30 23:00"},
		{"epoch_seconds", "1767571200", "86400"},
		{"timestamp", "2026-01-05", "2026-01-05 10:00", "2026-01-05T10:00:00.25Z", "2026-01-05 10:00:00-03:30"},
	} {
		column := dialecttest.Column{Name: fmt.Sprint("read", i), Type: dialecttest.Text}
		for range rows {
			value := damaged(random, texts[1:])
			if text, _ := value.(string); strings.HasPrefix(texts[1], "20") && (text < "2000" || text > "2100") { // ClickHouse has few years.
				value = nil
			}
			column.Values = append(column.Values, value)
		}
		columns = append(columns, column)
		suite.ReadAs[column.Name] = texts[0]
		candidates = append(candidates, rules.Max(column.Name).GroupBy("id"), rules.Unique(column.Name))
	}
	never := expect.Equal(0)
	for _, path := range []string{"doc.a", "doc.o.a", "doc.l[*]"} {
		candidates = append(candidates,
			rules.NotNull(path), rules.NotEmpty(path), rules.Complete(path), rules.Between(path, 0, 2), rules.In(path, 1, 10),
			rules.NotIn(path, "x", "1"), rules.Matches(path, `.`).Nulls(rules.NullsFail), rules.Length(path, 1, 1),
			rules.Compare(path, "=", "id"), rules.Compare(path, "<", "doc.b"), rules.In(path, true),
			rules.Negative(path).PassRate(never), rules.In(path, "x").PassRate(never),
			rules.Length(path, 2, 9).PassRate(never), rules.Compare(path, ">", "doc.b").PassRate(never))
	}
	candidates = append(candidates, rules.Unique("doc.a"), rules.Sum("doc.b").GroupBy("id"), rules.DistinctCount("doc.a").GroupBy("id"),
		rules.References("doc.a").To(suite.Table, "id"), rules.Compare("doc.a", "=", "doc.b"), rules.NotEmpty("doc.l"))
	if c.name == "Hive" || (c.name == "Spark" && isSpark3(t, enginetest.Spark(t).DB)) { // They have no paths into JSON.
		candidates = candidates[:2*len(suite.ReadAs)]
	}
	random.Shuffle(len(candidates), reflect.Swapper(candidates))
	suite.Rules = candidates
	if c.slow {
		suite.Rules = candidates[:6]
	}

	source, _ := load(t, suite.Table, time.UTC, columns)
	got, _ := dq.NewRunner(source).Run(t.Context(), suite, dq.WithConcurrency(2))
	want, err := dq.NewRunner(dq.Slice(asMaps(t, time.UTC, columns))).Run(t.Context(), suite)
	require.NotNil(t, want, "%v", err)
	for i, w := range want.Results {
		g := got.Results[i]
		require.NoError(t, errors.Join(w.Err, g.Err), w.ID)
		require.Len(t, g.Groups, len(w.Groups), w.ID)
		assert.Equal(t, fmt.Sprint(w.Metrics), fmt.Sprint(g.Metrics), "%s\n%q", w.ID, columns[1].Values)
		for id, group := range w.Groups {
			assert.Equal(t, fmt.Sprint(group.Metrics), fmt.Sprint(g.Groups[id].Metrics), "%s in row %d", w.ID, id)
		}
	}
}
