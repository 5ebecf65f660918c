package enginetest_test

// The reference works on plain slices, and shares no code with the library.

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// refCell is a value in a table, or a metric.
type refCell struct {
	null    bool
	text    string   // as it was stored
	number  *big.Rat // if it is a finite number, or a time in seconds
	special float64  // if it is NaN or infinite
}

type (
	refRow     map[string]refCell
	refMetrics map[string]refCell
)

func newRefCell(typ dialecttest.ColumnType, value any, zone *time.Location) refCell {
	c := refCell{text: fmt.Sprint(value)}
	switch f, _ := value.(float64); {
	case value == nil:
		return refCell{null: true}
	case math.IsNaN(f) || math.IsInf(f, 0):
		c.special = f
	case typ == dialecttest.Date:
		t, _ := time.ParseInLocation(time.DateOnly, c.text, zone)
		c.number = refSeconds(t)
	case typ == dialecttest.Timestamp:
		t, _ := time.ParseInLocation(time.DateTime, c.text, zone)
		c.number = refSeconds(t)
	case typ == dialecttest.Instant:
		t, _ := time.Parse(time.DateTime, c.text)
		c.number = refSeconds(t)
	case typ != dialecttest.Text && typ != dialecttest.FoldedText:
		c.number, _ = new(big.Rat).SetString(c.text)
	}
	return c
}

func refSeconds(t time.Time) *big.Rat { return big.NewRat(t.UnixNano(), 1e9) }

func refCount(n int) refCell { return refCell{number: big.NewRat(int64(n), 1)} }

func refShare(n, of int) refCell {
	if of == 0 {
		return refCell{null: true}
	}
	return refCell{number: big.NewRat(int64(n), int64(of))}
}

func (c refCell) order(other refCell) int {
	switch {
	case c.special != 0 || other.special != 0:
		return cmp.Compare(c.special, other.special)
	case c.number != nil:
		return c.number.Cmp(other.number)
	}
	return strings.Compare(c.text, other.text)
}

// is reports whether c stands in one of the given orders to another cell. NULL and NaN stand in none.
func (c refCell) is(other refCell, orders ...int) bool {
	return !c.null && !other.null && !math.IsNaN(c.special) && !math.IsNaN(other.special) && slices.Contains(orders, c.order(other))
}

func (c refCell) String() string {
	if c.null || c.special != 0 {
		return fmt.Sprint("NULL: ", c.null, ", not finite: ", c.special)
	}
	return c.number.FloatString(12)
}

func (c refCell) key() string {
	if c.null {
		return "NULL"
	}
	return c.text
}

func refTally(rows, passed, skipped int, nulls rules.Nulls) refMetrics {
	switch nulls {
	case rules.NullsPass:
		passed, skipped = passed+skipped, 0
	case rules.NullsFail:
		skipped = 0
	}
	failed := rows - passed - skipped
	return refMetrics{
		"rows": refCount(rows), "passed": refCount(passed), "failed": refCount(failed), "skipped": refCount(skipped),
		"pass_rate": refShare(passed, rows), "fail_rate": refShare(failed, rows),
	}
}

// refUnique skips a row with fewer than the needed number of values in its key.
func refUnique(rows []refRow, columns []string, needed int, nulls rules.Nulls) refMetrics {
	copies, skipped, once := map[string]int{}, 0, 0
	for _, row := range rows {
		key, values := "", 0
		for _, name := range columns {
			key += "|" + row[name].key()
			if !row[name].null {
				values++
			}
		}
		if values < needed {
			skipped++
		} else {
			copies[key]++
		}
	}
	for _, n := range copies {
		if n == 1 {
			once++
		}
	}
	m := refTally(len(rows), once, skipped, nulls)
	m["distinct"], m["duplicated"], m["unique_share"] = refCount(len(copies)), refCount(len(copies)-once), refShare(once, len(copies))
	return m
}

func refSumOver(cells []refCell, divisor int) refCell {
	total := refCell{null: len(cells) == 0, number: new(big.Rat)}
	for _, c := range cells {
		total.special += c.special
		if c.number != nil {
			total.number.Add(total.number, new(big.Rat).Quo(c.number, big.NewRat(int64(divisor), 1)))
		}
	}
	return total
}

func refStddev(cells []refCell) refCell {
	mean := refSumOver(cells, len(cells))
	switch {
	case math.IsNaN(mean.special) || (mean.special != 0 && len(cells) > 1):
		return refCell{special: math.NaN()}
	case len(cells) < 2:
		return refCell{null: true}
	}
	var squares float64
	for _, c := range cells {
		distance, _ := new(big.Rat).Sub(c.number, mean.number).Float64()
		squares += distance * distance
	}
	return refCell{number: new(big.Rat).SetFloat64(math.Sqrt(squares / float64(len(cells)-1)))}
}

func refPercentile(cells []refCell, percent int) refCell {
	if len(cells) == 0 {
		return refCell{null: true}
	}
	slices.SortFunc(cells, refCell.order) // a NaN comes first
	place := percent * (len(cells) - 1)
	switch below := cells[place/100]; {
	case math.IsNaN(cells[0].special):
		return cells[0]
	case place%100 == 0:
		return below
	default:
		step := new(big.Rat).Sub(cells[place/100+1].number, below.number)
		return refCell{number: step.Mul(step, big.NewRat(int64(place%100), 100)).Add(step, below.number)}
	}
}

// disagreements lists where a result differs from the reference's.
func (g *ruleGenerator) disagreements(trial ruleTrial, result dq.Result) (faults []string) {
	if result.Status == dq.StatusError {
		return []string{result.Message}
	}
	groups := map[string][]refRow{}
	for _, row := range g.rows {
		if g.scope.keeps(row) && trial.filter.keeps(row) {
			key := row[strings.Join(trial.spec.GroupBy, "")].key()
			groups[key] = append(groups[key], row)
		}
	}
	compare := func(key string, got map[string]expect.Value) {
		for metric, want := range trial.metrics(groups[key], trial.spec.Nulls) {
			if !g.agrees(got[metric], want) {
				faults = append(faults, fmt.Sprintf("[%s] %s is %s, want %s", key, metric, got[metric], want))
			}
		}
	}
	if trial.spec.GroupBy == nil || len(groups) == 0 {
		compare("", result.Metrics)
		return faults
	}
	if len(result.Groups) != len(groups) {
		faults = append(faults, fmt.Sprintf("there are %d groups, want %d", len(result.Groups), len(groups)))
	}
	for _, group := range result.Groups {
		key := group.Key[trial.spec.GroupBy[0]]
		if t, ok := key.Time(g.zone); ok && g.datesAsTimes && t.Format(time.TimeOnly) == "00:00:00" {
			key = expect.Date(t.Date())
		}
		compare(key.String(), group.Metrics)
	}
	return faults
}

func (g *ruleGenerator) agrees(got expect.Value, want refCell) bool {
	switch t, isTime := got.Time(g.zone); {
	case want.null || got.IsNull():
		return want.null == got.IsNull()
	case want.special != 0:
		return got.String() == fmt.Sprint(want.special)
	case isTime:
		return refSeconds(t).Cmp(want.number) == 0
	case got.Rat() == nil:
		return false
	case got.Type() == expect.TypeFloat: // a sum that cancels keeps the rounding of its terms, which are small
		a, _ := got.Rat().Float64()
		b, _ := want.number.Float64()
		return math.Abs(a-b) <= 1e-9*math.Abs(b)+1e-13
	}
	return got.Rat().Cmp(want.number) == 0
}
