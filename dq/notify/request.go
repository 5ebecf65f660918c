package notify

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"
	"text/template"
	"unicode/utf8"
)

// Request describes the call to an SMS gateway or a ticket system.
//
// URL and Body are text/templates that read {{.ID}}, {{.Status}}, {{.Title}}, {{.Text}} and {{.To}},
// the last joined by commas. Each value is already escaped for where it stands: the URL, a form,
// XML, or the inside of a JSON string.
type Request struct {
	Method  string // POST if empty
	URL     string
	Header  http.Header // sent as it is; Content-Type is application/json if there is none
	Body    string
	MaxText int // the most characters of Text; 10,000 if 0

	// Check judges the body of a reply whose status is 2xx, for a gateway that reports failures so.
	Check func(reply []byte) error
}

type requestValues struct{ ID, Status, Title, Text, To string }

// HTTP is a channel that makes a request of the host's own design. Its errors never quote the reply,
// which could repeat a password from the request.
func HTTP(r Request, options ...Option) (*Channel, error) {
	return newChannel("HTTP", options, func(c config) (service, error) {
		r.Method, r.MaxText = cmp.Or(r.Method, http.MethodPost), cmp.Or(r.MaxText, 10_000)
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
					return answer.refusal("", false)
				case err == nil && r.Check != nil:
					return r.Check(answer.body)
				}
				return err
			},
		}, nil
	})
}

// compile gives what fills in the request, having tried it, and the URL of that trial.
func (r Request) compile(contentType string) (fill func(draft) (address, body string, err error), u *url.URL, err error) {
	fill = func(d draft) (address, body string, err error) {
		if address, err = fillIn("URL", strings.TrimSpace(r.URL), escapeURL, d); err == nil {
			body, err = fillIn("Body", r.Body, escaperFor(contentType), d)
		}
		return address, body, err
	}
	bare, _, err := fill(draft{})
	if err != nil {
		return nil, nil, err
	}
	if u, err = parseURL(bare); err != nil {
		return nil, nil, err
	}
	trial := draft{sample(), "text"}
	trial.To = []string{"person"}
	address, body, err := fill(trial)
	filled, _ := parseURL(address)
	_, methodErr := http.NewRequest(r.Method, "", nil)
	switch {
	case filled == nil || filled.Host != u.Host:
		err = cmp.Or(err, errors.New("the URL's host cannot come from the message"))
	case methodErr != nil:
		err = fmt.Errorf("%q is not a method", r.Method)
	case r.MaxText < 0:
		err = errors.New("MaxText cannot be negative")
	case strings.Contains(contentType, "json") && body != "" && !json.Valid([]byte(body)):
		err = errors.New(`the Body is not JSON; put each value in quotes, as in "{{.Text}}", or set another Content-Type`)
	}
	return fill, u, err
}

func fillIn(what, text string, escape func(string) string, d draft) (string, error) {
	title, _ := d.titleAndBody()
	var out strings.Builder
	t, err := template.New(what).Parse(text)
	if err == nil {
		err = t.Execute(&out, requestValues{escape(d.ID), escape(string(d.Status)), escape(title), escape(d.text), escape(strings.Join(d.To, ","))})
	}
	if err != nil { // the parser's own words can quote the template, and so a password
		return "", fmt.Errorf("the %s is not a template that reads {{.ID}}, {{.Status}}, {{.Title}}, {{.Text}} or {{.To}}", what)
	}
	return out.String(), nil
}

// escapeURL suits a path as well as a query.
func escapeURL(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

func escaperFor(contentType string) func(string) string {
	switch {
	case strings.Contains(contentType, "json"):
		return func(text string) string { quoted := encode(text); return string(quoted[1 : len(quoted)-1]) }
	case strings.Contains(contentType, "x-www-form-urlencoded"):
		return url.QueryEscape
	case strings.Contains(contentType, "xml") || strings.Contains(contentType, "html"):
		return html.EscapeString
	}
	return func(text string) string { return text }
}
