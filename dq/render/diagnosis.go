package render

import (
	"maps"
	"slices"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/internal/phrase"
)

// whyNotes returns the notes of a result's diagnosis, if it has one.
func whyNotes(r dq.Result) []string {
	if r.Diagnosis == nil {
		return nil
	}
	return r.Diagnosis.Notes
}

// segmentView is a segment as the page shows it.
type segmentView struct {
	dq.Segment
	Name phrase.Text
}

// Segments lists the segments of the rule's diagnosis that add something.
func (v *ruleView) Segments() (shown []segmentView) {
	if v.Diagnosis == nil {
		return nil
	}
	for _, s := range v.Diagnosis.Segments {
		if !s.AddsLittle {
			name := display.KeyText(slices.Sorted(maps.Keys(s.Key)), s.Key)
			shown = append(shown, segmentView{s, name})
		}
	}
	return shown
}
