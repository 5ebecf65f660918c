package history

import (
	"context"
	"maps"
	"slices"
	"time"
)

// Failure is a rule that did not pass in a run: its status is failed, no_data or error.
type Failure struct {
	Result
	Run Run // without its Results
}

func newFailure(run Run, result Result) Failure {
	run.Results = nil
	return Failure{result, run}
}

// Failures lists every failure outside trials, latest business time first. It is a log: a failure
// stays in it when its load was rolled back, and when a rerun passed.
func Failures(ctx context.Context, store Store, s Selection) ([]Failure, error) {
	var failures []Failure
	err := eachRun(ctx, store, s.query(), func(run Run) {
		for _, result := range run.Results {
			if result.failing() {
				failures = append(failures, newFailure(run, result))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return failures, nil
}

// Incident is a rule that is failing now.
type Incident struct {
	Failure           // the latest
	Since   time.Time // the business time of the first period in the unbroken row of failures
	Periods int       // how many in that row were checked
}

// OpenIncidents lists the rules that are failing in the latest period that their suite checked,
// ordered by key and rule. Trials are left out. A rolled-back load can open an incident but not
// close one, since what passed in it was never published.
//
// To gives the incidents as of that period. From bounds how far back Since goes, and leaves out
// suites that have not run since. Tag goes by a suite's latest run.
func OpenIncidents(ctx context.Context, store Store, s Selection) ([]Incident, error) {
	q := s.query()
	q.Tag = ""
	outlined, err := outline(ctx, store, q)
	if err != nil {
		return nil, err
	}
	zones, err := readZones(ctx, store, q)
	if err != nil {
		return nil, err
	}
	lines := map[Key][]Run{}
	for _, r := range outlined {
		lines[r.Key] = append(lines[r.Key], r)
	}
	var incidents []Incident
	for _, key := range slices.SortedFunc(maps.Keys(lines), compareKeys) {
		if s.Tag != "" && !slices.Contains(lines[key][0].Tags, s.Tag) {
			continue
		}
		t := tracer{open: map[string]Incident{}}
		if err := walk(ctx, store, key.query(), lines[key], t.stepBack); err != nil {
			return nil, err
		}
		for _, rule := range slices.Sorted(maps.Keys(t.open)) {
			incident := t.open[rule]
			incident.Run, incident.Since = zones.run(incident.Run), zones.businessTime(key, incident.Since)
			incidents = append(incidents, incident)
		}
	}
	return incidents, nil
}

// tracer follows the rules of a suite's latest period back to where each last passed.
type tracer struct {
	following map[string]bool
	open      map[string]Incident
}

// stepBack takes the runs of the next earlier period, and reports whether to go on.
func (t *tracer) stepBack(runs []Run) bool {
	following, judged := map[string]bool{}, map[string]bool{}
	for _, run := range runs {
		for _, result := range run.Results {
			rule := result.Rule
			if judged[rule] || (t.following != nil && !t.following[rule]) {
				continue
			}
			judged[rule] = result.failing() || !run.RolledBack
			if judged[rule] && !result.failing() {
				delete(following, rule)
				continue
			}
			following[rule] = true
			if result.failing() {
				t.extend(newFailure(run, result))
			}
		}
	}
	t.following = following
	return len(following) > 0
}

// extend adds an earlier failure to its rule's incident, or opens one.
func (t *tracer) extend(f Failure) {
	incident, known := t.open[f.Rule]
	if !known {
		incident.Failure = f
	}
	incident.Since = f.Run.BusinessTime
	incident.Periods++
	t.open[f.Rule] = incident
}
