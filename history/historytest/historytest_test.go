package historytest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/history"
)

// faulty is a store with one mistake that a host might make.
type faulty struct {
	history.Store
	onSave  func(*history.Run)
	onQuery func(*history.PointQuery)
}

func (f faulty) Save(ctx context.Context, run history.Run) error {
	run.Points = slices.Clone(run.Points)
	if f.onSave != nil {
		f.onSave(&run)
	}
	return f.Store.Save(ctx, run)
}

func (f faulty) Points(ctx context.Context, q history.PointQuery) ([]history.Reading, error) {
	if f.onQuery != nil {
		f.onQuery(&q)
	}
	return f.Store.Points(ctx, q)
}

type recorder struct {
	testing.TB
	failures []string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}

func TestMistakesAreNamedByTheirContract(t *testing.T) {
	mistakes := map[string]faulty{
		"RoundTrip":  {onSave: func(r *history.Run) { r.RolledBack = false }},
		"Digits":     {onSave: func(r *history.Run) { r.Points[6].Value = r.Points[6].Value.Round(-1) }},
		"Times":      {onSave: func(r *history.Run) { r.Started = r.Started.Truncate(time.Millisecond) }},
		"ExactText":  {onQuery: func(q *history.PointQuery) { q.Suite = strings.TrimSpace(q.Suite) }},
		"SaveTwice":  {onSave: func(r *history.Run) { r.ID += r.BusinessTime.String() }},
		"PointQuery": {onQuery: func(q *history.PointQuery) { q.Times = nil }},
		"LongLists":  {onQuery: func(q *history.PointQuery) { q.Rules = q.Rules[:999] }},
	}
	for _, c := range contracts() {
		if store, ok := mistakes[c.name]; ok {
			store.Store = history.NewMemory()
			r := &recorder{TB: t}
			c.check(&trial{r, store, c.promise})
			require.NotEmpty(t, r.failures, c.name)
			require.Contains(t, r.failures[0], "broken contract: "+c.promise)
		}
	}
}
