package render

import (
	"context"
	"slices"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/pages"
	"github.com/assay/assay/history"
)

// addNamesakes adds the runs that a later run of the same batch would hide. To the history, the runs of two suites
// with one name look like a run and its rerun, so a blocked one could vanish behind one that passed.
func (b *board) addNamesakes(ctx context.Context, store history.Store, f history.Filter) error {
	f.LatestPerPeriod = false
	suspects, err := b.hidingTrouble(ctx, store, f)
	if err != nil {
		return err
	}
	for _, shown := range suspects {
		f.Suites, f.Series, f.Period = []string{shown.Suite}, &shown.Series, shown.Period
		f.Batch, f.From, f.To = shown.Batch, shown.BusinessTime, shown.BusinessTime
		runs, err := pages.AllRuns(ctx, store, f)
		if err != nil {
			return err
		}
		reports, err := findReports(ctx, store, runs)
		if err != nil {
			return err
		}
		for i, r := range reports { // The latest comes first.
			isRetry := func(later *dq.Report) bool { return retries(later, r) }
			if r.ID != shown.ID && !slices.ContainsFunc(reports[:i], isRetry) {
				b.runs = append(b.runs, runs[i])
				b.current = addBeside(b.current, shown.ID, r)
				b.behind = addBeside(b.behind, shown.ID, r)
			}
		}
	}
	slices.SortStableFunc(b.runs, laterFirst)
	return nil
}

// hidingTrouble returns the board's runs whose batch has another run of the same key and period that did not pass.
func (b board) hidingTrouble(ctx context.Context, store history.Store, f history.Filter) ([]history.Run, error) {
	shown := map[checkedPeriod]history.Run{}
	for _, r := range b.runs {
		if r.Batch != "" {
			shown[periodOf(r.Run)] = r.Run
		}
	}
	if len(shown) == 0 {
		return nil, nil
	}
	f.Statuses = []string{string(dq.StatusBlocked), string(dq.StatusWarned)}
	f.From = b.runs[len(b.runs)-1].BusinessTime
	troubled, err := pages.AllRuns(ctx, store, f)
	var hiding []history.Run
	for _, r := range troubled {
		if other, ok := shown[periodOf(r.Run)]; ok && other.Batch == r.Batch && other.ID != r.ID {
			hiding = append(hiding, other)
			delete(shown, periodOf(r.Run))
		}
	}
	return hiding, err
}

// addBeside adds a report to a list, if the list has the run with an ID.
func addBeside(reports []*dq.Report, id string, r *dq.Report) []*dq.Report {
	if slices.ContainsFunc(reports, func(other *dq.Report) bool { return other.ID == id }) {
		return append(reports, r)
	}
	return reports
}

// retries reports whether a later run of a batch is another attempt of the same suite. Only a run with errors gets one.
func retries(later, earlier *dq.Report) bool {
	counts := summaryOf(earlier).Rules
	if counts.Errors == 0 || later.Source != earlier.Source || later.Table != earlier.Table {
		return false
	}
	repeated := 0
	for _, result := range earlier.Results {
		if _, ok := later.Result(result.ID); ok {
			repeated++
		}
	}
	// If the table could not be read at all, the rules with patterns had other IDs.
	return repeated == len(earlier.Results) || (repeated > 0 && counts.Errors == counts.Checked())
}
