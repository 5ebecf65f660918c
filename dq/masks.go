package dq

import (
	"context"
	"slices"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// idleMasks names the masks that hide no column. It is empty if there are none.
func (p *prepared) idleMasks() phrase.Text {
	idle := p.work.IdleMasks()
	if len(idle) == 0 {
		return phrase.Text{}
	}
	return phrase.New("there is no column %s to mask", display.Some(lists.Map(idle, display.Quoted)))
}

// noteIdleMasks tells the user once, on the result that a report shows first. It is a note and not a problem, because
// one list of masks may serve many tables.
func (x *execution) noteIdleMasks(ctx context.Context) {
	text := x.idleMasks()
	if text.IsZero() || len(x.results) == 0 {
		return
	}
	x.logger.WarnContext(ctx, text.String(), "suite", x.key.Suite)
	worstFirst := (&Report{Results: x.results}).WorstFirst()
	// A report folds the results that were not measured, and leaves out their notes.
	first := worstFirst[max(0, slices.IndexFunc(worstFirst, Result.wasMeasured))]
	r := &x.results[slices.IndexFunc(x.results, func(r Result) bool { return r.ID == first.ID })]
	r.Notes = slices.Insert(slices.Clone(r.Notes), 0, text.In(x.language.tag()))
	r.NoteCauses = slices.Insert(slices.Clone(r.NoteCauses), 0, cause.New(reason.Advice, cause.Details{"text": text}))
}

func (r Result) wasMeasured() bool { return r.Status != StatusError && r.Status != StatusNoData }
