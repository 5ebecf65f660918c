package enginetest

import (
	"database/sql"
	"sync"
	"testing"

	"github.com/assay/assay/examples/sparksql"
)

var registerSpark = sync.OnceFunc(func() { sql.Register("spark", sparksql.Driver{}) })

// Spark returns a new database on the Thrift server at ASSAY_SPARK_URL.
func Spark(t testing.TB) Database {
	t.Helper()
	address := serverURL(t, "spark", "ASSAY_SPARK_URL")
	registerSpark()
	admin := open(t, "spark", address.String())
	name := createDatabase(t, admin, "CREATE DATABASE %s", "DROP DATABASE %s CASCADE")
	address.Path = "/" + name
	return connect(t, name, address, "spark", address.String())
}
