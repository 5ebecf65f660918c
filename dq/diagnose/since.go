package diagnose

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/stage/past"
	"github.com/assay/assay/dq/internal/stage/verdict"
	"github.com/assay/assay/dq/internal/stage/why"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/status"
	"github.com/assay/assay/rules"
)

// trouble is the periods in a row in which a rule has not passed.
type trouble struct {
	periods int
	first   history.Run  // its ID is empty if it has not been recorded
	before  *history.Run // the run in which the rule last passed or did not exist; nil if there is none
}

func (method) History(ctx context.Context, q why.Inquiry, timeline *past.Timeline, d *dq.Diagnosis) error {
	t, err := findTrouble(ctx, timeline, q.Rule.Name)
	if err != nil {
		return err
	}
	d.Since = t.first.BusinessTime.In(q.Suite.Zone())
	period := func(r history.Run) string {
		return display.Period(r.BusinessTime.In(q.Suite.Zone()), q.Suite.Length.String())
	}
	if t.periods > 1 {
		note(d, reason.TroubleSince, cause.Details{"period": period(t.first), "periods": t.periods})
	}
	if t.before == nil {
		return nil
	}
	before, existed := resultIn(*t.before, q.Rule.Name)
	first, _ := resultIn(t.first, q.Rule.Name)
	if existed && t.periods == 1 {
		note(d, reason.TroubleIsNew, cause.Details{"period": period(*t.before)})
	}
	if settings := changedSettings(before.Definition, first.Definition); settings != "" {
		note(d, reason.RuleChanged, cause.Details{"settings": settings})
	} else if !existed {
		note(d, reason.RuleAdded, nil)
	}
	if q.Rule.Kind == rules.KindSchemaChange { // Its own notes say that.
		return nil
	}
	return noteSchemaChange(ctx, q, timeline, t, d)
}

func resultIn(run history.Run, rule string) (history.Result, bool) {
	if i := slices.IndexFunc(run.Results, func(r history.Result) bool { return r.Rule == rule }); i >= 0 {
		return run.Results[i], true
	}
	return history.Result{}, false
}

// findTrouble goes back from the run's own period. It skips the runs that did not measure the rule.
func findTrouble(ctx context.Context, timeline *past.Timeline, rule string) (trouble, error) {
	t := trouble{periods: 1, first: history.Run{BusinessTime: timeline.Start}}
	for run, err := range timeline.Runs(ctx) {
		if err != nil {
			return t, err
		}
		result, exists := resultIn(run, rule)
		switch {
		case run.ID == timeline.RunID:
			t.first = run
		case result.Status == status.Error || result.Status == status.Disabled:
		case !exists && len(run.Results) == 1 && run.Results[0].Status == status.Error: // The run did not start.
		case !exists || result.Status == status.Passed:
			t.before = &run
			return t, nil
		default:
			if !run.BusinessTime.Equal(t.first.BusinessTime) {
				t.periods++
			}
			t.first = run
		}
	}
	return t, nil
}

// changedSettings lists the keys in which two stored definitions of a rule differ.
func changedSettings(before, after string) string {
	var old, current map[string]json.RawMessage
	if json.Unmarshal([]byte(before), &old) != nil || json.Unmarshal([]byte(after), &current) != nil {
		return ""
	}
	keys := lists.Distinct(slices.Sorted(maps.Keys(current)), slices.Sorted(maps.Keys(old)))
	isSame := func(key string) bool { return slices.Equal(old[key], current[key]) }
	return strings.Join(slices.DeleteFunc(keys, isSame), ", ")
}

// noteSchemaChange prefers what a schema_change rule has seen, because it has the declared types.
func noteSchemaChange(ctx context.Context, q why.Inquiry, timeline *past.Timeline, t trouble, d *dq.Diagnosis) error {
	key := past.ColumnsID
	for _, rule := range q.Suite.Bound() {
		if rule.Kind == rules.KindSchemaChange {
			key = rule.Name
		}
	}
	before, after, err := timeline.ChangeIn(ctx, key, t.first.ID)
	changes := verdict.ColumnChanges(before, after).Notes
	for _, c := range changes[:min(len(changes), shownValues)] {
		note(d, reason.SchemaChanged, cause.Details{"change": cause.Text(c)})
	}
	return err
}
