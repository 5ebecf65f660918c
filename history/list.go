package history

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strings"
	"time"

	"github.com/assay/assay/internal/cursor"
	"github.com/assay/assay/internal/phrase"
)

// QueryStore is an optional interface for a [ReportStore] that works out lists and totals itself. For any other store,
// the functions of this package read every run in the range of time.
//
// Call those functions, and not these methods, which expect checked arguments: a valid filter whose LatestPerPeriod is
// set if it is implied, and a page with a size. The methods return times in UTC.
type QueryStore interface {
	ReportStore
	// ListRuns does the work of [ListRuns].
	ListRuns(ctx context.Context, f Filter, p Page) (List[RunSummary], error)
	// ListResults does the work of [ListResults].
	ListResults(ctx context.Context, f Filter, p Page) (List[RunResult], error)
	// Totals does the work of [Totals]. It may return the totals in any order.
	Totals(ctx context.Context, f Filter, by []Grouping) ([]Total, error)
	// AddAlerts does the work of [RecordAlerts].
	AddAlerts(ctx context.Context, alerts []Alert) error
	// ApplyRename makes the lists and totals follow a rename. Applying it again changes nothing.
	ApplyRename(ctx context.Context, r Rename) error
}

// Page asks for a part of a list. The zero Page is the first 50 items.
type Page struct {
	Cursor string // the Next of the previous page, which must have had the same filter
	Size   int    // the number of items, up to 10,000; the default is 50
}

// List is one page of a list.
type List[T any] struct {
	Items []T
	Next  string // the cursor of the next page, which is safe in a URL; empty on the last page
	Count int    // of the items on all pages, when the first page was read
}

// RunSummary is a run without its Results, and with their counts.
type RunSummary struct {
	Run
	Rules Counts
}

// RunResult is a result with its run.
type RunResult struct {
	Result
	Run    Run     // without its Results
	Alerts []Alert // those that were sent about it, earliest first
}

// ListRuns returns a page of the runs that a filter selects, in the order of [Store.Runs]. Runs that are saved
// between two pages never make an item repeat or go missing.
func ListRuns(ctx context.Context, store Store, f Filter, p Page) (List[RunSummary], error) {
	list := scanned{store}.ListRuns
	if own, ok := store.(QueryStore); ok {
		list = own.ListRuns
	}
	return readPage(ctx, store, f, statusesOfRuns, p, list, func(r *RunSummary) *Run { return &r.Run })
}

// ListResults is like [ListRuns], but lists the results of the runs. Those of one run keep their order.
func ListResults(ctx context.Context, store Store, f Filter, p Page) (List[RunResult], error) {
	list := scanned{store}.ListResults
	if own, ok := store.(QueryStore); ok {
		list = own.ListResults
	}
	return readPage(ctx, store, f, statusesOfResults, p, list, func(r *RunResult) *Run { return &r.Run })
}

func readPage[T any](
	ctx context.Context, store Store, f Filter, statuses []string, p Page,
	read func(context.Context, Filter, Page) (List[T], error), runOf func(*T) *Run,
) (List[T], error) {
	f, err := f.checked(statuses)
	if err != nil {
		return List[T]{}, err
	}
	size, err := cursor.PageSize(p.Size)
	if err != nil {
		return List[T]{}, phrase.Errorf("%w: %w", ErrInvalidQuery, err)
	}
	prefix := f.fingerprint(statuses)
	own, isOfThisList := strings.CutPrefix(p.Cursor, prefix)
	if p.Cursor != "" && !isOfThisList {
		return List[T]{}, phrase.Errorf("%w: the cursor is not the Next of a page with this filter", ErrInvalidQuery)
	}
	list, err := read(ctx, f, Page{own, size})
	if err != nil {
		return List[T]{}, err
	}
	if list.Next != "" {
		list.Next = prefix + list.Next
	}
	runs := make([]*Run, len(list.Items))
	for i := range list.Items {
		runs[i] = runOf(&list.Items[i])
	}
	return list, localize(ctx, store, runs)
}

// fingerprint starts each cursor of a list. It leaves out From and To, which callers often take from the clock.
func (f Filter) fingerprint(statuses []string) string {
	f.From, f.To = time.Time{}, time.Time{}
	text, _ := json.Marshal([]any{f, statuses})
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(text))
}

func (p Page) position() (*cursor.Position, error) {
	after, err := cursor.Parse(p.Cursor)
	if err != nil {
		return nil, phrase.Errorf("%w: %w", ErrInvalidQuery, err)
	}
	return after, nil
}
