package notify

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"html/template"
	"net"
	"net/textproto"
	"strconv"
	"strings"

	"github.com/wneessen/go-mail"

	"github.com/assay/assay/internal/nearest"
)

// Mail describes a mail server, and the mail that goes through it.
type Mail struct {
	Server             string // host:port
	Security           Security
	TLS                *tls.Config // for a private authority or a client certificate
	Username, Password string      // empty if the server asks for none
	From               string

	// HTML is an html/template that reads a [Message]. If it is empty, a table goes beside the
	// default text, and the text of [WithTemplate] goes alone.
	HTML string
}

// Security says how the connection to a mail server is protected.
type Security string

// The kinds of security. None falls back on a weaker one.
const (
	StartTLS    Security = "starttls" // the default; usually on port 587
	ImplicitTLS Security = "tls"      // usually on port 465
	NoTLS       Security = "none"     // for a relay nearby; a password goes this way to localhost alone
)

const defaultHTML = `<h3>{{.Title}}</h3>
{{if .Findings}}<table border="1" cellpadding="6" style="border-collapse:collapse">
<tr><th>Finding</th><th>Rule</th><th>In</th><th>Detail</th><th>Owner</th></tr>
{{range .Findings}}<tr><td>{{.Label}}{{if eq .Strength "weak"}} (weak){{end}}{{if .Reminder}} (reminder){{end}}
{{- if gt .Failures 1}}<br>Runs that did not pass: {{.Failures}}{{end}}</td>
<td><b>{{.Rule}}</b><br>{{.Description}}</td><td>{{.Place}}</td>
<td>{{.Detail}}{{range .Rows}}<br><code>{{.}}</code>{{end}}</td><td>{{.Owner}}</td></tr>
{{end}}</table>{{end}}{{with .Omitted}}<p>and {{.}} more</p>{{end}}`

type mailer struct {
	Mail
	host string
	port int
	html *template.Template // nil for text alone
}

// Email is a channel that sends mail to the addresses given by [To]. If the server refuses one of
// them, the others still get it.
func Email(m Mail, options ...Option) (*Channel, error) {
	const maxBytes = 256 << 10
	return newChannel("email", options, func(c config) (service, error) {
		if c.text == defaultTemplate {
			m.HTML = cmp.Or(m.HTML, defaultHTML)
		}
		s, err := newMailer(m)
		return service{
			secrets: []string{m.Password}, checkTo: checkAddresses, attempt: s.attempt,
			fits: func(d draft) bool { return len(d.text) <= maxBytes },
		}, err
	})
}

func newMailer(m Mail) (*mailer, error) {
	host, portText, _ := net.SplitHostPort(strings.TrimSpace(m.Server))
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil || host == "" || port == 0 {
		return nil, errors.New("the server must be a host and a port, with a colon between them")
	}
	if m.TLS = m.TLS.Clone(); m.TLS == nil {
		m.TLS = &tls.Config{}
	}
	m.TLS.ServerName = cmp.Or(m.TLS.ServerName, host)
	s := &mailer{Mail: m, host: host, port: int(port)}
	if m.HTML != "" {
		if s.html, err = template.New("HTML").Parse(m.HTML); err != nil {
			return nil, err
		}
	}
	if (m.Username == "") != (m.Password == "") {
		return nil, errors.New("give both a username and a password, or neither")
	}
	_, err = s.compose(draft{Message: sample()})
	return s, errors.Join(err, nearest.OneOf("the security", m.Security, StartTLS, ImplicitTLS, NoTLS))
}

func checkAddresses(people []string) error {
	if len(people) == 0 {
		return errors.New("there is nobody to send to; add addresses with notify.To")
	}
	return mail.NewMsg().To(people...)
}

func (s *mailer) compose(d draft) (*mail.Msg, error) {
	msg := mail.NewMsg(mail.WithNoDefaultUserAgent())
	if err := errors.Join(msg.From(s.From), msg.To(d.To...)); err != nil {
		return nil, err
	}
	title, _ := d.titleAndBody()
	// A mail reader would decode what looks like an encoded word, line breaks and all.
	msg.Subject(strings.ReplaceAll(title, "=?", "= ?"))
	from := msg.GetFrom()[0].Address
	msg.SetMessageIDWithValue(escapeURL(d.ID) + from[strings.LastIndex(from, "@"):])
	msg.SetGenHeader("Auto-Submitted", "auto-generated")
	msg.SetBodyString(mail.TypeTextPlain, d.text)
	if s.html == nil {
		return msg, nil
	}
	return msg, msg.AddAlternativeHTMLTemplate(s.html, d.Message)
}

func (s *mailer) attempt(ctx context.Context, d draft) error {
	err := s.send(ctx, d)
	refusal, ok := errors.AsType[*mail.SendError](err)
	if !ok || refusal.Reason != mail.ErrSMTPRcptTo || refusal.IsTemp() || len(d.To) == 1 {
		return err
	}
	var errs []error
	for _, person := range d.To {
		alone := d
		alone.To = []string{person}
		if err := s.send(ctx, alone); err != nil {
			errs = append(errs, err)
		}
	}
	if err = errors.Join(errs...); err != nil && len(errs) < len(d.To) && !errors.Is(err, errPassing) {
		return fmt.Errorf("%w, but %w", errPartial, err)
	}
	return err
}

func (s *mailer) send(ctx context.Context, d draft) error {
	msg, err := s.compose(d)
	if err != nil {
		return err
	}
	// The library heeds a context only while it dials, and leaves the connection open if the greeting fails.
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	client, err := mail.NewClient(s.host, s.options(func(_ context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, func() { _ = conn.Close() })
		if s.Security == ImplicitTLS {
			return tls.Client(conn, s.TLS), nil
		}
		return conn, nil
	})...)
	if err != nil {
		return err
	}
	switch err = client.DialAndSendWithContext(ctx, msg); {
	case err == nil || msg.IsDelivered():
		return nil
	case ctx.Err() != nil:
		return passing{error: ctx.Err()}
	case isFinal(err):
		return err
	}
	return passing{error: err}
}

func (s *mailer) options(dial mail.DialContextFunc) []mail.Option {
	policy := mail.NoTLS // on top of what dial gives
	if cmp.Or(s.Security, StartTLS) == StartTLS {
		policy = mail.TLSMandatory
	}
	options := []mail.Option{
		mail.WithPort(s.port), mail.WithTimeout(attemptTime), mail.WithDialContextFunc(dial),
		mail.WithTLSConfig(s.TLS), mail.WithTLSPolicy(policy),
	}
	if s.Username == "" {
		return options
	}
	return append(options, mail.WithUsername(s.Username), mail.WithPassword(s.Password),
		mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlain, mail.SMTPAuthLogin))
}

// isFinal reports whether the server has refused for good, which a code of 5xx means.
func isFinal(err error) bool {
	if refusal, ok := errors.AsType[*mail.SendError](err); ok {
		return refusal.ErrorCode() >= 500
	}
	refusal, ok := errors.AsType[*textproto.Error](err)
	return ok && refusal.Code >= 500
}
