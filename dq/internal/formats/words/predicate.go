package words

import (
	"regexp"
	"strings"
	"sync"
)

// shape is the way in which a test is worded.
type shape int

const (
	compared shape = iota // 大于0
	between               // 100~5000
	within                // 在±20%以内
	forecast              // 动态阈值
	upTo                  // 100以内, which is within only for a number that has a sign
	beyond                // 100以上, which may or may not include 100
	dashed                // 100-5000
	bare                  // 100
	limits                // 大于0小于5000, which is read as two that are compared
)

// predicate is the part of a test that follows its subject.
type predicate struct {
	shape     shape
	op        string // as in the text form of a condition
	isNegated bool
	low, high span // the bounds; only a range has high
	continues bool // the other end of a range follows
}

// span is a piece of the text, at an offset.
type span struct {
	text string
	at   int
}

func (s span) end() int { return s.at + len(s.text) }

const (
	clock = `\d\d?:\d[\d:.]*`
	date  = `\d{4}(?:-\d\d?-\d\d?|/\d\d?/\d\d?|年\d\d?月\d\d?日?)(?:[ t]` + clock + `(?:z|[+-]\d\d:\d\d)?)?`
	piece = `(?:(?:` + digits + `)(?:e[+-]?\d+)?|半)` +
		`(?:ms|us|ns|[wdhms]|\s*(?:` + multiplier + `|` + timeUnit + `|[%‰]))?`
	bound = `[$#]\{[^}]*\}|` + date + `|-?\d+:\d[\d:.]*|[+-]?(?:` + share + `\s*)?` + piece + `(?:\s*` + piece + `)*` +
		`(?:\s*[个行条笔元])?`
	conjunction = `并且|而且|且|同时|或者|或|&&|\|\||and\b|or\b`
)

var operators = Table{
	"=":  "等于 为 是",
	"!=": "不等于 不为 不是 不能为 不得为 不能等于",
	"<":  "小于 低于 少于 不足 不到 早于 短于",
	"<=": "小于等于 小于或等于 不超过 不大于 不高于 不多于 不晚于 至多 最多 未超过 " +
		"不能超过 不得超过 不能大于 不得大于 不能高于 不得高于",
	">":  "大于 高于 多于 超过 晚于 长于",
	">=": "大于等于 大于或等于 不低于 不小于 不少于 不早于 至少 最少 达到 不能低于 不得低于 不能小于 不得小于 不能少于 不得少于",
}

var signs = map[string]string{
	"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≦": "<=", "⩽": "<=", "≥": ">=", "≧": ">=", "⩾": ">=",
}

// Operator rewrites a comparison such as ≥ or 不低于 as >=. It returns any other text unchanged.
func Operator(text string) string {
	for op, names := range operators { // Find would ignore a sign next to the words.
		if has(names, text) {
			return op
		}
	}
	if op, ok := signs[text]; ok {
		return op
	}
	return text
}

type form struct {
	shape shape
	*regexp.Regexp
}

// formOf takes a pattern in which a space is optional. It must be followed by the end of its test.
func formOf(s shape, pattern string) form {
	ops := `<=|>=|!=|<>|==|[=<>≠≤≦⩽≥≧⩾]|` + anyOf(operators)
	pattern = strings.NewReplacer(
		" ", `\s*`, "LOW", `(?P<low>`+bound+`)`, "HIGH", `(?P<high>`+bound+`)`,
		"OP", `(?P<op>`+ops+`)`, "NEXT", `(?P<next>`+ops+`)`,
	).Replace(`(?:必须|应该|应当|需要|[应须需要])? ` + pattern)
	return form{s, regexp.MustCompile(`(?i)^(?P<all>` + pattern + `)\s*(?:$|\)|,?\s*(?:` + conjunction + `))`)}
}

const (
	isIn   = `(?:(?P<not>不)?(?:在|介于|位于|处于))`
	inside = `(?:以内|之内|范围内|内)`
	plusOr = `(?:±|\+/?-|正负|上下)`
)

// forms are compiled when they are first needed, because they are large.
var forms = sync.OnceValue(func() []form {
	return []form{
		formOf(forecast, `(?:`+isIn+`|(?P<not>超出)|符合)? `+forecastWord+` `+inside+`?`),
		formOf(forecast, `OP (?:`+forecastWord+`的?(?P<low>上限|下限)?|forecast)`),
		formOf(within, `(?:`+isIn+`|不超过|不超出|(?P<not>超过|超出))? `+plusOr+` LOW `+inside+`?`),
		formOf(within, `(?P<not>not)? within LOW`),
		formOf(between, `(?:`+isIn+`|从)? LOW (?:~|到|至) HIGH (?:之间|`+inside+`)?`),
		formOf(between, isIn+` LOW (?:和|与|-) HIGH (?:之间|`+inside+`)?`),
		formOf(between, `LOW (?:和|与|-) HIGH 之间`),
		formOf(between, `(?P<not>not)? between LOW and HIGH`),
		formOf(between, isIn+`? \[ LOW , HIGH \] (?:之间|`+inside+`)?`),
		formOf(compared, `OP LOW`),
		formOf(limits, `OP LOW ,? NEXT HIGH`),
		formOf(compared, `在? LOW (?:及|或|\(含\)) (?P<op>以上|以下)`),
		formOf(compared, `在? LOW (?P<op>以上|以下) \(含\)`),
		formOf(beyond, `在? LOW (?P<op>以上|以下)`),
		formOf(upTo, `在? LOW `+inside),
		formOf(dashed, `LOW -+ HIGH`),
		formOf(bare, `LOW`),
	}
})

// longestPredicate bounds the bytes that are searched at each offset.
const longestPredicate = 200

// findPredicate reads the predicate that starts at an offset of the text, and returns the offset after it.
func findPredicate(text string, at int) (p predicate, end int, ok bool) {
	window := text[at:min(len(text), at+longestPredicate)]
	for _, f := range forms() {
		m := f.FindStringSubmatchIndex(window)
		if m == nil || m[1] == longestPredicate { // The end of the window is not the end of a test.
			continue
		}
		groups := map[string]span{}
		for i, name := range f.SubexpNames() {
			if m[2*i] >= 0 {
				groups[name] = span{text[at+m[2*i] : at+m[2*i+1]], at + m[2*i]}
			}
		}
		p = predicate{
			shape: f.shape, op: Operator(groups["op"].text), isNegated: groups["not"].text != "",
			low: groups["low"], high: groups["high"],
		}
		if f.shape == limits {
			p = predicate{shape: compared, op: p.op, low: p.low, continues: true}
			next := predicate{shape: compared, op: Operator(groups["next"].text), low: groups["high"]}
			return p, p.low.end(), encloses(p, next) || encloses(next, p)
		}
		switch p.op {
		case "以上":
			p.op = ">="
		case "以下":
			p.op = "<="
		}
		return p, groups["all"].end(), true
	}
	return p, at, false
}

// encloses reports whether some values are within two limits. If none are, the author may have meant "or".
func encloses(lower, upper predicate) bool {
	low, _ := Amount(lower.low.text)
	high, _ := Amount(upper.low.text)
	if lower.direction() != 1 || upper.direction() != -1 || low.Rat() == nil || high.Rat() == nil {
		return false
	}
	isAlike := low.Type() == high.Type() || low.Rat().Sign() == 0 || high.Rat().Sign() == 0
	return isAlike && low.Rat().Cmp(high.Rat()) < 0
}

// direction is 1 for a lower limit, -1 for an upper limit, and 0 for any other predicate.
func (p predicate) direction() int {
	switch {
	case p.shape != compared:
		return 0
	case strings.HasPrefix(p.op, ">"):
		return 1
	case strings.HasPrefix(p.op, "<"):
		return -1
	}
	return 0
}
