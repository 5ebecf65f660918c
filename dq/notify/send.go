package notify

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/assay/assay/dq/internal/base/display"
)

// attemptTime bounds one try, so that a server which hangs leaves time for another.
const attemptTime = 30 * time.Second

// passing is a failure that another try may get past.
type passing struct {
	error
	after time.Duration // how long the service asked to be left alone
}

func (e passing) Unwrap() error { return e.error }

var (
	errPassing = errors.New("it may pass")
	errPartial = errors.New("the others got the message")
)

func (passing) Is(target error) bool { return target == errPassing }

// Send sends a message of the host's own, such as word of a scheduled job that never ran. Only its
// Title is needed. Without its own To, it goes to the channel's.
func (c *Channel) Send(ctx context.Context, m Message) error {
	if !c.made() {
		return errNoChannel
	}
	m.ID = cmp.Or(m.ID, messageID(rand.Text()))
	if m.Time.IsZero() {
		m.Time = c.now()
	}
	if len(m.To) == 0 {
		m.To = slices.Clone(c.to)
	}
	if err := c.checkPeople(m.To); err != nil {
		return c.safe(err)
	}
	d, err := c.fit(m)
	if err == nil {
		err = c.retry(ctx, d)
	}
	return c.safe(err)
}

func (c *Channel) retry(ctx context.Context, d draft) error {
	pause := &backoff.ExponentialBackOff{InitialInterval: c.pause, RandomizationFactor: 0.25, Multiplier: 2, MaxInterval: max(c.pause, time.Minute)}
	var last error
	for try, earliest := 0, time.Now(); ; try++ {
		done, err := c.pace.wait(ctx, earliest)
		if err != nil && last != nil {
			return fmt.Errorf("%w; no time was left to try again: %w", last, err)
		} else if err != nil {
			return passing{error: fmt.Errorf("waiting for its turn: %w", err)}
		}
		attempt, cancel := context.WithTimeout(ctx, attemptTime)
		last = c.attempt(attempt, d)
		cancel()
		failure, mayPass := errors.AsType[passing](last)
		if done(failure.after); !mayPass || try == c.retries {
			return last
		}
		earliest = time.Now().Add(pause.NextBackOff())
	}
}

// safe gives an error that names the channel and holds none of its secrets.
func (c *Channel) safe(err error) error {
	if err == nil {
		return nil
	}
	text := err.Error()
	for _, secret := range slices.SortedFunc(slices.Values(c.secrets), func(a, b string) int { return len(b) - len(a) }) {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	return redacted{c.name + ": " + cut(display.Line(text), maxText), err}
}

// redacted matches what its cause does, but does not give the cause away.
type redacted struct {
	text  string
	cause error
}

func (e redacted) Error() string { return e.text }

func (e redacted) Is(target error) bool { return errors.Is(e.cause, target) }
