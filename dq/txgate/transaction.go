package txgate

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"sync"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/load"
	"github.com/assay/assay/dq/internal/lock"
	"github.com/assay/assay/internal/phrase"
)

// transaction is the load.Gate of one load.
type transaction struct {
	settings Gate
	fill     func(context.Context, Tx) error

	writer   *expr.Writer
	engine   engine // nil if the dialect has no family
	tables   []*table
	stagings []*staging
	// keepsInside is true if the quarantine table is in the load's own database.
	keepsInside bool

	tx       Tx
	lifetime context.Context // of the transaction
	detach   func() bool     // stops the run's context from ending the lifetime
	cleanUps []func()        // run in reverse order, after the transaction has ended

	asking sync.Mutex // The load may call Tx.Staging from several goroutines.
	misuse error

	warns   bool // the engine has tables without transactions, and warns when a rollback leaves their rows
	mayStay bool // the load seems to have written to such a table

	isCutOff bool // the connection was lost before the transaction had ended
}

var errEndedByLoad = phrase.Errorf(
	"the load ended the transaction itself, so its rows may be published unchecked; leave that to the gate")

func (t *transaction) Policy() load.Policy { return t.settings.policy() }

func (t *transaction) features() dialect.Features { return t.writer.Features }

func (t *transaction) Begin(ctx context.Context, db load.Database, targets []load.Target) (*sql.Tx, error) {
	t.writer = expr.NewWriter(db.Dialect, "UTC")
	t.engine = engineOf(t.features())
	if t.engine == nil && !t.settings.isPlain() {
		return nil, phrase.Errorf("a gate that stages rows or takes turns on %s: %w",
			t.features().Name, errors.ErrUnsupported)
	}
	quarantine, err := t.locateQuarantine(ctx, db) // It may need the pool's only connection.
	if err != nil {
		return nil, err
	}
	if err := t.connect(ctx, db); err != nil {
		return nil, err
	}
	if t.engine == nil {
		err = t.start()
		return t.tx.Tx, err
	}
	if err := t.findTables(ctx, targets); err != nil {
		return nil, err
	}
	if err := t.compareWithQuarantine(ctx, quarantine); err != nil {
		return nil, err
	}
	if err := t.designStagings(ctx); err != nil {
		return nil, err
	}
	if err := t.engine.takeTurn(ctx, t); err != nil {
		return nil, phrase.Errorf("waiting for the gate's turn: %w", err)
	}
	if err := t.createStagings(ctx); err != nil {
		return nil, err
	}
	err = t.start()
	return t.tx.Tx, err
}

func (t *transaction) connect(ctx context.Context, db load.Database) (err error) {
	conn := db.Conn
	if conn == nil {
		conn, err = db.Pool.Conn(ctx)
		if err != nil {
			t.isCutOff = ctx.Err() == nil
			return err
		}
		t.afterwards(func() { _ = conn.Close() })
	} else if t.mayBeInTransaction(ctx, conn) {
		return phrase.Errorf("the source's connection may be in a transaction, which the gate would end; use a pool")
	}
	lifetime, cancel := context.WithCancel(context.WithoutCancel(ctx))
	t.afterwards(cancel)
	t.lifetime = lifetime
	t.detach = context.AfterFunc(ctx, cancel)
	t.tx = Tx{conn: conn, of: t}
	return nil
}

// mayBeInTransaction tries to release a savepoint, which works only inside a transaction. Engines without
// savepoints, and SQLite, refuse to begin a second transaction by themselves.
func (t *transaction) mayBeInTransaction(ctx context.Context, conn *sql.Conn) bool {
	if !t.features().Savepoints || t.features().EffectiveFamily() == dialect.FamilySQLite {
		return false
	}
	savepoint := t.savepoint()
	return execAll(ctx, conn, savepoint.Set, savepoint.Release) == nil || execAll(ctx, conn, "SELECT 1") != nil
}

func (t *transaction) savepoint() expr.Savepoint {
	return expr.NewSavepoint(t.writer.Dialect, "assay_gate")
}

func (t *transaction) afterwards(cleanUp func()) { t.cleanUps = append(t.cleanUps, cleanUp) }

// start begins the transaction, unless it has begun.
func (t *transaction) start() (err error) {
	if t.tx.Tx == nil {
		t.tx.Tx, err = t.tx.conn.BeginTx(t.lifetime, nil)
	}
	return err
}

// startWith begins the transaction with statements that lock. If one fails, there is no transaction.
func (t *transaction) startWith(ctx context.Context, locks ...string) error {
	if err := t.start(); err != nil {
		return err
	}
	err := execAll(ctx, t.tx, locks...)
	if err != nil {
		t.abandon()
	}
	return err
}

// startWhenFree is startWith for an engine that fails where others would wait.
func (t *transaction) startWhenFree(ctx context.Context, locks ...string) error {
	isBusy := func(err error) bool { return t.writer.Dialect.Diagnose(err).Transient }
	return lock.Retry(ctx, 0, isBusy, func() error { return t.startWith(ctx, locks...) })
}

// abandon ends a transaction that has done nothing yet.
func (t *transaction) abandon() {
	_ = t.tx.Rollback()
	t.tx.Tx = nil
}

// lockKeys lists what the gate waits for. They are sorted, so that two gates cannot wait for each other.
func (t *transaction) lockKeys() (keys []string) {
	for _, table := range t.tables {
		keys = append(keys, t.lockKey(table))
	}
	return slices.Compact(slices.Sorted(slices.Values(keys)))
}

func (t *transaction) lockKey(of *table) string {
	if t.settings.Lock != "" {
		return lock.Key("gate", t.settings.Lock)
	}
	return lock.Key("table", of.fullName)
}

func (t *transaction) Fill(ctx context.Context) error {
	// The savepoint disappears if the load's own SQL ends the transaction, as any DDL does on MySQL.
	savepoint := t.savepoint()
	mark := func(statement string) error {
		if !t.features().Savepoints {
			return nil
		}
		return execAll(ctx, t.tx, statement)
	}
	if err := t.countBeforeLoad(ctx); err != nil {
		return err
	}
	if err := mark(savepoint.Set); err != nil {
		return err
	}
	t.warns = warnsOfRowsThatStay(t.writer.Dialect)
	if err := t.fill(ctx, t.tx); err != nil || t.misuse != nil {
		return cmp.Or(t.misuse, err)
	}
	switch err := t.tx.usable(ctx); {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && !errors.Is(err, sql.ErrTxDone):
		return phrase.Errorf("the load left the transaction unusable: %w", err)
	case err != nil || mark(savepoint.Release) != nil:
		return cmp.Or(ctx.Err(), errEndedByLoad)
	}
	t.mayStay = t.warns && t.tx.wroteWithoutTransaction(ctx, savepoint)
	return t.sealStagings(ctx)
}

func (t *transaction) End(ctx context.Context, publish bool) error {
	defer t.cleanUp()
	tx := t.tx
	if tx.conn == nil {
		return nil
	}
	var refusal error
	if publish { // DuckDB would roll back a failed transaction at COMMIT, and report success.
		refusal = cmp.Or(t.publish(ctx), tx.usable(ctx))
	}
	// The outcome of an interrupted commit would be unknown, so the commit cannot be cancelled.
	intact := t.detach()
	switch {
	case tx.Tx == nil:
		t.isCutOff = cause.IsDown(ctx, tx.conn)
		return nil
	case publish && intact && refusal == nil:
		return t.commit(ctx, tx)
	}
	err := t.rollBack(ctx, tx, intact)
	t.isCutOff = cause.IsDown(ctx, tx.conn) // Earlier, a failed ping would wait for the transaction to end.
	if publish {
		return errors.Join(cmp.Or(ctx.Err(), refusal), err)
	}
	return err
}

func (t *transaction) cleanUp() {
	for _, cleanUp := range slices.Backward(t.cleanUps) {
		cleanUp()
	}
	t.cleanUps = nil
	t.tx = Tx{}
}

// commit commits tx. If that fails it discards the connection, because some engines keep the transaction open.
func (t *transaction) commit(ctx context.Context, tx Tx) error {
	err := tx.Commit()
	if err == nil {
		return nil
	}
	t.isCutOff = cause.IsDown(ctx, tx.conn)
	lock.Discard(tx.conn)
	return errors.Join(err, t.unconfirmed())
}
