package notify

import (
	"errors"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/internal/phrase"
)

// redact returns an error in the channel's language, that names the channel and contains none of its secrets.
func (c *Channel) redact(err error) error {
	if err == nil {
		return nil
	}
	text := withoutSecrets(err, c.secrets...).text.Map(display.Line).Cut(maxText)
	return phrase.Translate(redacted{phrase.New("%s: %s", c.name, text), err}, c.language)
}

func withoutSecrets(err error, secrets ...string) redacted {
	secrets = slices.SortedFunc(slices.Values(secrets), func(a, b string) int { return len(b) - len(a) })
	hide := func(text string) string {
		for _, secret := range secrets {
			if secret != "" {
				text = strings.ReplaceAll(text, secret, "***")
			}
		}
		return text
	}
	whole := phrase.Of(err)
	text := whole.Map(hide)
	if english := hide(whole.String()); text.String() != english { // A secret lies across two parts of the text.
		text = phrase.Plain(english)
	}
	return redacted{text, err}
}

// redacted matches the same errors as its cause under errors.Is, but cannot be unwrapped.
type redacted struct {
	text  phrase.Text
	cause error
}

func (e redacted) Error() string { return e.text.String() }

func (e redacted) Text() phrase.Text { return e.text }

func (e redacted) Is(target error) bool { return errors.Is(e.cause, target) }
