package notify_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq/notify"
)

const (
	token  = "t0ken-in-the-url"
	secret = "whsec_MDEyMzQ1Njc4OTAxMjM0NTY3ODkwMTIz"
)

// post is a message as a service would show it.
type post struct {
	text     string
	mentions []string
}

type window struct {
	messages int
	per      time.Duration
}

// service is a fake server that checks requests against a service's documented rules.
type service struct {
	name    string
	open    func(url, secret string, options ...notify.Option) (*notify.Channel, error)
	signed  bool
	windows []window
	read    func(r *http.Request, body []byte) (p post, fault string)

	success        string
	tooFast, fault func(w http.ResponseWriter, why string)
}

func answer(status int, format string) func(http.ResponseWriter, string) {
	return func(w http.ResponseWriter, why string) {
		w.WriteHeader(status)
		_, _ = fmt.Fprintf(w, format, why)
	}
}

func unsigned(open func(string, ...notify.Option) (*notify.Channel, error)) func(string, string, ...notify.Option) (*notify.Channel, error) {
	return func(url, _ string, options ...notify.Option) (*notify.Channel, error) { return open(url, options...) }
}

var (
	slack = service{
		name: "Slack", open: unsigned(notify.Slack), windows: []window{{1, time.Second}}, read: readSlack,
		success: "ok", tooFast: answer(429, "%s"), fault: answer(400, "%s"),
	}
	dingTalk = service{
		name: "DingTalk", open: notify.DingTalk, signed: true, windows: []window{{20, time.Minute}}, read: readDingTalk,
		success: `{"errcode":0,"errmsg":"ok"}`, tooFast: answer(200, `{"errcode":410100,"errmsg":%q}`), fault: answer(200, `{"errcode":310000,"errmsg":%q}`),
	}
	feishu = service{
		name: "Feishu", open: notify.Feishu, signed: true, windows: []window{{100, time.Minute}, {5, time.Second}}, read: readFeishu,
		success: `{"code":0,"msg":"success"}`, tooFast: answer(400, `{"code":11232,"msg":%q}`), fault: answer(200, `{"code":19021,"msg":%q}`),
	}
	weCom = service{
		name: "WeCom", open: unsigned(notify.WeCom), windows: []window{{20, time.Minute}}, read: readWeCom,
		success: `{"errcode":0,"errmsg":"ok"}`, tooFast: answer(200, `{"errcode":45009,"errmsg":%q}`), fault: answer(200, `{"errcode":40058,"errmsg":%q}`),
	}
	webhook = service{
		name: "webhook", open: notify.Webhook, signed: true, read: readWebhook, tooFast: answer(429, "%s"), fault: answer(410, "%s"),
	}
	chats    = []service{slack, dingTalk, feishu, weCom}
	services = append(slices.Clone(chats), webhook)
)

func mac(key, message string) string {
	h := hmac.New(sha256.New, []byte(key))
	h.Write([]byte(message))
	return base64.StdEncoding.EncodeToString(h.Sum(nil))
}

// fresh is stricter than any service, so that a signature kept from an earlier try fails.
func fresh(stamp string, unit time.Duration) bool {
	n, err := strconv.ParseInt(stamp, 10, 64)
	return err == nil && time.Since(time.Unix(0, n*int64(unit))).Abs() < 10*time.Second
}

func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func readSlack(_ *http.Request, body []byte) (p post, fault string) {
	var m struct {
		Text   string
		Blocks []struct{ Text struct{ Type, Text string } }
	}
	if json.Unmarshal(body, &m) != nil || m.Text == "" || len(m.Blocks) > 50 || len(body) > 40_000 {
		return p, "invalid_payload"
	}
	all := m.Text
	for _, b := range m.Blocks {
		if n := utf8.RuneCountInString(b.Text.Text); n == 0 || n > 3000 {
			return p, "invalid_blocks"
		}
		all += b.Text.Text
		if b.Text.Type == "plain_text" {
			p.text += strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&").Replace(b.Text.Text) + "\n\n"
		}
	}
	p.text = strings.TrimSpace(p.text)
	p.mentions = captures(`<([^>]*)>`, all)
	return p, ""
}

func readDingTalk(r *http.Request, body []byte) (p post, fault string) {
	var m struct {
		Msgtype string
		Text    struct{ Content string }
		At      struct {
			AtMobiles, AtUserIDs []string
			IsAtAll              bool
		}
	}
	query := r.URL.Query()
	switch stamp := query.Get("timestamp"); {
	case len(query["sign"]) != 1 || query.Get("sign") != mac(secret, stamp+"\n"+secret) || !fresh(stamp, time.Millisecond):
		return p, "sign not match"
	case json.Unmarshal(body, &m) != nil || m.Msgtype != "text" || m.Text.Content == "" || len(body) > 20_000:
		return p, "bad body"
	}
	p.text = m.Text.Content
	p.mentions = m.At.AtUserIDs
	for _, phone := range m.At.AtMobiles {
		p.mentions = append(p.mentions, "phone "+phone)
	}
	if m.At.IsAtAll {
		p.mentions = append(p.mentions, "everyone")
	}
	return p, ""
}

func readFeishu(_ *http.Request, body []byte) (p post, fault string) {
	type text struct{ Tag, Content string }
	var m struct {
		Timestamp, Sign string
		Type            string `json:"msg_type"`
		Card            struct {
			Header   struct{ Title text }
			Elements []struct{ Text text }
		}
	}
	switch err := json.Unmarshal(body, &m); {
	case err != nil || m.Type != "interactive" || m.Card.Header.Title.Tag != "plain_text" || len(body) > 20_000:
		return p, "bad body"
	case m.Sign != mac(m.Timestamp+"\n"+secret, "") || !fresh(m.Timestamp, time.Second):
		return p, "sign match fail"
	}
	if regexp.MustCompile(`<at id=[^>]*@`).Match(body) {
		return p, "a mention has no valid ID"
	}
	p.text = m.Card.Header.Title.Content
	for _, e := range m.Card.Elements {
		if e.Text.Tag == "plain_text" {
			p.text += "\n\n" + e.Text.Content
		} else {
			p.mentions = append(p.mentions, captures(`<at id=([^>]*)>`, e.Text.Content)...)
		}
	}
	return p, ""
}

func readWeCom(_ *http.Request, body []byte) (p post, fault string) {
	var m struct {
		Msgtype string
		Text    struct {
			Content string
			IDs     []string `json:"mentioned_list"`
			Phones  []string `json:"mentioned_mobile_list"`
		}
	}
	if json.Unmarshal(body, &m) != nil || m.Msgtype != "text" || m.Text.Content == "" || len(m.Text.Content) > 2048 {
		return p, "content exceed max length 2048"
	}
	p.text = m.Text.Content
	p.mentions = append(m.Text.IDs, captures(`<(@[^>]*|a [^>]*)>`, m.Text.Content)...)
	for _, phone := range m.Text.Phones {
		p.mentions = append(p.mentions, "phone "+phone)
	}
	return p, ""
}

func readWebhook(r *http.Request, body []byte) (p post, fault string) {
	id, stamp := r.Header.Get("webhook-id"), r.Header.Get("webhook-timestamp")
	if r.Header.Get("webhook-signature") != "v1,"+mac("012345678901234567890123", id+"."+stamp+"."+string(body)) || !fresh(stamp, time.Second) {
		return p, "bad signature"
	}
	if id == "" || len(body) > 20_000 || !json.Valid(body) {
		return p, "bad body"
	}
	return post{text: string(body)}, ""
}

// server runs a service. Its script answers the first requests in the service's place.
type server struct {
	service
	mu       sync.Mutex
	script   []http.HandlerFunc
	requests []*http.Request
	times    []time.Time
	posts    []post
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, r)
	s.times = append(s.times, time.Now())
	if n := len(s.requests); n <= len(s.script) {
		s.script[n-1](w, r)
		return
	}
	for _, limit := range s.windows {
		if i := len(s.times) - 1 - limit.messages; i >= 0 && time.Since(s.times[i]) < limit.per {
			s.tooFast(w, "too fast")
			return
		}
	}
	p, fault := s.read(r, body)
	if r.Method != http.MethodPost || r.URL.Query().Get("key") != token || !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") {
		fault = "bad request"
	}
	if fault != "" {
		s.fault(w, fault)
		return
	}
	s.posts = append(s.posts, p)
	_, _ = io.WriteString(w, s.success)
}

// RoundTrip serves without a socket, for tests on a fake clock.
func (s *server) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w.Result(), nil
}

func listen(t *testing.T, h http.Handler) string {
	s := httptest.NewServer(h)
	t.Cleanup(s.Close)
	return s.URL + "/robot/send?key=" + token
}

// onLoopback returns a channel with short waits, and a server that does not enforce its rate limit.
func (s service) onLoopback(t *testing.T, options ...notify.Option) (*server, *notify.Channel) {
	s.windows = nil
	srv := &server{service: s}
	c, err := s.open(listen(t, srv), secret, append(options, notify.WithRetries(2, time.Millisecond), notify.WithRate(100, time.Second))...)
	require.NoError(t, err)
	return srv, c
}

func (s service) inMemory(t *testing.T, options ...notify.Option) (*server, *notify.Channel) {
	srv := &server{service: s}
	c, err := s.open("http://127.0.0.1/robot/send?key="+token, secret, append(options, notify.WithClient(&http.Client{Transport: srv}))...)
	require.NoError(t, err)
	return srv, c
}

func forEach(t *testing.T, list []service, test func(*testing.T, service)) {
	for _, s := range list {
		t.Run(s.name, func(t *testing.T) { test(t, s) })
	}
}
