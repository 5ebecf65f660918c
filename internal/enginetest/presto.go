package enginetest

import (
	"context"
	"database/sql"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/trinodb/trino-go-client/trino"

	"github.com/assay/assay/examples/prestohttp"
)

var registerPresto = sync.OnceValue(func() error {
	client := &http.Client{Transport: prestohttp.Transport{Base: http.DefaultTransport}}
	return trino.RegisterCustomClient("presto", client)
})

// Presto returns a new schema in the catalogue that ASSAY_PRESTO_URL names. Presto runs only on request, so without
// that variable the test is skipped even when engines are required.
func Presto(t testing.TB) Database {
	t.Helper()
	if os.Getenv("ASSAY_PRESTO_URL") == "" {
		t.Skip("ASSAY_PRESTO_URL is not set; run: " + startCommand("presto"))
	}
	address := serverURL(t, "presto", "ASSAY_PRESTO_URL")
	admin, err := prestohttp.Open(address.String())
	require.NoError(t, err)
	closeAtEnd(t, admin)
	name := createDatabase(t, admin, "CREATE SCHEMA %s", "DROP SCHEMA %s")
	t.Cleanup(func() { emptySchema(t, admin, name) }) // Presto has no CASCADE.

	require.NoError(t, registerPresto())
	address = withParameter(address, "schema", name)
	return connect(t, name, address, "trino", withParameter(address, "custom_client", "presto").String())
}

func emptySchema(t testing.TB, admin *sql.DB, schema string) {
	ctx := context.Background() // The test's own context has ended by now.
	rows, err := admin.QueryContext(ctx, "SELECT replace(table_type, 'BASE '), table_name"+
		" FROM information_schema.tables WHERE table_schema = '"+schema+"'")
	require.NoError(t, err)
	defer rows.Close()
	for rows.Next() {
		var kind, name string
		require.NoError(t, rows.Scan(&kind, &name))
		_, err := admin.ExecContext(ctx, "DROP "+kind+" "+schema+`."`+strings.ReplaceAll(name, `"`, `""`)+`"`)
		require.NoError(t, err)
	}
	require.NoError(t, rows.Err())
}
