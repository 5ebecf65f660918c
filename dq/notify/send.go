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

// attemptTime limits one attempt, so that a server that hangs leaves time for a retry.
const attemptTime = 30 * time.Second

// temporaryError is a failure after which a retry may succeed.
type temporaryError struct {
	error
	after time.Duration // how long the service asked the client to wait
}

func (e temporaryError) Unwrap() error { return e.error }

var (
	errTemporary = errors.New("the error is temporary")
	errPartial   = errors.New("the other recipients got the message")
)

func (temporaryError) Is(target error) bool { return target == errTemporary }

// Send sends a message that the caller made, such as a notice that a scheduled job never ran. Only the
// Title is required. If the message has no To, it is sent to the channel's recipients.
func (c *Channel) Send(ctx context.Context, m Message) error {
	if !c.initialized() {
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
		return c.redact(err)
	}
	d, err := c.fit(m)
	if err == nil {
		err = c.retry(ctx, d)
	}
	return c.redact(err)
}

func (c *Channel) retry(ctx context.Context, d draft) error {
	pause := &backoff.ExponentialBackOff{
		InitialInterval:     c.pause,
		RandomizationFactor: 0.25,
		Multiplier:          2,
		MaxInterval:         max(c.pause, time.Minute),
	}
	var last error
	earliest := time.Now()
	for try := 0; ; try++ {
		done, err := c.pace.wait(ctx, earliest)
		if err != nil && last != nil {
			return fmt.Errorf("%w; no time was left to retry: %w", last, err)
		} else if err != nil {
			return temporaryError{error: fmt.Errorf("waiting to send: %w", err)}
		}
		attempt, cancel := context.WithTimeout(ctx, attemptTime)
		last = c.attempt(attempt, d)
		cancel()
		failure, temporary := errors.AsType[temporaryError](last)
		done(failure.after)
		if !temporary || try == c.retries {
			return last
		}
		earliest = time.Now().Add(pause.NextBackOff())
	}
}

// redact returns an error that names the channel and contains none of its secrets.
func (c *Channel) redact(err error) error {
	if err == nil {
		return nil
	}
	text := err.Error()
	longestFirst := func(a, b string) int { return len(b) - len(a) }
	for _, secret := range slices.SortedFunc(slices.Values(c.secrets), longestFirst) {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	return redacted{c.name + ": " + cut(display.Line(text), maxText), err}
}

// redacted matches the same errors as its cause under errors.Is, but cannot be unwrapped.
type redacted struct {
	text  string
	cause error
}

func (e redacted) Error() string { return e.text }

func (e redacted) Is(target error) bool { return errors.Is(e.cause, target) }
