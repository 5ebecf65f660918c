package txgate

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/expr"
)

// The codes by which MySQL and MariaDB tell of a write to a table without transactions.
const (
	rollbackIncomplete   = 1196
	savepointUnsupported = 1178 // as after a write to an Aria table
)

const useTransactions = "a table without transactions, such as one of MyISAM or Aria; " +
	"remove them yourself, and change the table to InnoDB"

func warnsOfRowsThatStay(d dialect.Dialect) bool {
	return d.Features().EffectiveFamily() == dialect.FamilyMySQL
}

// rollBack ends the transaction, and finds out whether that undid the load. Unless the transaction is
// intact, the run's context has ended it already.
func (g *gate) rollBack(ctx context.Context, tx Tx, intact bool) error {
	if !intact {
		_ = tx.Rollback()
		return g.unconfirmed()
	}
	if !g.warns {
		return tx.Rollback()
	}
	const patience = 10 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	clearErr := tx.clearWarnings(ctx)
	if err := tx.Rollback(); err != nil {
		return errors.Join(err, g.unconfirmed())
	}
	codes, err := warningCodes(tx.conn.QueryContext(ctx, "SHOW WARNINGS"))
	switch {
	case clearErr != nil || err != nil:
		return g.unconfirmed()
	case slices.Contains(codes, rollbackIncomplete):
		return fmt.Errorf("%w (warning %d): its rows stayed in %s",
			dq.ErrNotRolledBack, rollbackIncomplete, useTransactions)
	}
	return nil
}

// unconfirmed is the outcome when the server cannot be asked what its rollback did.
func (g *gate) unconfirmed() error {
	if !g.mayStay {
		return nil
	}
	return fmt.Errorf("%w: its rows seem to have stayed in %s", dq.ErrNotRolledBack, useTransactions)
}

// wroteWithoutTransaction asks by a rollback that undoes nothing, since the connection may be gone after
// the real one. MariaDB says the same of a temporary table here, so the real one has the last word.
func (t Tx) wroteWithoutTransaction(ctx context.Context, savepoint expr.Savepoint) bool {
	if t.clearWarnings(ctx) != nil {
		return false
	}
	if _, err := t.ExecContext(ctx, savepoint.Set); err == nil {
		_, _ = t.ExecContext(ctx, savepoint.RollBack) // the warnings tell how it went
	}
	codes, _ := warningCodes(t.QueryContext(ctx, "SHOW WARNINGS"))
	return slices.Contains(codes, rollbackIncomplete) || slices.Contains(codes, savepointUnsupported)
}

// clearWarnings reads a table, because MariaDB keeps earlier warnings until a statement does.
func (t Tx) clearWarnings(ctx context.Context) error {
	return t.QueryRowContext(ctx, "SELECT n FROM (SELECT 1 AS n) one").Scan(new(int))
}

func warningCodes(rows *sql.Rows, err error) ([]int, error) {
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var codes []int
	for rows.Next() {
		var level, message string
		var code int
		if err := rows.Scan(&level, &code, &message); err != nil {
			return nil, err
		}
		codes = append(codes, code)
	}
	return codes, rows.Err()
}
