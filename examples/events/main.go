// Events checks a stream of nested JSON events, and sends the bad ones to a dead-letter file.
//
//	go run ./examples/events dead-letters.jsonl < examples/events/testdata/events.jsonl
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"log"
	"os"
	"slices"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// message keeps the line as it arrived, so that the dead-letter file loses nothing.
type message struct {
	Event map[string]any
	line  string
}

type deadLetter struct {
	Line   string        `json:"line"`
	Error  string        `json:"error,omitempty"`
	Faults []dq.RowFault `json:"faults,omitempty"`
}

func suite() dq.Suite {
	const isPush = "event.type = 'push'"
	return dq.Suite{
		Name:   "events",
		ReadAs: map[string]string{"event.created_at": "rfc3339"},
		Rules: []rules.Rule{
			rules.PrimaryKey("event.id"),
			rules.NotNull("event.actor.login", "event.created_at"),
			rules.Satisfies("coalesce(length(event.commits), 0) > 0").Where(isPush).Named("a push has commits"),
			rules.Matches("event.commits[*].sha", "[0-9a-f]{7}").Where(isPush).Named("commit hashes"),
		},
	}
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: events DEAD-LETTER-FILE < EVENTS")
	}
	dead, err := os.Create(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(run(context.Background(), os.Stdin, os.Stdout, dead), dead.Close()); err != nil {
		log.Fatal(err)
	}
}

// run copies the good events to out. Bad events do not make it fail, because they are kept.
func run(ctx context.Context, in io.Reader, out, dead io.Writer) error {
	letters := json.NewEncoder(dead)
	source := dq.Stream(messages(in), func(m message, v dq.RowVerdict) error {
		switch {
		case v.Status.OK():
			_, err := fmt.Fprintln(out, m.line)
			return err
		case v.Err != nil:
			return letters.Encode(deadLetter{Line: m.line, Error: v.Err.Error()})
		}
		return letters.Encode(deadLetter{Line: m.line, Faults: v.Faults})
	})
	report, err := dq.NewRunner(source, dq.FreeRejectedKeys()).Run(ctx, suite())
	if report == nil || slices.ContainsFunc(report.Results, func(r dq.Result) bool { return r.Err != nil }) {
		return err
	}
	return nil
}

func messages(in io.Reader) iter.Seq2[message, error] {
	return func(yield func(message, error) bool) {
		lines := bufio.NewScanner(in)
		for lines.Scan() {
			m := message{line: lines.Text()}
			err := json.Unmarshal(lines.Bytes(), &m.Event)
			if !yield(m, dq.Malformed(err)) {
				return
			}
		}
		if err := lines.Err(); err != nil {
			yield(message{}, err)
		}
	}
}
