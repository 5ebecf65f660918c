package notify

import (
	"errors"
	"net/http"
	"slices"
	"time"
)

// Option is a setting of a [Channel].
type Option interface{ apply(*config) }

type option func(*config)

func (o option) apply(c *config) { o(c) }

type config struct {
	to      []string
	text    string
	rows    bool
	retries int
	pause   time.Duration
	rate    *rate
	client  *http.Client
	now     func() time.Time
}

func configure(options []Option) config {
	c := config{text: defaultTemplate, retries: 4, pause: time.Second, client: &http.Client{}, now: time.Now}
	for _, o := range options {
		if o != nil {
			o.apply(&c)
		}
	}
	return c
}

func (c config) check() error {
	switch {
	case c.retries < 0 || c.pause < 0:
		return errors.New("neither retries nor their pause can be negative")
	case c.rate != nil && (c.rate.messages < 1 || c.rate.per <= 0):
		return errors.New("a rate needs at least one message, and a time above 0")
	}
	return nil
}

// Everyone mentions all who are in a chat, when given to [To].
const Everyone = "all"

// To names the people that messages are for: the addresses of an email, or the IDs or phone numbers
// that a chat mentions. Other channels pass them on as they are.
func To(people ...string) Option {
	people = slices.Clone(people)
	return option(func(c *config) { c.to = append(c.to, people...) })
}

// WithTemplate replaces the text of messages by a text/template that reads a [Message]. Its first
// line is the title. What it writes is sent as plain text, so it needs no escaping and has no markup.
func WithTemplate(text string) Option { return option(func(c *config) { c.text = text }) }

// WithRows shows up to five of each rule's failing rows, of those that dq.WithFailingRows has put
// into the report. They are otherwise left out, since they can be personal data.
func WithRows() Option { return option(func(c *config) { c.rows = true }) }

// WithRetries tries a message up to n more times after a failure that may pass. The pause is about
// the given one at first, and then doubles. The default is 4 and a second.
func WithRetries(n int, pause time.Duration) Option {
	return option(func(c *config) { c.retries, c.pause = n, pause })
}

// WithRate sends at most so many messages in any such time, in place of the service's own rate.
// Use it for a gateway, or to take a share of a bot that other processes use too.
func WithRate(messages int, per time.Duration) Option {
	return option(func(c *config) { c.rate = &rate{messages, per} })
}

// WithClient sends through the host's HTTP client. Redirects are still not followed.
func WithClient(client *http.Client) Option {
	return option(func(c *config) {
		if client != nil {
			c.client = client
		}
	})
}

// WithClock replaces time.Now, by which requests are signed and reminders fall due.
func WithClock(now func() time.Time) Option {
	return option(func(c *config) {
		if now != nil {
			c.now = now
		}
	})
}
