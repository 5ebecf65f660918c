package enginetest

import (
	"cmp"
	"os"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib" // the "pgx" driver
	"github.com/stretchr/testify/require"
)

// Postgres returns a new database on the server at ASSAY_POSTGRES_URL. Its driver is pgx, unless
// ASSAY_POSTGRES_DRIVER names another that the test program has.
func Postgres(t testing.TB) Database {
	t.Helper()
	address := serverURL(t, "postgres", "ASSAY_POSTGRES_URL")
	admin := open(t, "pgx", address.String())
	var version int
	require.NoError(t, admin.QueryRowContext(t.Context(), "SHOW server_version_num").Scan(&version))
	drop := "DROP DATABASE %s WITH (FORCE)"
	if version < 130000 {
		drop = "DROP DATABASE %s"
	}
	name := createDatabase(t, admin, "CREATE DATABASE %s", drop)
	address.Path = "/" + name
	return connect(t, name, address, cmp.Or(os.Getenv("ASSAY_POSTGRES_DRIVER"), "pgx"), address.String())
}
