// Package quarantine keeps the rows that fail rules, in a table or in files.
//
// Create a [Table] or a [Directory], and give it to dq.WithRowSink. By default it then keeps every failing row of
// every rule, even if the rule passed because the number of such rows was within its tolerance. A rule's Quarantine
// method chooses otherwise for that rule, and dq.WithFailingRows for all. The latter also sets which columns are
// masked. Rows are deleted after the retention time in [Options], and [Table.List] returns them in pages.
//
// A [Table] can also keep the rows that a gate of package txgate diverts. Those are the only copy, so nothing that
// is said here about masks, limits, retention or replacing applies to them.
//
// Rows belong to a period, which is the span of time that a run checks. Running a period again replaces
// its rows, except for the rows of rules that the new run could not measure. If two runs of a period
// overlap, the rows of the one that was judged later are kept. Trial runs are stored separately from
// other runs.
package quarantine

import (
	"cmp"
	"fmt"
	"iter"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/lock"
	"github.com/assay/assay/internal/phrase"
)

// Options are the settings of a [Table] or a [Directory]. A zero field selects its default.
type Options struct {
	// Retention is how long a row is kept after its run has finished. It must not be negative.
	// The default is 15 days.
	Retention time.Duration

	// MaxRows is the maximum number of rows that are kept for one rule in one run. If there are more,
	// the first ones are kept and Collect reports an error. It must not be negative. The default is no limit.
	MaxRows int
	// ByteOrderMark starts each CSV file of a [Directory] with one. Without it, Excel garbles text that is not ASCII.
	// It is off by default, because some readers, such as encoding/csv, reject it.
	ByteOrderMark bool
}

func (o Options) check() error {
	if o.Retention < 0 || o.MaxRows < 0 {
		return phrase.Errorf("the quarantine options Retention and MaxRows cannot be negative")
	}
	return nil
}

// expiry returns the time before which rows are too old to keep, according to the run's clock.
func (o Options) expiry(r *dq.Report) time.Time {
	return r.Finished.Add(-cmp.Or(o.Retention, 15*24*time.Hour))
}

// offenders lists the rules that may have failing rows.
func offenders(r *dq.Report) (results []dq.Result) {
	for _, result := range r.Results {
		failed := result.Metrics["failed"].Rat()
		hasFailingRows := failed != nil && failed.Sign() > 0
		if result.Status == dq.StatusFailed || result.Status == dq.StatusWarned || hasFailingRows {
			results = append(results, result)
		}
	}
	return results
}

// unmeasured lists the IDs of the rules that the run could not measure. Their earlier rows must be kept.
func unmeasured(r *dq.Report) (ids []string) {
	for _, result := range r.Results {
		if result.Status == dq.StatusError {
			ids = append(ids, result.ID)
		}
	}
	return ids
}

// periodKey is the same for a run and its reruns.
func periodKey(r *dq.Report) string {
	businessTime := r.BusinessTime.UTC().Format(time.RFC3339)
	return lock.Key(r.Suite, r.Series, r.Period, businessTime, fmt.Sprint(r.Trigger == dq.TriggerTrial))
}

// limited yields at most MaxRows rows. If there are more, it appends an error to cut.
func (o Options) limited(rule string, rows iter.Seq2[dq.Row, error], cut *[]error) iter.Seq2[dq.Row, error] {
	return func(yield func(dq.Row, error) bool) {
		n := 0
		for row, err := range rows {
			n++
			if err == nil && o.MaxRows > 0 && n > o.MaxRows {
				*cut = append(*cut, phrase.Errorf("only the first %d failing rows of %s are kept", o.MaxRows, rule))
				return
			}
			if !yield(row, err) {
				return
			}
		}
	}
}
