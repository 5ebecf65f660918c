package render

import (
	"fmt"
	"math"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/drift"
	"github.com/assay/assay/internal/phrase"
)

const drawnDrifts = 200 // per page; a monitored table has two for each column

// distribution is a drift as the page draws it, with a pair of bars for each bucket.
type distribution struct {
	Aspect phrase.Text
	Pairs  []barPair
}

type barPair struct {
	Label       phrase.Text
	Before, Now bar
}

type bar struct{ Width, Share string }

// addDistributions draws the drifts, those that need attention first. The notice says what it left out.
func addDistributions(all []*ruleView) (notice phrase.Text) {
	var urgent, others []*ruleView
	for _, rule := range all {
		switch {
		case rule.Drift == nil || len(rule.Drift.Buckets) == 0:
		case needsAttention(rule.Status):
			urgent = append(urgent, rule)
		default:
			others = append(others, rule)
		}
	}
	for i, rule := range append(urgent, others...) {
		if i == drawnDrifts {
			return phrase.New("Only the worst %d results show their distributions.", drawnDrifts)
		}
		rule.Distribution = distributionOf(rule.Drift)
	}
	return phrase.Text{}
}

// distributionOf scales the bars to the largest share, so that many small buckets stay visible.
func distributionOf(d *dq.Drift) *distribution {
	largest := math.SmallestNonzeroFloat64
	for _, b := range d.Buckets {
		largest = max(largest, b.Before, b.Now)
	}
	barOf := func(share float64) bar {
		return bar{fmt.Sprintf("%.1f%%", 100*max(share, 0)/largest), shareText(share)}
	}
	drawn := &distribution{Aspect: display.Aspect(d.Aspect)}
	for _, b := range d.Buckets {
		label := drift.LabelText(string(d.Aspect), b.Label)
		if !label.IsTranslatable() {
			label = phrase.Plain(cell(expect.ValueOf(b.Label)))
		}
		drawn.Pairs = append(drawn.Pairs, barPair{label, barOf(b.Before), barOf(b.Now)})
	}
	return drawn
}

// shareText never rounds a share to none or all, because a few values may be what has changed.
func shareText(share float64) string {
	const noise = 1e-12 // A share may be the difference of two others.
	switch {
	case share < noise:
		return "0%"
	case share < 0.001:
		return "<0.1%"
	case share > 1-noise:
		return "100%"
	case share > 0.999:
		return ">99.9%"
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}
