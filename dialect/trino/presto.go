package trino

import (
	"errors"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/internal/nested"
	"github.com/assay/assay/internal/phrase"
)

// Presto returns the dialect of Presto, also called PrestoDB. It is tested with trino-go-client, through the adapter
// in examples/prestohttp.
//
// Presto's times have only milliseconds. A TIMESTAMP is the clock time that the session shows, and is read in the
// suite's time zone.
func Presto() dialect.Dialect { return presto{} }

type presto struct{ trino }

func (p presto) Features() dialect.Features {
	f := p.trino.Features()
	f.Name = "Presto"
	f.MillisecondTimes = true
	return f
}

func (p presto) TypeOf(c dialect.Column) dialect.Type {
	t := p.trino.TypeOf(c)
	t.Nested = nested.Of(c, p.TypeOf)
	if t.Kind == dialect.Timestamp || t.Kind == dialect.Instant {
		t.Precision = 3
	}
	return t
}

func (p presto) Render(o dialect.Operation) (string, error) {
	var first dialect.Type
	if len(o.Args) > 0 {
		first = o.Args[0].Type
	}
	switch o.Op {
	case dialect.OpExact, dialect.OpText:
		if first.Kind == dialect.Text && strings.HasPrefix(first.Name, "CHAR") {
			return o.Format("rtrim(" + asText + ", ' ')"), nil
		}
		if first.Kind == dialect.Float && o.Op == dialect.OpExact { // Groups and lists would tell -0 from 0.
			return o.Format("({0} + 0)"), nil
		}
	case dialect.OpColumns: // No function names the current schema, so no query of the catalogue can find the table.
		return o.Format("SHOW COLUMNS FROM {0}"), nil
	case dialect.OpComment:
		return "", phrase.Errorf("the operation %s: %w", o.Op, errors.ErrUnsupported)
	}
	return p.times(o, first)
}
