package history

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/assay/assay/internal/status"
)

// Selection selects the runs that a query looks at. A zero field matches every run.
type Selection struct {
	Suite    string
	Series   *string
	Period   string
	Tag      string
	From, To time.Time // the range of business times, including both ends
}

func (s Selection) query() RunQuery {
	return RunQuery{Suite: s.Suite, Series: s.Series, Period: s.Period, Tag: s.Tag, From: s.From, To: s.To}
}

func (k Key) query() RunQuery { return RunQuery{Suite: k.Suite, Series: &k.Series, Period: k.Period} }

func compareKeys(a, b Key) int {
	return cmp.Or(cmp.Compare(a.Suite, b.Suite), cmp.Compare(a.Series, b.Series), cmp.Compare(a.Period, b.Period))
}

func (r Result) failing() bool {
	return r.Status == "failed" || r.Status == "no_data" || r.Status == "error"
}

// outline lists the runs of q without their results. It omits trial runs.
func outline(ctx context.Context, store Store, q RunQuery) ([]Run, error) {
	q.OmitResults = true
	runs, err := store.Runs(ctx, q)
	return slices.DeleteFunc(runs, func(r Run) bool { return r.Trigger == status.Trial }), err
}

// mostRunsRead limits how many runs have their results in memory at once.
const mostRunsRead = 128

// walk reads the results of the outlined runs of q. It calls visit with the runs of each business
// time, latest first, until visit returns false. The first pages are small, because many walks end early.
func walk(ctx context.Context, store Store, q RunQuery, outlined []Run, visit func([]Run) bool) error {
	for size := 2; len(outlined) > 0; size = min(4*size, mostRunsRead) {
		q.To = outlined[0].BusinessTime
		q.From = outlined[min(size, len(outlined))-1].BusinessTime
		wanted := map[string]bool{}
		for len(outlined) > 0 && !outlined[0].BusinessTime.Before(q.From) {
			wanted[outlined[0].ID] = true
			outlined = outlined[1:]
		}
		page, err := store.Runs(ctx, q)
		if err != nil {
			return err
		}
		page = slices.DeleteFunc(page, func(r Run) bool { return !wanted[r.ID] })
		for len(page) > 0 {
			n := 1
			for n < len(page) && page[n].BusinessTime.Equal(page[0].BusinessTime) {
				n++
			}
			if !visit(page[:n]) {
				return nil
			}
			page = page[n:]
		}
	}
	return nil
}

// eachRun calls visit with every run of q except trial runs, in the order of [Store.Runs].
// Times are in the time zone of the run's suite.
func eachRun(ctx context.Context, store Store, q RunQuery, visit func(Run)) error {
	store, err := view(ctx, store)
	if err != nil {
		return err
	}
	outlined, err := outline(ctx, store, q)
	if err != nil {
		return err
	}
	zones, err := readZones(ctx, store, q)
	if err != nil {
		return err
	}
	return walk(ctx, store, q, outlined, func(runs []Run) bool {
		for _, r := range runs {
			visit(zones.run(r))
		}
		return true
	})
}
