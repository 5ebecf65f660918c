package notify_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/notify"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

func result(id string, status dq.Status) dq.Result {
	return dq.Result{
		ID: id, Strength: rules.Strong, Description: "every order has a customer", Expectation: "failed = 0",
		Verdict: dq.Verdict{Status: status, Measured: "failed 3 of 200", Message: "failed 3 of 200; expected failed = 0"},
	}
}

// report is a run of the suite "orders" on a day of January.
func report(day int, results ...dq.Result) *dq.Report {
	r := &dq.Report{
		ID: rand.Text(), Suite: "orders", Table: "sales.orders", Owner: "ann", Period: "1d", Status: dq.StatusPassed,
		BusinessTime: time.Date(2026, 1, day, 0, 0, 0, 0, time.UTC), Finished: time.Now(), Results: results,
	}
	for _, result := range results {
		if !result.Status.OK() {
			r.Status = dq.StatusBlocked
		}
	}
	return r
}

func notification(results ...dq.Result) dq.Notification {
	return dq.Notification{Report: report(5, results...)}
}

func blocked() dq.Notification { return notification(result("customer", dq.StatusFailed)) }

var errDown = errors.New("it is down")

// inbox is a channel that keeps the messages that it receives. While it is down, it only records the attempts.
type inbox struct {
	*notify.Channel
	down     atomic.Bool
	mu       sync.Mutex
	attempts []string
	messages []notify.Message
	texts    []string
}

func newInbox(t *testing.T, options ...notify.Option) *inbox {
	box := &inbox{}
	var err error
	box.Channel, err = notify.Func(func(_ context.Context, m notify.Message, text string) error {
		box.mu.Lock()
		defer box.mu.Unlock()
		box.attempts = append(box.attempts, m.ID)
		if box.down.Load() {
			return errDown
		}
		box.messages = append(box.messages, m)
		box.texts = append(box.texts, text)
		return nil
	}, options...)
	require.NoError(t, err)
	return box
}

// take summarizes and removes the messages so far, as in "a failed, b recovered; a reminder".
func (b *inbox) take() string {
	var all []string
	for _, m := range b.messages {
		var findings []string
		for _, f := range m.Findings {
			toSend := string(f.Status)
			if f.Recovered {
				toSend = "recovered"
			} else if f.Reminder {
				toSend = "reminder"
			}
			findings = append(findings, fmt.Sprint(f.Rule, " ", toSend))
		}
		all = append(all, strings.Join(findings, ", "))
	}
	b.messages = nil
	return strings.Join(all, "; ")
}

// router returns a new router, as after a restart, with one route to the inbox.
func (b *inbox) router(t *testing.T, route notify.Route) *notify.Router {
	route.Name = "team"
	route.Channel = b.Channel
	r, err := notify.NewRouter(route)
	require.NoError(t, err)
	return r
}

// flakyStore is a store whose notes can be made to fail, or to hang.
type flakyStore struct {
	history.Store
	down, hung atomic.Bool
}

func (s *flakyStore) fault(ctx context.Context) error {
	if s.hung.Load() {
		<-ctx.Done()
		return ctx.Err()
	}
	if s.down.Load() {
		return errDown
	}
	return nil
}

func (s *flakyStore) AddNote(ctx context.Context, n history.Note) error {
	if err := s.fault(ctx); err != nil {
		return err
	}
	return s.Store.AddNote(ctx, n)
}

func (s *flakyStore) Notes(ctx context.Context, q history.NoteQuery) ([]history.Note, error) {
	if err := s.fault(ctx); err != nil {
		return nil, err
	}
	return s.Store.Notes(ctx, q)
}
