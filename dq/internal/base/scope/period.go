package scope

import (
	"cmp"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/layout"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// During tests whether the suite's time column is at or after start, and before end.
func (d *Definition) During(t *expr.Table, start, end time.Time) (*expr.Expr, error) {
	from, err := d.compareTime(t, ">=", start)
	if err != nil {
		return nil, err
	}
	until, err := d.compareTime(t, "<", end)
	column, _ := d.timeColumn(t) // compareTime has found it.
	pruning := expr.Prune(column, start, end, period.WallFrom(start), period.WallFrom(end))
	return t.WithMalformed(expr.And(pruning, from, until)), err
}

// Edge is the start of a numbered time range.
type Edge struct {
	From   time.Time
	Number int
}

// Bucket returns an expression that finds the number of the time column's range by a binary search.
func (d *Definition) Bucket(t *expr.Table, edges []Edge) (*expr.Expr, error) {
	if len(edges) == 1 {
		return expr.Int(edges[0].Number), nil
	}
	half := len(edges) / 2
	before, err := d.compareTime(t, "<", edges[half].From)
	early, earlyErr := d.Bucket(t, edges[:half])
	late, lateErr := d.Bucket(t, edges[half:])
	if err := cmp.Or(err, earlyErr, lateErr); err != nil {
		return nil, err
	}
	return expr.If(before, early, late), nil
}

// timeColumn returns the suite's time column, read as a time.
func (d *Definition) timeColumn(t *expr.Table) (*expr.Expr, error) {
	column, err := t.Column(d.TimeColumn)
	if err != nil {
		return nil, phrase.Errorf("time_column: %w", err)
	}
	column = t.Read(column, dialect.Instant)
	switch kind := column.Type.Kind; {
	case !kind.IsTime():
		return nil, expr.WrongType(column,
			"time_column: %s is not a date or time; say how to read it in read_as, as in yyyyMMdd",
			expr.Describe(column))
	case kind == dialect.Date && d.isShorterThanADay():
		return nil, d.noTimeOfDay()
	case readingOf(column) != nil && d.Length.Step() < readingOf(column).Resolution():
		return nil, expr.WrongType(column, "time_column: the layout %s cannot pick a period of %s; use a longer period",
			readingOf(column).Name, phrase.Duration(d.Length.String()))
	}
	return column, nil
}

// readingOf returns how the suite reads a column, or nil if it is used as it is stored.
func readingOf(column *expr.Expr) *layout.Reading {
	if column.Origin == nil {
		return nil
	}
	return column.Origin.Reading
}

func (d *Definition) isShorterThanADay() bool { return d.Length.Step() < period.Daily.Step() }

func (d *Definition) noTimeOfDay() error {
	return cause.Errorf(reason.WrongType, cause.Details{"column": d.TimeColumn, "type": dialect.Date},
		"time_column: %q has no time of day, so it cannot pick a period of %s; use a timestamp, or a period of 1d",
		d.TimeColumn, phrase.Duration(d.Length.String()))
}

func (d *Definition) compareTime(t *expr.Table, op string, at time.Time) (*expr.Expr, error) {
	column, err := d.timeColumn(t)
	if err != nil {
		return nil, err
	}
	bound := expect.ValueOf(at)
	if column.Type.Kind == dialect.Timestamp {
		bound, _ = expect.TypeTimestamp.Parse(period.WallFrom(at).Format(period.WallLayout))
	}
	return expr.CompareTo(column, op, bound, d.Zone())
}

// PeriodNotes returns a note if times are read with read_as, so that an unreadable one is in no period. It returns
// another if the period starts or ends at a clock time that occurs twice, so that the period of a time without a
// zone is ambiguous.
func (d *Definition) PeriodNotes(t *expr.Table) (notes []expect.Cause) {
	if d.TimeColumn == "" || t.Unpublished {
		return nil
	}
	column, err := d.timeColumn(t)
	if err != nil {
		return nil
	}
	if r := readingOf(column); r != nil {
		notes = append(notes, cause.New(reason.ReadableTimesOnly, cause.Details{"column": column.Text, "as": r.Name}))
	}
	isAmbiguous := period.InRepeatedTime(d.Start) || period.InRepeatedTime(d.End())
	if isAmbiguous && (column.Type.Kind == dialect.Timestamp || isParsed(t, column)) {
		notes = append(notes, cause.New(reason.RepeatedClock, cause.Details{"column": column.Text}))
	}
	return notes
}

// isParsed reports whether the times of a column are read from values that could be anything, although the suite
// does not say so.
func isParsed(t *expr.Table, column *expr.Expr) bool {
	isUnchecked := (column.Type.NaN && (t.TimesAsText || t.InMemory)) || !expr.Unreadable(column).Is(false)
	return isUnchecked && readingOf(column) == nil
}

// The positions of the counts in the answer to Unplaced.
const (
	rowsSlot = iota
	unreadableSlot
	presentSlot
	valuesSlot
	datesSlot
)

// Unplaced asks how many rows have a time that cannot be read. They are in no period, so no run would ever
// check them. Nor would it if no row has the time's path. It reports false if neither can happen.
func (d *Definition) Unplaced(t *expr.Table) (measure.Request, bool) {
	if d.TimeColumn == "" || t.Unpublished {
		return measure.Request{}, false
	}
	scope, err := d.Scope(t)
	if err != nil {
		return measure.Request{}, false
	}
	column, _ := d.timeColumn(t) // Scope has found it.
	mayBeUnreadable, isPresent := isParsed(t, column), t.Presence(d.TimeColumn)
	if !mayBeUnreadable && isPresent == nil {
		return measure.Request{}, false
	}
	scope.Period = nil
	isUnreadable := expr.Truth(false)
	if mayBeUnreadable {
		isUnreadable = expr.IsNaN(expr.Exact(column))
	}
	aggregates := []*expr.Expr{expr.Count(), expr.CountIf(isUnreadable), expr.Count()}
	if isPresent != nil {
		aggregates[presentSlot] = expr.CountIf(isPresent)
	}
	if mayBeUnreadable && d.isShorterThanADay() { // Only the values can tell whether they are all dates.
		stored, _ := t.Column(d.TimeColumn)
		text := expr.Text(stored)
		if t.IsUntyped(stored) {
			text = expr.Text(t.Read(stored, dialect.Text))
		}
		hasDateLength := expr.Compare(expr.Length(text), "=", expr.Int(len(period.DateLayout)))
		isDate := expr.And(hasDateLength, expr.Contains(text, "-"))
		aggregates = append(aggregates, expr.Count(stored), expr.CountIf(isDate))
	}
	return measure.Request{Shape: measure.Totals, Scope: scope, Aggregates: aggregates}, true
}

// CheckPlaced returns an error if the answer to Unplaced found unreadable times, no row with the time's path,
// or only dates when the period needs a time of day.
func (d *Definition) CheckPlaced(answer measure.Result) error {
	if answer.Err != nil || len(answer.Groups) == 0 {
		return answer.Err
	}
	n, err := measure.Counts(answer.Groups[0].Values)
	if err != nil {
		return err
	}
	unreadable := n[unreadableSlot]
	onlyDates := len(n) > datesSlot && n[datesSlot] > 0 && n[datesSlot] == n[valuesSlot]
	switch {
	case n[rowsSlot] > 0 && n[presentSlot] == 0:
		return cause.Errorf(reason.MissingColumn, cause.Details{"table": d.Relation.Title(), "column": d.TimeColumn},
			"time_column: no row of %s has %q, so no period would check any; check the spelling",
			d.Relation.Title(), d.TimeColumn)
	case unreadable == 0 && onlyDates && !period.Daily.Floor(d.Start).Equal(d.Start): // It could never have rows.
		return d.noTimeOfDay()
	case unreadable == 0:
		return nil
	}
	return cause.Errorf(reason.UnreadableValues, cause.Details{"column": d.TimeColumn, "rows": unreadable},
		"time_column: %q is not a date or time in ISO 8601 in %s, which no period would check; "+
			"correct the values, name their layout in read_as, or leave the rows out with the suite's where",
		d.TimeColumn, phrase.Count(unreadable, "%d row", "%d rows"))
}
