package history

import (
	"context"
	"slices"
	"time"
)

// MetricSeries lists the values to chart, earliest first. Each period has at most one for each rule,
// metric, group and sample: that of the latest run that measured it. Trials and rolled-back loads are
// left out. Periods marked as incidents stay in; [Marks] lists them. An empty Period is "1d".
func MetricSeries(ctx context.Context, store Store, q PointQuery) ([]Reading, error) {
	q.Key = q.daily()
	readings, err := store.Points(ctx, q)
	if err != nil {
		return nil, err
	}
	type slot struct {
		at                          int64
		rule, metric, group, sample string
	}
	var series []Reading
	filled := map[slot]bool{}
	for _, r := range slices.Backward(readings) {
		s := slot{r.BusinessTime.UnixMicro(), r.Rule, r.Metric, r.Group, r.Sample}
		if r.Trigger != trial && !r.RolledBack && !filled[s] {
			series, filled[s] = append(series, r), true
		}
	}
	slices.Reverse(series)
	return series, nil
}

// Score is how one period of a suite scored, from 0 to 100.
type Score struct {
	Key
	BusinessTime time.Time
	RunID        string
	Overall      *float64           // nil if nothing was scored
	Dimensions   map[string]float64 // only those in which something was scored
}

// Scores lists the score of each period, earliest first, from its latest run. They describe the data
// as it was published, so trials and rolled-back loads are left out.
func Scores(ctx context.Context, store Store, s Selection) ([]Score, error) {
	type slot struct {
		Key
		at int64
	}
	var scores []Score
	filled := map[slot]bool{}
	err := eachRun(ctx, store, s.query(), func(r Run) {
		if period := (slot{r.Key, r.BusinessTime.UnixMicro()}); !r.RolledBack && !filled[period] {
			scores, filled[period] = append(scores, Score{r.Key, r.BusinessTime, r.ID, r.Score, byDimension(r.Results)}), true
		}
	})
	if err != nil {
		return nil, err
	}
	slices.Reverse(scores)
	return scores, nil
}

func byDimension(results []Result) map[string]float64 {
	scores, weights := map[string]float64{}, map[string]float64{}
	for _, r := range results {
		if r.Score != nil && r.Weight > 0 {
			scores[r.Dimension] += *r.Score * r.Weight
			weights[r.Dimension] += r.Weight
		}
	}
	for dimension, weight := range weights {
		scores[dimension] /= weight
	}
	return scores
}
