package enginetest

import (
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib" // the "pgx" driver
)

// Postgres returns a new database on the server at ASSAY_POSTGRES_URL.
func Postgres(t testing.TB) Database {
	t.Helper()
	address := serverURL(t, "postgres", "ASSAY_POSTGRES_URL")
	admin := open(t, "pgx", address.String())
	name := createDatabase(t, admin, "CREATE DATABASE %s", "DROP DATABASE %s WITH (FORCE)")
	address.Path = "/" + name
	return connect(t, name, address, "pgx", address.String())
}
