package dq

import (
	"cmp"
	"context"
	"errors"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/load"
	"github.com/assay/assay/dq/internal/stage/run"
	"github.com/assay/assay/dq/internal/stage/run/session"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// addLoadRules checks that the suite can check the load, and adds the rules that the load needs.
func (x *execution) addLoadRules(g group) error {
	if x.load == nil {
		return nil
	}
	if err := x.suite.invalid(x.mistakesForLoad(g)); err != nil {
		return err
	}
	switch policy := x.policy(); {
	case x.isLaterOnTable:
	case policy.IsStaged:
		x.work.Add(x.work.StagingRules()...)
	case policy.BlocksOutside && x.work.Filtered:
		x.outside = x.work.WatchOutside()
		x.work.Add(x.outside.Rule)
	}
	return nil
}

func (x *execution) mistakesForLoad(g group) (found mistakes) {
	own := x.work.Session.Own().Handle
	_, needsPool := x.load.(plainLoad)
	switch {
	case own == nil || own.Tx != nil || (needsPool && !own.IsPool()):
		found.add(ofSuite, "",
			phrase.Errorf("a load begins its own transaction, so the suite's source must be a *sql.DB"))
	case !own.Is(g[0].work.Session.Own().Handle):
		found.add(ofSuite, "", cause.Mistakef("source", "the suites of one load must have the same source"))
	}
	if x.suite.Disabled {
		found.add(ofSuite, "", cause.Mistakef("disabled", "the suite is disabled, so the load would not be checked"))
	}
	if !x.policy().IsStaged {
		return found
	}
	if x.suite.Table == "" {
		found.add(ofSuite, "", cause.Mistakef("query", "a staged load needs a table to publish to, and not a query"))
	}
	if x.policy().Replaces && !x.isLaterOnTable && !x.work.Filtered {
		found.add(ofSuite, "", cause.Mistakef("time_column", "the load would replace every row of the table; "+
			`set a time_column or a where, or set where to "true" if you mean that`))
	}
	if len(x.suite.Session) > 0 {
		found.add(ofSuite, "", cause.Mistakef("session",
			"a staged load would publish without the session statements, which could select other rows; remove them"))
	}
	return append(found, x.namesOf(lists.Map(g, func(x *execution) string { return x.work.TableName.Name }))...)
}

// namesOf returns a mistake for each place in which the suite's SQL reads one of some tables, which have staged rows.
func (x *execution) namesOf(tables []string) (found mistakes) {
	for _, table := range lists.Distinct(tables) {
		found.add(ofSuite, "", x.work.CheckStaged(table, "where", x.suite.Where))
		for _, rule := range x.work.Active() {
			found.add(rule.Index, rule.Name, rule.CheckStaged(table))
		}
	}
	return found
}

// beginLoad has the load written, and makes every run read from its transaction.
func (g group) beginLoad(ctx context.Context) error {
	first := g[0]
	if first.load == nil {
		return nil
	}
	if err := g.write(ctx, first.load); err != nil {
		// The transaction ends with ctx. The step that then fails may know only that, and not why.
		if ended := ctx.Err(); ended != nil && !errors.Is(err, ended) {
			err = phrase.Errorf("%w: %w", ended, err)
		}
		return phrase.Errorf("suite %q: loading: %w", first.suite.name(), err)
	}
	for _, x := range g {
		x.work.Clock = x.clock()
	}
	return nil
}

func (g group) write(ctx context.Context, gate load.Gate) error {
	own := g[0].work.Session.Own()
	targets := lists.Map(g, func(x *execution) load.Target {
		return load.Target{Relation: x.work.Relation, Written: cmp.Or(x.suite.Table, x.suite.Name)}
	})
	tx, err := gate.Begin(ctx, load.Database{Pool: own.Handle.DB, Conn: own.Handle.Conn, Dialect: own.Dialect}, targets)
	if err != nil {
		return err
	}
	source := hidden.Get(SQL(tx, own.Dialect))
	for _, s := range g.sessions() {
		s.ReadFrom(source)
	}
	for _, x := range g {
		if x.outside != nil {
			if err := x.work.MeasureOutside(x.ctx, x.outside); err != nil {
				return phrase.Errorf("counting the rows outside the scope: %w", err)
			}
		}
	}
	if err := gate.Fill(ctx); err != nil || !gate.Policy().IsStaged {
		return err
	}
	return g.stage(ctx, gate)
}

// sessions lists the sessions of the runs, and of the periods that they check again.
func (g group) sessions() (all []*session.Session) {
	for _, x := range g {
		all = append(all, x.work.Session)
		all = append(all, group(x.earlier).sessions()...)
	}
	return all
}

// stage makes the runs see the staged rows, and diverts those that break a diverting rule.
func (g group) stage(ctx context.Context, gate load.Gate) error {
	ctx, cancel := g[0].withRunTimeout(ctx)
	defer cancel()
	var relatives []string
	for _, x := range g {
		staging, err := gate.Staging(ctx, x.work.Relation)
		if err == nil && !x.isLaterOnTable {
			staging.Replaced, err = x.work.Replaced(ctx)
			staging.Diverted = x.diverted()
		}
		if err != nil {
			return err
		}
		for _, rule := range x.work.Bound() {
			staging.Diverted.Descriptions[rule.Name] = rule.ShownDescription()
		}
		relatives = append(relatives, staging.Relatives...)
	}
	for _, x := range g {
		if err := x.suite.invalid(x.namesOf(relatives)); err != nil {
			return err
		}
	}
	for _, s := range g.sessions() {
		s.Gate = gate
	}
	if err := run.Divert(ctx, lists.Map(g, func(x *execution) *run.Suite { return x.work })); err != nil {
		return phrase.Errorf("diverting rows: %w", err)
	}
	return nil
}

func (x *execution) diverted() load.Diverted {
	r := x.journal.snapshot()
	return load.Diverted{
		RunID: r.ID, Suite: r.Suite, Series: r.Series, Trigger: string(r.Trigger), BusinessTime: r.BusinessTime,
		At: x.now(), Descriptions: map[string]string{}, Rows: x.work.DivertedRows(x.ctx),
	}
}

// endLoad publishes the load, unless a run has an error. If it is not published, every run gets an error.
func (g group) endLoad(ctx context.Context) {
	gate := g[0].load
	if gate == nil {
		return
	}
	if g.firstWithError() == nil && ctx.Err() != nil {
		g[0].err = g[0].suite.interrupted(ctx)
	}
	failed := g.firstWithError()
	err := gate.End(ctx, failed == nil)
	rolledBack := (failed != nil || err != nil) && !errors.Is(err, ErrNotRolledBack)
	for _, x := range g {
		x.journal.amend(func(r *Report) { r.RolledBack = rolledBack })
		if failed != nil && x.err == nil {
			const format = "the load of suite %q was not published, because of suite %q"
			x.err = causedBy{phrase.Errorf(format, x.suite.name(), failed.suite.name()), failed.err}
		}
		if err != nil {
			x.journal.problem(x.ctx, phrase.Word("ending the load"), err)
			x.err = errors.Join(x.err, phrase.Errorf("suite %q: ending the load: %w", x.suite.name(), err))
		}
	}
}
