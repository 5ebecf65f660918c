package sqlite

import (
	"context"
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"strings"

	modernc "modernc.org/sqlite"

	"github.com/assay/assay/internal/phrase"
)

// Open opens an embedded database with the SQL functions that rules need.
//
// The name is a file path, a "file:" URI, or ":memory:". The last is a private database that all of the
// pool's connections share, and that lasts until the pool is closed. Parameters after a "?" are those of
// modernc.org/sqlite. By default, a connection waits up to ten seconds for a lock, and writes a
// time.Time in ISO 8601.
//
// Double quotes always enclose a name, so that a misspelled name is an error and not a string. If the
// database has views that put strings in double quotes, add the parameter _dqs=1.
func Open(name string) (*sql.DB, error) {
	c := &connector{driver: new(modernc.Driver)}
	if err := register(c.driver); err != nil {
		return nil, err
	}
	path, parameters, _ := strings.Cut(name, "?")
	if !strings.Contains(parameters, "busy_timeout") {
		parameters += "&_pragma=busy_timeout(10000)"
	}
	if !strings.Contains(parameters, "_time_") {
		parameters += "&_time_format=sqlite"
	}
	if !strings.Contains(parameters, "_dqs") {
		parameters += "&_dqs=0"
	}
	inMemory := path == ":memory:" || path == "file::memory:" || path == ""
	if inMemory {
		path = "file:/" + rand.Text()
		parameters += "&vfs=memdb"
	}
	c.dsn = path + "?" + strings.TrimPrefix(parameters, "&")

	first, err := c.driver.Open(c.dsn)
	if err == nil && inMemory {
		c.keeper = first
	} else if err == nil {
		err = first.Close()
	}
	if err != nil {
		return nil, phrase.Errorf("opening the SQLite database %s: %w", path, err)
	}
	return sql.OpenDB(c), nil
}

type connector struct {
	driver *modernc.Driver
	dsn    string
	keeper driver.Conn // keeps a database in memory alive while the pool has no connection
}

func (c *connector) Connect(context.Context) (driver.Conn, error) { return c.driver.Open(c.dsn) }

func (c *connector) Driver() driver.Driver { return c.driver }

// Close is called by sql.DB.Close.
func (c *connector) Close() error {
	if c.keeper == nil {
		return nil
	}
	return c.keeper.Close()
}
