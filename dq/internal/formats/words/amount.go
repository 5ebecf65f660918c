package words

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

const (
	digits     = `\d{0,30}\.?\d{1,30}|[一二两三四五六七八九]?十[一二三四五六七八九]?|[零一二两三四五六七八九]`
	multiplier = `[十百千万]?亿|[十百千]?万|[百千]`
	timeUnit   = `毫秒|秒钟?|分钟?|个?半?(?:小时|钟头)|天半?|周|个?星期|个?月|年|(?i:` + spelledUnit + `|h)`
	// spelledUnit has the English units that the text form of a duration lacks.
	spelledUnit = `(?:second|sec|minute|min|hour|hr|day)s?`
	share       = `[百千万]分之`
)

var (
	multipliers = map[rune]int64{'十': 10, '百': 100, '千': 1000, '万': 1e4, '亿': 1e8}
	timeUnits   = map[string]time.Duration{
		"毫秒": time.Millisecond, "秒": time.Second, "秒钟": time.Second, "分": time.Minute, "分钟": time.Minute,
		"小时": time.Hour, "钟头": time.Hour, "天": 24 * time.Hour, "周": 7 * 24 * time.Hour, "星期": 7 * 24 * time.Hour,
		"second": time.Second, "sec": time.Second, "minute": time.Minute, "min": time.Minute,
		"hour": time.Hour, "hr": time.Hour, "h": time.Hour, "day": 24 * time.Hour,
	}

	amountPart  = regexp.MustCompile(`^(` + digits + `|半)\s*(?:(` + multiplier + `)|(` + timeUnit + `))?\s*`)
	shareAmount = regexp.MustCompile(`^(?:([百千万])分之\s*(` + digits + `)|(` + digits + `)\s*‰)$`)
	noun        = regexp.MustCompile(`\s*(?:个字符|字符|[个行条次笔位元])$`)
	yearFirst   = regexp.MustCompile(`^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?(?: (\d\d?):(.*)|( .*))?$`)
)

// ISODate rewrites a date that starts with its year, such as 2026/1/5 or 2026/1/5 9:30, in ISO 8601 form. It
// returns other text unchanged.
func ISODate(text string) string {
	m := yearFirst.FindStringSubmatch(text)
	switch {
	case m == nil:
		return text
	case m[4] != "":
		return fmt.Sprintf("%s-%02s-%02s %02s:%s", m[1], m[2], m[3], m[4], m[5])
	}
	return fmt.Sprintf("%s-%02s-%02s%s", m[1], m[2], m[3], m[6])
}

// Amount reads a bound: all that expect.ParseValue reads, and also 1.5万, 100元, 百分之五 or 1小时30分钟. It returns
// NULL for any other text, and an error if text is ambiguous.
func Amount(text string) (expect.Value, error) {
	plain := strings.TrimSpace(strings.ReplaceAll(width.Fold.String(text), "−", "-"))
	v, err := expect.ParseValue(ISODate(plain))
	if err == nil || len(plain) > LongestWord {
		return v, nil
	}
	v, doubt := amountOf(noun.ReplaceAllString(plain, ""))
	if doubt != nil {
		return v, ambiguous(text, doubt...)
	}
	return v, nil
}

// amountOf returns NULL if text is no amount, together with its readings if it has several.
func amountOf(text string) (v expect.Value, readings []string) {
	if v, err := expect.ParseValue(ISODate(text)); err == nil {
		return v, nil
	}
	rest, isNegative := strings.CutPrefix(strings.TrimPrefix(text, "+"), "-")
	if isNegative {
		v, readings = unsigned(rest)
		for i := range readings {
			readings[i] = "-" + readings[i]
		}
		return negated(v), readings
	}
	return unsigned(rest)
}

// negated returns NULL for a value that has no sign, such as a date or a parameter.
func negated(v expect.Value) expect.Value {
	text, wasNegative := strings.CutPrefix(v.String(), "-")
	if v.Rat() == nil {
		return expect.Value{}
	}
	if !wasNegative {
		text = "-" + text
	}
	opposite, _ := v.Type().Parse(text)
	return opposite
}

func unsigned(text string) (expect.Value, []string) {
	if m := shareAmount.FindStringSubmatch(text); m != nil {
		n, whole := numberOf(m[2]+m[3]), scaleOf(m[1])
		if m[1] == "" {
			whole = scaleOf("千")
		}
		n.Mul(n, scaleOf("百")).Quo(n, whole)
		v, _ := expect.TypePercent.Parse(decimal(n) + "%")
		return v, nil
	}
	typ, total := expect.TypeNumber, new(big.Rat)
	var lastUnit *big.Rat
	for rest := text; rest != "" || lastUnit == nil; {
		m := amountPart.FindStringSubmatch(rest)
		if m == nil || (lastUnit != nil && (m[3] != "") != (typ == expect.TypeDuration)) {
			return expect.Value{}, nil
		}
		rest = rest[len(m[0]):]
		n, unit := numberOf(m[1]), scaleOf(m[2])
		switch {
		case strings.HasSuffix(m[3], "月") || m[3] == "年":
			return expect.Value{}, inDays(n, m[3] == "年")
		case m[3] == "分" && m[0] == text: // It is also a point of a score, and a cent.
			return expect.Value{}, []string{m[1] + "分钟", m[1]}
		case m[3] != "":
			typ = expect.TypeDuration
			name := strings.TrimSuffix(strings.ToLower(strings.Trim(m[3], "个半")), "s")
			unit = big.NewRat(int64(timeUnits[name]), int64(time.Second))
			if strings.Contains(m[3], "半") {
				n.Add(n, numberOf("半"))
			}
		case m[1] == "半" || (m[2] == "" && rest != ""):
			return expect.Value{}, nil
		case m[2] == "" && lastUnit != nil && len([]rune(m[1])) == 1: // In speech, 1万5 is 15000.
			spoken := new(big.Rat).Quo(new(big.Rat).Mul(n, lastUnit), scaleOf("十"))
			return expect.Value{}, []string{decimal(spoken.Add(spoken, total)), decimal(n.Add(n, total))}
		}
		n.Mul(n, unit)
		if lastUnit != nil && n.Cmp(lastUnit) >= 0 {
			return expect.Value{}, nil
		}
		total.Add(total, n)
		lastUnit = unit
	}
	v, _ := typ.Parse(decimal(total))
	return v, nil
}

// inDays returns the shortest and the longest reading of some months or years.
func inDays(n *big.Rat, isYears bool) (readings []string) {
	lengths := []int64{28, 30, 31}
	if isYears {
		lengths = []int64{365, 366}
	}
	for _, days := range lengths {
		readings = append(readings, decimal(new(big.Rat).Mul(n, big.NewRat(days, 1)))+"天")
	}
	return readings
}

// decimal writes a number with no more decimals than the digits and units of an amount can give it.
func decimal(n *big.Rat) string {
	return strings.TrimSuffix(strings.TrimRight(n.FloatString(40), "0"), ".")
}

// numberOf takes a match of digits, or 半.
func numberOf(text string) *big.Rat {
	if text == "半" {
		return big.NewRat(1, 2)
	}
	if v, err := expect.TypeNumber.Parse(text); err == nil {
		return v.Rat()
	}
	var n int64
	for _, r := range strings.ReplaceAll(text, "两", "二") {
		if r == '十' {
			n = max(n, 1) * 10
		} else {
			n += int64(strings.IndexRune("零一二三四五六七八九", r) / len("零"))
		}
	}
	return big.NewRat(n, 1)
}

func scaleOf(multiplier string) *big.Rat {
	scale := int64(1)
	for _, r := range multiplier {
		scale *= multipliers[r]
	}
	return big.NewRat(scale, 1)
}

var periods = Table{
	"1m": "分钟", "1h": "小时 时", "1d": "天 日 一日 1日", "1w": "周 星期", "1mo": "月 个月 1月 1个月 一个月",
}

// Period rewrites a period such as 每天 or 每5分钟 as 1d or 5m. It returns text that is not Chinese unchanged.
func Period(text string) (string, error) {
	if !HasChinese(text) {
		return text, nil
	}
	length := strings.TrimSuffix(strings.TrimLeft(strings.TrimSpace(text), "每隔按"), "一次")
	if named, _ := periods.Find(length); named != "" && !strings.ContainsAny(length, "-.") {
		return named, nil
	}
	v, _ := Amount(length)
	d, _ := v.Duration()
	if d == timeUnits["周"] {
		return "1w", nil
	}
	if v.Type() == expect.TypeDuration && d%time.Minute == 0 {
		if parsed, err := period.Parse(strconv.Itoa(int(d.Minutes())) + "m"); err == nil {
			return parsed.String(), nil
		}
	}
	return "", phrase.Errorf("the period %.80q is not known; write %s, or minutes or hours up to a day, such as %s",
		text, either([]string{"每天", "每周", "每月"}), either([]string{"每5分钟", "每小时"}))
}
