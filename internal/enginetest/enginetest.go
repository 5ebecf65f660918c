// Package enginetest gives a test an empty database of its own on a real engine.
//
// The engines come from the script beside this file:
//
//	internal/enginetest/engines.sh start postgres mysql
//	eval "$(internal/enginetest/engines.sh env)"
//
// A test whose engine is not up is skipped, and says how to start it. With
// ASSAY_REQUIRE_ENGINES=1 it fails instead, so that a run cannot pass by
// testing nothing. The variable can also list the required engines, as in
// "postgres mysql".
package enginetest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Database is an empty database or schema that one test owns. It is closed and
// dropped when that test ends.
type Database struct {
	// DB resolves unqualified table names in this database.
	DB *sql.DB
	// Name qualifies its tables in SQL, and needs no quotes. On PostgreSQL it
	// is the database, whose tables go to the schema "public".
	Name string
	// URL leads to the same database. It is empty for engines without a server.
	URL string
	// Driver and DSN are what sql.Open needs for another pool on the same
	// database. They are empty for engines without a server.
	Driver, DSN string
}

// unavailable skips the test, or fails it when the engine is required.
func unavailable(t testing.TB, engine, reason string) {
	t.Helper()
	required := os.Getenv("ASSAY_REQUIRE_ENGINES")
	if required == "1" || slices.Contains(strings.Fields(required), engine) {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

func startCommand(engine string) string {
	return fmt.Sprintf(`%[1]s start %[2]s && eval "$(%[1]s env)"`, "internal/enginetest/engines.sh", engine)
}

// serverURL returns the address that engines.sh exports in variable.
func serverURL(t testing.TB, engine, variable string) *url.URL {
	t.Helper()
	text := os.Getenv(variable)
	if text == "" {
		unavailable(t, engine, variable+" is not set; run: "+startCommand(engine))
	}
	address, err := url.Parse(text)
	if err != nil || address.Host == "" {
		// The parser's error would repeat the password.
		t.Fatalf("%s is not a URL with a host", variable)
	}
	return address
}

// open returns a pool that is closed when the test ends.
func open(t testing.TB, driver, dsn string) *sql.DB {
	t.Helper()
	db, err := sql.Open(driver, dsn)
	require.NoError(t, err)
	closeAtEnd(t, db)
	return db
}

func closeAtEnd(t testing.TB, db *sql.DB) {
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Errorf("closing the database: %v", err)
		}
	})
}

// createDatabase runs create now and drop when the test ends. Both have a %s
// for the new name, which it returns.
func createDatabase(t testing.TB, admin *sql.DB, create, drop string) string {
	t.Helper()
	// Many tests run at once, and each would hold a connection until its end.
	admin.SetMaxIdleConns(0)
	name := "assay_" + strings.ToLower(rand.Text()[:12])
	_, err := admin.ExecContext(t.Context(), fmt.Sprintf(create, name))
	require.NoError(t, err, "creating the test's database")
	t.Cleanup(func() {
		// The test's own context has ended by now.
		if _, err := admin.ExecContext(context.Background(), fmt.Sprintf(drop, name)); err != nil {
			t.Errorf("dropping %s: %v", name, err)
		}
	})
	return name
}

// connect opens the database that has just been created on a server.
func connect(t testing.TB, name string, address *url.URL, driver, dsn string) Database {
	t.Helper()
	return Database{DB: open(t, driver, dsn), Name: name, URL: address.String(), Driver: driver, DSN: dsn}
}

// withParameter returns a copy of address with one query parameter set.
func withParameter(address *url.URL, key, value string) *url.URL {
	query := address.Query()
	query.Set(key, value)
	changed := *address
	changed.RawQuery = query.Encode()
	return &changed
}
