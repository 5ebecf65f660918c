package diff

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/plan"
	"github.com/assay/assay/dq/internal/stage/run/database"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// stream reads a side's rows as sorted records. The engine sorts by as much of the key as it can, which lets it use
// an index. Rows that are still tied after that are sorted in Go.
type stream struct {
	side   Side
	where  *expr.Expr
	fields []field
	keys   int  // how many of the fields are the key
	byKey  bool // rows with one key may stay in any order
	// If counted is set, one record represents all rows that are equal in the fields. It ends with the number of
	// those rows. In a database, the sum of summed follows, if summed is set.
	counted bool
	summed  *expr.Expr
}

// maxPresorted limits the number of sort fields to what engines accept. Few rows are tied after that many fields.
const maxPresorted = 32

// presorted is how many fields the engine sorts by.
func (s stream) presorted() int {
	if s.side.Conn == nil {
		return 0
	}
	for i, f := range s.fields[:s.keys] {
		typ := f.typ
		if f.reading == asSeconds {
			typ = f.value.Type
		}
		_, err := s.side.writer().SQL(ascending(expr.Column("key", typ)))
		switch {
		case f.unordered || errors.Is(err, errors.ErrUnsupported) || i == maxPresorted:
			return i
		case f.merges():
			return i + 1
		}
	}
	return s.keys
}

const zeroInstant = "0000-00-00 00:00:00"

func (s stream) query() (query, error) {
	inner := s.side.selectWhere(s.where)
	columns := inner.AddAll(lists.Map(s.fields, func(f field) *expr.Expr { return f.value }))
	if s.counted {
		totals := []*expr.Expr{expr.Count()}
		if s.summed != nil {
			totals = append(totals, expr.Aggregate(dialect.OpSum, inner.Add(s.summed)))
		}
		inner = plan.Over(inner)
		inner.GroupBy(columns...)
		columns = inner.AddAll(append(columns, totals...))
	}
	outer := plan.Over(inner)
	for i, c := range columns {
		output := c
		if i >= len(s.fields) || !s.fields[i].isBinary() {
			output = expr.Output(c)
		}
		if i < len(s.fields) && s.fields[i].mayBeUnreal(s.side) && c.Type.Kind == dialect.Instant {
			// Otherwise it would be read as the start of 1970.
			output = expr.If(expr.IsNaN(c), expr.String(zeroInstant), output)
		}
		if outer.SQL(output) == outer.SQL(c) { // Hive sorts only by the names that it outputs.
			outer.Keep(output)
		} else {
			outer.Add(output)
		}
	}
	for i, c := range columns[:s.presorted()] {
		if s.fields[i].mayBeUnreal(s.side) { // In records, invalid dates sort after all valid ones.
			outer.OrderBy(ascending(expr.IsNaN(c)))
		}
		outer.OrderBy(ascending(c))
	}
	total, err := s.total()
	if err != nil {
		return query{}, err
	}
	return s.side.query(outer.Count(total), dialect.PurposeRows)
}

// total returns SQL for the number of records. A window would make the engine store every row before it sends
// the first, so it is used only where the rows are stored anyway, to be grouped.
func (s stream) total() (string, error) {
	if s.counted {
		return plan.CountAll, nil
	}
	rows := s.side.selectWhere(s.where)
	rows.Add(expr.Count())
	return rows.Subquery()
}

func queries(streams [2]stream) (list []query, err error) {
	for _, s := range streams {
		if s.side.Conn != nil {
			e, err := s.query()
			if err != nil {
				return nil, err
			}
			list = append(list, e)
		}
	}
	return list, nil
}

// ordering checks the order of the rows that an engine returns, and sorts the tied rows.
type ordering struct {
	stream
	sorted int // the number of fields that the engine sorts by
	last   record
	tied   sorter
	emit   func(record) error
}

func (o *ordering) add(r record) error {
	prefix := head(r, o.sorted)
	switch bytes.Compare(prefix, o.last) {
	case -1:
		return phrase.Errorf("%s did not sort %s by the exact value of its key, so the rows cannot be paired",
			o.side.writer().Features.Name, o.side.Scope.Table.Title())
	case 1:
		if err := o.tied.drain(o.emit); err != nil {
			return err
		}
		o.last = append(o.last[:0], prefix...)
	}
	if len(prefix) == len(r) || (o.byKey && o.sorted == o.keys) {
		return o.emit(r)
	}
	o.tied.add(r)
	return o.tied.err
}

// read calls seen when each row arrives, and emit with each record. The record is valid only during that call.
func (s stream) read(ctx context.Context, rule string, seen func() error, emit func(record) error) error {
	o := &ordering{stream: s, sorted: s.presorted(), emit: emit}
	defer o.tied.close()
	add := func(r record) error {
		if err := seen(); err != nil {
			return err
		}
		return o.add(r)
	}
	read := s.readDatabase
	if s.side.Conn == nil {
		read = s.readValues
	}
	if err := read(ctx, rule, add); err != nil {
		return err
	}
	return o.tied.drain(emit)
}

// scanner adds a column's cells to a record, without the copy that database/sql would make.
type scanner struct {
	field
	into    *record
	printed bool
}

func (s *scanner) Scan(cell any) error {
	if text, ok := cell.(string); ok && s.printed { // the most common case
		*s.into = appendText(*s.into, text)
	} else {
		*s.into = s.append(*s.into, cell)
	}
	return nil
}

func (s stream) readDatabase(ctx context.Context, rule string, add func(record) error) error {
	e, err := s.query()
	if err != nil {
		return err
	}
	var r record
	var targets []any
	for i, typ := range e.Types {
		f := field{typ: typ}
		if i < len(s.fields) {
			f = s.fields[i]
		}
		isText := isPrinted(f.typ.Kind) && f.reading == asGiven && f.typ.Subtype != expr.JSONValue
		targets = append(targets, &scanner{f, &r, isText})
	}
	var arrivals database.Arrivals
	if e.Counted {
		targets = append(targets, &arrivals)
	}
	var stopped error
	err = s.side.Conn.Stream(ctx, e.Statement, rule, func(rows database.Rows) error {
		for stopped == nil && rows.Next() {
			r = r[:0]
			if err := rows.Scan(targets...); err != nil {
				return err
			}
			stopped = add(r)
		}
		stopped = cmp.Or(stopped, context.Cause(ctx))
		if stopped != nil { // This source did not cause the error.
			return database.ErrEnough
		}
		return cmp.Or(rows.Err(), arrivals.Check())
	})
	return cmp.Or(err, stopped)
}

func (s stream) readValues(ctx context.Context, rule string, add func(record) error) error {
	q := measure.RowQuery{Scope: s.side.Scope, Filter: s.side.Filter, Where: s.where, Rule: rule}
	q.ComparedAs = map[string]dialect.Kind{}
	for _, f := range s.fields {
		q.Columns = append(q.Columns, f.name)
		if f.paired {
			q.ComparedAs[f.name] = f.typ.Kind
		}
	}
	var r record
	for row, err := range s.side.Values.Rows(ctx, q) {
		if err != nil {
			return err
		}
		r = r[:0]
		for i, v := range row.Values {
			r = s.fields[i].appendValue(r, s.fields[i].fromGo(v))
		}
		if s.counted {
			r = new(field).appendValue(r, expect.ValueOf(1))
		}
		if err := add(r); err != nil {
			return err
		}
	}
	return nil
}

// fromGo reads a Go value as the kind of the field.
func (f *field) fromGo(v expect.Value) expect.Value {
	switch {
	case v.Type() == expect.TypeText && f.typ.Kind.IsTime(): // JSON stores times as text.
		if t, err := period.ParseIn(v.String(), f.zone); err == nil {
			return expect.ValueOf(t)
		}
	case v.Type() == expect.TypeNumber && f.reading == asSeconds && f.typ.Kind == dialect.Integer:
		nanoseconds, _ := v.Decimal()
		return expect.ValueOf(time.Duration(nanoseconds.IntPart()))
	}
	return v
}
