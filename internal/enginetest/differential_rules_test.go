package enginetest_test

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// ruleTrial is a rule, with how the reference works out its metrics from the rows of one group.
type ruleTrial struct {
	spec    rules.Spec
	reads   []string
	filter  refFilter
	metrics func(rows []refRow, nulls rules.Nulls) refMetrics
}

// trial mostly makes rules that share a statement, which keeps a round short on a slow engine.
func (g *ruleGenerator) trial() (t ruleTrial) {
	switch n := g.IntN(30); {
	case n < 8:
		t = g.patternTrial()
	case n < 12:
		t = g.textTrial()
	case n < 17:
		t = g.rangeTrial()
	case n < 21:
		t = g.comparisonTrial()
	case n < 27:
		t = g.valueTrial()
	default:
		t = g.ownStatementTrial()
	}
	t.filter = g.filter()
	if t.filter.sql != "" {
		t.spec.Where = []string{t.filter.sql}
	}
	if g.IntN(5) == 0 {
		t.spec.GroupBy = []string{oneOf(g, "small", "tag", "tag", "dated")}
	}
	t.reads = slices.Concat(t.spec.Columns, t.spec.To.Columns, t.spec.GroupBy, []string{t.spec.Other, "small"})
	return t
}

// rowTrial is a rule that skips the rows where any of its columns is NULL.
func (g *ruleGenerator) rowTrial(rule rules.RowRule, passes func(x refCell, row refRow) bool) ruleTrial {
	spec := rule.Nulls(oneOf(g, "", "", rules.NullsPass, rules.NullsFail)).Spec()
	return ruleTrial{spec: spec, metrics: func(rows []refRow, nulls rules.Nulls) refMetrics {
		var passed, skipped int
		for _, row := range rows {
			if x := row[spec.Columns[0]]; x.null || row[spec.Other].null {
				skipped++
			} else if passes(x, row) {
				passed++
			}
		}
		return refTally(len(rows), passed, skipped, nulls)
	}}
}

func (g *ruleGenerator) patternTrial() ruleTrial {
	column, pattern := oneOf(g, "word", "word", "word", "folded", "small"), g.pattern(3)
	anywhere, whole := regexp.MustCompile(pattern), regexp.MustCompile(`\A(?:`+pattern+`)\z`)
	return oneOf(g,
		g.rowTrial(rules.Matches(column, pattern), func(x refCell, _ refRow) bool { return whole.MatchString(x.text) }),
		g.rowTrial(rules.NotMatches(column, pattern), func(x refCell, _ refRow) bool { return !whole.MatchString(x.text) }),
		g.rowTrial(rules.ContainsMatch(column, pattern), func(x refCell, _ refRow) bool { return anywhere.MatchString(x.text) }),
	)
}

func (g *ruleGenerator) textTrial() ruleTrial {
	column, keyword, low := oneOf(g, "word", "tag", "folded"), g.text(1), g.IntN(3)
	list := []string{g.value("tag").(string), g.value("tag").(string), g.text(1), oneOf(g, g.rows...)["word"].text}
	return oneOf(g,
		g.rowTrial(rules.Contains(column, keyword), func(x refCell, _ refRow) bool { return strings.Contains(x.text, keyword) }),
		g.rowTrial(rules.In(column, list...), func(x refCell, _ refRow) bool { return slices.Contains(list, x.text) }),
		g.rowTrial(rules.NotIn(column, list...), func(x refCell, _ refRow) bool { return !slices.Contains(list, x.text) }),
		g.rowTrial(rules.NotEmpty(column), func(x refCell, _ refRow) bool { return x.text != "" }),
		g.rowTrial(rules.NoWhitespace(column), func(x refCell, _ refRow) bool { return !strings.ContainsFunc(x.text, unicode.IsSpace) }),
		g.rowTrial(rules.Length(column, low, low+1), func(x refCell, _ refRow) bool {
			n := utf8.RuneCountInString(x.text)
			return n == low || n == low+1
		}),
	)
}

// bound gives an end of a range, and the first and last points of the column's scale that it covers.
func (g *ruleGenerator) bound(column string) (v expect.Value, first, last *big.Rat) {
	switch column {
	case "dated", "clock", "moment":
		at, _ := time.ParseInLocation(time.DateTime, g.value("clock").(string), oneOf(g, g.zone, time.UTC))
		if g.IntN(2) == 0 {
			return expect.ValueOf(at), refSeconds(at), refSeconds(at)
		}
		day := time.Date(at.Year(), at.Month(), at.Day(), 0, 0, 0, 0, g.zone)
		return expect.Date(day.Date()), refSeconds(day), refSeconds(day.AddDate(0, 0, 1).Add(-time.Nanosecond))
	case "big":
	default:
		column = oneOf(g, "small", "price")
	}
	d := decimal.RequireFromString(fmt.Sprint(g.value(column)))
	if column != "big" && g.IntN(4) == 0 {
		d = d.Add(decimal.New(5, -3))
	}
	return expect.ValueOf(d), d.Rat(), d.Rat()
}

func (g *ruleGenerator) rangeTrial() ruleTrial {
	column := oneOf(g, "small", "big", "price", "ratio", "wild", "dated", "clock", "moment")
	low, lowFirst, lowLast := g.bound(column)
	high, highFirst, highLast := g.bound(column)
	hasLow, hasHigh := g.IntN(3) > 0, g.IntN(3) > 0
	if hasLow == hasHigh && (!hasLow || lowLast.Cmp(highFirst) >= 0) {
		hasLow, hasHigh = true, false
	}
	if !hasLow {
		low = expect.Value{}
	} else if !hasHigh {
		high = expect.Value{}
	}
	rule, openLow, openHigh := rules.Between(column, low, high), hasLow && g.IntN(2) == 0, hasHigh && g.IntN(2) == 0
	if openLow {
		rule = rule.ExcludeMin()
	}
	if openHigh {
		rule = rule.ExcludeMax()
	}
	return g.rowTrial(rule, func(x refCell, _ refRow) bool {
		switch n := x.number; {
		case n == nil:
			return false
		case hasLow && (n.Cmp(lowFirst) < 0 || (openLow && n.Cmp(lowLast) <= 0)):
			return false
		default:
			return !hasHigh || (n.Cmp(highLast) <= 0 && (!openHigh || n.Cmp(highFirst) < 0))
		}
	})
}

// relatives gives two columns whose values can be set beside each other.
func (g *ruleGenerator) relatives() (a, b string) {
	family := oneOf(g,
		[]string{"small", "price", "ratio", "wild"}, []string{"small", "big", "price"},
		[]string{"word", "tag", "folded"}, []string{"dated", "clock", "moment"})
	return oneOf(g, family...), oneOf(g, family...)
}

func (g *ruleGenerator) comparisonTrial() ruleTrial {
	a, b := g.relatives()
	op := oneOf(g, "=", "!=", "<", "<=", ">", ">=")
	holds := map[string][]int{"=": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}[op]
	number := oneOf(g, "small", "big", "price", "ratio", "wild")
	listed, point, _ := g.bound(number)
	zero := refCell{number: new(big.Rat)}
	compare := g.rowTrial(rules.Compare(a, rules.Operator(op), b), func(x refCell, row refRow) bool { return x.is(row[b], holds...) })
	return oneOf(g, compare, compare, compare,
		g.rowTrial(rules.Positive(number), func(x refCell, _ refRow) bool { return x.is(zero, 1) }),
		g.rowTrial(rules.Negative(number), func(x refCell, _ refRow) bool { return x.is(zero, -1) }),
		g.rowTrial(rules.In(number, listed), func(x refCell, _ refRow) bool { return x.is(refCell{number: point}, 0) }),
		g.rowTrial(rules.NotIn(number, listed), func(x refCell, _ refRow) bool { return x.is(refCell{number: point}, -1, 1) }),
	)
}

// aggregateTrial is a value rule, given the cells of its column that are not NULL.
func aggregateTrial(rule rules.ValueRule, value func(cells []refCell, rows int) refCell) ruleTrial {
	spec := rule.Spec()
	return ruleTrial{spec: spec, metrics: func(rows []refRow, _ rules.Nulls) refMetrics {
		var cells []refCell
		for _, row := range rows {
			if x := row[spec.Columns[0]]; !x.null {
				cells = append(cells, x)
			}
		}
		return refMetrics{"rows": refCount(len(rows)), "value": value(cells, len(rows))}
	}}
}

func (g *ruleGenerator) valueTrial() ruleTrial {
	number, ordered := oneOf(g, "small", "big", "price", "ratio", "wild"), oneOf(g, "big", "price", "ratio", "wild", "dated", "clock", "moment")
	return oneOf(g,
		aggregateTrial(rules.Count(ordered), func(x []refCell, _ int) refCell { return refCount(len(x)) }),
		aggregateTrial(rules.Sum(number), func(x []refCell, _ int) refCell { return refSumOver(x, 1) }),
		aggregateTrial(rules.Avg(number), func(x []refCell, _ int) refCell { return refSumOver(x, len(x)) }),
		aggregateTrial(rules.AvgAllRows(number), refSumOver),
		aggregateTrial(rules.Min(ordered), func(x []refCell, _ int) refCell { return refPercentile(x, 0) }),
		aggregateTrial(rules.Max(ordered), func(x []refCell, _ int) refCell { return refPercentile(x, 100) }),
		aggregateTrial(rules.Stddev(oneOf(g, "small", "price", "ratio", "wild")), func(x []refCell, _ int) refCell { return refStddev(x) }),
		aggregateTrial(rules.MaxLength("word"), func(x []refCell, _ int) refCell {
			for i := range x {
				x[i] = refCount(utf8.RuneCountInString(x[i].text))
			}
			return refPercentile(x, 100)
		}),
	)
}

func (g *ruleGenerator) ownStatementTrial() ruleTrial {
	key := slices.Compact([]string{oneOf(g, g.columns...).Name, oneOf(g, g.columns...).Name}[:1+g.IntN(2)])
	child, parent := g.relatives()
	percent := oneOf(g, 0, 10, 25, 50, 50, 99, 100)
	return oneOf(g,
		ruleTrial{
			spec:    rules.Unique(key...).Nulls(oneOf(g, "", rules.NullsPass, rules.NullsFail)).Spec(),
			metrics: func(rows []refRow, nulls rules.Nulls) refMetrics { return refUnique(rows, key, 1, nulls) },
		},
		ruleTrial{
			spec:    rules.PrimaryKey(key...).Spec(),
			metrics: func(rows []refRow, _ rules.Nulls) refMetrics { return refUnique(rows, key, len(key), rules.NullsFail) },
		},
		aggregateTrial(rules.Percentile(oneOf(g, "small", "big", "price", "ratio"), float64(percent)/100),
			func(x []refCell, _ int) refCell { return refPercentile(x, percent) }),
		g.rowTrial(rules.References(child).To(g.table, parent), func(x refCell, _ refRow) bool {
			return slices.ContainsFunc(g.rows, func(row refRow) bool { return x.is(row[parent], 0) })
		}),
	)
}
