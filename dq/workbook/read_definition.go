package workbook

import (
	"maps"
	"slices"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/internal/formats/syntax"
	"github.com/assay/assay/dq/internal/formats/words"
	"github.com/assay/assay/internal/pattern"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

// library holds the definitions of one category, by the labels that rules use for them.
// A label is the definition's name, unless two definitions have the same name.
type library[T any] struct {
	*reader
	category phrase.Format // such as "template"
	read     func(name string, rows []record) (value T, size int, ok bool)
	chinese  words.Table // further names of what is built in
	byLabel  map[string]*definition[T]
	labels   []string // all labels, listed when they are first needed for a hint
}

type definition[T any] struct {
	rows            []record // nil if it is built in or comes from WithDefinitions
	value           T
	size            int // in bytes, when expanded
	begun, done, ok bool
	renamed         bool // its label is not its name
}

func newLibrary[T any](r *reader, category phrase.Format, read func(string, []record) (T, int, bool)) library[T] {
	return library[T]{reader: r, category: category, read: read, byLabel: map[string]*definition[T]{}}
}

func (l *library[T]) predefine(name string, value T) {
	l.byLabel[name] = &definition[T]{value: value, begun: true, done: true, ok: true}
}

func (r *reader) openLibraries() {
	r.formats = newLibrary(r, formatHeader, r.readFormat)
	r.formats.chinese = words.Formats
	r.templates = newLibrary(r, templateHeader, r.readTemplate)
	r.elements = newLibrary(r, elementHeader, r.readElement)
	for _, f := range pattern.Formats() {
		r.formats.predefine(f.Name, rules.CustomFormat{Name: f.Name})
	}
	for _, f := range r.shared {
		for _, format := range f.Formats {
			r.formats.predefine(format.Name, format)
		}
		for _, t := range f.Templates {
			r.templates.predefine(t.Name, t)
		}
		for _, e := range f.Elements {
			r.elements.predefine(e.Name, e)
		}
	}
}

func (r *reader) addDefinition(rec record) {
	count := r.formats.declare(rec) + r.templates.declare(rec) + r.elements.declare(rec)
	if count != 1 {
		r.addf(rec.entries[0].at, "a definition row must name exactly one template, element or format")
	}
	for _, e := range rec.entries {
		if e.role == namesSuite || e.role == ofSuite {
			r.addf(e.at, "a definition belongs to no suite, so it takes no %s; "+
				"to use it, add a row that names it", e.typed)
		}
	}
}

// declare adds the row to the library and returns 1 if the row defines this category. Otherwise it returns 0.
func (l *library[T]) declare(rec record) int {
	if _, ok := rec.find(definesHeader(l.category)); !ok {
		return 0
	}
	if label, ok := l.text(rec, definesHeader(l.category)); ok {
		if d := l.byLabel[label]; d == nil || d.rows == nil {
			l.byLabel[label] = &definition[T]{}
		}
		l.byLabel[label].rows = append(l.byLabel[label].rows, rec)
	}
	return 1
}

// all reads every definition in the workbook, and returns those whose label is their name.
func (l *library[T]) all() (values []T) {
	for _, label := range slices.Sorted(maps.Keys(l.byLabel)) {
		d := l.byLabel[label]
		if d.rows == nil {
			continue
		}
		valid := l.define(label, d.rows[0].place())
		if valid && !d.renamed {
			values = append(values, d.value)
		}
	}
	return values
}

// define reads a definition on first use, and reports whether it is valid.
func (l *library[T]) define(label string, use place) bool {
	d := l.byLabel[label]
	switch {
	case d.begun && !d.done:
		l.addf(use, "the %s %.80q uses itself", phrase.Word(l.category), label)
	case d.begun || l.stopped:
	case l.defining == l.budget.Nesting:
		l.stop(use, phrase.Errorf("templates and elements exceed the limit of %d levels of nesting", l.budget.Nesting))
	default:
		name := label
		_, d.renamed = d.rows[0].find(realNameHeader)
		if d.renamed {
			name, _ = l.text(d.rows[0], realNameHeader)
		}
		d.begun = true
		l.defining++
		d.value, d.size, d.ok = l.read(name, d.rows)
		l.defining--
		d.done = true
	}
	return d.ok
}

// use returns the definition that n names and its size, or nil if it is unknown or invalid.
func (l *library[T]) use(n *field.Node, at place) (*T, int) {
	label := n.Text
	if l.byLabel[label] == nil {
		if l.labels == nil {
			l.labels = slices.Sorted(maps.Keys(l.byLabel))
		}
		if !l.spend(at, syntax.NodeBytes, len(l.labels)) { // Choose compares n with every label.
			return nil, 0
		}
		var err error
		label, err = field.ChooseIn(l.chinese, n, l.category, l.labels)
		if l.add(at, err) {
			return nil, 0
		}
	}
	if !l.define(label, at) {
		return nil, 0
	}
	value := l.byLabel[label].value
	return &value, l.byLabel[label].size
}

// firstRow returns the row of a definition that can have only one, and records a mistake for each extra row.
func (r *reader) firstRow(category phrase.Format, name string, rows []record) record {
	for _, again := range rows[1:] {
		r.addf(again.place(), "the %s %.80q is also defined at %s; keep one",
			phrase.Word(category), name, rows[0].place())
	}
	return rows[0]
}

func (r *reader) readFormat(name string, rows []record) (format rules.CustomFormat, size int, ok bool) {
	rec := r.firstRow(formatHeader, name, rows)
	for _, e := range rec.entries {
		if e.role == ofRule && e.name != patternHeader {
			r.addf(e.at, "a format takes only a pattern, and no %s", e.typed)
		}
	}
	format.Name = name
	format.Pattern, ok = r.text(rec, patternHeader)
	source, hasPattern := rec.find(patternHeader)
	_, renamed := rec.find(realNameHeader)
	switch _, others := pattern.FindFormat(name); {
	case !hasPattern && (others != nil || !renamed): // A built-in format has a row only if it was renamed.
		r.addf(rec.place(), "the format %.80q needs a pattern", name)
		return format, 0, false
	case ok && hasPattern && !sqltext.HasReference(format.Pattern):
		trial := dq.Suite{Table: "any", Rules: []rules.Rule{rules.Matches("any", format)}}
		for _, mistake := range field.Validate(r.limits.Suite, trial) {
			r.addText(source.at, mistake.Text)
			ok = false
		}
	}
	return format, len(format.Pattern), ok
}

func (r *reader) readTemplate(name string, rows []record) (rules.Template, int, bool) {
	spec, from, size := r.readRule(r.firstRow(templateHeader, name, rows))
	withinLimit := r.spend(from.at, size, 1)
	return rules.Template{Name: name, Rule: spec}, size, withinLimit && !from.incomplete
}

func (r *reader) readElement(name string, rows []record) (element rules.Element, size int, ok bool) {
	element.Name = name
	ok = true
	for _, rec := range rows {
		spec, from, ruleSize := r.readRule(rec)
		if !r.spend(from.at, ruleSize, 1) {
			return element, 0, false
		}
		element.Rules = append(element.Rules, spec)
		size += ruleSize
		ok = ok && !from.incomplete
	}
	return element, size, ok
}
