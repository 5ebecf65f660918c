package notify

import (
	"context"
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/internal/phrase"
)

// Webhook returns a channel that posts each [Message] as JSON, signed as Standard Webhooks specifies.
// The secret is base64, usually with the prefix "whsec_". The event type is "assay.alert".
func Webhook(url, secret string, options ...Option) (*Channel, error) {
	const maxBody, shortestKey = 20_000, 24
	secret = strings.TrimPrefix(strings.TrimSpace(secret), "whsec_")
	return newChannel(phrase.Plain("webhook"), options, func(c config) (service, error) {
		u, err := parseURL(url)
		if err != nil {
			return service{}, err
		}
		key, err := base64.StdEncoding.DecodeString(secret)
		if err != nil || len(key) < shortestKey {
			return service{}, phrase.Errorf("the secret must be whsec_ and then at least 24 bytes in base64")
		}
		return service{
			secrets: secretsOf(u, secret),
			// Truncating the text would not shorten the body, so one finding is always sent.
			fits: func(d draft) bool { return len(d.Findings) <= 1 || len(webhookBody(d)) <= maxBody },
			attempt: func(ctx context.Context, d draft) error {
				body := webhookBody(d)
				r, err := c.postJSON(ctx, u, webhookHeader(key, d.ID, c.now(), body), body)
				if err != nil || r.successful() {
					return err
				}
				return r.refusal(phrase.Text{}, false)
			},
		}, nil
	})
}

func webhookBody(d draft) []byte {
	return encode(object{"type": "assay.alert", "timestamp": d.Time.UTC(), "data": d.Message})
}

func webhookHeader(key []byte, id string, now time.Time, body []byte) http.Header {
	seconds := strconv.FormatInt(now.Unix(), 10)
	signature := sign(key, id+"."+seconds+"."+string(body))
	return http.Header{
		"Webhook-Id": {id}, "Webhook-Timestamp": {seconds}, "Webhook-Signature": {"v1," + signature},
	}
}
