// Package quarantine keeps the rows that fail rules, in a table or in files.
//
// A [Table] or a [Directory] is given to dq.WithRowSink. It keeps every failing row of every rule,
// even of one that passed within its tolerance, with the columns and masks of dq.WithFailingRows.
// A rerun replaces the rows of its period, but for those of a rule that it could not measure.
// Of two runs at once, the one that was judged later wins. Trial runs are kept apart from the others.
package quarantine

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/assay/assay/dq"
)

// Options are the settings of a [Table] or a [Directory]. The zero value is the default of each.
type Options struct {
	Retention time.Duration // for how long after its run a row is kept; 15 days
	MaxRows   int           // of one rule in one run; no limit
}

func (o Options) check() error {
	if o.Retention < 0 || o.MaxRows < 0 {
		return errors.New("the retention and the most rows of a quarantine cannot be negative")
	}
	return nil
}

// expiry is the time before which rows are too old to keep, by the run's own clock.
func (o Options) expiry(r *dq.Report) time.Time {
	return r.Finished.Add(-cmp.Or(o.Retention, 15*24*time.Hour))
}

// offenders lists the rules that may have failing rows.
func offenders(r *dq.Report) (results []dq.Result) {
	for _, result := range r.Results {
		failed := result.Metrics["failed"].Rat()
		if result.Status == dq.StatusFailed || result.Status == dq.StatusWarned || (failed != nil && failed.Sign() > 0) {
			results = append(results, result)
		}
	}
	return results
}

// unmeasured lists the IDs of the rules whose earlier rows a run must leave alone.
func unmeasured(r *dq.Report) (ids []string) {
	for _, result := range r.Results {
		if result.Status == dq.StatusError {
			ids = append(ids, result.ID)
		}
	}
	return ids
}

// digest names some texts in 32 hexadecimal digits, which compare alike under any collation.
func digest(parts ...string) string {
	text, _ := json.Marshal(parts)
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:16])
}

// periodKey is the same for a run and its reruns.
func periodKey(r *dq.Report) string {
	return digest(r.Suite, r.Series, r.Period, r.BusinessTime.UTC().Format(time.RFC3339), fmt.Sprint(r.Trigger == dq.TriggerTrial))
}

// limited gives the first rows, and notes in cut if there were more.
func (o Options) limited(rule string, rows iter.Seq2[dq.Row, error], cut *[]error) iter.Seq2[dq.Row, error] {
	return func(yield func(dq.Row, error) bool) {
		n := 0
		for row, err := range rows {
			if n++; err == nil && o.MaxRows > 0 && n > o.MaxRows {
				*cut = append(*cut, fmt.Errorf("only the first %d failing rows of %s are kept", o.MaxRows, rule))
				return
			}
			if !yield(row, err) {
				return
			}
		}
	}
}
