package txgate

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/load"
	"github.com/assay/assay/dq/internal/lock"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// staging is the staging table of one target.
type staging struct {
	load.Staging
	design
	target      *table
	cascades    []cascade
	wasAskedFor bool
	beforeLoad  insertCounts
}

// designStagings runs before the transaction, in which a failed question about a table could abort it.
func (t *transaction) designStagings(ctx context.Context) error {
	if !t.Policy().IsStaged {
		return nil
	}
	for _, target := range t.tables {
		name := "assay_staging_" + lock.Key(t.settings.Lock, target.fullName)[:16]
		d, err := t.engine.design(ctx, t.tx.conn, target, name)
		if err != nil {
			return phrase.Errorf("reading the columns of %s: %w", target.Name, err)
		}
		s := &staging{design: d, target: target}
		if query := t.engine.cascades(target); query != "" && t.Policy().Replaces {
			if s.cascades, err = readCascades(ctx, t.tx.conn, target, query); err != nil {
				return phrase.Errorf("reading the foreign keys to %s: %w", target.Name, err)
			}
		}
		s.Staging = load.Staging{
			Target: target.Relation, Table: d.name, Alias: target.quote(target.lastPart()), Columns: d.columns,
			RowID: d.rowIDAsText, Relatives: lists.Map(d.relatives, func(parts []string) string { return parts[1] }),
			Mark: func(ctx context.Context, ids, reasons []string) error { return s.mark(ctx, t.tx, ids, reasons) },
		}
		t.stagings = append(t.stagings, s)
	}
	for _, target := range t.tables {
		if err := t.checkUnrelated(target); err != nil {
			return err
		}
	}
	return nil
}

// checkUnrelated returns an error if a table would get some of the staged rows of another. Its rules would miss them.
func (t *transaction) checkUnrelated(tb *table) error {
	isIt := func(parts []string) bool { return strings.Join(lists.Map(parts, tb.quote), ".") == tb.fullName }
	for _, s := range t.stagings {
		if slices.ContainsFunc(s.relatives, isIt) {
			return phrase.Errorf("%s shares rows with %s, but would not show its staged rows; "+
				"name only one of them, or use a direct load", tb.Name, s.Target.Name)
		}
	}
	return nil
}

// createStagings runs while the gate has its turn. So the name of a staging table can be the same each time, and
// one that a crash has left behind is replaced.
func (t *transaction) createStagings(ctx context.Context) error {
	conn := t.tx.conn
	for _, s := range t.stagings {
		if s.dropAfterwards != "" {
			t.afterwards(func() { lock.Release(ctx, conn, s.dropAfterwards) })
		}
		if err := execAll(ctx, t.querier(), s.create...); err != nil {
			return phrase.Errorf("creating a staging table for %s: %w", s.Target.Name, err)
		}
	}
	return nil
}

// querier returns the transaction, or its connection if it has not begun.
func (t *transaction) querier() querier {
	if t.tx.Tx == nil {
		return t.tx.conn
	}
	return t.tx
}

// sealStagings prepares the staging tables for the rules, once they are filled.
func (t *transaction) sealStagings(ctx context.Context) error {
	for _, s := range t.stagings {
		if !s.wasAskedFor {
			return phrase.Errorf("the load did not ask for the staging table of %s; write its rows to tx.Staging(%q)",
				s.Target.Name, s.target.Written)
		}
		if err := s.checkNotBypassed(ctx, t.tx); err != nil {
			return err
		}
		if err := execAll(ctx, t.tx, s.seal...); err != nil {
			return phrase.Errorf("preparing the staged rows of %s: %w", s.Target.Name, err)
		}
	}
	return nil
}

func (t *transaction) Staging(ctx context.Context, r expr.Relation) (*load.Staging, error) {
	asked := t.newTable(load.Target{Relation: r})
	for _, s := range t.stagings {
		if s.Target == r || s.Target.SQL == r.SQL || s.Target.SQL == r.Otherwise {
			return &s.Staging, nil
		}
	}
	isAsked := func(name string) bool { return strings.EqualFold(name, asked.lastPart()) }
	mayBeAsked := func(s *staging) bool {
		return isAsked(s.target.lastPart()) || slices.ContainsFunc(s.Relatives, isAsked)
	}
	if !slices.ContainsFunc(t.stagings, mayBeAsked) {
		return nil, nil
	}
	found, err := t.identify(ctx, t.tx, asked.Target)
	if err != nil {
		return nil, err
	}
	for _, s := range t.stagings {
		if found.fullName == s.target.fullName {
			return &s.Staging, nil
		}
	}
	return nil, t.checkUnrelated(found)
}

func (s *staging) mark(ctx context.Context, tx Tx, ids, reasons []string) error {
	const batchSize = 1000
	list, _ := json.Marshal(reasons)
	update := "UPDATE " + s.Table + " SET " + expr.Reasons + " = " + s.target.literal(string(list))
	for batch := range slices.Chunk(ids, batchSize) {
		among := " WHERE " + s.rowID + " IN (" + strings.Join(lists.Map(batch, s.target.literal), ", ") + ")"
		if err := change(ctx, tx, update+among, int64(len(batch))); err != nil {
			return err
		}
	}
	return nil
}

// change runs a statement, and returns an error unless it writes the expected number of rows.
func change(ctx context.Context, tx Tx, statement string, expected int64) error {
	result, err := tx.ExecContext(ctx, statement)
	if err != nil {
		return err
	}
	written, err := result.RowsAffected()
	if err == nil && written != expected {
		return phrase.Errorf("the database wrote %d rows instead of %d; "+
			"a trigger or a conflict clause may have dropped some", written, expected)
	}
	return err
}

// publish writes the staged rows to their tables, and the diverted ones to quarantine. Old rows are deleted in the
// reverse order of the suites, so that a table can refer to an earlier one.
func (t *transaction) publish(ctx context.Context) error {
	for _, s := range slices.Backward(t.stagings) {
		if err := s.deleteReplaced(ctx, t.tx); err != nil {
			return phrase.Errorf("deleting the old rows of %s: %w", s.Target.Name, err)
		}
	}
	diverted := make([]int64, len(t.stagings))
	for i, s := range t.stagings {
		var err error
		diverted[i], err = s.insertRemaining(ctx, t.tx)
		if err != nil {
			return phrase.Errorf("publishing to %s: %w", s.Target.Name, err)
		}
	}
	// This comes last, because a quarantine table in another database commits its rows at once.
	for i, s := range t.stagings {
		if err := t.keep(ctx, s, diverted[i]); err != nil {
			return phrase.Errorf("keeping the diverted rows of %s: %w", s.Target.Name, err)
		}
		if err := execAll(ctx, t.tx, s.dropBeforeCommit...); err != nil {
			return err
		}
	}
	return nil
}

func (s *staging) deleteReplaced(ctx context.Context, tx Tx) error {
	if s.Replaced == "" {
		return nil
	}
	if err := s.checkCascades(ctx, tx); err != nil {
		return err
	}
	return execAll(ctx, tx, "DELETE FROM "+s.Target.SQL+" WHERE "+s.Replaced)
}

// insertRemaining publishes the rows that are not diverted, and returns the number of the others.
func (s *staging) insertRemaining(ctx context.Context, tx Tx) (diverted int64, err error) {
	var staged int64
	count := "SELECT count(*), count(" + expr.Reasons + ") FROM " + s.Table
	if err := tx.QueryRowContext(ctx, count).Scan(&staged, &diverted); err != nil {
		return 0, err
	}
	columns := strings.Join(lists.Map(s.written, s.target.quote), ", ")
	insert := "INSERT " + s.onConflict + "INTO " + s.Target.SQL + " (" + columns + ") " + s.overriding +
		"SELECT " + columns + " FROM " + s.Table + " WHERE " + expr.Reasons + " IS NULL"
	return diverted, change(ctx, tx, insert, staged-diverted)
}

func (t *transaction) keep(ctx context.Context, s *staging, diverted int64) error {
	if diverted == 0 {
		return nil
	}
	tx := t.tx.Tx
	if !t.keepsInside {
		tx = nil
	}
	q := hidden.Get(t.settings.DivertTo)
	kept, err := q.Keep(ctx, tx, s.Diverted)
	if !t.keepsInside { // Otherwise the load may hold the pool's only connection.
		err = cause.OutageIfDown(ctx, q.Pool, err)
	}
	if err == nil && kept != diverted {
		return phrase.Errorf("%d of %d rows were read", kept, diverted)
	}
	return err
}
