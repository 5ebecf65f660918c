package history

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/internal/period"
)

// WithRenames returns a view of a store in which the runs, points, excluded periods and accepted states of each former
// name appear under the current one. Writes reach the store unchanged. Given such a view, the queries of this package
// follow only its renames, and not the recorded ones.
func WithRenames(store Store, all ...Rename) PointScanner { return renamed{store, slices.Clone(all)} }

// view returns the store as one query sees it: with the details of its runs, and under the current names.
func view(ctx context.Context, store Store) (Store, error) { return renamedView(ctx, store) }

func renamedView(ctx context.Context, store Store) (v renamed, err error) {
	v, isView := store.(renamed)
	if !isView {
		v.Store = store
		v.renames, err = Renames(ctx, store)
	}
	if _, ok := v.Store.(ReportStore); !ok {
		v.Store = notedReports{v.Store, detailsByKey{}}
	}
	return v, err
}

type renamed struct {
	Store
	renames renames
}

func (v renamed) Runs(ctx context.Context, q RunQuery) ([]Run, error) {
	if len(v.renames) == 0 {
		return v.Store.Runs(ctx, q)
	}
	var all []Run
	for _, suite := range v.renames.namesOfSuite(q.Suite) {
		underName := q
		underName.Suite = suite
		runs, err := v.Store.Runs(ctx, underName)
		if err != nil {
			return nil, err
		}
		for _, run := range runs {
			if run := v.run(run); is(q.Suite, run.Suite) {
				all = append(all, run)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Run) int {
		return cmp.Or(b.BusinessTime.Compare(a.BusinessTime), b.Started.Compare(a.Started))
	})
	if q.Limit > 0 {
		all = all[:min(len(all), q.Limit)]
	}
	return all, nil
}

func (v renamed) run(run Run) Run {
	suite, ofRules := v.renames.since(run.Suite, run.Started)
	run.Suite = suite
	isTaken := func(id string) bool {
		return slices.ContainsFunc(run.Results, func(r Result) bool { return r.Rule == id })
	}
	for i, result := range run.Results {
		run.Results[i].Rule = ofRules.rule(result.Rule, isTaken)
	}
	return run
}

// Points also answers a query for a former name, so that a report from before the rename still has its charts.
func (v renamed) Points(ctx context.Context, q PointQuery) ([]Reading, error) {
	if len(v.renames) == 0 {
		return v.Store.Points(ctx, q)
	}
	var all []Reading
	for _, suite := range slices.Backward(v.renames.namesOfSuite(q.Suite)) {
		readings, err := v.pointsStoredUnder(ctx, suite, q)
		if err != nil {
			return nil, err
		}
		all = append(all, readings...)
	}
	slices.SortStableFunc(all, func(a, b Reading) int { return a.BusinessTime.Compare(b.BusinessTime) })
	return all, nil
}

func (v renamed) pointsStoredUnder(ctx context.Context, suite string, q PointQuery) ([]Reading, error) {
	wider := q
	wider.Suite = suite
	wider.Rules = v.renames.namesOfRules(q.Suite, q.Rules...)
	readings, err := v.Store.Points(ctx, wider)
	if err != nil || len(readings) == 0 {
		return nil, err
	}
	started, err := v.startsOf(ctx, wider.Key, readings)
	type ruleOfRun struct{ run, rule string }
	exists := map[ruleOfRun]bool{}
	for _, r := range readings {
		exists[ruleOfRun{r.RunID, r.Rule}] = true
	}
	isWanted := memberOf(q.Rules)
	kept := readings[:0]
	for _, r := range readings {
		current, ofRules := v.renames.since(suite, started[r.RunID])
		if id := ofRules.rule(r.Rule, func(id string) bool { return exists[ruleOfRun{r.RunID, id}] }); isWanted(id) {
			r.Rule = id
		}
		if isWanted(r.Rule) && (current == q.Suite || suite == q.Suite) {
			kept = append(kept, r)
		}
	}
	return kept, err
}

// startsOf returns when the run of each reading started, by its ID. It returns nil if no rename depends on that.
func (v renamed) startsOf(ctx context.Context, key Key, readings []Reading) (map[string]time.Time, error) {
	if !slices.ContainsFunc(v.renames, func(r Rename) bool {
		return !r.Time.IsZero() && (r.Suite == key.Suite || r.Former == key.Suite)
	}) {
		return nil, nil
	}
	q := key.query()
	q.From, q.To, q.OmitResults = readings[0].BusinessTime, readings[len(readings)-1].BusinessTime, true
	runs, err := v.Store.Runs(ctx, q)
	started := make(map[string]time.Time, len(runs))
	for _, r := range runs {
		started[r.ID] = r.Started
	}
	return started, err
}

func (v renamed) ScanPoints(ctx context.Context, q PointQuery, visit func(Reading, int)) error {
	if scanner, ok := v.Store.(PointScanner); ok && len(v.renames) == 0 {
		return scanner.ScanPoints(ctx, q, visit)
	}
	readings, err := v.Points(ctx, q)
	if err != nil {
		return err
	}
	order := 0
	for i, r := range readings {
		if i > 0 && r.RunID != readings[i-1].RunID {
			order++
		}
		visit(r, order)
	}
	return nil
}

// Notes follows the renames in a topic that is a word and a Key, as those of marks and states are.
func (v renamed) Notes(ctx context.Context, q NoteQuery) ([]Note, error) {
	if len(v.renames) == 0 {
		return v.Store.Notes(ctx, q)
	}
	word, text, _ := strings.Cut(q.Topic, " ")
	name, series, length, hasKey := period.ParseNoteKey(text)
	if !hasKey {
		return v.Store.Notes(ctx, q)
	}
	var merged topic
	for _, suite := range slices.Backward(v.renames.namesOfSuite(name)) {
		former := NoteQuery{Topic: word + " " + Key{suite, series, length}.noteKey(), Latest: q.Latest}
		notes, err := v.Store.Notes(ctx, former)
		if err != nil {
			return nil, err
		}
		for _, note := range notes {
			current, ofRules := v.renames.since(suite, note.Time)
			note.Topic = q.Topic
			note.Key = ofRules.rule(note.Key, func(string) bool { return false })
			if current == name || suite == name {
				merged.add(note)
			}
		}
	}
	return merged.list(q), nil
}
