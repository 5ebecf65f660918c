package words

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

const (
	longestCondition = 4096 // in bytes
	deepest          = 40   // levels of brackets and negations
)

// Reading is a condition that was read from words.
type Reading struct {
	Condition expect.Condition
	// Typed has the bounds as they were typed, by their text form.
	Typed map[string]string
}

// needsWords matches the signs that the text form of a condition does not have.
var needsWords = regexp.MustCompile(`[\p{Han}~±‰⩽⩾]|&&|\|\||^\D*\d[\d.%]*\s*-+\s*[\d.%]+$|` +
	`\[.*,.*\]|^[<>≤≥][^a-z]*\d[%\s,]*[<>≤≥]|\d\s*(?i:` + spelledUnit + `)\b(?:[^)]|$)`)

// Condition reads a condition of a rule whose kind was typed as term. It returns the zero Reading if text is for
// expect.Parse to read or to refuse.
func Condition(text string, rule rules.Spec, term Term) (Reading, error) {
	return read(text, rule, term, false)
}

// Alarm is like [Condition], for one that says when to alert or to warn.
func Alarm(text string, rule rules.Spec, term Term) (Reading, error) {
	return read(text, rule, term, true)
}

func read(text string, rule rules.Spec, term Term, isAlarm bool) (Reading, error) {
	if len(text) > longestCondition {
		return long(text, term)
	}
	p := &parser{typed: text, text: normalized(text), term: term, isAlarm: isAlarm, spellings: map[string]string{}}
	if p.text == "" || (term.metric == "" && !needsWords.MatchString(p.text)) {
		return Reading{}, nil
	}
	p.parts = partsOf(rule)
	if c, err := expect.Parse(text); err == nil && term.metric == "" && p.keepsNames(c) {
		return Reading{}, nil
	}
	c, err := p.chain(0)
	switch {
	case err != nil:
		return Reading{}, err
	case p.at < len(p.text):
		return Reading{}, p.unreadable()
	}
	for _, d := range p.doubts {
		if !slices.Contains(p.signed, d.about) {
			return Reading{}, d.err
		}
	}
	if err := c.Validate(); err != nil {
		return Reading{}, phrase.Errorf("%.200q: %w", text, err)
	}
	return Reading{c, p.spellings}, nil
}

// long takes only the text form, which has a higher limit.
func long(text string, term Term) (Reading, error) {
	c, err := expect.Parse(text)
	if err != nil && HasChinese(text) {
		return Reading{}, phrase.Errorf("cannot read %.80q: a condition in Chinese has a limit of %d bytes",
			text, longestCondition)
	}
	return Reading{Condition: expect.Metric(term.metric, c)}, err
}

var lookalikes = strings.NewReplacer("−", "-", "—", "-", "–", "-", "〜", "~", "∼", "~", "\u00a0", " ")

// normalized returns text with ASCII signs, except in quoted names.
func normalized(text string) string {
	parts := strings.Split(strings.NewReplacer("“", `"`, "”", `"`).Replace(text), `"`)
	for i := 0; i < len(parts); i += 2 {
		parts[i] = lookalikes.Replace(width.Fold.String(parts[i]))
	}
	return strings.TrimRight(strings.TrimSpace(strings.Join(parts, `"`)), " 。;")
}

type parser struct {
	typed, text string // as it was typed, and normalized
	at          int    // the offset in text
	term        Term
	parts       []part
	isAlarm     bool // the condition is true of bad data

	previous  *test
	spellings map[string]string
	doubts    []doubt
	signed    []subject // the measures whose tests show that their author minds the sign
}

// doubt is a test that is ambiguous, unless another test settles it.
type doubt struct {
	about subject
	err   error
}

// all reports whether the rule has parts, and each of them meets a test.
func (p *parser) all(meets func(part) bool) bool {
	return len(p.parts) > 0 && !slices.ContainsFunc(p.parts, func(in part) bool { return !meets(in) })
}

// keepsNames reports whether the metrics of a condition in the text form mean what they say.
func (p *parser) keepsNames(c expect.Condition) bool {
	isWord := func(t expect.Term) bool { return HasChinese(t.Metric) && !strings.HasPrefix(t.Metric, "changed.") }
	return p.all(part.namesItsMetrics) || !slices.ContainsFunc(c.Terms(), isWord)
}

var (
	conjunctionText = regexp.MustCompile(`(?i)^\s*,?\s*(` + conjunction + `)\s*`)
	negation        = regexp.MustCompile(`(?i)^\s*(?:不满足|not\b|非\s*(\())\s*`)
	opening         = regexp.MustCompile(`^\s*\(\s*`)
	comma           = regexp.MustCompile(`^\s*,?\s*`)
	closing         = regexp.MustCompile(`^\s*\)`)
)

func (p *parser) accept(pattern *regexp.Regexp) []string {
	m := pattern.FindStringSubmatch(p.text[p.at:])
	if m != nil {
		p.at += len(m[0])
	}
	return m
}

// chain reads conditions that are joined by "and" or by "or".
func (p *parser) chain(depth int) (expect.Condition, error) {
	var operands []expect.Condition
	var pieces []span
	var isOr []bool
	for {
		start := p.at
		c, err := p.operand(depth)
		if err != nil {
			return c, err
		}
		operands = append(operands, c)
		pieces = append(pieces, span{p.text[start:p.at], start})
		m := p.accept(conjunctionText)
		if m == nil {
			break
		}
		isOr = append(isOr, has("或 或者 || or", m[1]))
	}
	switch {
	case !slices.Contains(isOr, true):
		return expect.And(operands...), nil
	case !slices.Contains(isOr, false):
		return expect.Or(operands...), nil
	}
	return expect.Condition{}, p.ambiguous(pieces[0].at, p.at,
		grouped(pieces, isOr, false), grouped(pieces, isOr, true))
}

// grouped puts brackets around each run of pieces that "or" joins, or else around each that "and" joins.
func grouped(pieces []span, isOr []bool, byOr bool) string {
	joiners := map[bool]string{false: " 且 ", true: " 或 "}
	var groups, run []string
	for i, piece := range pieces {
		run = append(run, piece.text)
		if i < len(isOr) && isOr[i] == byOr {
			continue
		}
		group := strings.Join(run, joiners[byOr])
		if len(run) > 1 {
			group = "(" + group + ")"
		}
		groups = append(groups, group)
		run = nil
	}
	return strings.Join(groups, joiners[!byOr])
}

func (p *parser) operand(depth int) (expect.Condition, error) {
	if depth > deepest {
		return expect.Condition{}, phrase.Errorf("the expectation exceeds the limit of %d levels of nesting", deepest)
	}
	if m := p.accept(negation); m != nil {
		if m[1] != "" {
			p.at = strings.LastIndex(p.text[:p.at], "(")
		}
		c, err := p.operand(depth + 1)
		return expect.Not(c), err
	}
	if p.accept(opening) == nil {
		return p.testOrRange()
	}
	c, err := p.chain(depth + 1)
	if err == nil && p.accept(closing) == nil {
		err = phrase.Errorf("cannot read %.200q: a bracket is never closed", p.typed)
	}
	return c, err
}

// testOrRange reads a test, and the next one too if they are the ends of a range with no conjunction between them.
func (p *parser) testOrRange() (expect.Condition, error) {
	first, err := p.test()
	if err != nil || !p.previous.continues {
		return first, err
	}
	p.accept(comma)
	second, err := p.test()
	return expect.And(first, second), err
}

func (p *parser) unreadable() error {
	return phrase.Errorf("cannot read %.200q; write a condition such as %s", p.typed,
		either([]string{"大于0", "100~5000", "空值率<=5%", "日环比在±20%以内"}))
}

// ambiguous returns the error for a piece of the text that has several readings. It shows the whole text with each.
func (p *parser) ambiguous(from, to int, readings ...string) error {
	return ambiguous(p.typed, p.rewritten(from, to, readings...)...)
}

func (p *parser) rewritten(from, to int, replacements ...string) (texts []string) {
	for _, replacement := range replacements {
		texts = append(texts, p.text[:from]+replacement+p.text[to:])
	}
	return texts
}
