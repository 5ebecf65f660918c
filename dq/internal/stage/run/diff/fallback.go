package diff

import (
	"context"
	"errors"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/phrase"
)

// Engines limit the number of columns in a statement and the depth of an expression, and lack operators for some
// types. Only the engine knows all of its limits. So if it rejects a faster method, the rows are streamed instead.

// rejected reports whether the statements that failed with err fail even without reading a row.
func (t Tables) rejected(ctx context.Context, err error, statements ...query) bool {
	return isRejection(ctx, err) && isRejection(ctx, t.check(ctx, statements))
}

func isRejection(ctx context.Context, err error) bool {
	return err != nil && ctx.Err() == nil && !errors.Is(err, cause.ErrUnavailable)
}

// streamed returns a copy of the comparison that reads every row.
func (d *SameRows) streamed(notes ...expect.Cause) *SameRows {
	plain := *d
	plain.inDatabase, plain.checksums = false, false
	plain.notes = slices.Concat(d.notes, notes)
	return &plain
}

// slower returns a note that explains why a faster method was not used.
func slower(code reason.Code, why phrase.Text) expect.Cause {
	return cause.New(code, cause.Details{"why": why})
}

var whyRejected = phrase.Word("the engine does not accept the statement for these columns")

// comparesDocumentsAsText reports whether a statement may treat equal documents as different.
func (d *SameRows) comparesDocumentsAsText() bool {
	return slices.ContainsFunc(d.all(), func(c column) bool {
		return c.fields[here].reading == asDocument && c.fields[here].typ.Kind == dialect.Other
	})
}

func hasDifferences(g measure.Group) bool {
	isSome := func(n expect.Value) bool { return n != expect.ValueOf(0) }
	return slices.ContainsFunc(g.Values[measure.OnlyHere:measure.ChangedColumns], isSome)
}
