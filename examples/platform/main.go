// Command platform is a small data quality service: suites from files, history in a database, a
// nightly schedule, one digest for each batch, and a site on loopback with the overview and each past run.
//
// It checks a week of generated data at once, and then follows its schedule until it is interrupted.
// With -once it serves nothing, and exits after that first batch.
package main

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"
	_ "time/tzdata" // for machines without zone files

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/notify"
	"github.com/assay/assay/dq/schedule"
	"github.com/assay/assay/dq/suitefile"
	"github.com/assay/assay/history"
	"github.com/assay/assay/history/sqlstore"
)

//go:embed suites
var suiteFiles embed.FS

func main() {
	const historyUsage = "the SQLite `file` that stores history, alerts and the schedule's progress"
	historyFile := flag.String("history", ":memory:", historyUsage)
	once := flag.Bool("once", false, "exit after the first batch")
	port := flag.Int("port", 8080, "the `port` of the site on 127.0.0.1")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	var site net.Listener
	var err error
	if !*once {
		site, err = net.Listen("tcp", fmt.Sprint("127.0.0.1:", *port))
	}
	if err == nil {
		err = run(ctx, os.Stdout, *historyFile, *once, site)
	}
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

// run serves the site only if it is given a listener.
func run(ctx context.Context, out io.Writer, historyFile string, once bool, site net.Listener) error {
	warehouse, err := openWarehouse(ctx)
	if err != nil {
		return err
	}
	defer warehouse.Close()
	historyDB, err := sqlite.Open(historyFile)
	if err != nil {
		return err
	}
	defer historyDB.Close()
	store, err := sqlstore.New(historyDB, sqlite.Dialect())
	if err != nil {
		return err
	}
	if err := store.Migrate(ctx); err != nil {
		return err
	}
	// notify.Slack, notify.Email or any other channel would go here.
	chat, err := notify.Func(func(_ context.Context, _ notify.Message, text string) error {
		_, err := fmt.Fprintf(out, "%s\n\n", text)
		return err
	})
	if err != nil {
		return err
	}
	scheduler, err := newScheduler(ctx, warehouse, store, chat)
	if err != nil {
		return err
	}

	if site != nil {
		server := &http.Server{Handler: newSite(store), ReadHeaderTimeout: 10 * time.Second}
		defer server.Close()
		go func() { slog.Info("the site has closed", "cause", server.Serve(site)) }()
		home := "http://" + site.Addr().String()
		slog.Info("serving", "overview", home, "list", home+"/results")
	}
	first, err := scheduler.RunNow("nightly")
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if once {
		go func() {
			<-first
			stop()
		}()
	}
	return scheduler.Run(ctx)
}

func newScheduler(
	ctx context.Context, warehouse *sql.DB, store history.Store, chat *notify.Channel,
) (*schedule.Scheduler, error) {
	file, err := suitefile.ReadFS(suiteFiles, "suites")
	if err != nil {
		return nil, err
	}
	nightly, err := dq.Select(file.Suites, dq.Selection{Tags: []string{"nightly"}})
	if err != nil {
		return nil, err
	}
	team := notify.Route{Name: "team", Channel: chat, Digest: true, Recovery: true, Remind: 72 * time.Hour}
	router, err := notify.NewRouter(team)
	if err != nil {
		return nil, err
	}
	runner := dq.NewRunner(dq.SQL(warehouse, sqlite.Dialect()),
		dq.WithHistory(store), dq.WithNotifier(router),
		dq.WithLogger(slog.Default()), dq.WithRunTimeout(10*time.Minute))

	if err := backfillWeek(ctx, runner, nightly[0]); err != nil {
		return nil, err
	}

	onOutcome := func(o schedule.Outcome) {
		if errors.Is(o.Err, dq.ErrStopped) { // The next process catches up on it.
			slog.Info("a run was stopped", "job", o.Job, "cause", o.Err)
		} else if o.Err != nil && o.Job == "alerts" {
			slog.Warn("sending the alerts that are due", "error", o.Err)
		} else if o.Err != nil && o.Batch == nil { // no suite ran, so the router was not called
			ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
			defer cancel()
			sendErr := chat.Send(ctx, notify.Message{Title: o.Err.Error()})
			slog.Error("a job did not run", "error", errors.Join(o.Err, sendErr))
		}
	}
	// To run several replicas, add a Lease.
	config := schedule.Config{History: store, Grace: time.Minute, Logger: slog.Default(), OnOutcome: onOutcome}
	scheduler, err := schedule.New(config)
	if err != nil {
		return nil, err
	}
	return scheduler, errors.Join(
		scheduler.Add(ctx, schedule.Job{
			Name: "nightly",
			When: schedule.Timetable{Cron: []string{"@daily"}, Timezone: "Asia/Shanghai", Delay: 6 * time.Hour},
			Work: schedule.Suites(runner, nightly), Retries: 2, RetryPause: 10 * time.Minute, CatchUp: 7,
		}),
		scheduler.Add(ctx, schedule.Job{
			Name: "alerts", When: schedule.Timetable{Cron: []string{"*/5 * * * *"}}, Timeout: 2 * time.Minute,
			Work: func(ctx context.Context, _ schedule.Run) error { return router.SendDue(ctx, store) },
		}),
	)
}

// backfillWeek gives the site some past runs to show.
func backfillWeek(ctx context.Context, runner *dq.Runner, suite dq.Suite) error {
	from, to := dq.At(time.Now().AddDate(0, 0, -7)), dq.At(time.Now().AddDate(0, 0, -2))
	for _, err := range runner.Backfill(ctx, suite, from, to, dq.Resume()) {
		if err != nil && !errors.Is(err, dq.ErrBlocked) {
			return err
		}
	}
	return nil
}
