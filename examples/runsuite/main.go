// Runsuite runs a suite file on any engine. It is a small program that uses only the public API.
//
//	go run ./examples/runsuite -db sqlite:shop.db -at 2026-01-05 orders.yaml
//
// It exits with 0 if every run passed or warned, 1 if one was blocked, and 2 if one could not run.
// docs/runsuite.md describes its flags.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"
	_ "time/tzdata" // a suite's zone, on machines without a zone database

	"github.com/assay/assay/dq"
	"github.com/assay/assay/history"
)

// The exit statuses.
const (
	exitPassed      = 0
	exitBlocked     = 1
	exitCouldNotRun = 2
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	j := job{args: args, stdout: stdout, stderr: hidePasswords(stderr, args)}
	if isTerminal(stderr) {
		j.observer = progress(stderr)
	}
	var err error
	j.flags, err = parseFlags(args, j.stderr)
	if errors.Is(err, flag.ErrHelp) {
		return exitPassed
	} else if err != nil {
		return exitCouldNotRun
	}
	j.reportError(exitCouldNotRun, j.do(ctx))
	return j.status
}

// job is one call of the program.
type job struct {
	flags
	args           []string
	stdout, stderr io.Writer
	observer       dq.Observer
	channel        dq.Notifier // nil without -webhook
	databases
	inFile          []dq.Suite           // all the suites of FILE, selected or not
	histories       map[history.Key]bool // those that a suite has
	isAnyBackfilled bool
	status          int // the highest so far
}

// note writes a line that does not change the exit status.
func (j *job) note(english, chinese string, args ...any) {
	_, _ = fmt.Fprintf(j.stderr, pick(j.language, english, chinese)+"\n", args...)
}

func (j *job) reportError(status int, err error) {
	if err != nil {
		j.status = max(j.status, status)
		_, _ = fmt.Fprintln(j.stderr, j.language.Translate(err))
	}
}

func (j *job) do(ctx context.Context) error {
	defer j.close()
	if j.onlyValidates() {
		return j.validateFile(ctx)
	}
	out, err := j.openOutputs()
	if err == nil {
		err = j.runFile(ctx, out)
	}
	return errors.Join(err, out.finish(context.WithoutCancel(ctx), j.store), context.Cause(ctx))
}

func (j *job) runFile(ctx context.Context, out outputs) error {
	suites, err := j.readSuites(nil)
	if err != nil {
		return err
	}
	runner, err := j.newRunner(ctx, suites...)
	if err != nil {
		return err
	}
	hasDependencies := slices.ContainsFunc(suites, func(s dq.Suite) bool { return len(s.DependsOn) > 0 })
	if hasDependencies && !j.explain && j.from == "" {
		j.checkAsBatch(ctx, runner, suites, out)
	} else {
		j.checkEach(ctx, runner, suites, out)
	}
	if j.from != "" && !j.explain && !j.isAnyBackfilled && j.status == exitPassed {
		return errors.New(pick(j.language, "no table could be backfilled", "没有可以回填的表"))
	}
	return nil
}

// checkAsBatch runs each suite after those that it depends on.
func (j *job) checkAsBatch(ctx context.Context, runner *dq.Runner, suites []dq.Suite, out outputs) {
	if len(j.folders) > 0 { // Each file is a source of its own, and a batch has the same sources for every suite.
		j.reportError(exitCouldNotRun, errors.New("depends_on needs a database, and does not work with file:FOLDER"))
		return
	}
	batch, err := runner.RunAll(ctx, suites)
	if batch == nil {
		j.reportError(exitCouldNotRun, err)
		return
	}
	for i, report := range batch.Reports {
		out.report(report)
		if _, unstarted := report.Result(dq.NotStarted); unstarted {
			report = nil
		}
		j.reportError(j.statusOf(ctx, report, batch.Errors[i]), batch.Errors[i])
	}
}

func (j *job) checkEach(ctx context.Context, runner *dq.Runner, suites []dq.Suite, out outputs) {
	for _, suite := range suites {
		if suite.Monitor != nil && j.store == nil {
			format := pick(j.language, "the monitors of %q need a history; give -history URL",
				"%q 的监控需要历史记录；请指定 -history")
			j.reportError(exitCouldNotRun, fmt.Errorf(format, nameOf(suite)))
			continue
		}
		matched, err := j.matchFreeTables(ctx, runner, suite)
		if err != nil {
			j.reportError(exitCouldNotRun, err)
			j.alert(ctx, reasonOf(err), err, suite)
		}
		for i := 0; i < len(matched) && ctx.Err() == nil; i++ {
			j.check(ctx, runner, matched[i], hasPattern(suite), out)
		}
		if ctx.Err() != nil {
			break
		}
	}
}

// check runs, backfills or explains the suite of one table.
func (j *job) check(ctx context.Context, runner *dq.Runner, suite dq.Suite, isMatched bool, out outputs) {
	files, err := j.fileSources(suite)
	runner = runner.With(files...)
	switch {
	case err != nil:
		j.reportError(exitCouldNotRun, err)
	case j.explain:
		if j.from != "" {
			runner = runner.With(dq.On(j.from))
		}
		plan, invalid := runner.Explain(ctx, suite)
		j.reportError(exitCouldNotRun, invalid)
		out[0].plan(suite, plan, j.language)
	case j.from != "":
		for report, err := range runner.Backfill(ctx, suite, dq.On(j.from), dq.On(j.to)) {
			if isMatched && suite.TimeColumn == "" && lacksTimeColumn(err) {
				j.note("skipped %s, because nothing in it depends on the period: it has no time column",
					"已跳过 %s，因为它没有时间字段，也没有随周期变化的内容", nameOf(suite))
				continue
			}
			j.isAnyBackfilled = true
			out.report(report)
			j.reportError(j.statusOf(ctx, report, err), err)
		}
	default:
		report, err := runner.Run(ctx, suite)
		out.report(report)
		j.reportError(j.statusOf(ctx, report, err), err)
	}
}

// lacksTimeColumn reports whether a backfill was refused only because every period would measure the same rows.
func lacksTimeColumn(err error) bool {
	invalid, ok := errors.AsType[*dq.InvalidError](err)
	return ok && len(invalid.Mistakes) == 1 && invalid.Mistakes[0].Field == "time_column"
}

// statusOf returns the exit status. It distinguishes bad data from a run that could not check the data.
func (j *job) statusOf(ctx context.Context, report *dq.Report, err error) int {
	switch {
	case err == nil:
		return exitPassed
	case report == nil || ctx.Err() != nil:
		return exitCouldNotRun
	case errors.Is(err, dq.ErrUnavailable):
		j.reportError(exitCouldNotRun, j.ping(ctx)) // It names the flag of a database that is still down.
		return exitCouldNotRun
	case report.Backfill && len(report.Problems) > 0: // the period was not recorded, which ends the range
		return exitCouldNotRun
	}
	return exitBlocked
}
