package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	_ "github.com/go-sql-driver/mysql"           // the "mysql" driver
	_ "github.com/jackc/pgx/v5/stdlib"           // the "pgx" driver
	_ "github.com/trinodb/trino-go-client/trino" // the "trino" driver
	"github.com/xo/dburl"

	"github.com/assay/assay/dialect/mysql"
	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dialect/spark"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dialect/trino"
	"github.com/assay/assay/examples/prestohttp"
	"github.com/assay/assay/examples/sparksql"
)

const urlForms = "file:FOLDER, sqlite:PATH, duckdb:PATH, clickhouse:PATH, " +
	"postgres://, mysql://, trino://, trinos://, presto://, prestos:// or spark://"

// openURL opens the database at a URL. Only the history's file may be created.
func openURL(ctx context.Context, address string, forHistory bool) (database, error) {
	scheme, rest, _ := strings.Cut(address, ":")
	path, query, _ := strings.Cut(strings.TrimPrefix(rest, "//"), "?")
	scheme = strings.ToLower(scheme)
	switch scheme {
	case "sqlite", "sqlite3":
		return openSQLite(ctx, path, query, forHistory)
	case "file":
		return database{}, errors.New("a folder of data files cannot store a history; use sqlite:PATH")
	case "duckdb":
		return openDuckDB(path, query)
	case "clickhouse":
		return openClickHouse(path, query)
	}

	u, err := url.Parse(address)
	if err != nil || u.Opaque != "" || cutsPassword(u) { // the parser's error would show the password
		const form = "engine://user:password@host:port/database, with any / ? # or % in the password percent-encoded"
		return database{}, errors.New("the URL cannot be read; write it as " + form)
	}
	switch scheme {
	case "postgres", "postgresql":
		return openPostgres(address)
	case "mysql", "mariadb":
		return openMySQL(ctx, address)
	case "trino", "trinos", "presto", "prestos":
		return openTrino(*u)
	case "spark":
		db, err := sparksql.Open(address)
		return database{DB: db, dialect: spark.Dialect()}, err
	}
	return database{}, errors.New("the engine is not known; start the URL with " + urlForms)
}

// cutsPassword reports whether a character in the password was parsed as the end of the host. The user's
// name would then be used as the host.
func cutsPassword(u *url.URL) bool {
	firstKey, _, _ := strings.Cut(u.RawQuery, "=")
	return strings.Contains(u.Path+firstKey+u.Fragment, "@")
}

func inMemory(path string) bool { return path == "" || path == ":memory:" }

// mustExist stops an embedded engine from creating a new, empty database at a mistyped path.
func mustExist(path string) error {
	if _, err := os.Stat(path); err != nil && !inMemory(path) {
		return fmt.Errorf("the database cannot be opened: %w", err)
	}
	return nil
}

func openSQLite(ctx context.Context, path, query string, create bool) (database, error) {
	if path == "" {
		return database{}, errors.New("give the file, as in sqlite:shop.db")
	}
	if err := mustExist(strings.TrimPrefix(path, "file:")); err != nil && !create {
		return database{}, err
	}
	db, err := sqlite.Open(path + "?" + query)
	if err == nil { // SQLite only now finds out whether the file is a database
		_, err = db.ExecContext(ctx, "SELECT count(*) FROM sqlite_master")
	}
	return database{DB: db, dialect: sqlite.Dialect()}, err
}

func openPostgres(address string) (database, error) {
	db, err := dburl.Open(address)
	return database{DB: db, dialect: postgres.Dialect()}, err
}

func openMySQL(ctx context.Context, address string) (database, error) {
	u, err := dburl.Parse(address)
	if err != nil {
		return database{}, err
	}
	// u.DSN is not used, because its defaults include an sql_mode that changes the meaning of a suite's SQL.
	dsn, driver, err := dburl.GenMysql(u)
	if err != nil {
		return database{}, err
	}
	db := database{dialect: mysql.Dialect()}
	db.DB, err = sql.Open(driver, dsn)
	if err != nil {
		return db, err
	}
	var version string
	if err := db.QueryRowContext(ctx, "SELECT VERSION()").Scan(&version); err != nil {
		return db, fmt.Errorf("the database cannot be reached: %w", err)
	}
	if strings.Contains(version, "MariaDB") {
		db.dialect = mysql.MariaDB()
	}
	return db, nil
}

// openTrino takes trino://user@host:port/catalog/schema, and trinos:// for HTTPS. Presto's URLs are alike.
func openTrino(u url.URL) (database, error) {
	query := u.Query()
	catalog, schema, _ := strings.Cut(strings.Trim(u.Path, "/"), "/")
	for key, value := range map[string]string{"catalog": catalog, "schema": schema} {
		if value != "" {
			query.Set(key, value)
		}
	}
	isPresto := strings.HasPrefix(u.Scheme, "presto")
	u.Scheme = strings.NewReplacer("trino", "http", "presto", "http").Replace(u.Scheme)
	u.Path = ""
	u.RawQuery = query.Encode()
	if isPresto {
		db, err := prestohttp.Open(u.String())
		return database{DB: db, dialect: trino.Presto()}, err
	}
	db, err := sql.Open("trino", u.String())
	return database{DB: db, dialect: trino.Dialect()}, err
}
