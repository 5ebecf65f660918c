package verdict

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/drift"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/status"
)

// judgeDrift computes the metrics of a drift rule from its distributions, and judges them.
func (j *judge) judgeDrift(m kinds.Measurement) error {
	measured := m.Distributions
	m.Metrics = j.undefinedMetrics()
	m.Metrics["rows"] = expect.ValueOf(measured.Own.Rows)
	finding, compared, ok := j.compare(measured)
	if ok {
		j.result.Drift = &finding
		m.Metrics["distance"] = rounded(finding.Distance)
	}
	if finding.IsJudged {
		m.Metrics["surprise"] = rounded(finding.Surprise)
	}
	j.lacksPast = measured.Other == nil && !finding.IsJudged && measured.Own.HasValues()
	if measured.Other != nil && measured.Own.HasValues() != measured.Other.HasValues() {
		m.Suspect = reason.OneSideEmpty
	}
	if measured.Own.IsMasked && len(measured.Own.Categories)+len(measured.Own.Numbers) > 0 {
		m.Notes = append(slices.Clip(m.Notes), cause.New(reason.Masked, nil))
	} else if added, gone, known := drift.Turnover(compared); known {
		m.Metrics["new_categories"] = expect.ValueOf(len(added))
		m.Metrics["gone_categories"] = expect.ValueOf(len(gone))
		m.Notes = slices.Concat(m.Notes, listed(reason.NewCategories, added), listed(reason.GoneCategories, gone))
	}
	if err := j.judgeAll(m); err != nil {
		return err
	}
	if r := &j.result; ok && r.Status != status.Passed {
		j.addMoves(finding)
	}
	if j.ComparesPeriods() {
		j.recordDistribution(measured.Own)
	}
	return nil
}

// compare also returns the distributions that it has compared, the rule's own last.
func (j *judge) compare(d *kinds.Distributions) (drift.Finding, []drift.Distribution, bool) {
	options := drift.Options{
		Sensitivity: string(j.Baseline.Sensitivity), Peers: j.Suite.Drifts, ForcesCategories: j.ForcesCategories(),
	}
	if d.Other != nil {
		finding, ok := drift.Between(*d.Other, d.Own, options)
		return finding, []drift.Distribution{*d.Other, d.Own}, ok
	}
	all, starts := j.past.Distributions()
	for i, earlier := range all { // A mask may have been added or removed since then.
		if d.Own.IsMasked {
			all[i] = earlier.Masked()
		} else if earlier.IsMasked {
			all[i].Categories, all[i].Others, all[i].Numbers = nil, 0, nil
		}
	}
	all = append(all, d.Own)
	periods := make([]drift.Period, len(all))
	for i, start := range append(starts, j.Suite.Start) {
		periods[i] = j.place(start)
		periods[i].Distribution = all[i]
	}
	finding, ok := drift.Compare(periods, options)
	return finding, all, ok
}

// place says which other periods are like the one with a start.
func (j *judge) place(start time.Time) drift.Period {
	step := j.Suite.Length.Step()
	if step > period.Daily.Step() {
		return drift.Period{}
	}
	p := drift.Period{Slot: start.Weekday().String()}
	if dayOf := j.Suite.Calendar.DayOf(); dayOf != nil {
		day := dayOf(start)
		p.IsOff = !day.IsWorked() && step == period.Daily.Step()
		if day != expect.DayWorking && day != expect.DayWeekend {
			p.Slot = string(day)
		}
	}
	if step < period.Daily.Step() {
		p.Slot = start.Format(time.TimeOnly)
	}
	return p
}

// rounded keeps the digits that are the same on every machine, and that matter.
func rounded(f float64) expect.Value { return expect.ValueOf(math.Round(f*1e4) / 1e4) }

func listed(code reason.Code, labels []string) []expect.Cause {
	const shown = 5
	if len(labels) == 0 {
		return nil
	}
	examples := phrase.List(lists.Map(labels[:min(len(labels), shown)], display.Quoted))
	return []expect.Cause{cause.New(code, cause.Details{"count": len(labels), "examples": examples})}
}

// addMoves says which buckets have gained and lost the most.
func (j *judge) addMoves(f drift.Finding) {
	const shown = 3
	// The roots make a move from 0% to 7% larger than one from 79% to 72%.
	change := func(b drift.Bucket) float64 {
		return math.Round(1e6 * math.Abs(math.Sqrt(max(b.Now, 0))-math.Sqrt(max(b.Before, 0))))
	}
	buckets := slices.SortedStableFunc(slices.Values(f.Moves()), func(a, b drift.Bucket) int {
		return cmp.Or(cmp.Compare(change(b), change(a)), cmp.Compare(a.Before, b.Before))
	})
	percent := func(share float64) expect.Value { return expect.Percent(math.Round(share*1000) / 10) }
	r := &j.result
	for _, b := range buckets[:min(len(buckets), shown)] {
		if change(b) == 0 || change(b) < change(buckets[0])/4 {
			break
		}
		r.note(cause.New(reason.ShareMoved, cause.Details{
			"aspect": f.Aspect, "bucket": b.Label, "before": percent(b.Before), "now": percent(b.Now),
		}))
	}
	j.word(&r.Verdict)
}

// recordDistribution keeps the history small: all other metrics follow from the distributions.
func (j *judge) recordDistribution(d drift.Distribution) {
	r := &j.result
	if len(r.Records) == 0 {
		return
	}
	if !j.ForcesCategories() && !d.IsCategorical() { // They would be of no use, and may be personal data.
		d = d.Within(0)
	}
	kept := maps.Clone(r.Metrics)
	maps.DeleteFunc(kept, func(name string, _ expect.Value) bool {
		isTested := slices.ContainsFunc(j.Terms(), func(t expect.Term) bool { return t.Metric == name })
		return name != "surprise" && !isTested
	})
	r.Records = []Record{{"", kept}, {d.String(), kinds.Metrics{kinds.DistributionMetric: r.Metrics["rows"]}}}
}
