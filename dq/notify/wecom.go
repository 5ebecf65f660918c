package notify

import (
	"context"
	"regexp"
	"time"

	"github.com/assay/assay/internal/phrase"
)

// WeCom returns a channel that posts to a group's robot. It mentions people by user ID or phone number.
func WeCom(url string, options ...Option) (*Channel, error) {
	const maxContent, busy, tooFast = 2048, -1, 45009
	replies := codes{field: "errcode", textField: "errmsg", temporary: []int{busy, tooFast}}
	return newChannel(phrase.Word("channel|WeCom"), options, func(c config) (service, error) {
		u, err := parseURL(url)
		if err != nil {
			return service{}, err
		}
		return service{
			rates: []rate{{20, time.Minute}}, secrets: secretsOf(u), checkTo: checkMentions,
			fits: func(d draft) bool { return len(weComContent(d)) <= maxContent },
			attempt: func(ctx context.Context, d draft) error {
				ids, phones, everyone := mentions(d.To)
				if everyone {
					ids = append(ids, "@all")
				}
				// A text message can be only half as long as a Markdown one, but Markdown here has no escaping.
				text := object{"content": weComContent(d), "mentioned_list": ids, "mentioned_mobile_list": phones}
				r, err := c.postJSON(ctx, u, nil, encode(object{"msgtype": "text", "text": text}))
				if err != nil {
					return err
				}
				return replies.check(r)
			},
		}, nil
	})
}

var weComTag = regexp.MustCompile(`<([@/A-Za-z])`)

// weComContent uses a full-width bracket in <@user> and <a>, which the service interprets even in plain text.
func weComContent(d draft) string { return weComTag.ReplaceAllString(d.text, "＜$1") }
