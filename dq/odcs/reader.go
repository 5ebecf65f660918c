package odcs

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/internal/formats/syntax"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// itemBytes is the size charged for each rule or omission, because aliases can create many from a few bytes.
const itemBytes = 1024

// reader is the state of one call of [Read].
type reader struct {
	limits   Limits
	schema   string
	language dq.Language
	warn     func(Omission)
	budget   *syntax.Budget

	contract      Contract
	named         map[string]bool // the objects so far
	listed        map[Omission]bool
	mistakes      []error
	warnings      []Omission
	mayBeContract bool // the file has the word apiVersion somewhere
}

func newReader(options []Option) *reader {
	r := &reader{named: map[string]bool{}, listed: map[Omission]bool{}}
	for _, o := range options {
		if o.apply != nil {
			o.apply(r)
		}
	}
	r.budget = syntax.NewBudget(r.limits.FileBytes, r.limits.ExpandedBytes, r.limits.Nesting)
	return r
}

func (r *reader) finish() (Contract, error) {
	if r.refused() {
		return Contract{}, errors.Join(lists.Map(r.mistakes, r.language.Translate)...)
	}
	byPlace := func(a, b Omission) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) }
	slices.SortStableFunc(r.contract.Omissions, byPlace)
	for _, warning := range r.warnings {
		r.warn(warning)
	}
	return r.contract, nil
}

// screen is the [syntax.Screen] for contracts. A contract's keys can have any content and any order, so
// the start of a file can show only that it is not a contract.
func (r *reader) screen(root *field.Node, file []byte) []error {
	r.mayBeContract = r.mayBeContract || bytes.Contains(bytes.Map(lowerLetter, file), []byte("apiversion"))
	if root.Form == field.Map && r.mayBeContract {
		return nil
	}
	return []error{notContract{root}}
}

// notContract is [ErrNotContract] with a place.
type notContract struct{ at *field.Node }

func (notContract) Error() string { return ErrNotContract.Error() }
func (e notContract) Unwrap() []error {
	return []error{ErrNotContract, e.at.Mistakef("%v", ErrNotContract)}
}

func lowerLetter(r rune) rune {
	if !unicode.IsLetter(r) {
		return -1
	}
	return unicode.ToLower(r)
}

// mistake is a reason to refuse the whole file.
type mistake struct {
	text  phrase.Text // with its place
	cause error
}

func (m mistake) Error() string     { return m.text.String() }
func (m mistake) Text() phrase.Text { return m.text }
func (m mistake) Unwrap() []error   { return []error{dq.ErrInvalid, m.cause} }

func (r *reader) refused() bool { return len(r.mistakes) > 0 }

func (r *reader) refuse(err error) {
	r.mistakes = append(r.mistakes, mistake{placeOf(err).placed(phrase.Of(err)), err})
}

func (r *reader) refuseAs(cause error, at *field.Node) {
	r.mistakes = append(r.mistakes, mistake{placeOfNode(at).placed(phrase.Of(cause)), cause})
}

// say returns text in the reader's language.
func (r *reader) say(text phrase.Text) string { return text.In(phrase.Language(r.language)) }

// spend reports whether there is room for one more rule or omission.
func (r *reader) spend(size int, at *field.Node) bool {
	if !r.refused() {
		if err := r.budget.Spend(itemBytes+size, 1, at); err != nil {
			r.refuse(err)
		}
	}
	return !r.refused()
}

// placeOf returns an omission that has only the place of a [field.Mistake].
func placeOf(err error) Omission {
	if m, ok := errors.AsType[*field.Mistake](err); ok {
		return placeOfNode(m.At)
	}
	return Omission{}
}

func placeOfNode(n *field.Node) Omission {
	return Omission{File: n.File, Line: n.Line, Column: n.Column}
}

// element is the contract, an object or a property. Omissions are reported against an element.
type element struct {
	*reader
	path string
}

func (e element) omission(err error) Omission {
	o := placeOf(err)
	o.Element = e.path
	o.Message = e.say(phrase.Of(err))
	return o
}

// omit lists a [field.Mistake] as an omission, and reports whether err was not nil.
func (e element) omit(err error) bool {
	if err == nil {
		return false
	}
	o := e.omission(err)
	if e.spend(len(e.path), &field.Node{File: o.File, Line: o.Line, Column: o.Column}) && !e.listed[o] {
		e.listed[o] = true
		e.contract.Omissions = append(e.contract.Omissions, o)
	}
	return true
}

// addWarning records a [field.Mistake] as a warning.
func (e element) addWarning(err error) {
	w := e.omission(err)
	if e.warn != nil && len(e.warnings) < syntax.MaxMistakes && !slices.Contains(e.warnings, w) {
		e.warnings = append(e.warnings, w)
	}
}

// omitAs is like omit, but starts the message with what was left out.
func (e element) omitAs(what phrase.Format, err error) bool {
	return err != nil && e.omit(phrase.Errorf("%s: %w", phrase.Word(what), err))
}

// omitKey lists a key whose value cannot be used.
func (e element) omitKey(key string, err error) {
	e.omit(phrase.Errorf("%s is not checked: %w", key, err))
}

// mapping holds a node's values, keyed by the standard's spelling. Blank and null values are not included.
type mapping map[string]*field.Node

// first returns the value of the first key that is present, or nil.
func (m mapping) first(keys ...string) *field.Node {
	for _, key := range keys {
		if m[key] != nil {
			return m[key]
		}
	}
	return nil
}

// mapping reads the entries whose keys are in the space-separated list, and lists the others as omissions.
func (e element) mapping(n *field.Node, keys string) mapping {
	m := mapping{}
	known := strings.Fields(keys)
	if n == nil {
		return m
	}
	if n.Form != field.Map {
		e.omitAs("left out", n.Wanted("a mapping"))
	}
	for _, entry := range n.Entries {
		if e.refused() {
			break
		}
		switch key, err := field.Choose(entry.Key, "key", known); {
		case e.omitAs("left out", err):
		case m[key] != nil:
			e.omitAs("left out", syntax.GivenTwice(entry.Key, m[key]))
		case !entry.Value.IsAbsent():
			m[key] = entry.Value
		case needsValue(key):
			e.omit(entry.Key.Mistakef("left out: %s has no value", key))
		}
	}
	return m
}

// needsValue reports whether leaving a key without a value silently drops a check.
func needsValue(key string) bool {
	return slices.Contains([]string{"required", "unique", "primaryKey", "unit"}, key) || strings.HasPrefix(key, "must")
}

// peek finds one key's value, without validating the other keys.
func peek(n *field.Node, key string) *field.Node {
	for _, entry := range n.Entries {
		if entry.Key.Spells(key) && !entry.Value.IsAbsent() {
			return entry.Value
		}
	}
	return nil
}

// oneOf returns the word that n matches, ignoring letter case and the separators between its parts.
func oneOf(n *field.Node, words ...string) (string, bool) {
	if n != nil {
		if i := slices.IndexFunc(words, n.Spells); i >= 0 {
			return words[i], true
		}
	}
	return "", false
}

func items(n *field.Node) []*field.Node {
	if n == nil {
		return nil
	}
	return n.AsList()
}

// text returns a single value as it was written, and "" for anything else.
func text(n *field.Node) string {
	if n == nil || !n.IsText() {
		return ""
	}
	return n.Text
}

func texts(n *field.Node) (all []string) {
	for _, item := range items(n) {
		if t := text(item); t != "" {
			all = append(all, t)
		}
	}
	return all
}

func (e element) flag(m mapping, key string) bool {
	if m[key] == nil {
		return false
	}
	if _, on := oneOf(m[key], "true", "yes"); on {
		return true
	}
	if _, off := oneOf(m[key], "false", "no"); !off {
		e.omitKey(key, m[key].Wanted("true or false"))
	}
	return false
}
