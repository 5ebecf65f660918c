package txgate

import (
	"context"
	"strconv"

	"github.com/assay/assay/internal/phrase"
)

// countInserted returns a number for each staged table, which grows if the transaction inserts into the table itself.
func (t *transaction) countInserted(ctx context.Context) ([]int64, error) {
	counts := make([]int64, len(t.stagings))
	for i, s := range t.stagings {
		if s.inserted == "" {
			continue
		}
		row, err := firstRow(ctx, t.tx, s.inserted)
		if err == nil {
			counts[i], err = strconv.ParseInt(row[0], 10, 64)
		}
		if err != nil {
			return nil, phrase.Errorf("counting the new rows of %s: %w", s.Target.Name, err)
		}
	}
	return counts, nil
}

// checkNotBypassed returns an error if the load has inserted rows that the rules would miss.
func (t *transaction) checkNotBypassed(ctx context.Context, before []int64) error {
	after, err := t.countInserted(ctx)
	if err != nil {
		return err
	}
	for i, s := range t.stagings {
		if after[i] > before[i] {
			return phrase.Errorf("the load inserted rows into %s itself, where they would not be checked; "+
				"write them to tx.Staging(%q)", s.Target.Name, s.target.Written)
		}
	}
	return nil
}
