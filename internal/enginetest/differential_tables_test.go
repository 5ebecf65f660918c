package enginetest_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/assay/assay/dialect/dialecttest"
)

// ruleGenerator makes one random table, and random rules for it.
type ruleGenerator struct {
	*rand.Rand
	table   string
	zone    *time.Location
	columns []dialecttest.Column
	rows    []refRow
	hasSQL  bool
	scope   refFilter

	datesAsTimes bool // the source has no type for dates, and holds their midnights
	milliseconds bool // the source holds no finer times
}

func oneOf[T any](g *ruleGenerator, choices ...T) T { return choices[g.IntN(len(choices))] }

func newRuleGenerator(r *rand.Rand, table string, hasSQL, milliseconds bool) *ruleGenerator {
	g := &ruleGenerator{Rand: r, table: table, hasSQL: hasSQL, milliseconds: milliseconds}
	g.zone, _ = time.LoadLocation(oneOf(g, "UTC", "Asia/Kolkata", "America/New_York"))
	for range oneOf(g, 1, 3, 12, 25, 40, 40) {
		g.rows = append(g.rows, refRow{})
	}
	for _, c := range []dialecttest.Column{
		{Name: "small", Type: dialecttest.SmallInteger}, {Name: "big", Type: dialecttest.Integer},
		{Name: "price", Type: dialecttest.Decimal}, {Name: "ratio", Type: dialecttest.Double}, {Name: "wild", Type: dialecttest.Double},
		{Name: "word", Type: dialecttest.Text}, {Name: "tag", Type: dialecttest.Text}, {Name: "folded", Type: dialecttest.FoldedText},
		{Name: "dated", Type: dialecttest.Date}, {Name: "clock", Type: dialecttest.Timestamp}, {Name: "moment", Type: dialecttest.Instant},
	} {
		nulls := oneOf(g, 0, 0.1, 0.1, 0.3, 0.3, 0.9)
		for _, row := range g.rows {
			var value any
			if g.Float64() >= nulls {
				value = g.value(c.Name)
			}
			c.Values, row[c.Name] = append(c.Values, value), newRefCell(c.Type, value, g.zone)
		}
		g.columns = append(g.columns, c)
	}
	g.scope = g.filter()
	return g
}

// value draws from few enough values that they repeat, and meet the bounds of rules.
func (g *ruleGenerator) value(column string) any {
	switch column {
	case "small":
		return int64(g.IntN(9) - 3)
	case "big":
		return oneOf[int64](g, 0, 0, 1<<31, 1<<53, -1<<53, math.MaxInt64-4, math.MinInt64+4) + int64(g.IntN(7)-3)
	case "price":
		return fmt.Sprintf("%.2f", float64(oneOf(g, g.IntN(9)*50-150, g.IntN(900)-300))/100)
	case "ratio":
		return oneOf(g, float64(g.IntN(60)-20)/10, float64(g.IntN(9)-3), g.NormFloat64())
	case "wild":
		return oneOf(g, math.NaN(), math.Inf(1), math.Inf(-1), 0, 1, -1, 2.5, 3, 0.1, -0.5, 2, 4)
	case "word":
		return g.text(g.IntN(5))
	case "tag", "folded":
		return oneOf(g, "a", "A", "a ", "á", "", " ", "b", "ab", "ß", "ss")
	case "dated":
		return g.day()
	}
	first, last := " 00:00:00.000001", " 23:59:59.999999"
	if g.milliseconds {
		first, last = " 00:00:00.001", " 23:59:59.999"
	}
	return g.day() + oneOf(g, " 00:00:00", first, " 04:00:00", " 05:00:00", " 18:30:00", last)
}

// day is near the start of daylight saving in New York.
func (g *ruleGenerator) day() string { return fmt.Sprintf("2026-03-%02d", 7+g.IntN(3)) }

func (g *ruleGenerator) text(length int) string {
	var text strings.Builder
	for range length {
		text.WriteRune(oneOf(g, []rune(oneOf(g, "ab1", "aAbBk01 ", "-_.%'\"\\]^&#?\n\r\t", "éÉß中１😀\u212a\u3000\u00a0\u0085"))...))
	}
	return text.String()
}

func (g *ruleGenerator) pattern(depth int) string {
	switch n := g.IntN(10); {
	case depth == 0 || n < 2:
		return oneOf(g, "a", "b", "A", "k", "1", " ", "é", "ß", "中", "😀", `\.`, `\\`, `\]`, `\^`, "-", "&", "#", "'", "%", `\n`, `\x{3000}`,
			".", ".", ".", `\d`, `\D`, `\w`, `\W`, `\s`, `\S`, `[a-k]`, `[^a]`, `[^\n]`, `[\]\\^&-]`, `[[:alpha:]]`, `[[:punct:]]`, `\p{Han}`, `[é-ü]`,
			"^", "$", `\z`, oneOf(g, `\b`, `\B`, `\pL`, `(?m:$)`, "a", "a"))
	case n < 5:
		return g.pattern(depth-1) + g.pattern(depth-1)
	case n < 6:
		return "(" + g.pattern(depth-1) + "|" + oneOf(g, g.pattern(depth-1), g.pattern(depth-1), "") + ")"
	case n < 7:
		return "(?" + oneOf(g, "i", "i", "s", "U") + ":" + g.pattern(depth-1) + ")"
	}
	return "(?:" + g.pattern(depth-1) + ")" + oneOf(g, "*", "*", "+", "?", "*?", "{2}", "{0,2}", "{1,}", "{0}")
}

// refFilter is a condition both as SQL and as Go. The zero one keeps every row.
type refFilter struct {
	sql  string
	test func(small int64) bool // of a value that is not NULL
	null bool                   // whether it holds for NULL
}

func (f refFilter) keeps(row refRow) bool {
	if small := row["small"]; f.sql != "" && !small.null {
		return f.test(small.number.Num().Int64())
	}
	return f.sql == "" || f.null
}

func (g *ruleGenerator) filter() refFilter {
	n := int64(g.IntN(3))
	filters := []refFilter{
		{}, {}, {}, {},
		{sql: fmt.Sprintf("small <> %d", n), test: func(x int64) bool { return x != n }},
		{sql: fmt.Sprintf("small > %d or small is null", n), test: func(x int64) bool { return x > n }, null: true},
	}
	if f := oneOf(g, filters...); g.hasSQL {
		return f
	}
	return refFilter{}
}
