package notify_test

import (
	"bytes"
	"context"
	"crypto/tls"
	"io"
	"log"
	"mime"
	"mime/multipart"
	"net"
	"net/http"
	"net/http/httptest"
	"net/mail"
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
)

const password = "correct horse"

// postOffice is an SMTP server that wants a login over TLS, unless it has no TLS.
type postOffice struct {
	account  notify.Mail
	mu       sync.Mutex
	busy     int // so many messages are put off
	sessions int
	letters  []letter
}

type letter struct {
	to   []string
	data []byte
}

func newPostOffice(t *testing.T, security notify.Security) *postOffice {
	certified := httptest.NewTLSServer(nil) // for its certificate, which names the loopback address
	defer certified.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	o := &postOffice{account: notify.Mail{Server: listener.Addr().String(), From: "Assay <dq@example.com>", Security: security}}
	s := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.sessions++
		return &session{office: o, trusted: security == notify.NoTLS}, nil
	}))
	s.ErrorLog = log.New(io.Discard, "", 0)
	if security != notify.NoTLS {
		s.TLSConfig = &tls.Config{Certificates: certified.TLS.Certificates}
		o.account.TLS = certified.Client().Transport.(*http.Transport).TLSClientConfig
		o.account.Username, o.account.Password = "dq", password
	}
	if security == notify.ImplicitTLS {
		listener = tls.NewListener(listener, s.TLSConfig)
	}
	go func() { _ = s.Serve(listener) }()
	t.Cleanup(func() { _ = s.Close() })
	return o
}

func (o *postOffice) channel(t *testing.T, options ...notify.Option) *notify.Channel {
	c, err := notify.Email(o.account, append(options, notify.To("ann@example.com"), notify.WithRetries(2, time.Millisecond))...)
	require.NoError(t, err)
	return c
}

func (o *postOffice) received() (letters []letter, sessions int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.letters, o.sessions
}

// only reads the one letter that has come: its header, and its parts by their type.
func (o *postOffice) only(t *testing.T) (header mail.Header, parts map[string]string) {
	letters, _ := o.received()
	require.Len(t, letters, 1)
	m, err := mail.ReadMessage(bytes.NewReader(letters[0].data))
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
	office  *postOffice
	trusted bool
	to      []string
}

func (*session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, given string) error {
		if s.trusted = user == "dq" && given == password; !s.trusted {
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
	s.to = append(s.to, to)
	return nil
}

func (s *session) Data(r io.Reader) error {
	data, err := io.ReadAll(r)
	s.office.mu.Lock()
	defer s.office.mu.Unlock()
	if s.office.busy--; s.office.busy >= 0 {
		return &smtp.SMTPError{Code: 451, Message: "try later"}
	}
	s.office.letters = append(s.office.letters, letter{s.to, data})
	return err
}

func (s *session) Reset()      { s.to = nil }
func (*session) Logout() error { return nil }

func TestEmailArrivesAsTextAndHTML(t *testing.T) {
	for _, security := range []notify.Security{"", notify.ImplicitTLS, notify.NoTLS} {
		office := newPostOffice(t, security)
		require.NoError(t, office.channel(t).Notify(t.Context(), blocked()), security)
		header, parts := office.only(t)
		assert.Equal(t, "orders 2026-01-05: BLOCKED (bad data: 1)", header.Get("Subject"))
		assert.Regexp(t, `^<msg_\w{24}@example.com>$`, header.Get("Message-ID"))
		assert.Equal(t, blockedText, parts["text/plain"])
		assert.Contains(t, parts["text/html"], "<td>failed 3 of 200; expected failed = 0</td>")
	}
}

func TestUsersTextBecomesNoHeaderOrMarkup(t *testing.T) {
	for _, name := range []string{"订单\r\nBcc: eve@example.com", "=?utf-8?q?x=0D=0ABcc:_eve?="} {
		office := newPostOffice(t, notify.NoTLS)
		n := told(result("<script>x</script>", dq.StatusFailed))
		n.Report.Suite = name
		require.NoError(t, office.channel(t).Notify(t.Context(), n))
		header, parts := office.only(t)
		subject, err := new(mime.WordDecoder).DecodeHeader(header.Get("Subject"))
		require.NoError(t, err)
		assert.Contains(t, subject, "Bcc:")
		assert.NotContains(t, subject, "\n")
		assert.Empty(t, header.Get("Bcc"))
		assert.Contains(t, parts["text/html"], "&lt;script&gt;")
	}
}

func TestEmailTemplatesCanBeReplaced(t *testing.T) {
	office, text := newPostOffice(t, notify.NoTLS), notify.WithTemplate("Look: {{.Status}}")
	require.NoError(t, office.channel(t, text).Notify(t.Context(), blocked()))
	header, parts := office.only(t)
	assert.Equal(t, "Look: blocked", header.Get("Subject"))
	assert.Equal(t, map[string]string{"text/plain": "Look: blocked"}, parts)

	office = newPostOffice(t, notify.NoTLS)
	office.account.HTML = "<i>{{.Status}}</i>"
	require.NoError(t, office.channel(t, text).Notify(t.Context(), blocked()))
	_, parts = office.only(t)
	assert.Equal(t, "<i>blocked</i>", parts["text/html"])
}

func TestEmailNeverFallsBackOnWeakerSecurity(t *testing.T) {
	plain := newPostOffice(t, notify.NoTLS)
	plain.account.Security = notify.StartTLS
	assert.ErrorContains(t, plain.channel(t).Notify(t.Context(), blocked()), "STARTTLS")

	for _, security := range []notify.Security{notify.StartTLS, notify.ImplicitTLS} {
		unknown := newPostOffice(t, security)
		unknown.account.TLS = nil
		assert.ErrorContains(t, unknown.channel(t).Notify(t.Context(), blocked()), "certificate")
	}
}

func TestEmailIsTriedAgainOnlyIfPutOff(t *testing.T) {
	office := newPostOffice(t, notify.NoTLS)
	office.mu.Lock()
	office.busy = 2
	office.mu.Unlock()
	require.NoError(t, office.channel(t).Notify(t.Context(), blocked()))
	office.only(t)

	office = newPostOffice(t, notify.ImplicitTLS)
	office.account.Password = "battery staple"
	err := office.channel(t).Notify(t.Context(), blocked())
	assert.ErrorContains(t, err, "535")
	assert.NotContains(t, err.Error(), "battery")
	_, sessions := office.received()
	assert.Equal(t, 1, sessions)
}

func TestOneBadAddressCostsTheOthersNothing(t *testing.T) {
	office := newPostOffice(t, notify.NoTLS)
	router, err := notify.NewRouter(notify.Route{Name: "mail", Channel: office.channel(t, notify.To("gone@example.com"))})
	require.NoError(t, err)
	assert.ErrorContains(t, router.Notify(t.Context(), blocked()), "gone@example.com")
	require.NoError(t, router.SendDue(t.Context(), nil))
	letters, _ := office.received()
	require.Len(t, letters, 1)
	assert.Equal(t, []string{"ann@example.com"}, letters[0].to)
}

func TestCancelledEmailHangsUpOnASilentServer(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	ctx, cancel := context.WithCancel(t.Context())
	hungUp := make(chan error)
	go func() {
		conn, err := listener.Accept()
		if cancel(); err == nil {
			defer conn.Close()
			_, _ = io.ReadAll(conn)
		}
		hungUp <- err
	}()
	office := postOffice{account: notify.Mail{Server: listener.Addr().String(), From: "dq@example.com"}}
	assert.ErrorIs(t, office.channel(t).Notify(ctx, blocked()), context.Canceled)
	assert.NoError(t, <-hungUp)
}
