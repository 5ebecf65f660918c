package history

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/assay/assay/internal/exact"
)

// MetricSeries lists the values to chart, earliest first. As in a baseline, a period's values of a
// metric come from the latest run that measured it, and never from a trial or a rolled-back load.
// Each group and each size of sample has values of its own. Periods marked as incidents stay in;
// [Marks] lists them. An empty Period is "1d".
func MetricSeries(ctx context.Context, store Store, q PointQuery) (series []Reading, err error) {
	if q.Key, err = q.asRecorded(); err != nil {
		return nil, err
	}
	readings, err := store.Points(ctx, q)
	if err != nil {
		return nil, err
	}
	readings = slices.DeleteFunc(readings, func(r Reading) bool { return r.Trigger == trial || r.RolledBack })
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
		if checked := (slot{r.Key, r.BusinessTime.UnixMicro()}); !r.RolledBack && !filled[checked] {
			scores, filled[checked] = append(scores, Score{r.Key, r.BusinessTime, r.ID, r.Score, byDimension(r.Results)}), true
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
