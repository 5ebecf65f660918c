package notify

import (
	"context"
	"regexp"
	"time"
)

// WeCom is a channel to a group's robot. It mentions people by user ID or phone number.
func WeCom(url string, options ...Option) (*Channel, error) {
	const maxContent, busy, tooFast = 2048, -1, 45009
	return newChannel("WeCom", options, func(c config) (service, error) {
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
				// Text has half the room of the service's Markdown, but that has no escape at all.
				text := object{"content": weComContent(d), "mentioned_list": ids, "mentioned_mobile_list": phones}
				r, err := c.postJSON(ctx, u, nil, encode(object{"msgtype": "text", "text": text}))
				if err != nil {
					return err
				}
				return r.coded("errcode", "errmsg", busy, tooFast)
			},
		}, nil
	})
}

var weComTag = regexp.MustCompile(`<([@/A-Za-z])`)

// weComContent widens the bracket of <@user> and <a>, which the service reads even in text.
func weComContent(d draft) string { return weComTag.ReplaceAllString(d.text, "＜$1") }
