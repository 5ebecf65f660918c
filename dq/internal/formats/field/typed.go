package field

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/words"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// Typed sets the fields of one rule, or the settings of one suite, and remembers the Chinese words in them. Those
// decide what a condition means, and a later mistake must quote them. The zero Typed is ready to use.
type Typed struct {
	kind      *Node
	term      words.Term
	byKey     map[string]string // the text of each field that was typed in other words than it is stored in
	spellings map[string]string // such words, by their stored form
}

// isCondition reports whether a field of a rule must be set after the others, because its words depend on them.
func isCondition(name string) bool {
	return name == "expect" || name == "alert_if" || name == "warn_if"
}

// ConditionsLast returns the settings of a rule in the order in which [Typed.SetRule] needs them.
func ConditionsLast[S any](settings []S, key func(S) string) []S {
	var others, conditions []S
	for _, s := range settings {
		if isCondition(key(s)) {
			conditions = append(conditions, s)
		} else {
			others = append(others, s)
		}
	}
	return append(others, conditions...)
}

// SetSuite stores a node in a field of a suite.
func (t *Typed) SetSuite(f Field[dq.Suite], s *dq.Suite, n *Node) error { return set(t, f, s, n) }

// SetRule stores a node in a field of a rule.
func (t *Typed) SetRule(f Field[spec], s *spec, n *Node) error {
	if f.Name == "kind" {
		t.kind = n
		t.term, _ = words.FindKind(n.Text) // Set returns the same error.
	}
	if isCondition(f.Name) && n.Form == List && len(n.Items) == 2 {
		return n.Mistakef("found a list where a condition should be; put a range in quotes, as in %q", "[100, 5000]")
	}
	if !isCondition(f.Name) || !n.IsText() {
		return set(t, f, s, n)
	}
	read := words.Alarm
	if f.Name == "expect" {
		read = words.Condition
	}
	reading, err := read(n.Text, *s, t.term)
	if err != nil {
		return n.Mistakef("%v", err)
	}
	stored := *n
	if !reading.Condition.IsZero() {
		stored.Text = reading.Condition.String()
	}
	for form, typed := range reading.Typed {
		t.spell(form, typed)
	}
	if stored.Text != n.Text || !isASCII(n.Text) {
		t.remember(f.Name, n.Text)
	}
	if err := f.Set(s, &stored); err != nil {
		return n.Mistakef("%s", t.Retell(f.Name, phrase.Of(err)))
	}
	return nil
}

func set[T any](t *Typed, f Field[T], into *T, n *Node) error {
	delete(t.byKey, f.Name) // The setting may replace a default.
	if err := f.Set(into, n); err != nil || !f.takesWords || !n.IsText() || isASCII(n.Text) {
		return err
	}
	if stored, _ := f.Get(into); stored != nil {
		t.spell(stored.Text, n.Text)
	}
	t.remember(f.Name, n.Text)
	return nil
}

func quotes(message, typed string) bool {
	return strings.Contains(message, typed) || strings.Contains(message, fmt.Sprintf("%.200q", typed))
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

func (t *Typed) remember(key, text string) {
	if t.byKey == nil {
		t.byKey = map[string]string{}
	}
	t.byKey[key] = text
}

func (t *Typed) spell(stored, typed string) {
	if stored == string(rules.KindMin) || stored == string(rules.KindMax) { // In a message, these may be keys.
		return
	}
	if t.spellings == nil {
		t.spellings = map[string]string{}
	}
	t.spellings[stored] = typed
	t.spellings[strconv.Quote(stored)] = strconv.Quote(typed)
}

// Settle completes a rule whose fields are all set. isShared says that it is in a template or an element. An error
// is a [Mistake] at the rule's kind.
func (t *Typed) Settle(s *spec, isShared bool) error {
	if t.term.Kind == "" {
		return nil
	}
	if err := t.term.Settle(s, t.kind.Text, isShared); err != nil {
		return t.kind.Mistakef("%v", err)
	}
	t.spell(string(s.Kind), t.kind.Text)
	return nil
}

// Retell returns a message about a field of a dq.Mistake in the words that were typed.
func (t *Typed) Retell(field string, message phrase.Text) phrase.Text {
	if len(t.byKey) == 0 {
		return message
	}
	message = message.Map(func(argument string) string {
		if typed, ok := t.spellings[argument]; ok {
			return typed
		}
		return argument
	})
	for _, key := range append([]string{field}, otherKeys[field]...) {
		if typed, ok := t.byKey[key]; ok && !quotes(message.String(), typed) {
			return phrase.New("%.200q: %s", typed, message)
		}
	}
	return message
}
