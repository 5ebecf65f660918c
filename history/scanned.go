package history

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/assay/assay/internal/cursor"
	"github.com/assay/assay/internal/status"
)

// scanned is the slower way to make lists and totals, for a store that is not a [QueryStore].
type scanned struct{ store Store }

// scan is the runs that a filter selects by their own fields, without their results.
type scan struct {
	store    renamed
	query    RunQuery
	runs     []Run           // latest first, with their times in their own zones
	replaced map[string]bool // the IDs of those that a later run of their period has replaced
	labels   labelCache
	alerts   sentAlerts
}

// start leaves out the replaced runs if the filter says so, unless keepsReplaced is true.
func (s scanned) start(ctx context.Context, f Filter, keepsReplaced bool) (*scan, error) {
	store, err := renamedView(ctx, s.store)
	if err != nil {
		return nil, err
	}
	q := f.query()
	sc := &scan{store: store, query: q, replaced: map[string]bool{}, labels: labelCache{}}
	q.OmitResults = true
	runs, err := Runs(ctx, store, q)
	if err != nil {
		return nil, err
	}
	if sc.alerts, err = readAlerts(ctx, s.store); err != nil {
		return nil, err
	}
	earliest := map[Key]time.Time{} // of the periods that have their run
	for _, run := range runs {
		if !f.hasDay(run.day()) || (f.LatestPerPeriod && !status.Counted(run.Trigger, run.RolledBack, run.Status)) {
			continue
		}
		later, hasLater := earliest[run.Key]
		isReplaced := hasLater && later.Equal(run.BusinessTime)
		if f.LatestPerKey && hasLater && !isReplaced {
			continue
		}
		earliest[run.Key] = run.BusinessTime
		if f.matchesRun(run) && (!isReplaced || !f.LatestPerPeriod || keepsReplaced) {
			sc.runs = append(sc.runs, run)
			sc.replaced[run.ID] = isReplaced
		}
	}
	return sc, nil
}

// each calls visit with each run and its results, until visit returns false.
func (sc *scan) each(ctx context.Context, visit func(Run, []Result) bool) error {
	outlined := make(map[string]Run, len(sc.runs))
	for _, run := range sc.runs {
		outlined[run.ID] = run
	}
	return walk(ctx, sc.store, sc.query, sc.runs, func(runs []Run) bool {
		for _, run := range runs {
			if !visit(outlined[run.ID], run.Results) {
				return false
			}
		}
		return true
	})
}

// skipTo drops the runs that come before the run of a position.
func (sc *scan) skipTo(p *cursor.Position) {
	first := slices.IndexFunc(sc.runs, func(r Run) bool { return r.ID == string(p.RunID) })
	if first < 0 { // The run was pruned or replaced.
		first, _ = slices.BinarySearchFunc(sc.runs, p, func(r Run, p *cursor.Position) int {
			return cmp.Or(cmp.Compare(p.BusinessTime, r.BusinessTime.UnixMicro()),
				cmp.Compare(p.Started, r.Started.UnixMicro()))
		})
	}
	sc.runs = sc.runs[first:]
}

// scanPage reads one page. itemsOf calls add with each item of a run, and with its position in the run.
func scanPage[T any](
	ctx context.Context, s scanned, f Filter, p Page, itemsOf func(sc *scan, r Run, rs []Result, add func(int, T)),
) (list List[T], err error) {
	after, err := p.position()
	if err != nil {
		return list, err
	}
	sc, err := s.start(ctx, f, false)
	if err != nil {
		return list, err
	}
	if after != nil {
		sc.skipTo(after)
	}
	var last cursor.Position
	err = sc.each(ctx, func(run Run, results []Result) bool {
		itemsOf(sc, run, results, func(i int, item T) {
			if after != nil && run.ID == string(after.RunID) && i <= int(after.Result) {
				return
			}
			list.Count++
			if len(list.Items) < p.Size {
				list.Items = append(list.Items, item)
				last.BusinessTime, last.Started = run.BusinessTime.UnixMicro(), run.Started.UnixMicro()
				last.RunID, last.Result = []byte(run.ID), int32(i)
			}
		})
		return after == nil || list.Count <= p.Size // Only the first page counts the whole list.
	})
	hasMore := list.Count > p.Size
	if after != nil {
		list.Count = after.Count
	}
	if hasMore {
		last.Count = list.Count
		list.Next = last.String()
	}
	return list, err
}

func (s scanned) ListRuns(ctx context.Context, f Filter, p Page) (List[RunSummary], error) {
	return scanPage(ctx, s, f, p, func(sc *scan, run Run, results []Result, add func(int, RunSummary)) {
		matches := func(r Result) bool { return sc.matches(f, run, r) }
		if !oneOf(f.Statuses, run.Status) || (!f.matchesSuite(run) && !slices.ContainsFunc(results, matches)) {
			return
		}
		summary := RunSummary{Run: run}
		for _, r := range results {
			summary.Rules.Add(r.Status, 1)
		}
		add(0, summary)
	})
}

func (s scanned) ListResults(ctx context.Context, f Filter, p Page) (List[RunResult], error) {
	return scanPage(ctx, s, f, p, func(sc *scan, run Run, results []Result, add func(int, RunResult)) {
		for i, r := range results {
			if oneOf(f.Statuses, r.Status) && sc.matches(f, run, r) {
				add(i, RunResult{r, run, sc.alertsOf(run, r)})
			}
		}
	})
}

func (s scanned) Totals(ctx context.Context, f Filter, by []Grouping) ([]Total, error) {
	sc, err := s.start(ctx, f, true)
	if err != nil {
		return nil, err
	}
	byGroup := map[Group]*Total{}
	err = sc.each(ctx, func(run Run, results []Result) bool {
		effects := map[*Total]status.Effect{}
		for _, r := range results {
			if !oneOf(f.Statuses, r.Status) || !sc.matches(f, run, r) {
				continue
			}
			for _, g := range groupsOf(run, r, sc.labels.inRun(run, r), by) {
				if byGroup[g] == nil {
					byGroup[g] = &Total{Group: g}
				}
				total := byGroup[g]
				total.Alerts += len(sc.alertsOf(run, r))
				if !sc.replaced[run.ID] {
					total.Rules.Add(r.Status, 1)
					effects[total] = max(effects[total], status.EffectOf(r.Status, r.Strength))
				}
			}
		}
		for total, effect := range effects {
			total.Runs.Add(effect.Status(), 1)
		}
		return true
	})
	var totals []Total
	for _, total := range byGroup {
		if total.Rules != (Counts{}) || total.Alerts > 0 { // A group may have had only replaced results.
			totals = append(totals, *total)
		}
	}
	return totals, err
}

// matches applies the fields of a filter that select results, other than the statuses.
func (sc *scan) matches(f Filter, run Run, r Result) bool {
	return f.matchesResult(r, sc.labels.inRun(run, r)) && (!f.Alerted || len(sc.alertsOf(run, r)) > 0)
}

// alertsOf looks under each ID that a rule has had, because an alert keeps the ID that it was sent with.
func (sc *scan) alertsOf(run Run, r Result) []Alert {
	if sc.alerts[run.ID] == nil {
		return nil
	}
	for _, id := range sc.store.renames.namesOfRules(run.Suite, r.Rule) {
		if alerts := sc.alerts[run.ID][id]; len(alerts) > 0 {
			return alerts
		}
	}
	return nil
}

// groupsOf lists the groups that a result counts in.
func groupsOf(run Run, r Result, l Labels, by []Grouping) []Group {
	own := Group{Suite: run.Suite, Table: run.Table, Owner: l.Owner, Dimension: r.Dimension, Rule: r.Rule}
	groups := []Group{{}}
	for _, grouping := range by {
		values := []string{*own.Field(grouping)}
		switch grouping {
		case ByDay:
			values = []string{run.day()}
		case ByTag:
			values = l.Tags
		case ByColumn:
			values = l.Columns
		}
		var divided []Group
		for _, g := range groups {
			for _, value := range values {
				*g.Field(grouping) = value
				divided = append(divided, g)
			}
		}
		groups = divided
	}
	return groups
}
