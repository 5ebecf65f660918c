package render

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/pages"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// earlierRuns is how many earlier runs a page holds, if they have no page of their own.
const earlierRuns = 200

// Overview writes the page of [HTML] from options.History alone, for the runs that a filter selects. The page has
// each suite's latest period in full. Without a RunURL, it also has the last 200 earlier runs that did not pass.
//
// Set the filter's ToDay to see the page of an earlier day. A suite that has fallen behind the others is shown as not
// checked, until it has been due for longer than the days that the page shows. If the filter selects no run, the
// error matches [history.ErrNoRun], and nothing is written. By default the page has the latest run's language.
func Overview(ctx context.Context, w io.Writer, options HTMLOptions, filter history.Filter) error {
	if _, err := phrase.Language(options.Language).Match(); err != nil {
		return err
	}
	b, earlier, err := readOverview(ctx, options, filter)
	if err != nil {
		return options.Language.Translate(err)
	}
	latest := slices.Concat(b.current, b.behind)
	return inLanguage(options.Language, latest, func(l phrase.Language, latest []*dq.Report) error {
		p := newPage(l, latest, translated(earlier, l))
		p.Title = phrase.Word("Data quality")
		p.Overview = newOverview(b, p.linker(options))
		return p.write(ctx, w, options, nil)
	})
}

func readOverview(
	ctx context.Context, options HTMLOptions, f history.Filter,
) (b board, earlier []*dq.Report, err error) {
	if err := options.check(); err != nil {
		return b, nil, err
	}
	if options.History == nil {
		return b, nil, phrase.Errorf("an overview needs a history; set the History of its options")
	}
	b, err = boardOfHistory(ctx, options.History, f, options.days())
	if err == nil && options.RunURL == "" {
		earlier, err = findReports(ctx, options.History, b.earlierTrouble())
	}
	if err != nil {
		return b, nil, phrase.Errorf("reading the history for the overview: %w", err)
	}
	return b, earlier, nil
}

// board is what an overview is made from.
type board struct {
	current []*dq.Report         // of each suite's latest period
	behind  []*dq.Report         // the same for the suites that lack a run which the others have had
	runs    []history.RunSummary // those that count for each checked period, latest first
	days    []string             // earliest first
}

// checkedPeriod is one period of one suite.
type checkedPeriod struct {
	history.Key
	start int64
}

func periodOf(r history.Run) checkedPeriod { return checkedPeriod{r.Key, r.BusinessTime.Unix()} }

func dayOf(t time.Time) string { return t.Format(time.DateOnly) }

func summaryOf(r *dq.Report) history.RunSummary {
	s := history.RunSummary{Run: history.Run{
		ID: r.ID, Key: keyOf(r), BusinessTime: r.BusinessTime, Status: string(r.Status),
		Table: r.Table, Source: r.Source,
	}}
	for _, result := range r.Results {
		s.Rules.Add(string(result.Status), 1)
	}
	if r.Status == dq.StatusPassed && s.Rules.Disabled > 0 && s.Rules.Checked() == 0 {
		s.Status = string(dq.StatusDisabled) // The history stores it so too.
	}
	return s
}

// countedStatus is the status with which a run counts in a pass rate.
func countedStatus(r *dq.Report) dq.Status { return dq.Status(summaryOf(r).Status) }

// lastDays returns n days, ending with the latest day of any run.
func lastDays(runs []history.RunSummary, n int) []string {
	last, _ := time.Parse(time.DateOnly, slices.Max(lists.Map(runs, func(r history.RunSummary) string {
		return dayOf(r.BusinessTime)
	})))
	days := make([]string, n)
	for i := range days {
		days[i] = dayOf(last.AddDate(0, 0, i+1-n))
	}
	return days
}

// boardOfReports takes the earlier days from the store, if there is one. After an error it has only the reports.
func boardOfReports(ctx context.Context, store history.Store, reports []*dq.Report, days int) (board, error) {
	var b board
	latest := map[history.Key]time.Time{}
	lastFirst := slices.Clone(reports)
	slices.Reverse(lastFirst)
	slices.SortStableFunc(lastFirst, func(x, y *dq.Report) int {
		return cmp.Or(y.BusinessTime.Compare(x.BusinessTime), y.Started.Compare(x.Started))
	})
	names := map[string]bool{}
	for _, r := range lastFirst {
		// Suites that share a name can differ in their source, or in a parameter, so none hides another.
		if at, known := latest[keyOf(r)]; !known || at.Equal(r.BusinessTime) {
			latest[keyOf(r)] = r.BusinessTime
			b.current = append(b.current, r)
		}
		names[r.Suite] = true
		b.runs = append(b.runs, summaryOf(r))
	}
	b.days = lastDays(b.runs, days)
	if store == nil {
		return b, nil
	}
	f := history.Filter{Suites: slices.Collect(maps.Keys(names))}
	stored, err := b.readDays(ctx, store, f)
	b.add(slices.DeleteFunc(stored, func(r history.RunSummary) bool { return !r.BusinessTime.Before(latest[r.Key]) }))
	if err == nil {
		err = b.addNamesakes(ctx, store, f)
	}
	return b, err
}

func boardOfHistory(ctx context.Context, store history.Store, f history.Filter, days int) (b board, err error) {
	f.LatestPerKey = true
	latest, err := pages.AllRuns(ctx, store, f)
	if err != nil || len(latest) == 0 {
		return b, cmp.Or(err, phrase.Reword(history.ErrNoRun, phrase.Word("the filter selects no run")))
	}
	b.days = lastDays(latest, days)
	current, behind := b.divide(latest)
	if b.current, err = findReports(ctx, store, current); err != nil {
		return b, err
	}
	if b.behind, err = findReports(ctx, store, behind); err != nil {
		return b, err
	}
	b.runs = slices.Concat(current, behind)
	f.LatestPerKey = false
	stored, err := b.readDays(ctx, store, f)
	if err != nil {
		return b, err
	}
	b.add(stored)
	err = b.addNamesakes(ctx, store, f)
	return b, err
}

// divide sorts the latest runs of the suites by whether a later one is due. It needs no clock, because it compares
// the suites with each other. It drops the suites that have been due since before the first day.
func (b board) divide(latest []history.RunSummary) (current, behind []history.RunSummary) {
	// endOf returns the end of a run's period, or of one that is some periods later.
	endOf := func(r history.RunSummary, later int) time.Time {
		length, _ := period.Parse(r.Period)
		return length.Add(r.BusinessTime, 1+later)
	}
	var lastEnd int64
	lastEndOfLength := map[string]int64{}
	for _, r := range latest {
		lastEnd = max(lastEnd, endOf(r, 0).Unix())
		lastEndOfLength[r.Period] = max(lastEndOfLength[r.Period], endOf(r, 0).Unix())
	}
	for _, r := range latest {
		switch due := endOf(r, 1); {
		case dayOf(due) < b.days[0]:
		case due.Unix() <= lastEndOfLength[r.Period] || endOf(r, 2).Unix() <= lastEnd:
			behind = append(behind, r)
		default:
			current = append(current, r)
		}
	}
	return current, behind
}

func (b board) readDays(ctx context.Context, store history.Store, f history.Filter) ([]history.RunSummary, error) {
	f.LatestPerPeriod = true
	f.FromDay, f.ToDay = max(f.FromDay, b.days[0]), b.days[len(b.days)-1]
	return pages.AllRuns(ctx, store, f)
}

// add adds the runs of the periods that the board does not have yet.
func (b *board) add(runs []history.RunSummary) {
	has := map[checkedPeriod]bool{}
	for _, r := range b.runs {
		has[periodOf(r.Run)] = true
	}
	b.runs = append(b.runs, slices.DeleteFunc(runs, func(r history.RunSummary) bool { return has[periodOf(r.Run)] })...)
	slices.SortStableFunc(b.runs, laterFirst)
}

func laterFirst(x, y history.RunSummary) int { return y.BusinessTime.Compare(x.BusinessTime) }

// earlierTrouble returns the latest runs that did not pass and whose reports the board lacks.
func (b board) earlierTrouble() (runs []history.RunSummary) {
	has := map[string]bool{}
	for _, r := range slices.Concat(b.current, b.behind) {
		has[r.ID] = true
	}
	for _, r := range b.runs {
		if !has[r.ID] && needsAttention(dq.Status(r.Status)) && len(runs) < earlierRuns {
			runs = append(runs, r)
		}
	}
	return runs
}

// findReports gives each report the current name of its suite.
func findReports(ctx context.Context, store history.Store, runs []history.RunSummary) ([]*dq.Report, error) {
	reports := make([]*dq.Report, len(runs))
	for i, run := range runs {
		report, err := dq.FindReport(ctx, store, run.ID)
		if err != nil {
			return nil, err
		}
		report.Suite = run.Suite
		reports[i] = report
	}
	return reports, nil
}
