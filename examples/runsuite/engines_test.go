package main

import (
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/mysql"
	"github.com/assay/assay/dq"
)

// onServer returns the URL of a new database on a server that internal/enginetest/engines.sh started.
func onServer(t *testing.T, engine string) *url.URL {
	variable := "ASSAY_" + strings.ToUpper(engine) + "_URL"
	if os.Getenv(variable) == "" {
		reason := variable + " is not set; start the engine with internal/enginetest/engines.sh"
		require.NotEqual(t, "1", os.Getenv("ASSAY_REQUIRE_ENGINES"), reason)
		t.Skip(reason)
	}
	u, err := url.Parse(os.Getenv(variable))
	require.NoError(t, err)
	name := "assay_" + strings.ToLower(rand.Text()[:12])
	path := "/" + name
	objectType := "DATABASE "
	andContents := map[string]string{"postgres": " WITH (FORCE)", "trino": " CASCADE", "spark": " CASCADE"}
	if engine == "trino" {
		u.Scheme = "trino"
		path = "/" + u.Query().Get("catalog") + path
		objectType = "SCHEMA "
	}
	admin := u.String()
	execute(t, admin, "CREATE "+objectType+name)
	t.Cleanup(func() { execute(t, admin, "DROP "+objectType+name+andContents[engine]) })
	u.Path = path
	return u
}

const createOrders = "CREATE TABLE orders AS SELECT 1 AS id, 'x' AS code UNION ALL SELECT 2, 'X' UNION ALL SELECT 9, 'x'"

// checkOrders runs a suite on the table of createOrders, and against a second source.
func checkOrders(t *testing.T, args ...string) {
	file := save(t, "orders.yaml", `
suites:
  - table: orders
    rules:
      - {kind: sum, column: id, expect: value = 12 and rows = 3}
      - {kind: unique, column: code, expect: failed = 2}
      - {kind: matches, column: code, pattern: '[a-z]', expect: failed = 1}
      - {kind: same_rows, key: id, to: {source: shop, table: orders}, expect: only_here = 1 and only_there = 3}
  - {table: absent, rules: {kind: row_count}}`)
	got := runsuite(t, append(args, "-source", "shop="+shop(t), "-format", "json", file)...)
	assert.Equal(t, exitBlocked, got.status, got.stderr)
	reports := got.reports(t)
	require.Len(t, reports, 2, got.stderr)
	assert.Equal(t, dq.StatusPassed, reports[0].Status, reports[0].String())
	assert.Empty(t, reports[0].Problems)
	assert.Equal(t, dq.StatusBlocked, reports[1].Status)
}

func TestServers(t *testing.T) {
	for engine, keepsHistory := range map[string]bool{"postgres": true, "mysql": true, "mariadb": true, "trino": false, "spark": false} {
		t.Run(engine, func(t *testing.T) {
			db := onServer(t, engine).String()
			execute(t, db, createOrders)
			if !keepsHistory {
				checkOrders(t, "-db", db)
				return
			}
			checkOrders(t, "-db", db, "-history", db)
			for day, want := range []int{exitPassed, exitBlocked} {
				got := runsuite(t, "-db", shop(t), "-history", db, "-at", fmt.Sprint("2026-01-0", day+2), save(t, "daily.yaml", daily))
				assert.Equal(t, want, got.status, got)
			}
		})
	}
}

func TestTheServerSaysWhetherItIsMariaDB(t *testing.T) {
	for engine, want := range map[string]dialect.Dialect{"mysql": mysql.Dialect(), "mariadb": mysql.MariaDB()} {
		t.Run(engine, func(t *testing.T) {
			db, err := openURL(t.Context(), onServer(t, engine).String(), false)
			require.NoError(t, err)
			defer db.Close()
			assert.Equal(t, want, db.dialect)

			var mode, serverMode string
			require.NoError(t, db.QueryRow("SELECT @@session.sql_mode, @@global.sql_mode").Scan(&mode, &serverMode))
			assert.Equal(t, serverMode, mode)
		})
	}
}

// relay forwards connections to a server until cut is called.
func relay(t *testing.T, server string) (address string, cut func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	var mu sync.Mutex
	open := []io.Closer{listener}
	cut = func() {
		mu.Lock()
		defer mu.Unlock()
		for _, c := range open {
			_ = c.Close()
		}
	}
	t.Cleanup(cut)
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			far, err := net.Dial("tcp", server)
			if !assert.NoError(t, err) {
				return
			}
			mu.Lock()
			open = append(open, near, far)
			mu.Unlock()
			go func() { _, _ = io.Copy(near, far) }()
			go func() { _, _ = io.Copy(far, near) }()
		}
	}()
	return listener.Addr().String(), cut
}

func TestADatabaseThatGoesAwayCannotRun(t *testing.T) {
	db := onServer(t, "postgres")
	execute(t, db.String(), createOrders)
	var cut func()
	db.Host, cut = relay(t, db.Host)
	var stderr strings.Builder
	args := []string{"-db", db.String(), "-from", "2026-01-01", "-to", "2026-01-03", datedOrdersWith(t, "{kind: row_count}")}
	assert.Equal(t, exitCouldNotRun, run(t.Context(), args, interrupting{cut}, &stderr))
	assert.Contains(t, stderr.String(), "-db: the database cannot be reached")
}

func TestPresto(t *testing.T) {
	u, err := url.Parse(os.Getenv("ASSAY_PRESTO_URL"))
	require.NoError(t, err)
	if u.Host == "" { // Presto runs only on request, even when engines are required.
		t.Skip("ASSAY_PRESTO_URL is not set; start the engine with internal/enginetest/engines.sh")
	}
	u.Scheme, u.Path = "presto", "/tpch/tiny"
	file := save(t, "regions.yaml", "suites: [{table: region, rules: [{kind: row_count, expect: value = 5}]}]")
	got := runsuite(t, "-db", u.String(), "-format", "json", file)
	reports := got.reports(t)
	require.Len(t, reports, 1, got.stderr)
	assert.Equal(t, dq.StatusPassed, reports[0].Status, reports[0].String())
}
