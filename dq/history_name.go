package dq

import (
	"context"
	"fmt"

	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/sqltext"
)

// continueHistory gives a table one history, although its name can be written as 订单 or as "订单".
// If the suite goes by its table's name and only the other spelling has runs, the periods go by that.
func continueHistory(ctx context.Context, periods ...*execution) error {
	x := periods[0]
	other, ok := sqltext.OtherSpelling(x.suite.Table)
	if !ok || x.suite.Name != "" || x.history == nil || x.named {
		return nil
	}
	name := x.suite.Table
	for _, candidate := range []string{name, other} {
		q := history.RunQuery{Suite: candidate, Limit: 1, OmitResults: true}
		latest := func(ctx context.Context) ([]history.Run, error) { return x.history.Runs(ctx, q) }
		runs, err := fetch(ctx, x.settings, latest)
		if err != nil {
			return fmt.Errorf("looking for the history of %s: %w", candidate, err)
		}
		if len(runs) > 0 {
			name = candidate
			break
		}
	}
	for _, x := range periods {
		x.key.Suite, x.named = name, true
	}
	return nil
}
