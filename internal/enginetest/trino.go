package enginetest

import (
	"testing"

	_ "github.com/trinodb/trino-go-client/trino" // the "trino" driver
)

// Trino returns a new schema in the catalogue that ASSAY_TRINO_URL names.
func Trino(t testing.TB) Database {
	t.Helper()
	address := serverURL(t, "trino", "ASSAY_TRINO_URL")
	admin := open(t, "trino", address.String())
	name := createDatabase(t, admin, "CREATE SCHEMA %s", "DROP SCHEMA %s CASCADE")
	address = withParameter(address, "schema", name)
	return connect(t, name, address, "trino", address.String())
}
