package drift

import (
	"cmp"
	"strings"

	"github.com/assay/assay/internal/phrase"
)

// The labels that are not data. They are stored in reports and in the history, so they never change.
const (
	notANumber = "not a number"
	negative   = "negative"
	positive   = "positive"
	zero       = "zero"

	// A range is "up to 5", "above 5 up to 10", "above 10" or "all".
	above     = "above "
	upTo      = "up to "
	allValues = "all"
)

var signWords = map[string]phrase.Format{
	notANumber: "not a number", negative: "sign|negative", positive: "sign|positive", zero: "sign|zero",
}

// LabelText returns the label of a bucket for people. A category is data, and stays as it is.
func LabelText(aspect, label string) phrase.Text {
	switch {
	case aspect == Numbers || aspect == Lengths:
		return rangeText(label)
	case label == Other:
		return phrase.Word(Other)
	case aspect == Shapes && signWords[label] != "":
		return phrase.Word(signWords[label])
	}
	return phrase.Plain(label)
}

// rangeLabel names the numbers above low and up to high. An end is open if it is empty.
func rangeLabel(low, high string) string {
	var parts []string
	if low != "" {
		parts = append(parts, above+low)
	}
	if high != "" {
		parts = append(parts, upTo+high)
	}
	return cmp.Or(strings.Join(parts, " "), allValues)
}

// rangeEnds undoes rangeLabel.
func rangeEnds(label string) (low, high string) {
	rest, high, _ := strings.Cut(label, upTo)
	_, low, _ = strings.Cut(strings.TrimSpace(rest), above)
	return low, high
}

func rangeText(label string) phrase.Text {
	low, high := rangeEnds(label)
	switch {
	case low != "" && high != "":
		return phrase.New("above %s up to %s", low, high)
	case low != "":
		return phrase.New("above %s", low)
	case high != "":
		return phrase.New("up to %s", high)
	case label == allValues:
		return phrase.Word("range|all")
	}
	return phrase.Plain(label)
}
