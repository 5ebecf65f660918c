package diagnose

import (
	"math"
	"strconv"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/segment"
	"github.com/assay/assay/rules"
)

// hasFailingRows reports whether the rule tells good rows from bad ones.
func (i *inquiry) hasFailingRows() bool {
	return i.Rule.Amount() == kinds.Offenders || (i.Rule.Amount() == kinds.Listed && i.Rule.ShowsRows())
}

func (i *inquiry) findSegments() error {
	points := i.earlierPoints()
	if (len(points) == 0 || i.Rule.Amount() == kinds.Listed) && !i.hasFailingRows() {
		return nil
	}
	earlier, kept, err := i.earlierSuites(points)
	if err != nil {
		return err
	}
	if len(earlier) == 0 && !i.hasFailingRows() {
		note(i.diagnosis, reason.EarlierGone, nil)
		return nil
	}
	by, err := i.pickAttributes()
	if err != nil {
		return err
	}
	c, err := i.measureAll(by, i.question(len(earlier)), earlier)
	if err != nil {
		return err
	}
	periods := i.periodsLeft(c, kept[:len(c.earlier)])
	isGone := len(points) > 0 && periods == 0 && len(c.cells) > 0
	switch {
	case isGone && !i.hasFailingRows():
	case len(c.cells) > 0 && c.now.Size == 0 && i.result.Metrics["rows"] == expect.ValueOf(0):
		note(i.diagnosis, reason.NoRows, nil)
	case i.hasFailingRows() && c.now.Size > 0 && c.now.Amount == c.now.Size:
		note(i.diagnosis, reason.AllRowsFail, nil)
	case len(c.by) == 0:
		note(i.diagnosis, reason.NoSegments, nil)
	default:
		i.addSegments(c, segment.Search(i.question(periods), c.cells, periods), periods)
	}
	if isGone {
		note(i.diagnosis, reason.EarlierGone, nil)
	}
	return nil
}

func (i *inquiry) question(earlierPeriods int) segment.Question {
	switch {
	case earlierPeriods == 0:
		return segment.Failures
	case i.Rule.Amount() == kinds.Summed:
		return segment.Total
	}
	return segment.Mean
}

func (i *inquiry) addSegments(c *cube, answer segment.Answer, periods int) {
	hasProblem := answer.Question != segment.Failures || answer.All.Now.Amount > 0
	if len(answer.Segments) == 0 && hasProblem {
		names := lists.Map(c.by, func(a attribute) phrase.Text { return a.Text() })
		note(i.diagnosis, reason.SpreadEvenly, cause.Details{"columns": phrase.Join(names, phrase.Word("list|, "))})
	}
	if len(answer.Set.Values) > 0 {
		i.noteSet(c, answer.Set)
	}
	for _, found := range answer.Segments {
		s := dq.Segment{Key: map[string]expect.Value{}, AddsLittle: found.AddsLittle}
		s.Explains = round(found.Explains, 4)
		var parts []phrase.Text
		for _, k := range found.Conditions {
			a := c.by[k.Attribute]
			s.Key[a.Name()] = a.Shown(c.values[k.Attribute][k.Value])
			parts = append(parts, condition(a.Text(), s.Key[a.Name()]))
		}
		for n, cell := range c.cells {
			if found.Has(cell) {
				s.Rows += c.rows[n]
			}
		}
		s.Value, s.Baseline = numbers(answer.Question, found.Pair, periods)
		if i.showsMaskedValues() {
			s.Value, s.Baseline = display.Masked, display.Masked
		}
		s.SQL = i.rowsSQL(c, found)
		i.diagnosis.Segments = append(i.diagnosis.Segments, s)
		if !s.AddsLittle {
			code, details := i.describe(answer, found, s)
			details["segment"] = phrase.Join(parts, phrase.Word("segment| and "))
			note(i.diagnosis, code, details)
		}
	}
}

func (i *inquiry) noteSet(c *cube, set segment.Set) {
	const shown = 8
	a := c.by[set.Attribute]
	values := lists.Map(set.Values, func(n int32) string { return valueText(a.Shown(c.values[set.Attribute][n])) })
	if len(values) > shown {
		values = append(values[:shown], "…")
	}
	note(i.diagnosis, reason.SeveralValues, cause.Details{
		"column": a.Text(), "count": len(set.Values), "examples": phrase.List(values),
		"explains": percent(set.Explains),
	})
}

// showsMaskedValues reports whether a segment's value comes from a masked column. A segment may have only one row.
func (i *inquiry) showsMaskedValues() bool {
	isAmount := i.Rule.Kind == rules.KindSum || i.Rule.Amount() == kinds.Averaged
	return isAmount && i.Suite.IsMasked(i.tested[0].Text)
}

// numbers returns a segment's value and its baseline.
func numbers(q segment.Question, p segment.Pair, periods int) (value, baseline expect.Value) {
	switch q {
	case segment.Failures:
		return number(p.Now.Amount), expect.Value{}
	case segment.Total:
		return number(p.Now.Amount), number(p.Before.Amount / float64(periods))
	}
	return number(p.Now.Amount / p.Now.Size), number(p.Before.Amount / p.Before.Size)
}

func (i *inquiry) describe(answer segment.Answer, found segment.Segment, s dq.Segment) (reason.Code, cause.Details) {
	all := answer.All
	size := percent(found.Now.Size / all.Now.Size)
	details := cause.Details{"explains": percent(s.Explains), "before": i.shown(s.Baseline), "now": i.shown(s.Value)}
	if s.Explains == 0 {
		delete(details, "explains")
	}
	switch {
	case answer.Question == segment.Failures:
		return reason.SegmentFails, cause.Details{"failed": s.Value, "total": number(all.Now.Amount), "size": size}
	case answer.Question == segment.Mix:
		details["before"], details["now"] = percent(found.Before.Size/all.Before.Size), size
		return reason.SegmentResized, details
	case s.Rows == 0:
		delete(details, "now")
		return reason.SegmentVanished, details
	}
	return reason.SegmentMoved, details
}

// shown rounds a segment's value for people.
func (i *inquiry) shown(v expect.Value) any {
	f, ok := v.Float64()
	switch amount := i.Rule.Amount(); {
	case v == display.Masked:
		return v
	case !ok:
		return phrase.Word("no rows")
	case amount != kinds.Summed && amount != kinds.Averaged:
		return percent(f)
	case math.Abs(f) >= 1000:
		return number(math.Round(f))
	}
	return number(round(f, 4))
}

func condition(name phrase.Text, v expect.Value) phrase.Text {
	if v.IsNull() {
		return phrase.New("%s is NULL", name)
	}
	return phrase.Concat(name, phrase.Plain(" = "+valueText(v)))
}

// valueText quotes text only if it could be misread.
func valueText(v expect.Value) string {
	text := display.Value(v.String())
	if v.Type() == expect.TypeText && (text == "" || strings.ContainsAny(text, " :,") || display.Line(text) != text) {
		return display.Quoted(v.String())
	}
	return text
}

// rowsSQL returns "" if the rows are not in a database, or if a value cannot be written in SQL.
func (i *inquiry) rowsSQL(c *cube, s segment.Segment) string {
	q := i.lowered.Rows()
	for _, k := range s.Conditions {
		is, err := c.by[k.Attribute].Is(q.Scope.Table, c.values[k.Attribute][k.Value], i.Suite.Zone())
		if err != nil {
			return ""
		}
		q.Filter = expr.And(q.Filter, is)
	}
	sql, _ := i.Suite.Session.Engine(q.Scope.Table.Source).RowsSQL(q)
	return sql
}

// round keeps some significant digits.
func round(f float64, digits int) float64 {
	f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'g', digits, 64), 64)
	return f
}

// number keeps the digits of a sum of floats that do not depend on their order. It is NULL for NaN.
func number(f float64) expect.Value {
	if f != math.Floor(f) {
		f = round(f, 14)
	}
	v, _ := expect.TypeNumber.Parse(strconv.FormatFloat(f, 'f', -1, 64))
	return v
}

func percent(share float64) expect.Value { return expect.Percent(round(100*share, 3)) }
