package notify

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"html/template"
	"net"
	"net/textproto"
	"regexp"
	"strconv"
	"strings"

	"github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
)

// Mail describes a mail server, and the messages that are sent through it.
type Mail struct {
	Server             string      // host:port
	Security           Security    // the default is [StartTLS]
	TLS                *tls.Config // optional; for a private certificate authority or a client certificate
	Username, Password string      // empty if the server does not require a login
	From               string      // the sender's address
	Hello              string      // the name that is sent with EHLO; the default is this machine's host name

	// HTML is an html/template that receives a [Message]. If it is empty, the mail has the default text
	// and an HTML table. If it is empty and [WithTemplate] is given, the mail has only that text.
	HTML string
}

// Security says how the connection to a mail server is protected.
type Security string

// The kinds of security. None of them falls back to a weaker one.
const (
	StartTLS    Security = "starttls" // the default; usually on port 587
	ImplicitTLS Security = "tls"      // usually on port 465
	NoTLS       Security = "none"     // for a local relay; a password is sent without TLS only to localhost
)

// WithOAuth makes [Email] log in as Mail.Username with XOAUTH2, instead of with a password. The channel
// calls token for each connection, possibly from several goroutines, so token should cache its result.
// An error from it counts as temporary. Other channels ignore this option.
func WithOAuth(token func(context.Context) (string, error)) Option {
	return option(func(c *config) { c.token = token })
}

type tokenSource func(context.Context) (string, error)

// defaultHTML keeps its short cells on one line in other languages, because Chinese may break after any character.
const defaultHTML = `{{with language}}<div lang="{{.}}">{{end}}<h3>{{.Title}}</h3>
{{with .Summary}}<p>{{range .}}{{.}}<br>{{end}}</p>{{end}}
{{if .Findings}}<table border="1" cellpadding="6" style="border-collapse:collapse
{{- if language}};word-break:keep-all{{end}}">
<tr><th>{{say "Finding"}}</th><th>{{say "Rule"}}</th><th>{{say "In"}}</th><th>{{say "Detail"}}</th><th>
{{- say "Owner"}}</th></tr>
{{range .Findings}}<tr><td>{{.Label}}` + marks + `
{{- if gt .Failures 1}}<br>{{say "Runs that did not pass: %d" .Failures}}{{end}}</td>
<td><b>{{.Rule}}</b>{{with .Description}}<br>{{.}}{{end}}
{{- with .Runbook}}<br>{{say "Runbook: %s" ""}}{{if isLink .}}<a href="{{.}}">{{.}}</a>{{else}}{{.}}{{end}}{{end}}
{{- range $key, $value := .Metadata}}<br>{{say "%s: %s" $key $value}}{{end}}</td>
<td{{if language}} style="min-width:9em"{{end}}>{{.Place}}
{{- if isLink .URL}}<br><a href="{{.URL}}">{{say "Open the run"}}</a>{{end}}</td>
<td{{if language}} style="word-break:normal;min-width:16em"{{end}}>{{.Detail}}
{{- with .Also}}<br>{{say "Also: %s" (some .)}}{{end}}{{with heldUp .}}<br>{{.}}{{end}}
{{- with .StillBlocking}}<br>{{say "Still blocked by: %s" (some .)}}{{end}}
{{- with unrepaired .}}<br>{{say "Not repaired: %s" .}}{{end}}
{{- with .Why}}<br>{{say "Why: %s" .}}{{end}}
{{- range .Rows}}<br><code>{{.}}</code>{{end}}</td><td>{{.Owner}}</td></tr>
{{end}}</table>{{end}}{{with .Omitted}}<p>{{say "findings|and %d more" .}}</p>{{end}}{{if language}}</div>{{end}}`

func htmlFunctions(l phrase.Language) template.FuncMap {
	functions := templateFunctions(l)
	functions["isLink"] = isLink
	functions["language"] = func() phrase.Language {
		if l.IsEnglish() {
			return ""
		}
		return l
	}
	return functions
}

type mailer struct {
	Mail
	host  string
	port  int
	html  *template.Template // nil if the mail has only text
	token tokenSource        // nil without OAuth
}

// Email returns a channel that sends mail to the addresses given by [To]. If the server refuses one
// address, the others still get the mail. A retry goes only to those who do not have it yet.
func Email(m Mail, options ...Option) (*Channel, error) {
	const maxBytes = 256 << 10
	return newChannel(phrase.Word("channel|email"), options, func(c config) (service, error) {
		if c.text == defaultTemplate {
			m.HTML = cmp.Or(m.HTML, defaultHTML)
		}
		s, err := newMailer(m, c.token)
		return service{
			secrets: []string{m.Password}, checkTo: checkAddresses, attempt: s.attempt,
			fits: func(d draft) bool { return len(d.text) <= maxBytes },
		}, err
	})
}

// helloName matches a host name, or an IP address in square brackets.
var helloName = regexp.MustCompile(`^([\w.-]+|\[[\w.:]+\])$`)

func newMailer(m Mail, token tokenSource) (*mailer, error) {
	host, portText, _ := net.SplitHostPort(strings.TrimSpace(m.Server))
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil || host == "" || port == 0 {
		return nil, phrase.Errorf("the server must be a host and a port, with a colon between them")
	}
	m.TLS = m.TLS.Clone()
	if m.TLS == nil {
		m.TLS = &tls.Config{}
	}
	m.TLS.ServerName = cmp.Or(m.TLS.ServerName, host)
	s := &mailer{Mail: m, host: host, port: int(port), token: token}
	if m.HTML != "" {
		s.html = template.New("HTML")
		if m.HTML == defaultHTML {
			s.html.Funcs(htmlFunctions(phrase.English))
		}
		_, err = s.html.Parse(m.HTML)
		if err != nil {
			return nil, err
		}
	}
	if m.Hello != "" && !helloName.MatchString(m.Hello) {
		return nil, phrase.Errorf("the name in Hello must be a host name, or an IP address in square brackets")
	}
	if err := s.checkLogin(); err != nil {
		return nil, err
	}
	_, err = s.compose(draft{Message: sample()})
	return s, errors.Join(err, nearest.OneOf(phrase.Word("the security"), m.Security, StartTLS, ImplicitTLS, NoTLS))
}

func (s *mailer) checkLogin() error {
	local := s.host == "localhost" || net.ParseIP(s.host).IsLoopback()
	switch {
	case s.token == nil && (s.Username == "") != (s.Password == ""):
		return phrase.Errorf("give both a username and a password, or neither")
	case s.token != nil && (s.Username == "" || s.Password != ""):
		return phrase.Errorf("with OAuth, give a username and no password")
	case s.token != nil && s.Security == NoTLS && !local:
		return phrase.Errorf("an OAuth token is sent without TLS only to localhost")
	}
	return nil
}

func checkAddresses(people []string) error {
	if len(people) == 0 {
		return phrase.Errorf("there is nobody to send to; add addresses with notify.To")
	}
	return mail.NewMsg().To(people...)
}

func (s *mailer) compose(d draft) (*mail.Msg, error) {
	msg := mail.NewMsg(mail.WithNoDefaultUserAgent())
	if err := errors.Join(msg.From(s.From), msg.To(d.To...)); err != nil {
		return nil, err
	}
	title, _ := d.titleAndBody()
	// A mail reader would decode text that looks like an encoded word, including any line breaks in it.
	msg.Subject(strings.ReplaceAll(title, "=?", "= ?"))
	from := msg.GetFrom()[0].Address
	msg.SetMessageIDWithValue(display.EscapeURL(d.ID) + from[strings.LastIndex(from, "@"):])
	msg.SetGenHeader("Auto-Submitted", "auto-generated")
	msg.SetBodyString(mail.TypeTextPlain, d.text)
	if s.html == nil {
		return msg, nil
	}
	if s.HTML == defaultHTML {
		d.Message = d.forPeople()
	}
	html, err := s.html.Clone()
	if err != nil {
		return nil, err
	}
	return msg, msg.AddAlternativeHTMLTemplate(html.Funcs(htmlFunctions(d.wording.shown)), d.Message)
}

func (s *mailer) attempt(ctx context.Context, d draft) error {
	msg, err := s.compose(d)
	if err != nil {
		return err
	}
	token, err := s.accessToken(ctx)
	if err != nil {
		return temporaryError{error: phrase.Errorf("getting the OAuth token: %w", err)}
	}
	answers, err := s.send(ctx, msg, token)
	if err != nil {
		return s.classify(ctx, err, token)
	}
	var p progress
	var pending []string
	for i, person := range d.To {
		if answers[i] == nil {
			p.delivered = true
			continue
		}
		err := s.classify(ctx, phrase.Errorf("%s: %w", person, answers[i]), token)
		if errors.Is(err, errTemporary) {
			pending = append(pending, person)
			p.delayed = errors.Join(p.delayed, err)
		} else {
			p.refused = errors.Join(p.refused, err)
		}
	}
	if pending != nil {
		d.To = pending
		p.rest = &d
	}
	return p
}

func (s *mailer) accessToken(ctx context.Context) (string, error) {
	if s.token == nil {
		return "", nil
	}
	token, err := s.token(ctx)
	token = strings.TrimSpace(token)
	switch {
	case err != nil:
		return "", withoutSecrets(err, token)
	case token == "":
		return "", phrase.Errorf("it is empty")
	}
	return token, nil
}

// classify marks an error as temporary unless it has a 5xx code. It also removes the token, which a
// server can quote as it was sent or after decoding it.
func (s *mailer) classify(ctx context.Context, err error, token string) error {
	permanent := replyCode(err) >= 500 && !errors.Is(err, errTemporary)
	if token != "" {
		_, login, _ := smtp.XOAuth2Auth(s.Username, token).Start(nil)
		err = withoutSecrets(err, token, base64.StdEncoding.EncodeToString(login))
	}
	switch {
	case permanent:
		return err
	case ctx.Err() != nil:
		return temporaryError{error: ctx.Err()}
	}
	return temporaryError{error: err}
}

// send makes one connection. It returns either a result for each recipient, or one error for all of them.
func (s *mailer) send(ctx context.Context, msg *mail.Msg, token string) (answers []error, err error) {
	// The library uses the context only while it dials, and leaves the connection open if the greeting fails.
	ctx, disconnect := context.WithCancel(ctx)
	defer disconnect()
	dial := func(_ context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, func() { _ = conn.Close() })
		if s.Security == ImplicitTLS {
			return tls.Client(conn, s.TLS), nil
		}
		return conn, nil
	}
	client, err := mail.NewClient(s.host, s.options(token, dial)...)
	if err != nil {
		return nil, err
	}
	session, err := client.DialToSMTPClientWithContext(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { _ = session.Quit() }() // an error here does not undo the delivery
	return transact(session, msg)
}

// transact sends the mail to the recipients that the server accepts. The library's own method sends
// to nobody if the server refuses one of them.
func transact(session *smtp.Client, msg *mail.Msg) (answers []error, err error) {
	from, fromErr := msg.GetSender(false)
	recipients, err := msg.GetRecipients()
	if err := errors.Join(fromErr, err); err != nil {
		return nil, err
	}
	if err := session.Mail(from); err != nil {
		return nil, err
	}
	var accepted []int
	for i, recipient := range recipients {
		err := session.Rcpt(recipient)
		if err == nil {
			accepted = append(accepted, i)
		} else if replyCode(err) == 552 && len(accepted) > 0 {
			// Old servers use this code for too many recipients, so a shorter list may succeed.
			err = temporaryError{error: err}
		}
		answers = append(answers, err)
	}
	if len(accepted) > 0 {
		err := writeMail(session, msg)
		for _, i := range accepted {
			answers[i] = err
		}
	}
	return answers, nil
}

func writeMail(session *smtp.Client, msg *mail.Msg) error {
	w, err := session.Data()
	if err != nil {
		return err
	}
	if _, err := msg.WriteTo(w); err != nil {
		_ = session.Close() // any further command would end the data, and deliver half of the mail
		return err
	}
	return w.Close()
}

func (s *mailer) options(token string, dial mail.DialContextFunc) []mail.Option {
	policy := mail.NoTLS // with ImplicitTLS, dial has already set up TLS
	if cmp.Or(s.Security, StartTLS) == StartTLS {
		policy = mail.TLSMandatory
	}
	options := []mail.Option{
		mail.WithPort(s.port), mail.WithTimeout(attemptTime), mail.WithDialContextFunc(dial),
		mail.WithTLSConfig(s.TLS), mail.WithTLSPolicy(policy),
	}
	if s.Hello != "" {
		options = append(options, mail.WithHELO(s.Hello))
	}
	switch {
	case s.Username == "":
		return options
	case token != "":
		return append(options, mail.WithUsername(s.Username), mail.WithPassword(token),
			mail.WithSMTPAuth(mail.SMTPAuthXOAUTH2))
	}
	return append(options, mail.WithUsername(s.Username), mail.WithPassword(s.Password),
		mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlain, mail.SMTPAuthLogin))
}

// replyCode returns the SMTP code in an error, or 0 if the error is not a reply from the server.
func replyCode(err error) int {
	if refusal, ok := errors.AsType[*textproto.Error](err); ok {
		return refusal.Code
	}
	return 0
}
