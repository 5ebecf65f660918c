package diff

import (
	"bytes"
	"context"
	"iter"
	"slices"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/run/database"
	"github.com/assay/assay/internal/phrase"
)

// References looks for the keys of one source's table in another source's table. It has three counts for each
// group: all rows, the rows whose key has no NULL part, and the rows whose key was found.
type References struct {
	tables  Tables
	key     []column
	groups  []*expr.Expr
	offends func(judged, found bool) bool
}

const referenceCounts = 3

// NewReferences returns the job that looks for the keys.
func NewReferences(t Tables, asked measure.References) (*References, error) {
	columns, err := t.columns(asked.Key, false)
	return &References{t, columns, asked.Groups, asked.Offends}, err
}

// streams returns two streams. The first has the key and the given columns. The second has the other side's keys.
func (r *References) streams(columns []*expr.Expr, counted bool) (streams [2]stream) {
	for s, side := range r.tables.Sides {
		streams[s] = stream{
			side: side, fields: fieldsOf(s, r.key), keys: len(r.key), byKey: true, counted: counted || s == there,
		}
	}
	for _, c := range columns {
		streams[here].fields = append(streams[here].fields, newField(c, r.tables.Zone))
	}
	return streams
}

// walk calls visit with each record of the first side.
func (r *References) walk(
	ctx context.Context, streams [2]stream, p *progress, visit func(row record, judged, found bool) error,
) error {
	return r.tables.merge(ctx, streams, p, func(rows, keys *feed) error {
		for rows.current != nil {
			key := head(rows.current, len(r.key))
			judged := !hasTag(key, tagNull)
			for judged && keys.current != nil && bytes.Compare(keys.current, key) < 0 {
				if err := keys.advance(); err != nil {
					return err
				}
			}
			found := judged && bytes.HasPrefix(keys.current, key) && !r.hasNaN(key)
			if err := visit(rows.current, judged, found); err != nil {
				return err
			}
			if err := rows.advance(); err != nil {
				return err
			}
		}
		// Read the remaining keys to check their order. A key that is out of order may have been missed above.
		for keys.current != nil {
			if err := keys.advance(); err != nil {
				return err
			}
		}
		return nil
	})
}

// Requests returns none, because a comparison shares no statement.
func (*References) Requests() []measure.Request { return nil }

// Measure returns the counts of each group.
func (r *References) Measure(ctx context.Context, _ []measure.Result, report func(rows int64)) []measure.Result {
	streams := r.streams(r.groups, true)
	fields := streams[here].fields
	t := r.tables.newTally(fields[len(r.key):], referenceCounts)
	return r.tables.inTurn(ctx, func() measure.Result {
		return t.result(r.walk(ctx, streams, &progress{report: report}, func(row record, judged, found bool) error {
			counts, err := t.of(row, len(r.key))
			n := countOf(row[len(head(row, len(fields))):])
			for i, counted := range [referenceCounts]bool{true, judged, found} {
				if counted {
					counts[i] += n
				}
			}
			return err
		}), printedNotes(r.key)...)
	})
}

// Pool combines groups into one.
func (*References) Pool(_ int, groups ...measure.Group) measure.Group {
	return pool(referenceCounts, groups)
}

// Rows streams the failing rows, with the given columns or all.
func (r *References) Rows(ctx context.Context, names []string, _ int) iter.Seq2[measure.Row, error] {
	return yielding(func(emit func(measure.Row) error) (err error) {
		table := r.tables.Sides[here].Scope.Table
		columns := table.Columns
		if len(names) > 0 {
			if columns, err = table.Select(names); err != nil {
				return err
			}
		}
		streams, shown := r.streams(columns, false), expr.Names(columns)
		return r.walk(ctx, streams, new(progress), func(row record, judged, found bool) error {
			if !r.offends(judged, found) {
				return nil
			}
			return emit(measure.Row{Names: shown, Values: valuesOf(streams[here].fields, row)[len(r.key):]})
		})
	})
}

// Check finds what the engines reject, without reading rows.
func (r *References) Check(ctx context.Context) error {
	list, err := queries(r.streams(r.groups, true))
	if err != nil {
		return err
	}
	return r.tables.check(ctx, list)
}

// Explain returns the statements that Measure runs.
func (r *References) Explain() ([]measure.Statement, error) {
	list, err := queries(r.streams(r.groups, true))
	return r.tables.explain(list), err
}

var errNoQuery = phrase.Errorf("the two tables are read separately and compared in Go, " +
	"so SQL alone cannot find the rows")

// RowsSQL always fails, since the tables are in two sources.
func (*References) RowsSQL([]string) (string, error) { return "", errNoQuery }

// yielding turns produce into an iterator. produce must stop when emit returns an error.
func yielding(produce func(emit func(measure.Row) error) error) iter.Seq2[measure.Row, error] {
	return func(yield func(measure.Row, error) bool) {
		stopped := false
		err := produce(func(row measure.Row) error {
			stopped = !yield(row, nil)
			if stopped {
				return database.ErrEnough
			}
			return nil
		})
		if err != nil && !stopped {
			yield(measure.Row{}, err)
		}
	}
}

// hasNaN reports whether a part of a key is not a value of its column's kind. Such a key is never found.
func (r *References) hasNaN(key record) bool {
	for i, cell := range cells(key) {
		typ := r.key[i].fields[here].typ
		if cell[0] == tagNaN || (cell[0] == tagText && typ.NaN && !isPrinted(typ.Kind)) {
			return true
		}
	}
	return false
}

func hasTag(key record, tag byte) bool {
	return slices.ContainsFunc(cells(key), func(cell record) bool { return cell[0] == tag })
}
