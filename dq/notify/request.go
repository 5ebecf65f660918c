package notify

import (
	"cmp"
	"context"
	"encoding/json"
	"html"
	"net/http"
	"net/url"
	"strings"
	"text/template"
	"unicode/utf8"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/internal/phrase"
)

// Request describes an HTTP request to a service such as an SMS gateway or a ticket system.
//
// URL and Body are text/templates that can use {{.ID}}, {{.Status}}, {{.Title}}, {{.Text}} and {{.To}}.
// To is the recipients, joined by commas. Each value is already escaped for where it is used: the URL,
// a form, XML, or the inside of a JSON string.
type Request struct {
	Method  string // POST if empty
	URL     string
	Header  http.Header // sent unchanged; the default Content-Type is application/json
	Body    string
	MaxText int // the maximum number of characters in Text; 10,000 if 0

	// Check, if set, is called with the body of each 2xx reply, and returns an error if the request failed.
	// Use it for a gateway that reports failures with a 2xx status.
	Check func(reply []byte) error
}

type requestValues struct{ ID, Status, Title, Text, To string }

// HTTP returns a channel that sends the request that r describes. Its errors never quote the reply,
// because a reply could repeat a password from the request.
func HTTP(r Request, options ...Option) (*Channel, error) {
	return newChannel(phrase.Plain("HTTP"), options, func(c config) (service, error) {
		r.Method = cmp.Or(r.Method, http.MethodPost)
		r.MaxText = cmp.Or(r.MaxText, 10_000)
		header := http.Header{}
		for name, values := range r.Header {
			for _, value := range values {
				header.Add(name, value)
			}
		}
		if r.Body != "" && header.Get("Content-Type") == "" {
			header.Set("Content-Type", "application/json")
		}
		fill, u, err := r.compile(strings.ToLower(header.Get("Content-Type")))
		if err != nil {
			return service{}, err
		}
		return service{
			secrets: secretsOf(u),
			fits:    func(d draft) bool { return utf8.RuneCountInString(d.text) <= r.MaxText },
			attempt: func(ctx context.Context, d draft) error {
				address, body, err := fill(d)
				if err != nil {
					return err
				}
				answer, err := c.request(ctx, r.Method, address, header, []byte(body))
				switch {
				case err == nil && !answer.successful():
					return answer.refusal(phrase.Text{}, false)
				case err == nil && r.Check != nil:
					return r.Check(answer.body)
				}
				return err
			},
		}, nil
	})
}

// requestFiller fills in a request's templates from a message.
type requestFiller func(draft) (address, body string, err error)

// compile tests the templates. It returns the function that fills them in, and the URL for an empty message.
func (r Request) compile(contentType string) (fill requestFiller, u *url.URL, err error) {
	fill = func(d draft) (address, body string, err error) {
		address, err = fillIn("URL", strings.TrimSpace(r.URL), display.EscapeURL, d)
		if err == nil {
			body, err = fillIn("Body", r.Body, escaperFor(contentType), d)
		}
		return address, body, err
	}
	bare, _, err := fill(draft{})
	if err != nil {
		return nil, nil, err
	}
	u, err = parseURL(bare)
	if err != nil {
		return nil, nil, err
	}
	trial := draft{sample(), "text"}
	trial.To = []string{"person"}
	address, body, err := fill(trial)
	filled, _ := parseURL(address)
	_, methodErr := http.NewRequest(r.Method, "", nil)
	switch {
	case filled == nil || filled.Host != u.Host:
		err = cmp.Or(err, phrase.Errorf("the URL's host cannot come from the message"))
	case methodErr != nil:
		err = phrase.Errorf("%q is not a method", r.Method)
	case r.MaxText < 0:
		err = phrase.Errorf("MaxText cannot be negative")
	case strings.Contains(contentType, "json") && body != "" && !json.Valid([]byte(body)):
		err = phrase.Errorf("the Body is not JSON; " +
			`put each value in quotes, as in "{{.Text}}", or set another Content-Type`)
	}
	return fill, u, err
}

func fillIn(what, text string, escape func(string) string, d draft) (string, error) {
	title, _ := d.titleAndBody()
	var out strings.Builder
	t, err := template.New(what).Parse(text)
	if err == nil {
		err = t.Execute(&out, requestValues{
			ID:     escape(d.ID),
			Status: escape(string(d.Status)),
			Title:  escape(title),
			Text:   escape(d.text),
			To:     escape(strings.Join(d.To, ",")),
		})
	}
	if err != nil { // the parser's error can quote the template, which may contain a password
		return "", phrase.Errorf("the %s is not a template that uses only "+
			"{{.ID}}, {{.Status}}, {{.Title}}, {{.Text}} or {{.To}}", what)
	}
	return out.String(), nil
}

func escaperFor(contentType string) func(string) string {
	switch {
	case strings.Contains(contentType, "json"):
		return func(text string) string {
			quoted := encode(text)
			return string(quoted[1 : len(quoted)-1])
		}
	case strings.Contains(contentType, "x-www-form-urlencoded"):
		return url.QueryEscape
	case strings.Contains(contentType, "xml") || strings.Contains(contentType, "html"):
		return html.EscapeString
	}
	return func(text string) string { return text }
}
