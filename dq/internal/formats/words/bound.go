package words

import (
	"math/big"
	"regexp"
	"strings"

	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
)

var (
	unitAtEnd  = regexp.MustCompile(`^[+-]?(?:` + digits + `)\s*(` + multiplier + `|` + timeUnit + `|%)元?$`)
	onlyDigits = regexp.MustCompile(`^[+-]?(?:` + digits + `)$`)
)

// bounds reads the bounds of a test. The unit at the end of a range may be meant for both of its ends.
func (p *parser) bounds(t test) (low, high expect.Value, err error) {
	if t.shape != between {
		low, err = p.bound(t, t.low)
		return low, high, err
	}
	if high, err = p.bound(t, t.high); err != nil {
		return low, high, err
	}
	if m := unitAtEnd.FindStringSubmatch(t.high.text); m != nil && onlyDigits.MatchString(t.low.text) {
		alone, _ := amountOf(t.low.text)
		shared, _ := amountOf(t.low.text + m[1])
		switch {
		case alone.Rat() == nil || alone.Rat().Sign() == 0 || shared.Rat() == nil || high.Rat() == nil:
		case high.Type() == expect.TypeDuration:
			t.low.text += m[1]
		case shared.Rat().Cmp(high.Rat()) > 0:
		case high.Type() == expect.TypeNumber:
			to := "~"
			if gap := p.text[t.low.end():t.high.at]; strings.Contains(gap, ",") {
				to = gap
			}
			return low, high, p.ambiguous(t.low.at, t.high.end(),
				t.low.text+m[1]+to+t.high.text, t.low.text+to+high.String())
		default:
			t.low.text += m[1]
		}
	}
	low, err = p.bound(t, t.low)
	if err == nil && low.Type() == high.Type() && low.Rat() != nil && low.Rat().Cmp(high.Rat()) > 0 {
		err = phrase.Errorf("%.200q: the lower end is above the upper; swap them", p.typed)
	}
	return low, high, err
}

var weeks = regexp.MustCompile(`(?i)^[\d.]+w$`)

func (p *parser) bound(t test, s span) (expect.Value, error) {
	text := noun.ReplaceAllString(s.text, "")
	v, readings := amountOf(text)
	unit := p.unit(t.subject)
	counted := strings.TrimSpace(s.text[len(text):])
	switch {
	case readings != nil:
		return v, p.ambiguous(s.at, s.end(), readings...)
	case v.IsNull():
		return v, phrase.Errorf("%.200q: %s is not a number, percent, duration or time", p.typed, s.text)
	case weeks.MatchString(text) && unit != kinds.Duration:
		n := text[:len(text)-1]
		return v, p.ambiguous(s.at, s.end(), n+"万", n+"周")
	case counted != "" && len(p.parts) > 0 && unit != kinds.OfColumn && (counted == "元") != (unit == kinds.Number):
		return v, phrase.Errorf("%.200q: the metric is not measured in %s", p.typed, counted)
	case unit == kinds.Rate && v.Type() == expect.TypeNumber && v.Rat().Sign() != 0:
		return v, p.lacksPercent(t, s, v)
	}
	p.spellings[v.String()] = s.text
	return v, nil
}

// counts has, for a rate, the metric that counts the same things.
var counts = map[string]string{
	"fail_rate": "failed", "pass_rate": "passed", "distinct_rate": "distinct", "duplicated_rate": "duplicated",
	"surplus_rate": "surplus", "difference_rate": "difference",
}

// lacksPercent returns the error for a plain number that is the bound of a rate.
func (p *parser) lacksPercent(t test, s span, v expect.Value) error {
	readings := p.rewritten(s.at, s.end(), v.String()+"%")
	count, hasCount := counts[t.metric]
	if hasCount && t.function == "" && len(p.parts) > 0 && v.Rat().IsInt() && t.shape != between {
		readings = append(readings, p.rewritten(t.start, t.middle, p.parts[0].nameOf(count))...)
	}
	if len(readings) == 1 || v.Rat().Cmp(big.NewRat(1, 1)) == 0 {
		hundredfold := decimal(new(big.Rat).Mul(v.Rat(), scaleOf("百")))
		readings = append(readings, p.rewritten(s.at, s.end(), hundredfold+"%")...)
	}
	return ambiguous(p.typed, readings...)
}
