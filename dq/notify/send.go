package notify

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/assay/assay/internal/phrase"
)

// attemptTime limits one attempt, so that a server that hangs leaves time for a retry.
const attemptTime = 30 * time.Second

// temporaryError is a failure after which a retry may succeed.
type temporaryError struct {
	error
	after time.Duration // how long the service asked the client to wait
	// doubtful is true if the service gives the same answer to a request that it will never accept.
	doubtful bool
}

func (e temporaryError) Unwrap() error { return e.error }

var (
	errTemporary = phrase.Errorf("the error is temporary")
	errPartial   = phrase.Errorf("the other recipients got the message")
)

func (temporaryError) Is(target error) bool { return target == errTemporary }

// progress is returned by an attempt that finished a part of a message, so that this part is not repeated.
type progress struct {
	delivered bool   // the service accepted a part
	refused   error  // why the service refused a part for good
	delayed   error  // the temporary error of the rest, if the attempt tried to send it
	rest      *draft // nil if nothing is left to send
}

func (progress) Error() string { return "a part of the message is done" }

// Send sends a message that the caller made, such as a notice that a scheduled job never ran. Only the
// Title is required. If the message has no To, it is sent to the channel's recipients.
func (c *Channel) Send(ctx context.Context, m Message) error {
	_, err := c.send(ctx, m)
	return err
}

// send is like Send. If some recipients are done and others had a temporary error, it also returns
// those others, and err matches errTemporary. A recipient who was refused for good is done.
func (c *Channel) send(ctx context.Context, m Message) (pending []string, err error) {
	if !c.initialized() {
		return nil, errNoChannel
	}
	m.ID = cmp.Or(m.ID, messageID(rand.Text()))
	if m.Time.IsZero() {
		m.Time = c.now()
	}
	if len(m.To) == 0 {
		m.To = slices.Clone(c.to)
	}
	if err := c.checkPeople(m.To); err != nil {
		return nil, c.redact(err)
	}
	m = m.in(c.languageFor(m))
	if c.resolves { // Each finding becomes an incident.
		m.Findings = byCause(m.Findings)
	}
	d, err := c.fit(m)
	if err == nil {
		pending, err = c.sendParts(ctx, d)
	}
	return pending, c.redact(err)
}

// sendParts makes attempts until nothing is left of the draft, or until a part has no retries left.
func (c *Channel) sendParts(ctx context.Context, d draft) (pending []string, err error) {
	var delivered bool
	var refusals error
	rest := &d
	attempt := func(ctx context.Context) error {
		err := c.attempt(ctx, *rest)
		if p, ok := errors.AsType[progress](err); ok {
			delivered = delivered || p.delivered
			refusals = errors.Join(refusals, p.refused)
			rest = p.rest
			return p.delayed
		}
		if err == nil {
			delivered = true
			rest = nil
		}
		return err
	}
	for rest != nil && err == nil {
		err = c.retry(ctx, attempt)
	}
	temporary := errors.Is(err, errTemporary)
	if temporary && len(rest.To) < len(d.To) {
		pending = rest.To
	}
	err = errors.Join(err, refusals)
	if err != nil && delivered && !temporary {
		return nil, phrase.Errorf("%w, but %w", errPartial, err)
	}
	return pending, err
}

func (c *Channel) retry(ctx context.Context, attempt func(context.Context) error) error {
	pause := &backoff.ExponentialBackOff{
		InitialInterval:     c.pause,
		RandomizationFactor: 0.25,
		Multiplier:          2,
		MaxInterval:         max(c.pause, time.Minute),
	}
	var last error
	var doubted bool
	earliest := time.Now()
	for try := 0; ; try++ {
		done, err := c.pace.wait(ctx, earliest)
		if err != nil && last != nil {
			return phrase.Errorf("%w; no time was left to retry: %w", last, err)
		} else if err != nil {
			return temporaryError{error: phrase.Errorf("waiting to send: %w", err)}
		}
		limited, cancel := context.WithTimeout(ctx, attemptTime)
		last = attempt(limited)
		cancel()
		failure, temporary := errors.AsType[temporaryError](last)
		if failure.doubtful && doubted {
			// Waiting did not help. As a refusal, this message does not delay the later ones.
			done(0)
			return failure.error
		}
		done(failure.after)
		if !temporary || try == c.retries {
			return last
		}
		doubted = failure.doubtful
		earliest = time.Now().Add(pause.NextBackOff())
	}
}
