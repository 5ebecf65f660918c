package notify

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/internal/phrase"
)

// DingTalk returns a channel that posts to a group's robot. Leave the secret empty if the robot does
// not require a signature. The channel mentions people by user ID or phone number.
func DingTalk(url, secret string, options ...Option) (*Channel, error) {
	const maxBody, busy, tooFast = 20_000, -1, 410100
	replies := codes{
		field: "errcode", textField: "errmsg", temporary: []int{busy, tooFast}, minute: []int{130101, 660026},
	}
	secret = strings.TrimSpace(secret)
	return newChannel(phrase.Word("channel|DingTalk"), options, func(c config) (service, error) {
		u, err := parseURL(url)
		if err != nil {
			return service{}, err
		}
		return service{
			rates: []rate{{20, time.Minute}}, secrets: secretsOf(u, secret), checkTo: checkMentions,
			fits: func(d draft) bool { return len(dingTalkBody(d)) <= maxBody },
			attempt: func(ctx context.Context, d draft) error {
				signed := *u
				if secret != "" {
					now := strconv.FormatInt(c.now().UnixMilli(), 10)
					query := u.Query()
					query.Set("timestamp", now)
					query.Set("sign", sign([]byte(secret), now+"\n"+secret))
					signed.RawQuery = query.Encode()
				}
				r, err := c.postJSON(ctx, &signed, nil, dingTalkBody(d))
				if err != nil {
					return err
				}
				return replies.check(r)
			},
		}, nil
	})
}

// dingTalkBody uses the message type "text", because the service's Markdown has no reliable escaping.
func dingTalkBody(d draft) []byte {
	ids, phones, everyone := mentions(d.To)
	text := d.text
	if people := slices.Concat(ids, phones); len(people) > 0 {
		text += "\n\n@" + strings.Join(people, " @")
	}
	return encode(object{
		"msgtype": "text", "text": object{"content": text},
		"at": object{"atUserIds": ids, "atMobiles": phones, "isAtAll": everyone},
	})
}
