package diff

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/phrase"
)

// SameRows compares two tables as multisets. Equal rows cancel each other. The remaining rows are paired by key and
// group, in sorted order. Any row that is still unpaired is on one side only.
type SameRows struct {
	tables                Tables
	key, groups, compared []column
	checksums             bool
	hidesKey              bool
	inDatabase            bool
	notes                 []expect.Cause
}

// NewSameRows returns the job for a comparison. With checksums, it does not read the ranges of rows that are
// equal in two databases.
func NewSameRows(t Tables, asked measure.SameRows, checksums bool) (*SameRows, error) {
	key, groups := asked.Key, asked.Groups
	all, err := t.columns(slices.Concat(key, groups, asked.Compared), true)
	if err != nil {
		return nil, err
	}
	paired := len(key) + len(groups)
	d := &SameRows{tables: t, key: all[:len(key)], groups: all[len(key):paired], compared: all[paired:]}
	d.hidesKey = asked.HidesKey
	a, b := t.Sides[here].Conn, t.Sides[there].Conn
	switch {
	case a == nil || b == nil:
	case a == b:
		err = d.fitsDatabase()
		d.inDatabase = err == nil
		err = d.note(err, reason.ComparedInGo)
	case checksums:
		err = d.fitsChecksums()
		d.checksums = err == nil
		err = d.note(err, reason.NoChecksums)
	}
	return d, err
}

// unfit is an error that explains why a faster method would not be exact.
type unfit struct{ error }

func (u unfit) Unwrap() error { return u.error }

func (unfit) Is(target error) bool { return target == errors.ErrUnsupported }

func (c column) unfit() error {
	return unfit{phrase.Errorf("the two types of %q differ", c.fields[here].name)}
}

// note turns an errors.ErrUnsupported into a note, and returns any other error.
func (d *SameRows) note(err error, instead reason.Code) error {
	if !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	d.notes = append(d.notes, slower(instead, phrase.Of(err)))
	return nil
}

func (d *SameRows) all() []column { return slices.Concat(d.key, d.groups, d.compared) }

func (d *SameRows) width() int { return measure.ChangedColumns + len(d.compared) }

// Requests returns none, because a comparison shares no statement.
func (*SameRows) Requests() []measure.Request { return nil }

// Measure returns the counts of each group.
func (d *SameRows) Measure(ctx context.Context, _ []measure.Result, report func(rows int64)) []measure.Result {
	return d.tables.inTurn(ctx, func() measure.Result {
		if !d.inDatabase {
			return d.countStreams(ctx, report)
		}
		result, rejected := d.countInDatabase(ctx)
		switch {
		case rejected:
			return d.streamed(slower(reason.ComparedInGo, whyRejected)).countStreams(ctx, report)
		case result.Err == nil && d.comparesDocumentsAsText() && slices.ContainsFunc(result.Groups, hasDifferences):
			why := phrase.Word("equal documents may differ in their text")
			return d.streamed(slower(reason.ComparedInGo, why)).countStreams(ctx, report)
		}
		return result
	})
}

func (d *SameRows) countStreams(ctx context.Context, report func(rows int64)) measure.Result {
	p := &progress{report: report}
	rest, err := d.narrow(ctx, p)
	if err == nil {
		err = d.walk(ctx, rest, p, func(difference) error { return nil })
	}
	return rest.tally.result(err, slices.Concat(d.notes, printedNotes(d.all()), rest.notes)...)
}

// Pool combines groups into one.
func (d *SameRows) Pool(_ int, groups ...measure.Group) measure.Group { return pool(d.width(), groups) }

// Rows streams a row for each difference. Of the columns in the comparison, it shows the given ones, or all if none
// are given.
func (d *SameRows) Rows(ctx context.Context, columns []string, _ int) iter.Seq2[measure.Row, error] {
	return yielding(func(emit func(measure.Row) error) error {
		l, err := d.layout(columns)
		if err != nil {
			return err
		}
		if d.inDatabase && !d.comparesDocumentsAsText() {
			if rejected, err := d.rowsInDatabase(ctx, l, emit); !rejected {
				return err
			}
		}
		rest, err := d.narrow(ctx, new(progress))
		if err != nil {
			return err
		}
		return d.walk(ctx, rest, new(progress), func(found difference) error { return emit(l.row(found)) })
	})
}

// opening returns the statements that Measure starts with.
func (d *SameRows) opening() ([]query, error) {
	switch {
	case d.inDatabase:
		e, err := d.counting(false)
		return []query{e}, err
	case d.checksums:
		e, err := d.survey()
		if err != nil {
			return nil, err
		}
		rest, err := queries(d.streams(remainder{}))
		return append([]query{e}, rest...), err
	}
	return queries(d.streams(remainder{}))
}

// Check finds what the engines reject, without reading rows.
func (d *SameRows) Check(ctx context.Context) error {
	list, err := d.opening()
	if err != nil {
		return err
	}
	err = d.tables.check(ctx, list)
	if (d.inDatabase || d.checksums) && isRejection(ctx, err) {
		return d.streamed().Check(ctx)
	}
	return err
}

// Explain returns the statements of Measure that do not depend on the data.
func (d *SameRows) Explain() ([]measure.Statement, error) {
	list, err := d.opening()
	return d.tables.explain(list), err
}
