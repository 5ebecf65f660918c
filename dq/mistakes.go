package dq

import (
	"slices"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// InvalidError lists everything that is wrong with a suite. It matches [ErrInvalid].
type InvalidError struct {
	Suite    string
	Mistakes []Mistake
	language Language
	textHolder
}

type textHolder = phrase.Holder

// Mistake is one thing that is wrong with a suite.
type Mistake struct {
	Index   int    // the rule's index in [Suite.Rules], or -1 for the suite's own settings
	Rule    string // the rule's ID, if it has one
	Message string // the cause and the fix
	// Field is the setting to correct, by its key in a suite file, such as min or to.table. It is empty if the
	// mistake is not in one setting.
	Field string
}

// String returns the message. If the mistake is in a rule, the rule's ID or number comes first.
func (m Mistake) String() string { return m.placed(phrase.Plain(m.Message)).String() }

func (m Mistake) placed(message phrase.Text) phrase.Text {
	switch {
	case m.Rule != "":
		return phrase.New("rule %s: %s", m.Rule, message)
	case m.Index != ofSuite:
		return phrase.New("rule number %d: %s", m.Index+1, message)
	}
	return message
}

// Error lists the mistakes, one on each line.
func (e *InvalidError) Error() string {
	messages := lists.Map(e.Mistakes, func(m Mistake) phrase.Text { return phrase.Plain(m.Message) })
	return e.text(messages).In(e.language.tag())
}

// text takes the message of each mistake.
func (e *InvalidError) text(messages []phrase.Text) phrase.Text {
	lines := make([]phrase.Text, len(messages))
	for i, message := range messages {
		lines[i] = e.Mistakes[i].placed(message).Map(display.Line)
	}
	if len(lines) == 1 {
		return phrase.New("suite %q is invalid: %s", e.Suite, lines[0])
	}
	return phrase.Join(slices.Insert(lines, 0, phrase.New("suite %q is invalid:", e.Suite)), phrase.Plain("\n  "))
}

// Unwrap returns [ErrInvalid].
func (e *InvalidError) Unwrap() error { return ErrInvalid }

// in returns a copy of e in a language.
func (e *InvalidError) in(l Language) *InvalidError {
	translated := *e
	translated.language = l
	translated.Mistakes = slices.Clone(e.Mistakes)
	for i, m := range e.Mistakes {
		translated.Mistakes[i].Message = phrase.Part(e, i, m.Message).In(l.tag())
	}
	return &translated
}

const ofSuite = -1

// mistake is a [Mistake] whose message has no language yet.
type mistake struct {
	Mistake
	text phrase.Text
}

func mistakeOf(index int, rule string, err error) mistake {
	text := phrase.Of(err)
	return mistake{Mistake{Index: index, Rule: rule, Message: text.String(), Field: cause.FieldOf(err)}, text}
}

type mistakes []mistake

// add appends a mistake for each of the errors that err joins.
func (ms *mistakes) add(index int, rule string, err error) {
	for _, one := range cause.Split(err) {
		m := mistakeOf(index, rule, one)
		if !ms.endsWith(m) {
			*ms = append(*ms, m)
		}
	}
}

// endsWith reports whether the last mistake has the same text as m, as when two fields name one unknown parameter.
func (ms mistakes) endsWith(m mistake) bool {
	if len(ms) == 0 {
		return false
	}
	last := ms[len(ms)-1]
	return last.Index == m.Index && last.Rule == m.Rule && last.Message == m.Message
}

func (s Suite) invalid(found mistakes) error {
	if len(found) == 0 {
		return nil
	}
	slices.SortStableFunc(found, func(a, b mistake) int { return a.Index - b.Index })
	e := &InvalidError{Suite: s.name(), Mistakes: lists.Map(found, func(m mistake) Mistake { return m.Mistake })}
	messages := lists.Map(found, func(m mistake) phrase.Text { return m.text })
	e.textHolder = phrase.Hold(e.text(messages), messages...)
	return e
}

// invalidSetting returns the error for one mistake in the suite's own settings. The field may be empty.
func (s Suite) invalidSetting(field string, format phrase.Format, args ...any) error {
	return s.invalid(mistakes{mistakeOf(ofSuite, "", cause.Mistakef(field, format, args...))})
}
