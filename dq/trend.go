package dq

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/assay/assay/dq/internal/base/points"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// TrendPoint is a metric's value in one period, with what its run compared it with.
type TrendPoint struct {
	history.Reading
	Comparisons []expect.Comparison // with its baselines
	Forecast    *expect.Band
}

// Trend is like [history.MetricSeries], but adds the baselines and the band that each value was judged against. Those
// come from the stored reports, so a point has neither if its report has been pruned.
func Trend(ctx context.Context, store history.Store, q history.PointQuery) ([]TrendPoint, error) {
	renames, err := history.Renames(ctx, store)
	if err != nil {
		return nil, err
	}
	readings, err := history.MetricSeries(ctx, history.WithRenames(store, renames...), q)
	if err != nil {
		return nil, err
	}
	trend := lists.Map(readings, func(r history.Reading) TrendPoint { return TrendPoint{Reading: r} })
	byRun := map[string]trendPoints{}
	for i, p := range trend {
		if byRun[p.RunID] == nil {
			byRun[p.RunID] = trendPoints{}
		}
		byRun[p.RunID][p.Rule] = append(byRun[p.RunID][p.Rule], &trend[i])
	}
	var damaged error
	ids := slices.Collect(maps.Keys(byRun))
	err = history.AsReportStore(store).ScanReports(ctx, ids, func(id string, report []byte) {
		if err := byRun[id].addComparisons(report, renames); err != nil {
			damaged = phrase.Errorf("run %.80q: %w", id, err)
		}
	})
	if err = cmp.Or(err, damaged); err != nil {
		return nil, err
	}
	return trend, nil
}

// trendPoints has the points of one run, by the current ID of their rule.
type trendPoints map[string][]*TrendPoint

// addComparisons reads only the results that have points.
func (t trendPoints) addComparisons(packed []byte, renames []history.Rename) error {
	text, err := decompress(packed)
	if err != nil {
		return err
	}
	var report struct {
		Suite   string            `json:"suite"`
		Results []json.RawMessage `json:"results"`
	}
	if err := json.Unmarshal(text, &report); err != nil {
		return err
	}
	for _, raw := range report.Results {
		var header struct {
			ID string `json:"id"`
		}
		if err := json.Unmarshal(raw, &header); err != nil {
			return err
		}
		own := t.ofRule(report.Suite, header.ID, renames)
		if own == nil {
			continue
		}
		var result Result
		if err := result.UnmarshalJSON(raw); err != nil {
			return err
		}
		compare(own, result)
	}
	return nil
}

// ofRule returns the points of a rule that a report names as it was called then.
func (t trendPoints) ofRule(suite, id string, renames []history.Rename) []*TrendPoint {
	for _, r := range renames {
		switch {
		case t[id] != nil:
		case r.Rule == "" && r.Former == suite:
			suite = r.Suite
		case r.Rule != "" && r.Suite == suite && r.Former == id:
			id = r.Rule
		}
	}
	return t[id]
}

// compare gives each point of a result the comparisons of its own group and metric.
func compare(own []*TrendPoint, result Result) {
	byGroup := map[string]Verdict{"": result.Verdict}
	for _, g := range result.Groups {
		byGroup[points.Group(g.Key)] = g.Verdict
	}
	for _, p := range own {
		v := byGroup[p.Group]
		isOther := func(c expect.Comparison) bool { return c.Metric != p.Metric }
		p.Comparisons = nilIfEmpty(slices.DeleteFunc(slices.Clone(v.Comparisons), isOther))
		if v.Forecast != nil && v.Forecast.Metric == p.Metric {
			p.Forecast = v.Forecast
		}
	}
}
