package notify_test

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/notify"
	"github.com/assay/assay/expect"
)

func TestWebhookBodyIsStable(t *testing.T) {
	srv, c := webhook.onLoopback(t, notify.To("ann"))
	n := blocked()
	n.Report.ID = "R1"
	n.Report.Tags = []string{"sales"}
	n.Report.Finished = time.Date(2026, 1, 6, 8, 0, 0, 0, time.UTC)
	require.NoError(t, c.Notify(t.Context(), n))
	assert.JSONEq(t, `{"type": "assay.alert", "timestamp": "2026-01-06T08:00:00Z", "data": {
		"id": "msg_0c8fb2bbb1ab4c9072ee1204", "time": "2026-01-06T08:00:00Z", "title": "orders 2026-01-05: BLOCKED (bad data: 1)",
		"status": "blocked", "to": ["ann"], "findings": [{
			"run_id": "R1", "suite": "orders", "table": "sales.orders", "period": "1d", "business_time": "2026-01-05T00:00:00Z",
			"owner": "ann", "tags": ["sales"], "rule": "customer", "description": "every order has a customer", "strength": "strong",
			"status": "failed", "detail": "failed 3 of 200; expected failed = 0", "measured": "failed 3 of 200", "expected": "failed = 0"}]}}`,
		srv.posts[0].text)
}

func TestRowsAreLeftOutUnlessAskedFor(t *testing.T) {
	r := result("customer", dq.StatusFailed)
	r.FailingRows = []dq.Row{{Columns: []string{"email"}, Values: []expect.Value{expect.ValueOf("bo@example.com")}}}
	plain, withRows := newInbox(t), newInbox(t, notify.WithRows())
	require.NoError(t, errors.Join(plain.Notify(t.Context(), notification(r)), withRows.Notify(t.Context(), notification(r))))
	assert.Empty(t, plain.messages[0].Findings[0].Rows)
	assert.Equal(t, blockedText, plain.texts[0])
	assert.Equal(t, blockedText+"\nRow: email=\"bo@example.com\"", withRows.texts[0])
}

func TestUsersTextCannotForgeALine(t *testing.T) {
	r := result("customer", dq.StatusError)
	r.Message = "oops\n\nRecovered: everything\x1b[2J" + strings.Repeat("x", 5000)
	box := newInbox(t)
	require.NoError(t, box.Notify(t.Context(), notification(r)))
	assert.Contains(t, box.texts[0], "\noops  Recovered: everything\uFFFD[2J")
	assert.Less(t, len(box.texts[0]), 800)
}

func TestLogWritesARecordForEachFinding(t *testing.T) {
	var out strings.Builder
	c, err := notify.Log(slog.New(slog.NewTextHandler(&out, nil)))
	require.NoError(t, err)
	require.NoError(t, c.Notify(t.Context(), notification(result("a", dq.StatusWarned), result("b", dq.StatusError))))
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	require.Len(t, lines, 2)
	assert.Regexp(t, `level=ERROR msg="Could not check" .* suite=orders table=sales.orders rule=b status=error`, lines[0])
	assert.Regexp(t, `level=WARN msg=Warning .* rule=a .* owner=ann`, lines[1])
}

func TestFuncThatFailsOrPanicsIsAnError(t *testing.T) {
	box := newInbox(t)
	box.down.Store(true)
	assert.ErrorIs(t, box.Notify(t.Context(), blocked()), errDown)
	assert.Len(t, box.attempts, 1)

	c, err := notify.Func(func(context.Context, notify.Message, string) error { panic("oh") })
	require.NoError(t, err)
	assert.EqualError(t, c.Notify(t.Context(), blocked()), "function: it panicked: oh")
	assert.Error(t, (*notify.Channel)(nil).Notify(t.Context(), blocked()))
	assert.Error(t, new(notify.Channel).Send(t.Context(), notify.Message{}))
}

func TestRequestEscapesEachValueForItsPlace(t *testing.T) {
	const title = `a&admin=1 "b" </t> \ + /../ #数`
	decoders := map[string]struct {
		body   string
		decode func([]byte) (string, error)
	}{
		"": {`{"t": "{{.Text}}"}`, func(b []byte) (string, error) {
			var v struct{ T string }
			err := json.Unmarshal(b, &v)
			return v.T, err
		}},
		"application/x-www-form-urlencoded": {`t={{.Text}}`, func(b []byte) (string, error) {
			form, err := url.ParseQuery(string(b))
			return form.Get("t"), err
		}},
		"text/xml": {`<t>{{.Text}}</t>`, func(b []byte) (text string, err error) {
			err = xml.Unmarshal(b, &text)
			return text, err
		}},
	}
	for contentType, d := range decoders {
		var got *http.Request
		var body []byte
		address := listen(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			got = r
			body, _ = io.ReadAll(r.Body)
		}))
		header := http.Header{"authorization": {"Bearer abc"}}
		if contentType != "" {
			header["content-type"] = []string{contentType}
		}
		c, err := notify.HTTP(notify.Request{Method: "PUT", URL: address + "&to={{.To}}&title={{.Title}}", Header: header, Body: d.body}, notify.To("+1", "+2"))
		require.NoError(t, err)
		require.NoError(t, c.Send(t.Context(), notify.Message{Title: title}))
		text, err := d.decode(body)
		require.NoError(t, err)
		assert.Equal(t, title, text)
		assert.Equal(t, url.Values{"key": {token}, "to": {"+1,+2"}, "title": {title}}, got.URL.Query())
		assert.Equal(t, "PUT Bearer abc", got.Method+" "+got.Header.Get("Authorization"))
	}
}

func TestRequestKeepsToItsLengthAndJudgesTheReply(t *testing.T) {
	srv := &server{script: []http.HandlerFunc{reply(503, ""), reply(200, "sent"), reply(200, "no credit"), reply(400, "bad password=hunter2")}}
	c, err := notify.HTTP(notify.Request{
		Method: "GET", URL: listen(t, srv) + "&password=hunter2&text={{.Text}}", MaxText: 20,
		Check: func(reply []byte) error {
			if string(reply) != "sent" {
				return errors.New(string(reply))
			}
			return nil
		},
	}, notify.WithRetries(1, 0))
	require.NoError(t, err)
	require.NoError(t, c.Notify(t.Context(), blocked()))
	assert.Equal(t, "orders 2026-01-05: …", srv.requests[1].URL.Query().Get("text"))
	assert.EqualError(t, c.Notify(t.Context(), blocked()), "HTTP: no credit")
	assert.EqualError(t, c.Notify(t.Context(), blocked()), "HTTP: the server answered 400 Bad Request")
}

func TestMistakesAreRefusedWhenAChannelIsMade(t *testing.T) {
	const here = "http://127.0.0.1/"
	refusal := func(c *notify.Channel, err error) error {
		assert.Nil(t, c)
		return err
	}
	to := notify.To("ann@example.com")
	mail := notify.Mail{Server: "127.0.0.1:25", From: "dq@example.com"}
	for want, err := range map[string]error{
		"Slack: the address is not a URL": refusal(notify.Slack("")),
		"WeCom: the address is not a URL": refusal(notify.WeCom("127.0.0.1/send")),
		"at least 24 bytes":               refusal(notify.Webhook(here, "whsec_c2hvcnQ=")),
		"unclosed action":                 refusal(notify.Slack(here, notify.WithTemplate("{{.Title"))),
		"can't evaluate field Tabel":      refusal(notify.Slack(here, notify.WithTemplate("{{range .Findings}}{{.Tabel}}{{end}}"))),
		"a rate needs":                    refusal(notify.Slack(here, notify.WithRate(0, time.Second))),
		"can be negative":                 refusal(notify.Slack(here, notify.WithRetries(-1, 0))),
		"the logger is nil":               refusal(notify.Log(nil)),
		"function: it is nil":             refusal(notify.Func(nil)),
		"the Body is not JSON":            refusal(notify.HTTP(notify.Request{URL: here, Body: `{"t": {{.Text}}}`})),
		"the Body is not a template":      refusal(notify.HTTP(notify.Request{URL: here, Body: `"{{.Txt}}"`})),
		"cannot come from the message":    refusal(notify.HTTP(notify.Request{URL: "http://localhost{{.To}}/"})),
		"is not a method":                 refusal(notify.HTTP(notify.Request{URL: here, Method: "PO ST"})),
		"a host and a port":               refusal(notify.Email(notify.Mail{Server: ":25", From: mail.From}, to)),
		"nobody to send to":               refusal(notify.Email(mail)),
		`address "ann"`:                   refusal(notify.Email(mail, notify.To("ann"))),
		`address ""`:                      refusal(notify.Email(notify.Mail{Server: mail.Server}, to)),
		`security "ssl" is not known`:     refusal(notify.Email(notify.Mail{Server: mail.Server, From: mail.From, Security: "ssl"}, to)),
		"both a username and a password":  refusal(notify.Email(notify.Mail{Server: mail.Server, From: mail.From, Username: "dq"}, to)),
	} {
		assert.ErrorContains(t, err, want)
	}
}
