package enginetest

import (
	"net/url"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
)

// MySQL returns a new database on the server at ASSAY_MYSQL_URL. The driver
// keeps its defaults, so dates arrive as []byte.
func MySQL(t testing.TB) Database {
	t.Helper()
	return mysqlDatabase(t, serverURL(t, "mysql", "ASSAY_MYSQL_URL"))
}

// MariaDB is like [MySQL], for the server at ASSAY_MARIADB_URL.
func MariaDB(t testing.TB) Database {
	t.Helper()
	return mysqlDatabase(t, serverURL(t, "mariadb", "ASSAY_MARIADB_URL"))
}

func mysqlDatabase(t testing.TB, address *url.URL) Database {
	t.Helper()
	// By default, a transaction left open holds up the drop for a day or more.
	admin := open(t, "mysql", mysqlDSN(withParameter(address, "lock_wait_timeout", "60")))
	name := createDatabase(t, admin, "CREATE DATABASE %s", "DROP DATABASE %s")
	address.Path = "/" + name
	return connect(t, name, address, "mysql", mysqlDSN(address))
}

// mysqlDSN rewrites a URL in the driver's own notation.
func mysqlDSN(address *url.URL) string {
	config := mysql.NewConfig()
	config.Net, config.Addr = "tcp", address.Host
	config.User = address.User.Username()
	config.Passwd, _ = address.User.Password()
	config.DBName = strings.TrimPrefix(address.Path, "/")
	if address.RawQuery == "" {
		return config.FormatDSN()
	}
	return config.FormatDSN() + "?" + address.RawQuery
}
