package notify_test

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"log"
	"mime"
	"mime/multipart"
	"net"
	"net/http"
	"net/http/httptest"
	"net/mail"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/notify"
	"github.com/assay/assay/history"
)

const password = "correct horse"

// mailServer is an SMTP server that requires a login over TLS, unless it has no TLS.
type mailServer struct {
	account  notify.Mail
	mu       sync.Mutex
	busy     int              // how many messages get a temporary error
	answers  map[string][]int // the codes for the next attempts to send to an address
	sessions int
	mails    []receivedMail
}

type receivedMail struct {
	to    []string
	data  []byte
	hello string
}

func newMailServer(t *testing.T, security notify.Security) *mailServer {
	certified := httptest.NewTLSServer(nil) // for its certificate, which names the loopback address
	defer certified.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	o := &mailServer{account: notify.Mail{Server: listener.Addr().String(), From: "Assay <dq@example.com>", Security: security}}
	o.answers = map[string][]int{}
	s := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.sessions++
		return &session{mailbox: o, hello: conn.Hostname(), trusted: security == notify.NoTLS}, nil
	}))
	s.ErrorLog = log.New(io.Discard, "", 0)
	if security != notify.NoTLS {
		s.TLSConfig = &tls.Config{Certificates: certified.TLS.Certificates}
		o.account.TLS = certified.Client().Transport.(*http.Transport).TLSClientConfig
		o.account.Username = "dq"
		o.account.Password = password
	}
	if security == notify.ImplicitTLS {
		listener = tls.NewListener(listener, s.TLSConfig)
	}
	go func() { _ = s.Serve(listener) }()
	t.Cleanup(func() { _ = s.Close() })
	return o
}

func (o *mailServer) channel(t *testing.T, options ...notify.Option) *notify.Channel {
	c, err := notify.Email(o.account, append(options, notify.To("ann@example.com"), notify.WithRetries(2, time.Millisecond))...)
	require.NoError(t, err)
	return c
}

func (o *mailServer) received() (mails []receivedMail, sessions int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.mails, o.sessions
}

// only reads the one mail that arrived, and returns its header and its parts by content type.
func (o *mailServer) only(t *testing.T) (header mail.Header, parts map[string]string) {
	mails, _ := o.received()
	require.Len(t, mails, 1)
	m, err := mail.ReadMessage(bytes.NewReader(mails[0].data))
	require.NoError(t, err)
	kind, params, _ := mime.ParseMediaType(m.Header.Get("Content-Type"))
	if kind != "multipart/alternative" {
		text, _ := io.ReadAll(m.Body)
		return m.Header, map[string]string{kind: strings.TrimSpace(string(text))}
	}
	parts = map[string]string{}
	reader := multipart.NewReader(m.Body, params["boundary"])
	for part, err := reader.NextPart(); err == nil; part, err = reader.NextPart() {
		kind, _, _ := mime.ParseMediaType(part.Header.Get("Content-Type"))
		text, _ := io.ReadAll(part)
		parts[kind] = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	return m.Header, parts
}

type session struct {
	mailbox *mailServer
	hello   string
	trusted bool
	to      []string
}

func (*session) AuthMechanisms() []string { return []string{sasl.Plain, "XOAUTH2"} }

func (s *session) Auth(mechanism string) (sasl.Server, error) {
	if mechanism == "XOAUTH2" {
		return &xoauth2{session: s}, nil
	}
	return sasl.NewPlainServer(func(_, user, given string) error {
		s.trusted = user == "dq" && given == password
		if !s.trusted {
			return &smtp.SMTPError{Code: 535, Message: given + " is wrong"}
		}
		return nil
	}), nil
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if !s.trusted {
		return &smtp.SMTPError{Code: 530, Message: "log in first"}
	}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	if strings.HasPrefix(to, "gone") {
		return &smtp.SMTPError{Code: 550, Message: "no such user"}
	}
	s.mailbox.mu.Lock()
	defer s.mailbox.mu.Unlock()
	if codes := s.mailbox.answers[to]; len(codes) > 0 {
		s.mailbox.answers[to] = codes[1:]
		return &smtp.SMTPError{Code: codes[0], Message: "not now"}
	}
	s.to = append(s.to, to)
	return nil
}

func (s *session) Data(r io.Reader) error {
	data, err := io.ReadAll(r)
	s.mailbox.mu.Lock()
	defer s.mailbox.mu.Unlock()
	s.mailbox.busy--
	if s.mailbox.busy >= 0 {
		return &smtp.SMTPError{Code: 451, Message: "try later"}
	}
	s.mailbox.mails = append(s.mailbox.mails, receivedMail{s.to, data, s.hello})
	return err
}

func (s *session) Reset()      { s.to = nil }
func (*session) Logout() error { return nil }

func TestEmailArrivesAsTextAndHTML(t *testing.T) {
	for _, security := range []notify.Security{"", notify.ImplicitTLS, notify.NoTLS} {
		mailbox := newMailServer(t, security)
		require.NoError(t, mailbox.channel(t).Notify(t.Context(), blocked()), security)
		header, parts := mailbox.only(t)
		assert.Equal(t, "orders 2026-01-05: BLOCKED (bad data: 1)", header.Get("Subject"))
		assert.Regexp(t, `^<msg_\w{24}@example.com>$`, header.Get("Message-ID"))
		assert.Equal(t, blockedText, parts["text/plain"])
		assert.Contains(t, parts["text/html"], "<td>failed 3 of 200; expected failed = 0</td>")
	}
}

func TestUsersTextBecomesNoHeaderOrMarkup(t *testing.T) {
	for _, name := range []string{"订单\r\nBcc: eve@example.com", "=?utf-8?q?x=0D=0ABcc:_eve?="} {
		mailbox := newMailServer(t, notify.NoTLS)
		n := notification(result("<script>x</script>", dq.StatusFailed))
		n.Report.Suite = name
		require.NoError(t, mailbox.channel(t).Notify(t.Context(), n))
		header, parts := mailbox.only(t)
		subject, err := new(mime.WordDecoder).DecodeHeader(header.Get("Subject"))
		require.NoError(t, err)
		assert.Contains(t, subject, "Bcc:")
		assert.NotContains(t, subject, "\n")
		assert.Empty(t, header.Get("Bcc"))
		assert.Contains(t, parts["text/html"], "&lt;script&gt;")
	}
}

func TestEmailTemplatesCanBeReplaced(t *testing.T) {
	mailbox := newMailServer(t, notify.NoTLS)
	text := notify.WithTemplate("Look: {{.Status}}")
	require.NoError(t, mailbox.channel(t, text).Notify(t.Context(), blocked()))
	header, parts := mailbox.only(t)
	assert.Equal(t, "Look: blocked", header.Get("Subject"))
	assert.Equal(t, map[string]string{"text/plain": "Look: blocked"}, parts)

	mailbox = newMailServer(t, notify.NoTLS)
	mailbox.account.HTML = "<i>{{.Status}}</i>"
	require.NoError(t, mailbox.channel(t, text).Notify(t.Context(), blocked()))
	_, parts = mailbox.only(t)
	assert.Equal(t, "<i>blocked</i>", parts["text/html"])
}

func TestEmailNeverFallsBackOnWeakerSecurity(t *testing.T) {
	plain := newMailServer(t, notify.NoTLS)
	plain.account.Security = notify.StartTLS
	assert.ErrorContains(t, plain.channel(t).Notify(t.Context(), blocked()), "STARTTLS")

	for _, security := range []notify.Security{notify.StartTLS, notify.ImplicitTLS} {
		unknown := newMailServer(t, security)
		unknown.account.TLS = nil
		assert.ErrorContains(t, unknown.channel(t).Notify(t.Context(), blocked()), "certificate")
	}
}

func TestEmailIsRetriedOnlyAfterATemporaryError(t *testing.T) {
	mailbox := newMailServer(t, notify.NoTLS)
	mailbox.mu.Lock()
	mailbox.busy = 2
	mailbox.mu.Unlock()
	require.NoError(t, mailbox.channel(t).Notify(t.Context(), blocked()))
	mailbox.only(t)

	mailbox = newMailServer(t, notify.ImplicitTLS)
	mailbox.account.Password = "battery staple"
	err := mailbox.channel(t).Notify(t.Context(), blocked())
	assert.ErrorContains(t, err, "535")
	assert.NotContains(t, err.Error(), "battery")
	_, sessions := mailbox.received()
	assert.Equal(t, 1, sessions)
}

func TestOneBadAddressCostsTheOthersNothing(t *testing.T) {
	mailbox := newMailServer(t, notify.NoTLS)
	router, err := notify.NewRouter(notify.Route{Name: "mail", Channel: mailbox.channel(t, notify.To("gone@example.com"))})
	require.NoError(t, err)
	assert.ErrorContains(t, router.Notify(t.Context(), blocked()), "gone@example.com")
	require.NoError(t, router.SendDue(t.Context(), nil))
	mails, _ := mailbox.received()
	require.Len(t, mails, 1)
	assert.Equal(t, []string{"ann@example.com"}, mails[0].to)
}

func TestCancelledEmailHangsUpOnASilentServer(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	ctx, cancel := context.WithCancel(t.Context())
	hungUp := make(chan error)
	go func() {
		conn, err := listener.Accept()
		cancel()
		if err == nil {
			defer conn.Close()
			_, _ = io.ReadAll(conn)
		}
		hungUp <- err
	}()
	mailbox := mailServer{account: notify.Mail{Server: listener.Addr().String(), From: "dq@example.com"}}
	assert.ErrorIs(t, mailbox.channel(t).Notify(ctx, blocked()), context.Canceled)
	assert.NoError(t, <-hungUp)
}

func (o *mailServer) answer(person string, codes ...int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.answers[person] = codes
}

func (o *mailServer) recipients() (all []string) {
	mails, _ := o.received()
	for _, m := range mails {
		all = append(all, m.to...)
	}
	return all
}

func TestEachRecipientGetsTheMailOnce(t *testing.T) {
	const ann, bo, gone = "ann@example.com", "bo@example.com", "gone@example.com"
	full := []int{452, 452, 452}
	for _, test := range []struct {
		to, got, pending   []string
		answers            []int // to bo
		temporary, partial bool
	}{
		{to: []string{bo, gone, ann}, answers: full, got: []string{ann}, pending: []string{bo}, temporary: true},
		{to: []string{gone, bo, ann}, answers: full, got: []string{ann}, pending: []string{bo}, temporary: true},
		{to: []string{bo, gone, ann}, answers: []int{452}, got: []string{ann, bo}, partial: true},
		{to: []string{bo, ann}, answers: []int{452, 550}, got: []string{ann}, partial: true},
		{to: []string{bo, ann}, answers: []int{452}, got: []string{ann, bo}},
		{to: []string{ann, bo}, answers: []int{552}, got: []string{ann, bo}},
		{to: []string{bo}, answers: full, temporary: true},
	} {
		mailbox := newMailServer(t, notify.NoTLS)
		mailbox.answer(bo, test.answers...)
		pending, err := notify.SendWithPending(mailbox.channel(t), t.Context(), notify.Message{Title: "t", To: test.to})
		assert.Equal(t, test.got, mailbox.recipients(), test)
		assert.Equal(t, test.pending, pending, test)
		assert.Equal(t, test.temporary, errors.Is(err, notify.ErrChannelTemporary), test)
		assert.Equal(t, test.partial, errors.Is(err, notify.ErrChannelPartial), test)
		assert.Equal(t, test.temporary || test.partial, err != nil, test)
	}
}

func TestARouterKeepsAMailOnlyForThoseWhoLackIt(t *testing.T) {
	const bo, cy = "bo@example.com", "cy@example.com"
	mailbox, store := newMailServer(t, notify.NoTLS), history.NewMemory()
	mailbox.answer(bo, 452, 452, 452)
	restart := func() *notify.Router {
		router, err := notify.NewRouter(notify.Route{Name: "mail", Channel: mailbox.channel(t), To: []string{bo, cy}})
		require.NoError(t, err)
		return router
	}
	require.Error(t, restart().Notify(t.Context(), on(store, 1, "a", dq.StatusFailed)))
	assert.Equal(t, []string{cy}, mailbox.recipients())
	for range 2 {
		require.NoError(t, restart().SendDue(t.Context(), store))
	}
	assert.Equal(t, []string{cy, bo}, mailbox.recipients())
}

// xoauth2 accepts a token that starts with "good". It quotes any other, as a careless server might.
type xoauth2 struct {
	session *session
	login   []byte
}

func (x *xoauth2) Next(response []byte) (challenge []byte, done bool, err error) {
	if x.login != nil {
		quoted := fmt.Sprintf("%q %s", x.login, base64.StdEncoding.EncodeToString(x.login))
		return nil, true, &smtp.SMTPError{Code: 535, Message: quoted}
	}
	x.login = response
	x.session.trusted = regexp.MustCompile("^user=dq\x01auth=Bearer good\\d\x01\x01$").Match(response)
	if !x.session.trusted {
		return []byte(`{"status":"401"}`), false, nil
	}
	return nil, true, nil
}

func TestOAuthGetsATokenForEachConnection(t *testing.T) {
	mailbox := newMailServer(t, notify.StartTLS)
	mailbox.account.Password = ""
	mailbox.answer("ann@example.com", 451)
	tokens := []string{"", "good1", "good2", "expired-token"}
	c := mailbox.channel(t, notify.WithOAuth(func(context.Context) (string, error) {
		next := tokens[0]
		tokens = tokens[1:]
		if next == "" {
			return "", errDown
		}
		return next, nil
	}))
	require.NoError(t, c.Notify(t.Context(), blocked()))
	mailbox.only(t)

	err := c.Notify(t.Context(), blocked())
	require.ErrorContains(t, err, "535")
	assert.NotContains(t, err.Error(), "expired")
	assert.Equal(t, 2, strings.Count(err.Error(), "***"), err)
}

func TestMailLoginAndHelloAreChecked(t *testing.T) {
	oauth := notify.WithOAuth(func(context.Context) (string, error) { return "good1", nil })
	for want, m := range map[string]notify.Mail{
		"give a username":   {Server: "127.0.0.1:25"},
		"and no password":   {Server: "127.0.0.1:25", Username: "dq", Password: password},
		"only to localhost": {Server: "mail.invalid:25", Username: "dq", Security: notify.NoTLS},
		"the name in Hello": {Server: "127.0.0.1:25", Username: "dq", Hello: "a\r\nQUIT"},
	} {
		m.From = "dq@example.com"
		_, err := notify.Email(m, oauth, notify.To("ann@example.com"))
		assert.ErrorContains(t, err, want)
	}
}

func TestMailHasItsHelloLinksAndMetadata(t *testing.T) {
	mailbox := newMailServer(t, notify.NoTLS)
	mailbox.account.Hello = "dq.example.com"
	require.NoError(t, mailbox.channel(t).Send(t.Context(), notify.Message{Title: "t", Findings: []notify.Finding{
		{URL: "https://example.com/run", Runbook: "https://example.com/book"},
		{Runbook: "ask Ann", Metadata: map[string]string{"tier": "<1>"}},
		{Also: []string{"a", "b"}, HoldsUp: []string{"c"}, StillBlocking: []string{"d"}, Period: "1d", Unrepaired: []time.Time{{}}},
	}, Summary: []string{"orders: no data"}}))
	_, parts := mailbox.only(t)
	links := captures(`href="(.*?)"`, parts["text/html"])
	assert.Equal(t, []string{"https://example.com/book", "https://example.com/run"}, links)
	assert.Contains(t, parts["text/html"], "tier: &lt;1&gt;")
	for _, text := range []string{"Runbook: ask Ann", "Also: a, b", "Holds up: c", "blocked by: d", "Not repaired: 0001-01-01", "orders: no data"} {
		assert.Contains(t, parts["text/html"], text)
	}
	mails, _ := mailbox.received()
	assert.Equal(t, "dq.example.com", mails[0].hello)
}
