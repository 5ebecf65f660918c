package expr

import (
	"errors"
	"strings"
	"sync"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/pattern"
	"github.com/assay/assay/internal/phrase"
)

// The names under which a statement joins a Lookup.
const (
	LookupAlias = "assay_lookup"
	LookupFound = "assay_found"
)

// Writer turns expressions into one engine's SQL.
type Writer struct {
	Dialect  dialect.Dialect
	Features dialect.Features
	zone     string

	translations sync.Map // by *pattern.Pattern
}

// NewWriter returns a writer for a suite in the named zone.
func NewWriter(d dialect.Dialect, zone string) *Writer {
	return &Writer{Dialect: d, Features: d.Features(), zone: zone}
}

// WithoutPatterns returns a writer that translates no patterns, so that they are all matched in Go.
func (w *Writer) WithoutPatterns() *Writer {
	plain := NewWriter(w.Dialect, w.zone)
	plain.Features.Regexp = dialect.Regexp{}
	return plain
}

// Translate returns a pattern as the engine needs it, or false if it must be matched in Go.
func (w *Writer) Translate(p *pattern.Pattern) (string, bool) {
	known, ok := w.translations.Load(p)
	if !ok {
		var t translation
		t.text, t.ok = p.Translate(pattern.Flavor(w.Features.Regexp))
		known, _ = w.translations.LoadOrStore(p, t)
	}
	return known.(translation).text, known.(translation).ok
}

type translation struct {
	text string
	ok   bool
}

// SQL writes e.
func (w *Writer) SQL(e *Expr) (string, error) {
	if known := e.written.Load(); known != nil && known.by == w {
		return known.sql, nil
	}
	sql, err := w.write(e)
	if err == nil {
		e.written.Store(&written{w, sql})
	}
	return sql, err
}

type written struct {
	by  *Writer
	sql string
}

func (w *Writer) write(e *Expr) (string, error) {
	switch e.Op {
	case OpSQL:
		return "(" + e.Text + ")", nil
	case OpDerived:
		return w.SQL(e.Args[0])
	case dialect.OpExact:
		if origin := e.Args[0].Origin; origin != nil && origin.isExact {
			return w.SQL(e.Args[0])
		}
	case dialect.OpItem: // Its operand only distinguishes it from the items of other lists.
		return w.Render(dialect.Operation{Op: e.Op, Text: e.Text, Type: e.Type})
	case OpAlias:
		return e.Text, nil
	case OpTruth:
		if e.Is(true) {
			return "(1=1)", nil
		}
		return "(1=0)", nil
	case OpSumOfCounts:
		counts, err := w.SQL(e.Args[0])
		return "sum(" + counts + ")", err
	case OpExists:
		return w.exists(e)
	case OpLookup: // not IS NOT NULL, since some engines fill an outer join with zeros
		return "(" + LookupAlias + "." + LookupFound + " = 1)", nil
	}
	if sql, ok := w.shortcut(e); ok {
		return sql, nil
	}
	args := e.Args
	if e.Op == dialect.OpMatch {
		translated, ok := w.Translate(e.Pattern)
		if !ok {
			return "", phrase.Errorf("%s cannot match this pattern: %w", w.Features.Name, errors.ErrUnsupported)
		}
		args = []*Expr{args[0], String(translated)}
	}
	o := dialect.Operation{Op: e.Op, Text: e.Text, Type: e.Type, Zone: w.zone, Args: make([]dialect.Operand, len(args))}
	for i, arg := range args {
		sql, err := w.SQL(arg)
		if err != nil {
			return "", err
		}
		o.Args[i] = dialect.Operand{SQL: sql, Type: arg.Type}
	}
	sql, err := w.Render(o)
	if e.Op == dialect.OpWiden && errors.Is(err, errors.ErrUnsupported) {
		return o.Args[0].SQL, nil
	}
	return sql, err
}

func (w *Writer) all(exprs []*Expr) (written []string, err error) {
	written = make([]string, len(exprs))
	for i, e := range exprs {
		written[i], err = w.SQL(e)
		if err != nil {
			return nil, err
		}
	}
	return written, nil
}

// shortcut writes e in a faster form with the same result, if the dialect has one.
func (w *Writer) shortcut(e *Expr) (string, bool) {
	var quick *Expr
	switch {
	case e.Op == dialect.OpMatch && e.Pattern != nil && e.Pattern.Shape() != nil:
		quick = New(dialect.OpShape, boolean, strings.Join(e.Pattern.Shape(), "\n"), e.Args[0])
	case e.Op == dialect.OpCompare && e.Text == "<=" && e.Args[0].Op == dialect.OpLength:
		// Most text is short enough in bytes, so its characters need not be counted.
		bytes := New(dialect.OpBytes, integer, "", e.Args[0].Args[0])
		quick = Or(Compare(bytes, "<=", e.Args[1]), Compare(e.Args[1], ">=", e.Args[0]))
	case e.Op == dialect.OpSubstring && e.Args[2].key == one.key && e.Args[1].key == Length(e.Args[0]).key:
		quick = New(dialect.OpLastCharacter, text, "", e.Args[0])
	default:
		return "", false
	}
	sql, err := w.SQL(quick)
	return sql, err == nil
}

// Render asks the dialect to write one operation.
func (w *Writer) Render(o dialect.Operation) (string, error) {
	sql, err := w.Dialect.Render(o)
	if err != nil {
		return "", phrase.Errorf("%s cannot do this: %w", w.Features.Name, err)
	}
	return sql, nil
}

// Apply asks the dialect to write an operation on operands that are already SQL.
func (w *Writer) Apply(op dialect.Op, operands ...string) (string, error) {
	o := dialect.Operation{Op: op, Zone: w.zone}
	for _, sql := range operands {
		o.Args = append(o.Args, dialect.Operand{SQL: sql})
	}
	return w.Render(o)
}

// Name quotes an identifier.
func (w *Writer) Name(name string) (string, error) {
	return w.Render(dialect.Operation{Op: dialect.OpName, Text: name})
}
