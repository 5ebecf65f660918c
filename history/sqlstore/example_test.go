package sqlstore_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/history"
	"github.com/assay/assay/history/sqlstore"
)

func Example() {
	ctx := context.Background()
	db, err := sqlite.Open(":memory:")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	store, err := sqlstore.New(db, sqlite.Dialect())
	if err != nil {
		log.Fatal(err)
	}
	if err := store.Migrate(ctx); err != nil {
		log.Fatal(err)
	}

	// A runner that is given the store saves its runs like this.
	now := time.Date(2026, time.January, 5, 0, 0, 0, 0, time.UTC)
	for id, at := range map[string]time.Time{"recent": now.AddDate(0, 0, -1), "old": now.AddDate(-3, 0, 0)} {
		if err := store.Save(ctx, history.Run{ID: id, Key: history.Key{Suite: "orders", Period: "1d"}, BusinessTime: at}); err != nil {
			log.Fatal(err)
		}
	}

	// Keep two years.
	if err := store.Prune(ctx, now.AddDate(-2, 0, 0)); err != nil {
		log.Fatal(err)
	}
	runs, err := store.Runs(ctx, history.RunQuery{Suite: "orders"})
	if err != nil {
		log.Fatal(err)
	}
	for _, run := range runs {
		fmt.Println(run.ID)
	}
	// Output: recent
}
