// Command watch puts every table of a made-up warehouse under watch, without any rules. It learns from six weeks of
// rows, checks the next day, prints the alert, and writes the overview page to overview.html.
package main

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/notify"
	"github.com/assay/assay/dq/render"
	"github.com/assay/assay/history"
	"github.com/assay/assay/history/sqlstore"
)

var everyTable = dq.Suite{
	Matching: dq.TablePattern{Names: []string{"*"}, TimeColumns: []string{"*_at"}},
	Monitor:  &dq.Monitor{},
	Timezone: "UTC",
}

// learn fills the history from the rows that the tables already have. It skips the days that it has done.
func learn(ctx context.Context, runner *dq.Runner, from, to string) error {
	suites, err := runner.MatchTables(ctx, everyTable)
	if err != nil {
		return err
	}
	for _, suite := range suites {
		if suite.TimeColumn == "" {
			continue // Nobody can tell what such a table held on an earlier day.
		}
		for _, err := range runner.Backfill(ctx, suite, dq.On(from), dq.On(to), dq.Resume()) {
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func watch(ctx context.Context, db *sql.DB, store history.Store, chat dq.Notifier, page io.Writer) error {
	runner := dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithHistory(store), dq.WithNotifier(chat))
	if err := learn(ctx, runner, "2026-01-01", "2026-02-11"); err != nil {
		return err
	}
	if _, err := runner.RunAll(ctx, []dq.Suite{everyTable}, dq.On("2026-02-12")); err != nil {
		return err
	}
	return render.Overview(ctx, page, render.HTMLOptions{History: store}, history.Filter{})
}

func main() {
	var page bytes.Buffer
	if err := run(context.Background(), os.Stdout, &page); err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile("overview.html", page.Bytes(), 0o600); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, alerts, page io.Writer) error {
	db, err := sqlite.Open(":memory:")
	if err != nil {
		return err
	}
	defer db.Close()
	if err := fillWarehouse(ctx, db); err != nil {
		return err
	}
	store, err := sqlstore.New(db, sqlite.Dialect())
	if err != nil {
		return err
	}
	if err := store.Migrate(ctx); err != nil {
		return err
	}
	// notify.Slack, notify.Email or any other channel would go here.
	chat, err := notify.Func(func(_ context.Context, _ notify.Message, text string) error {
		_, err := fmt.Fprintf(alerts, "%s\n\n", text)
		return err
	})
	if err != nil {
		return err
	}
	return watch(ctx, db, store, chat, page)
}
