package database

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/decode"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/plan"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
)

func (e *Engine) checkGroups(n int) error {
	if n > e.Planner.MaxGroups {
		return measure.TooManyGroups(e.Planner.MaxGroups)
	}
	return nil
}

// answer runs the statement of a batch and returns a result for each item.
func (e *Engine) answer(ctx context.Context, b plan.Batch, dry bool) ([]measure.Result, error) {
	write := func(p plan.Planner) (plan.Statement, error) { return p.Write(b, dry) }
	st, err := write(e.Planner)
	if err != nil {
		return nil, err
	}
	if b[0].Shape == measure.QueryRow && !dry {
		return e.answerCustom(ctx, st, b)
	}
	results, err := e.read(ctx, st, b, dry)
	if err != nil && len(b) == 1 {
		if inGo, ok := e.retryInGo(st, err, write); ok {
			return e.read(ctx, inGo, b, dry)
		}
	}
	return results, err
}

// retryInGo rewrites a failed statement so that its pattern is matched in Go, if that could help.
func (e *Engine) retryInGo(
	failed plan.Statement, failure error, write func(plan.Planner) (plan.Statement, error),
) (plan.Statement, bool) {
	if failed.Match != nil || !e.dialect().Diagnose(failure).MatchInGo {
		return failed, false
	}
	planner := e.Planner
	planner.Writer = planner.Writer.WithoutPatterns()
	st, err := write(planner)
	return st, err == nil && st.Match != nil
}

func (e *Engine) read(
	ctx context.Context, st plan.Statement, b plan.Batch, dry bool,
) (results []measure.Result, err error) {
	err = e.query(ctx, st, b.Rules(), false, func(rows *sql.Rows) (err error) {
		results = make([]measure.Result, len(b))
		switch {
		case dry:
			return scan(rows, func([]any) error { return nil })
		case st.Match != nil && len(b) > 1: // The other items would appear to have no rows.
			return phrase.Errorf("a pattern that is matched in Go cannot share a statement")
		case st.Match != nil:
			results[0], err = e.readMatches(rows, st, b[0].Request)
		case st.CountsEach:
			err = e.readEachCount(rows, st, results)
		case b[0].Shape == measure.Histogram:
			err = e.readHistograms(rows, st, results)
		default:
			err = e.readGroups(rows, st, results)
		}
		return err
	})
	return results, err
}

// scanValues is like scan, but decodes the cells with the statement's types.
func (e *Engine) scanValues(rows *sql.Rows, st plan.Statement, each func([]expect.Value) error) error {
	var arrivals Arrivals
	err := scan(rows, func(cells []any) error {
		if last := len(cells) - 1; st.Counted {
			if err := arrivals.Scan(cells[last]); err != nil {
				return err
			}
			cells = cells[:last]
		}
		if len(cells) != len(st.Types) {
			return phrase.Errorf("the statement returned %d columns, not %d", len(cells), len(st.Types))
		}
		values := make([]expect.Value, len(cells))
		for i, cell := range cells {
			values[i] = decode.Value(cell, st.Types[i], e.Zone)
		}
		return each(values)
	})
	return cmp.Or(err, arrivals.Check())
}

func pick(values []expect.Value, slots []int) []expect.Value {
	picked := make([]expect.Value, len(slots))
	for i, slot := range slots {
		picked[i] = values[slot]
	}
	return picked
}

func (e *Engine) readGroups(rows *sql.Rows, st plan.Statement, results []measure.Result) error {
	n := 0
	err := e.scanValues(rows, st, func(values []expect.Value) error {
		key := slices.Clone(values[:st.Groups])
		for i, slots := range st.Slots {
			// The first value is the number of rows. A group with no rows exists only because of another rule.
			count := values[slots[0]]
			if st.Purpose == dialect.PurposeCustom || (!count.IsNull() && count != expect.ValueOf(0)) {
				results[i].Groups = append(results[i].Groups, measure.Group{Key: key, Values: pick(values, slots)})
			}
		}
		n++
		return e.checkGroups(n)
	})
	if err == nil && n == 0 && st.Groups == 0 {
		return phrase.Errorf("the driver returned no row for an aggregate, which always has one")
	}
	return err
}

func (e *Engine) matches(st plan.Statement, text expect.Value) (bool, error) {
	if text.IsNull() {
		return false, nil
	}
	return st.Match.Match(text.String())
}

func (e *Engine) readMatches(rows *sql.Rows, st plan.Statement, r measure.Request) (measure.Result, error) {
	result := measure.Result{Notes: []expect.Cause{plan.MatchNote}}
	places := map[string]int{}
	err := e.scanValues(rows, st, func(values []expect.Value) error {
		matched, err := e.matches(st, values[st.Groups])
		if err != nil {
			return err
		}
		g := measure.Group{Key: values[:st.Groups], Values: pick(values, st.Slots[1])}
		if matched {
			g.Values = pick(values, st.Slots[0])
		}
		key := expr.Identity(e.Zone, g.Key...)
		if at, ok := places[key]; ok {
			result.Groups[at].Values = r.Pool(result.Groups[at], g).Values
			return nil
		}
		places[key] = len(result.Groups)
		result.Groups = append(result.Groups, g)
		return e.checkGroups(len(result.Groups))
	})
	return result, err
}
