package pgxdb

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/assay/assay/dq/txgate"
	"github.com/assay/assay/internal/phrase"
)

// Tx is the transaction of a load, as a pgx.Tx. The gate ends it, so its Commit and Rollback only return an error.
// Its Begin starts a savepoint, as usual.
type Tx struct {
	pgx.Tx
	gate txgate.Tx
}

// Staging is [txgate.Tx.Staging], in the form that CopyFrom takes. Its Sanitize method gives the name for SQL.
func (t Tx) Staging(table string) pgx.Identifier { return pgx.Identifier{t.gate.Staging(table)} }

var errGateEnds = phrase.Errorf("the gate ends the transaction of a load, after it has checked the rows")

// Commit returns an error, because the gate commits.
func (Tx) Commit(context.Context) error { return errGateEnds }

// Rollback returns an error. To roll back, return an error from the load.
func (Tx) Rollback(context.Context) error { return errGateEnds }

// Load turns a function that writes with pgx into the load of a gate. The gate's source must come from [Source], or
// from a *sql.DB of pgx's package stdlib.
func Load(write func(context.Context, Tx) error) func(context.Context, txgate.Tx) error {
	if write == nil {
		return nil
	}
	return func(ctx context.Context, gate txgate.Tx) error {
		return gate.Raw(func(driverConn any) error {
			ofPgx, ok := driverConn.(interface{ Conn() *pgx.Conn })
			if !ok {
				return phrase.Errorf("pgxdb.Load needs a connection of pgx, but the source has a %T", driverConn)
			}
			// The transaction has begun and the gate will end it, so pgx gets empty statements for both.
			tx, err := ofPgx.Conn().BeginTx(ctx, pgx.TxOptions{BeginQuery: ";", CommitQuery: ";"})
			if err != nil {
				return err
			}
			defer func() { _ = tx.Commit(ctx) }() // This keeps the host from using it afterwards.
			return write(ctx, Tx{tx, gate})
		})
	}
}
