package history

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/assay/assay/internal/exact"
	"github.com/assay/assay/internal/status"
)

// MetricSeries lists the values of metrics over time, earliest first, for example to draw a chart.
// As in a baseline, a period's values come from the latest run that measured the metric, and never from
// a trial run or a rolled-back load. Each group and each sample size has its own values. Excluded
// periods are listed too; use [Marks] to identify them. An empty Period means "1d".
func MetricSeries(ctx context.Context, store Store, q PointQuery) (series []Reading, err error) {
	q.Key, err = q.asRecorded()
	if err != nil {
		return nil, err
	}
	if store, err = view(ctx, store); err != nil {
		return nil, err
	}
	readings, err := store.Points(ctx, q)
	if err != nil {
		return nil, err
	}
	readings = slices.DeleteFunc(readings, func(r Reading) bool { return !status.Published(r.Trigger, r.RolledBack) })
	type slot struct {
		at                   int64
		rule, metric, sample string
	}
	slotOf := func(r Reading) slot { return slot{r.BusinessTime.UnixMicro(), r.Rule, r.Metric, r.Sample} }
	latest := map[slot]string{}
	for _, r := range readings {
		latest[slotOf(r)] = r.RunID
	}
	readings = slices.DeleteFunc(readings, func(r Reading) bool { return r.RunID != latest[slotOf(r)] })
	zones, err := readZones(ctx, store, q.query())
	if err != nil {
		return nil, err
	}
	for i, r := range readings {
		readings[i].BusinessTime = zones.businessTime(q.Key, r.BusinessTime)
	}
	return readings, nil
}

// Score holds the scores of one period of a suite. Each is from 0 to 100.
type Score struct {
	Key
	BusinessTime time.Time
	RunID        string
	Overall      *float64           // nil if nothing was scored
	Dimensions   map[string]float64 // only the dimensions in which something was scored
}

// Scores lists the score of each period, earliest first, from its latest run. Scores describe the data
// as it was published, so trial runs and rolled-back loads are ignored.
func Scores(ctx context.Context, store Store, s Selection) ([]Score, error) {
	type slot struct {
		Key
		at int64
	}
	var scores []Score
	filled := map[slot]bool{}
	err := eachRun(ctx, store, s.query(), func(r Run) {
		if checked := (slot{r.Key, r.BusinessTime.UnixMicro()}); !r.RolledBack && !filled[checked] {
			scores = append(scores, Score{r.Key, r.BusinessTime, r.ID, r.Score, byDimension(r.Results)})
			filled[checked] = true
		}
	})
	if err != nil {
		return nil, err
	}
	slices.Reverse(scores)
	return scores, nil
}

func byDimension(results []Result) map[string]float64 {
	means := map[string]*exact.Mean{}
	for _, r := range results {
		if r.Score != nil && r.Weight > 0 {
			means[r.Dimension] = cmp.Or(means[r.Dimension], new(exact.Mean))
			means[r.Dimension].Add(*r.Score, r.Weight)
		}
	}
	scores := map[string]float64{}
	for dimension, mean := range means {
		scores[dimension] = mean.Value()
	}
	return scores
}
