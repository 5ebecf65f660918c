package txgate

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/internal/phrase"
)

// The warning codes with which MySQL and MariaDB report a write to a table without transactions.
const (
	rollbackIncomplete   = 1196
	savepointUnsupported = 1178 // after a write to an Aria table, for example
)

const useTransactions phrase.Format = "a table without transactions, such as one of MyISAM or Aria; " +
	"remove them yourself, and change the table to InnoDB"

func warnsOfRowsThatStay(d dialect.Dialect) bool {
	return d.Features().EffectiveFamily() == dialect.FamilyMySQL
}

// rollBack rolls the transaction back, and checks whether that undid the load. If intact is false, the
// run's context has already ended the transaction.
func (t *transaction) rollBack(ctx context.Context, tx Tx, intact bool) error {
	if !intact {
		_ = tx.Rollback()
		return t.unconfirmed()
	}
	if !t.warns {
		return tx.Rollback()
	}
	const timeout = 10 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
	defer cancel()
	clearErr := tx.clearWarnings(ctx)
	if err := tx.Rollback(); err != nil {
		return errors.Join(err, t.unconfirmed())
	}
	codes, err := warningCodes(tx.conn.QueryContext(ctx, "SHOW WARNINGS"))
	switch {
	case clearErr != nil || err != nil:
		return t.unconfirmed()
	case slices.Contains(codes, rollbackIncomplete):
		return phrase.Errorf("%w (warning %d): its rows stayed in %s",
			dq.ErrNotRolledBack, rollbackIncomplete, phrase.Word(useTransactions))
	}
	return nil
}

// unconfirmed returns the error to report when the server cannot be asked what its rollback did.
func (t *transaction) unconfirmed() error {
	if !t.mayStay {
		return nil
	}
	return phrase.Errorf("%w: its rows seem to have stayed in %s", dq.ErrNotRolledBack, phrase.Word(useTransactions))
}

// wroteWithoutTransaction reports whether the load seems to have written to a table without transactions.
// It finds out with a rollback that undoes nothing, because the connection may be closed after the real
// rollback. MariaDB gives the same warning here for a temporary table, so the real rollback decides if it can.
func (t Tx) wroteWithoutTransaction(ctx context.Context, savepoint expr.Savepoint) bool {
	if t.clearWarnings(ctx) != nil {
		return false
	}
	if _, err := t.ExecContext(ctx, savepoint.Set); err == nil {
		_, _ = t.ExecContext(ctx, savepoint.RollBack) // the warnings show the outcome
	}
	codes, _ := warningCodes(t.QueryContext(ctx, "SHOW WARNINGS"))
	return slices.Contains(codes, rollbackIncomplete) || slices.Contains(codes, savepointUnsupported)
}

// clearWarnings reads a table, because MariaDB keeps earlier warnings until a statement reads one.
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
