package notify

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/internal/phrase"
)

const maxReply = 64 << 10

// parseURL never quotes the address in its error, because the address usually contains a token.
func parseURL(address string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || (u.Scheme != "https" && u.Scheme != "http") || u.Hostname() == "" {
		return nil, phrase.Errorf("the address is not a URL that starts with https:// or http:// and has a host")
	}
	return u, nil
}

// isLink reports whether text is a web address of a usual length. A runbook can also be a sentence or a path.
func isLink(text string) bool {
	const longest = 2000
	return len(text) <= longest && display.IsLink(text)
}

// secretsOf lists the parts of a URL that could be its token, as written and as decoded.
func secretsOf(u *url.URL, more ...string) []string {
	const shortest = 8 // a shorter part is an ordinary word of the path, such as "send"
	password, _ := u.User.Password()
	secrets := append(more, u.String(), password)
	parts := strings.Split(u.EscapedPath(), "/")
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		_, value, _ := strings.Cut(pair, "=")
		parts = append(parts, value)
	}
	for _, part := range parts {
		if decoded, _ := url.QueryUnescape(part); len(part) >= shortest {
			secrets = append(secrets, part, decoded)
		}
	}
	if len(u.RequestURI()) > 1 {
		secrets = append(secrets, u.RequestURI())
	}
	return secrets
}

// reply is a server's response. Only the start of the body is read.
type reply struct {
	status int
	header http.Header
	body   []byte
}

func (c config) postJSON(ctx context.Context, u *url.URL, header http.Header, body []byte) (reply, error) {
	all := http.Header{"Content-Type": {"application/json; charset=utf-8"}}
	maps.Copy(all, header)
	return c.request(ctx, http.MethodPost, u.String(), all, body)
}

func (c config) request(ctx context.Context, method, address string, header http.Header, body []byte) (reply, error) {
	req, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return reply{}, withoutURL(err)
	}
	req.Header = header.Clone()
	// A redirect would turn the POST into a GET that seems to succeed, or hand the message to another host.
	client := *c.client
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := client.Do(req)
	if err != nil {
		return reply{}, temporaryError{error: withoutURL(err)}
	}
	defer response.Body.Close()
	r := reply{status: response.StatusCode, header: response.Header}
	r.body, err = io.ReadAll(io.LimitReader(response.Body, maxReply))
	if err != nil {
		return r, temporaryError{error: phrase.Errorf("reading the reply: %w", err)}
	}
	return r, nil
}

func withoutURL(err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		return e.Err
	}
	return err
}

// refusal returns the error for an unsuccessful reply. It is temporary if the status or the caller says so.
func (r reply) refusal(detail phrase.Text, temporary bool) error {
	status := strings.TrimSpace(fmt.Sprint(r.status, " ", http.StatusText(r.status)))
	text := phrase.New("the server answered %s", status)
	if !detail.IsZero() {
		text = phrase.New("%s: %s", text, detail)
	}
	busy := r.status == http.StatusRequestTimeout || r.status == http.StatusTooManyRequests
	if temporary || busy || r.status >= 500 {
		return temporaryError{error: text.Err(), after: r.retryAfter()}
	}
	return text.Err()
}

func (r reply) successful() bool { return r.status/100 == 2 }

func (r reply) retryAfter() time.Duration {
	text := r.header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(text, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(text); err == nil {
		return time.Until(at)
	}
	return 0
}

type object = map[string]any

// encode writes JSON without escaping HTML, to save bytes. Of the values that it is given, only a
// time after the year 9999 can fail to encode.
func encode(v any) []byte {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	_ = e.Encode(v)
	return bytes.TrimSpace(b.Bytes())
}

func sign(key []byte, message string) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(message))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}
