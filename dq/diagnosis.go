package dq

import (
	"context"
	"slices"
	"time"

	"github.com/assay/assay/dq/internal/base/guard"
	"github.com/assay/assay/dq/internal/stage/past"
	"github.com/assay/assay/dq/internal/stage/run"
	"github.com/assay/assay/dq/internal/stage/why"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/phrase"
)

// Diagnosis says why a rule did not pass.
type Diagnosis struct {
	// Notes say it for people, the most useful first. They leave out each segment that adds little.
	Notes      []string
	NoteCauses []expect.Cause // for programs, one for each of the Notes

	Segments []Segment    // up to five, likeliest first; none if the problem is spread evenly
	Values   []ValueCount // the commonest values or keys of the failing rows
	Shapes   []ValueCount // the commonest shapes of text that fails a pattern, such as "a9@a"
	Since    time.Time    // the first period of the current trouble; zero without a history
}

// Segment is the rows that have the same values in one, two or three columns.
type Segment struct {
	Key  map[string]expect.Value // by column; the hour of a column is under hour(column)
	Rows int64                   // in the run's period
	// Value is the segment's number of failing rows or, for a rule with a baseline, its count, sum, mean or rate.
	// Baseline is then the same for the earlier periods. Either is NULL if it is undefined.
	Value, Baseline expect.Value
	Explains        float64 // its share of the problem, up to 1; 0 if the whole has hardly changed
	// AddsLittle is true if it is a near copy of an earlier segment, or if it could be chance.
	AddsLittle bool
	SQL        string // a query for its rows; empty unless they are in a database
}

// ValueCount is a value, and the number of failing rows that have it. A key of several columns is text.
type ValueCount struct {
	Value expect.Value
	Rows  int64
}

// Diagnoser finds why rules did not pass. Package diagnose makes one. The zero Diagnoser does nothing.
type Diagnoser struct{ methodHolder }

type methodHolder = hidden.Field[why.Method[Result, Diagnosis]]

// WithDiagnosis gives a Diagnosis to each result that failed, warned or had no data. It runs more statements, and
// puts values from the data into reports and alerts. If it fails, that is listed in the report's Problems, and no
// verdict changes. By default there is no diagnosis. It applies to runs.
func WithDiagnosis(d Diagnoser) Option {
	return option(func(s *settings) { s.diagnoser = hidden.Get(d.methodHolder) })
}

// Diagnose returns a copy of a suite's report, with the diagnoses that [WithDiagnosis] would have added. It reads the
// rows as they are now, and records nothing. Give it the options of the run, such as its parameters. The copy has
// the language of the report.
func (r *Runner) Diagnose(
	ctx context.Context, suite Suite, report *Report, d Diagnoser, options ...Option,
) (_ *Report, err error) {
	s := r.settings(options)
	defer s.translateIn(&err)
	if report == nil {
		return nil, phrase.Errorf("there is no report to diagnose")
	}
	s = s.with([]Option{At(report.BusinessTime), WithDiagnosis(d), WithLanguage(report.Language)})
	s.load, s.observers = nil, nil
	p, err := prepareMatched(ctx, suite, s)
	if err == nil {
		err = continueHistory(ctx, p)
	}
	if err != nil {
		return nil, err
	}
	if p.key.Suite != report.Suite || p.key.Series != report.Series {
		return nil, phrase.Errorf("the report is of suite %q and series %q, not of %q and %q",
			report.Suite, report.Series, p.key.Suite, p.key.Series)
	}
	x := &execution{prepared: p}
	x.journal.report = withoutDiagnoses(*report)
	x.readBaselines(ctx)
	if report.RolledBack {
		x.journal.problem(ctx, phrase.Word("diagnosing"),
			phrase.Errorf("the load was rolled back, so its rows are gone; use WithDiagnosis"))
	} else {
		x.diagnoseRows(ctx)
	}
	x.diagnoseHistory(ctx)
	return x.journal.snapshot(), ctx.Err()
}

// withoutDiagnoses returns a copy that can be added to.
func withoutDiagnoses(r Report) *Report {
	r.Statements, r.Problems, r.Results = slices.Clone(r.Statements), slices.Clone(r.Problems), slices.Clone(r.Results)
	for i := range r.Results {
		r.Results[i].Diagnosis = nil
	}
	return &r
}

// needsDiagnosis leaves out an error, whose message already says what is wrong.
func (r Result) needsDiagnosis() bool {
	return r.Status == StatusFailed || r.Status == StatusWarned || r.Status == StatusNoData
}

// diagnoseRows runs while a load can still be read.
func (x *execution) diagnoseRows(ctx context.Context) {
	if x.diagnoser == nil {
		return
	}
	timeout := x.diagnoser.Timeout()
	if end, ok := ctx.Deadline(); ok { // A load must still be published, and the run recorded.
		timeout = min(timeout, time.Until(end)/4)
	}
	deadline := time.Now().Add(timeout)
	if handle := x.work.Session.Own().Handle; handle == nil || handle.IsPool() { // Cancelling could end a transaction.
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadlineCause(ctx, deadline, why.ErrTimeout)
		defer cancel()
	}
	x.eachDiagnosis(ctx, func(q why.Inquiry, result Result, d *Diagnosis) error {
		q.Deadline = deadline
		return x.diagnoser.Rows(ctx, q, result, d)
	})
}

// diagnoseHistory runs after the load, which may have had the only connection.
func (x *execution) diagnoseHistory(ctx context.Context) {
	if x.diagnoser == nil || x.history == nil {
		return
	}
	timeline := &past.Timeline{History: x.past(), RunID: x.journal.report.ID, Start: x.work.Start}
	isRecorded := x.results != nil && x.trigger != TriggerTrial // A diagnosis after a run has no results of its own.
	if table, _ := x.work.Session.OwnTable(); table != nil && isRecorded {
		columns := map[string]string{}
		for _, c := range table.Columns {
			columns[c.Text] = table.TypeName(c.Type)
		}
		note := func(ctx context.Context) error { return timeline.NoteColumns(ctx, columns, x.now()) }
		x.journal.problem(ctx, phrase.Word("recording the table's columns"), x.deliver(ctx, note))
	}
	x.eachDiagnosis(ctx, func(q why.Inquiry, _ Result, d *Diagnosis) error {
		return x.diagnoser.History(ctx, q, timeline, d)
	})
}

// eachDiagnosis adds to the diagnosis of each result. It copies what it changes, because earlier reports share it.
func (x *execution) eachDiagnosis(ctx context.Context, add func(why.Inquiry, Result, *Diagnosis) error) {
	results := slices.Clone(x.journal.report.Results)
	for i, rule := range x.work.Rules {
		at := slices.IndexFunc(results, func(r Result) bool { return r.ID == rule.Name })
		if at < 0 || !results[at].needsDiagnosis() {
			continue
		}
		d := new(Diagnosis)
		if earlier := results[at].Diagnosis; earlier != nil {
			*d = *earlier
		}
		q := why.Inquiry{Suite: x.work, Rule: rule, Past: x.pasts[i], Earlier: x.earlierPeriod}
		q.Varies = func() bool { return x.readsOnePeriod(rule) }
		err := guard.Safely(func() error { return add(q, results[at], d) })
		x.journal.problem(ctx, phrase.New("diagnosing %s", rule.Name), err)
		results[at].Diagnosis = d.in(x.language)
	}
	x.journal.amend(func(r *Report) { r.Results = results })
}

// readsOnePeriod reports whether a rule would read other rows in another period.
func (x *execution) readsOnePeriod(rule *run.Rule) bool {
	return (x.suite.TimeColumn != "" && rule.UsesScope()) || x.variesWithPeriod([]expandedRule{{Spec: rule.Written}})
}

// earlierPeriod returns the suite without rules in another period.
func (x *execution) earlierPeriod(start time.Time) (*run.Suite, error) {
	s := x.settings
	s.when = At(start)
	s.load = nil
	s.slots = x.work.Session.Slots
	p, err := withoutRules(x.suite, s)
	if err != nil {
		return nil, err
	}
	if x.load != nil {
		p.work.Session.ReadFrom(x.work.Session.Own())
	}
	p.work.Session.Trace = x.journal.trace
	p.work.Session.Adopt(x.work.Session)
	return p.work, nil
}
