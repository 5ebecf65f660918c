// Package pages reads a paged list of the history to its end.
package pages

import (
	"context"

	"github.com/assay/assay/history"
)

// AllRuns returns every run that a filter selects.
func AllRuns(ctx context.Context, store history.Store, f history.Filter) (runs []history.RunSummary, err error) {
	for page := (history.Page{Size: 10_000}); ; {
		list, err := history.ListRuns(ctx, store, f, page)
		if err != nil {
			return nil, err
		}
		runs = append(runs, list.Items...)
		if list.Next == "" {
			return runs, nil
		}
		page.Cursor = list.Next
	}
}
