package kinds

import (
	"cmp"
	"fmt"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/period"
)

// During tests whether the suite's time column is from start up to, but not at, end.
func (s *Suite) During(t *expr.Table, start, end time.Time) (*expr.Expr, error) {
	from, err := s.compareTime(t, ">=", start)
	if err != nil {
		return nil, err
	}
	until, err := s.compareTime(t, "<", end)
	return expr.And(from, until), err
}

// Edge is where a numbered stretch of time starts.
type Edge struct {
	From   time.Time
	Number int
}

// Bucket gives the number of the stretch in which the time column lies, by a binary search.
func (s *Suite) Bucket(t *expr.Table, edges []Edge) (*expr.Expr, error) {
	if len(edges) == 1 {
		return expr.Int(edges[0].Number), nil
	}
	half := len(edges) / 2
	before, err := s.compareTime(t, "<", edges[half].From)
	early, earlyErr := s.Bucket(t, edges[:half])
	late, lateErr := s.Bucket(t, edges[half:])
	if err := cmp.Or(err, earlyErr, lateErr); err != nil {
		return nil, err
	}
	return expr.If(before, early, late), nil
}

// timeColumn gives the suite's time column, read as a time.
func (s *Suite) timeColumn(t *expr.Table) (*expr.Expr, error) {
	column, err := t.Column(s.TimeColumn)
	if err != nil {
		return nil, fmt.Errorf("time_column: %w", err)
	}
	column = t.Read(column, dialect.Instant)
	switch kind := column.Type.Kind; {
	case !kind.IsTime():
		return nil, expr.WrongType(column,
			"time_column: %s is not a date or time; write the period as a where", expr.Describe(column))
	case kind == dialect.Date && s.isShorterThanADay():
		return nil, s.noTimeOfDay()
	}
	return column, nil
}

func (s *Suite) isShorterThanADay() bool {
	length, _ := period.Parse(s.Period) // It has been validated.
	return length.Step() < period.Daily.Step()
}

func (s *Suite) noTimeOfDay() error {
	return cause.Errorf(reason.WrongType, cause.Details{"column": s.TimeColumn, "type": dialect.Date},
		"time_column: %q has no time of day, so it cannot pick a period of %s; use a timestamp, or a period of 1d",
		s.TimeColumn, s.Period)
}

func (s *Suite) compareTime(t *expr.Table, op string, at time.Time) (*expr.Expr, error) {
	column, err := s.timeColumn(t)
	if err != nil {
		return nil, err
	}
	bound := expect.ValueOf(at)
	if column.Type.Kind == dialect.Timestamp {
		bound, _ = expect.TypeTimestamp.Parse(period.WallFrom(at).Format(period.WallLayout))
	}
	return expr.CompareTo(column, op, bound, s.Zone())
}

// periodNotes tells of a period that a time without a zone cannot be placed in for certain.
func (s *Suite) periodNotes(t *expr.Table) []expect.Cause {
	if s.TimeColumn == "" || (!period.InRepeatedTime(s.Start) && !period.InRepeatedTime(s.End)) {
		return nil
	}
	column, err := s.timeColumn(t)
	if err != nil || (column.Type.Kind != dialect.Timestamp && !isParsed(t, column)) {
		return nil
	}
	return []expect.Cause{cause.New(reason.RepeatedClock, cause.Details{"column": column.Text})}
}

// isParsed reports whether the times of a column are read from values that could be anything.
func isParsed(t *expr.Table, column *expr.Expr) bool {
	return column.Type.NaN && (t.TimesAsText || t.InMemory)
}

// Unplaced asks how many rows have a time that cannot be read. They are in no period, so no run would ever
// check them. It reports false if the time column can hold nothing but times.
func (s *Suite) Unplaced(t *expr.Table) (measure.Request, bool) {
	if s.TimeColumn == "" {
		return measure.Request{}, false
	}
	scope, err := s.Scope(t)
	if err != nil {
		return measure.Request{}, false
	}
	column, _ := s.timeColumn(t) // Scope has found it.
	if !isParsed(t, column) {
		return measure.Request{}, false
	}
	scope.Period = nil
	aggregates := []*expr.Expr{expr.Count(), expr.CountIf(expr.IsNaN(expr.Exact(column)))}
	if s.isShorterThanADay() { // Only the values can tell whether they are all dates.
		stored, _ := t.Column(s.TimeColumn)
		text := expr.Text(stored)
		isDate := expr.And(expr.Compare(expr.Length(text), "=", expr.Int(len(period.DateLayout))), expr.Contains(text, "-"))
		aggregates = append(aggregates, expr.Count(stored), expr.CountIf(isDate))
	}
	return measure.Request{Shape: measure.Totals, Scope: scope, Aggregates: aggregates}, true
}

// CheckPlaced gives the error of an answer to Unplaced that found such rows, or nothing but dates.
func (s *Suite) CheckPlaced(answer measure.Result) error {
	if answer.Err != nil || len(answer.Groups) == 0 {
		return answer.Err
	}
	n, err := counts(answer.Groups[0].Values)
	if err != nil {
		return err
	}
	const unreadable, values, dates = 1, 2, 3
	onlyDates := len(n) > dates && n[dates] > 0 && n[dates] == n[values]
	switch {
	case n[unreadable] == 0 && onlyDates && !period.Daily.Floor(s.Start).Equal(s.Start): // It could never have rows.
		return s.noTimeOfDay()
	case n[unreadable] == 0:
		return nil
	}
	return cause.Errorf(reason.UnreadableValues, cause.Details{"column": s.TimeColumn, "rows": n[unreadable]},
		"time_column: %q is not a date or time in ISO 8601 in %s, which no period would check; "+
			"correct the values, or leave the rows out with the suite's where",
		s.TimeColumn, display.Count(int(n[unreadable]), "row"))
}
