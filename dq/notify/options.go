package notify

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/internal/phrase"
)

// Option is a setting of a [Channel].
type Option interface{ apply(*config) }

type option func(*config)

func (o option) apply(c *config) { o(c) }

type config struct {
	to      []string
	text    string
	rows    bool
	runURL  string
	retries int
	pause   time.Duration
	rate    *rate
	client  *http.Client
	now     func() time.Time

	language phrase.Language // empty to follow each report

	token        tokenSource // only for Email
	pagerDutyURL string
}

func configure(options []Option) config {
	c := config{
		text: defaultTemplate, retries: 4, pause: time.Second, client: &http.Client{}, now: time.Now,
		pagerDutyURL: defaultPagerDutyURL,
	}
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
		return phrase.Errorf("neither the number of retries nor the pause can be negative")
	case c.runURL != "" && !isRunURL(c.runURL):
		return phrase.Errorf("the URL of a run must start with https:// or http://, and contain %s",
			display.RunPlaceholder)
	case c.rate != nil && (c.rate.messages < 1 || c.rate.per <= 0):
		return phrase.Errorf("a rate needs at least one message, and a duration above 0")
	}
	_, err := c.language.Match()
	return err
}

// Everyone mentions all members of a chat when it is given to [To].
const Everyone = "all"

// To adds recipients. For email they are addresses. For a chat they are the IDs or phone numbers to
// mention. Other channels forward them unchanged. By default there are none.
func To(people ...string) Option {
	people = slices.Clone(people)
	return option(func(c *config) { c.to = append(c.to, people...) })
}

// WithTemplate replaces the default text of messages with a text/template that receives a [Message].
// The first line is the title. The output is sent as plain text, so it needs no escaping and has no markup.
func WithTemplate(text string) Option { return option(func(c *config) { c.text = text }) }

// WithRunURL makes each message link to its runs. In the template, {id} stands for the ID of a run, as in
// https://quality.example.com/runs/{id}. By default there is no link.
func WithRunURL(template string) Option { return option(func(c *config) { c.runURL = template }) }

func isRunURL(template string) bool {
	return strings.Contains(template, display.RunPlaceholder) && display.IsLink(display.RunURL(template, "run"))
}

// WithRows includes up to five failing rows for each rule, from those that dq.WithFailingRows put in
// the report. By default rows are left out, because they can contain personal data.
func WithRows() Option { return option(func(c *config) { c.rows = true }) }

// WithRetries retries a message up to n times after a temporary error. If n is 0, it does not retry.
// The first pause is about as long as the given one, and each later pause doubles, up to a minute
// or the given pause if that is longer.
// The default is 4 retries and one second, except that [Func] does not retry by default.
func WithRetries(n int, pause time.Duration) Option {
	return option(func(c *config) {
		c.retries = n
		c.pause = pause
	})
}

// WithRate sends at most the given number of messages in any interval of length per. It replaces the
// default, which is the service's own rate limit. Use it for a gateway, or for a bot that other
// processes also use.
func WithRate(messages int, per time.Duration) Option {
	return option(func(c *config) { c.rate = &rate{messages, per} })
}

// WithClient sets the HTTP client of a channel that uses HTTP. Redirects are never followed, whatever
// the client's settings. If client is nil, the option has no effect. The default is a zero http.Client.
func WithClient(client *http.Client) Option {
	return option(func(c *config) {
		if client != nil {
			c.client = client
		}
	})
}

// WithClock sets the clock that is used to sign requests and to decide when reminders are due.
// If now is nil, the option has no effect. The default is time.Now.
func WithClock(now func() time.Time) Option {
	return option(func(c *config) {
		if now != nil {
			c.now = now
		}
	})
}
