package suitefile

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/internal/formats/syntax"
	"github.com/assay/assay/dq/internal/formats/words"
	"github.com/assay/assay/internal/pattern"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

// library holds the definitions of one category: formats, templates or elements.
type library[T any] struct {
	*reader
	category phrase.Format // such as "template"
	bodyKey  string        // the key that holds the body of an inline definition
	read     readFunc[T]
	chinese  words.Table // further names of what is built in

	declared map[string][]field.Entry  // from the files; definitions of one name must be equal
	given    map[string]T              // built in, or from WithDefinitions
	known    map[string]*definition[T] // the declared definitions that are being read or have been read
	names    []string                  // all names, listed when they are first needed for a hint
}

type definition[T any] struct {
	value    T
	size     int // in bytes, when expanded
	ok, done bool
}

// readFunc reads the body of a definition. It returns the definition, its expanded size, and whether it is valid.
type readFunc[T any] func(name string, body *field.Node) (value T, size int, ok bool)

func newLibrary[T any](r *reader, category phrase.Format, bodyKey string, read readFunc[T]) library[T] {
	return library[T]{
		reader: r, category: category, bodyKey: bodyKey, read: read,
		declared: map[string][]field.Entry{}, given: map[string]T{}, known: map[string]*definition[T]{},
	}
}

func (r *reader) openLibraries() {
	r.formats = newLibrary(r, "format", "pattern", r.readFormat)
	r.formats.chinese = words.Formats
	r.templates = newLibrary(r, "template", "rule", r.readTemplate)
	r.elements = newLibrary(r, "element", "rules", r.readElement)
	for _, f := range pattern.Formats() {
		r.formats.given[f.Name] = rules.CustomFormat{Name: f.Name}
	}
	for _, f := range r.shared {
		for _, format := range f.Formats {
			r.formats.given[format.Name] = format
		}
		for _, t := range f.Templates {
			r.templates.given[t.Name] = t
		}
		for _, e := range f.Elements {
			r.elements.given[e.Name] = e
		}
	}
}

func (l *library[T]) declare(n *field.Node) {
	if n.Form != field.Map && !n.IsAbsent() {
		l.add(n.Wanted("a mapping from each name to its %s", phrase.Word(l.category)))
	}
	for _, e := range n.Entries {
		l.declared[e.Key.Text] = append(l.declared[e.Key.Text], e)
	}
}

// all reads every definition that the files declare.
func (l *library[T]) all() (values []T) {
	for _, name := range slices.Sorted(maps.Keys(l.declared)) {
		first := l.declared[name][0].Key
		d := l.define(name, first)
		for _, again := range l.declared[name][1:] {
			if value, _, ok := l.read(name, again.Value); ok && d.ok && !reflect.DeepEqual(value, d.value) {
				l.add(again.Key.Mistakef("the %s %q is defined in another way at %s; rename one",
					phrase.Word(l.category), name, syntax.Place(first, again.Key)))
			}
		}
		values = append(values, d.value)
	}
	return values
}

// define returns a declared definition, and reads it on first use.
func (l *library[T]) define(name string, use *field.Node) *definition[T] {
	d := l.known[name]
	if d == nil {
		d = &definition[T]{}
		l.known[name] = d
		l.defining++
		if l.within(l.defining, use) {
			d.value, d.size, d.ok = l.read(name, l.declared[name][0].Value)
		}
		l.defining--
		d.done = true
	} else if !d.done {
		l.add(use.Mistakef("the %s %q uses itself", phrase.Word(l.category), name))
	}
	return d
}

// use returns the definition that n names or contains inline. It returns nil if n is absent, or if the definition
// is unknown or invalid.
func (l *library[T]) use(n *field.Node) (value *T, size int, ok bool) {
	var d definition[T]
	switch {
	case n.IsAbsent():
		return nil, 0, true
	case n.Form == field.Map:
		d = l.inline(n)
	default:
		name, found := l.choose(n)
		if l.declared[name] != nil && found {
			d = *l.define(name, n)
		} else if found {
			d = definition[T]{value: l.given[name], ok: true}
		}
	}
	if !d.ok {
		return nil, 0, false
	}
	return &d.value, d.size, true
}

func (l *library[T]) choose(n *field.Node) (string, bool) {
	if _, given := l.given[n.Text]; n.IsText() && (given || l.declared[n.Text] != nil) {
		return n.Text, true
	}
	if l.names == nil {
		l.names = append(slices.Sorted(maps.Keys(l.declared)), slices.Sorted(maps.Keys(l.given))...)
	}
	if !l.spendEach(syntax.NodeBytes, len(l.names), n) { // Choose compares n with every name.
		return "", false
	}
	name, err := field.ChooseIn(l.chinese, n, l.category, l.names)
	if !l.unreadable { // Otherwise the definition may be in the file that could not be parsed.
		l.add(err)
	}
	return name, err == nil
}

// inline reads a definition that is written where it is used. That form is needed when two definitions have the
// same name.
func (l *library[T]) inline(n *field.Node) (d definition[T]) {
	settings := l.settingsIn(n, phrase.New("a %s", phrase.Word(l.category)), []string{"name", l.bodyKey})
	name, named := find(settings, "name")
	body, hasBody := find(settings, l.bodyKey)
	switch {
	case !named || !name.Value.IsText():
		l.add(n.Mistakef("the %s needs a name", phrase.Word(l.category)))
	case hasBody:
		d.value, d.size, d.ok = l.read(name.Value.Text, body.Value)
	default:
		d.value, d.ok = l.given[name.Value.Text]
		if !d.ok {
			l.add(n.Mistakef("the %s needs its %s", phrase.Word(l.category), l.bodyKey))
		}
	}
	return d
}

func (r *reader) readFormat(name string, body *field.Node) (rules.CustomFormat, int, bool) {
	format := rules.CustomFormat{Name: name, Pattern: body.Text}
	if !body.IsText() || strings.TrimSpace(name) == "" || body.Text == "" {
		r.add(body.Wanted("the pattern of a named format, in 'single quotes',"))
		return format, 0, false
	}
	if sqltext.HasReference(body.Text) {
		return format, len(body.Text), true
	}
	trial := dq.Suite{Table: "any", Rules: []rules.Rule{rules.Matches("any", format)}}
	mistakes := field.Validate(r.limits.Suite, trial)
	for _, mistake := range mistakes {
		r.add(body.Mistakef("%s", mistake.Text))
	}
	return format, len(body.Text), mistakes == nil
}

func (r *reader) readTemplate(name string, body *field.Node) (rules.Template, int, bool) {
	rule := r.readPart(body)
	return rules.Template{Name: name, Rule: rule.spec}, rule.size, !rule.incomplete
}

func (r *reader) readElement(name string, body *field.Node) (element rules.Element, size int, ok bool) {
	element.Name = name
	ok = true
	for _, item := range listIn(body) {
		rule := r.readPart(item)
		element.Rules = append(element.Rules, rule.spec)
		size += rule.size
		ok = ok && !rule.incomplete
	}
	if len(element.Rules) == 0 {
		r.add(body.Wanted("the element's rules"))
		ok = false
	}
	return element, size, ok
}

// readPart reads a rule of a template or element. The rule may be incomplete until the definition is applied.
func (r *reader) readPart(n *field.Node) writtenRule {
	rule := r.readRule(n, true)
	if s := rule.spec; !rule.incomplete && s.Kind == "" && s.Template == nil && s.Element == nil {
		r.add(n.Mistakef("the rule needs a kind, a template or an element"))
		rule.incomplete = true
	}
	rule.size += sizeOf(n)
	if !r.spend(rule.size, n) {
		return writtenRule{origin: origin{incomplete: true}}
	}
	return rule
}
