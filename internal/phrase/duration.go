package phrase

import "regexp"

var (
	wholeDuration = regexp.MustCompile(`^-?([\d.]+(mo|ms|[wdhms]))+$`)
	durationPart  = regexp.MustCompile(`(-?[\d.]+)(mo|ms|[wdhms])`)
)

var units = map[string]Format{
	"mo": "duration|%smo", "w": "duration|%sw", "d": "duration|%sd", "h": "duration|%sh", "m": "duration|%sm",
	"s": "duration|%ss", "ms": "duration|%sms",
}

// Duration takes a length of time as this module or package time writes it, such as "1h30m", and names its units.
func Duration(text string) Text {
	if !wholeDuration.MatchString(text) {
		return Plain(text)
	}
	var parts []Text
	for _, part := range durationPart.FindAllStringSubmatch(text, -1) {
		parts = append(parts, compose(units[part[2]], []Text{Plain(part[1])}))
	}
	return Join(parts, Word("between_units|"))
}
