// Package lock has the ways in which a transaction excludes others with the same key, in any process.
package lock

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"database/sql/driver"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/assay/assay/internal/phrase"
)

// Key hashes texts to 32 hexadecimal digits, which compare the same way under any collation.
func Key(parts ...string) string {
	text, _ := json.Marshal(parts)
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:16])
}

// Number returns the number of a key's advisory lock on PostgreSQL.
func Number(key string) string {
	sum := sha256.Sum256([]byte(key))
	return strconv.FormatUint(binary.BigEndian.Uint64(sum[:])>>1, 10)
}

// Postgres returns the statement that waits for a key until the transaction ends.
func Postgres(key string) string { return "SELECT pg_advisory_xact_lock(" + Number(key) + ")" }

// SQLite returns a write that changes nothing. SQLite waits for the file's lock only if a transaction requests it
// before its first read.
func SQLite(table string) string { return "DELETE FROM " + table + " WHERE 0 = 1" }

// DuckDB returns statements that use a view as a lock. DuckDB has no locks, but if two transactions create the same
// name, one of them fails. The view is never visible to others. It must be in the database that the transaction
// writes to, because a transaction can write to only one attached database.
func DuckDB(view string) []string {
	return []string{"CREATE VIEW " + view + " AS SELECT 1", "DROP VIEW " + view}
}

// MySQL waits for a lock of the connection, whose name needs no quotes. Call release even after an error.
func MySQL(ctx context.Context, conn *sql.Conn, name string, wait time.Duration) (release func(), err error) {
	release = func() { Release(ctx, conn, "DO RELEASE_LOCK('"+name+"')") }
	var locked int
	query := fmt.Sprintf("SELECT GET_LOCK('%s', %.0f)", name, wait.Seconds())
	if err := conn.QueryRowContext(ctx, query).Scan(&locked); err != nil {
		return release, err
	}
	if locked != 1 {
		return release, phrase.Errorf("timed out after waiting %s for another run",
			phrase.Duration(strings.TrimSuffix(wait.String(), "0m0s")))
	}
	return release, nil
}

// Release runs a statement that releases a lock of the connection, even if ctx has ended. If that fails it
// discards the connection, which releases the lock too.
func Release(ctx context.Context, conn *sql.Conn, statement string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	if _, err := conn.ExecContext(ctx, statement); err != nil {
		Discard(conn)
	}
}

// Discard prevents a connection from returning to its pool.
func Discard(conn *sql.Conn) { _ = conn.Raw(func(any) error { return driver.ErrBadConn }) }

// Retry repeats an attempt after a temporary error, with short random pauses. With 0 tries, only ctx stops it.
func Retry(ctx context.Context, tries uint, isTemporary func(error) bool, attempt func() error) error {
	pause := &backoff.ExponentialBackOff{
		InitialInterval: 5 * time.Millisecond, MaxInterval: 200 * time.Millisecond,
		RandomizationFactor: 0.9, Multiplier: 2,
	}
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := attempt()
		if err != nil && !isTemporary(err) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pause), backoff.WithMaxTries(tries), backoff.WithMaxElapsedTime(0))
	return err
}
