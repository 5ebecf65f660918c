package workbook

import (
	"fmt"
	"maps"
	"slices"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/internal/formats/syntax"
	"github.com/assay/assay/internal/pattern"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

// library holds the definitions of one sort, by the labels that rules use for them.
// A label is the definition's name, unless two have the same.
type library[T any] struct {
	*reader
	sort    string // such as "template"
	read    func(name string, rows []record) (value T, size int, ok bool)
	byLabel map[string]*definition[T]
	labels  []string // of all, once they are needed for a hint
}

type definition[T any] struct {
	rows            []record // none if it is built in, or the host's
	value           T
	size            int // when written out
	begun, done, ok bool
	renamed         bool // its label is not its name
}

func newLibrary[T any](r *reader, sort string, read func(string, []record) (T, int, bool)) library[T] {
	return library[T]{reader: r, sort: sort, read: read, byLabel: map[string]*definition[T]{}}
}

func (l *library[T]) give(name string, value T) {
	l.byLabel[name] = &definition[T]{value: value, begun: true, done: true, ok: true}
}

func (r *reader) openLibraries() {
	r.formats = newLibrary(r, formatHeader, r.readFormat)
	r.templates = newLibrary(r, templateHeader, r.readTemplate)
	r.elements = newLibrary(r, elementHeader, r.readElement)
	for _, f := range pattern.Formats() {
		r.formats.give(f.Name, rules.CustomFormat{Name: f.Name})
	}
	for _, f := range r.shared {
		for _, format := range f.Formats {
			r.formats.give(format.Name, format)
		}
		for _, t := range f.Templates {
			r.templates.give(t.Name, t)
		}
		for _, e := range f.Elements {
			r.elements.give(e.Name, e)
		}
	}
}

func (r *reader) addDefinition(rec record) {
	count := r.formats.declare(rec) + r.templates.declare(rec) + r.elements.declare(rec)
	if count != 1 {
		r.addf(rec.entries[0].at, "a row that defines something names one template, one element or one format")
	}
	for _, e := range rec.entries {
		if e.role == namesSuite || e.role == ofSuite {
			r.addf(e.at, "a definition belongs to no suite, so it takes no %s; to use it, add a row that names it", e.name)
		}
	}
}

// declare gives 1 if the row is of this library, and otherwise 0.
func (l *library[T]) declare(rec record) int {
	if _, ok := rec.find(definesPrefix + l.sort); !ok {
		return 0
	}
	if label, ok := l.text(rec, definesPrefix+l.sort); ok {
		if d := l.byLabel[label]; d == nil || d.rows == nil {
			l.byLabel[label] = &definition[T]{}
		}
		l.byLabel[label].rows = append(l.byLabel[label].rows, rec)
	}
	return 1
}

// all reads every definition that the workbook has, and lists those that go by their own names.
func (l *library[T]) all() (values []T) {
	for _, label := range slices.Sorted(maps.Keys(l.byLabel)) {
		if d := l.byLabel[label]; d.rows != nil && l.define(label, d.rows[0].place()) && !d.renamed {
			values = append(values, d.value)
		}
	}
	return values
}

// define reads a definition, once, and reports whether it is sound.
func (l *library[T]) define(label string, use place) bool {
	d := l.byLabel[label]
	switch {
	case d.begun && !d.done:
		l.addf(use, "the %s %.80q uses itself", l.sort, label)
	case d.begun || l.stopped:
	case l.defining == l.budget.Nesting:
		l.stop(use, fmt.Errorf("templates and elements pass the limit of %d levels of nesting", l.budget.Nesting))
	default:
		name := label
		if _, d.renamed = d.rows[0].find(trueNameHeader); d.renamed {
			name, _ = l.text(d.rows[0], trueNameHeader)
		}
		d.begun, l.defining = true, l.defining+1
		d.value, d.size, d.ok = l.read(name, d.rows)
		d.done, l.defining = true, l.defining-1
	}
	return d.ok
}

// use gives the definition that n names and its size, or nil if it cannot be had.
func (l *library[T]) use(n *field.Node, at place) (*T, int) {
	label := n.Text
	if l.byLabel[label] == nil {
		if l.labels == nil {
			l.labels = slices.Sorted(maps.Keys(l.byLabel))
		}
		if !l.spend(at, syntax.NodeBytes, len(l.labels)) { // each is compared with it
			return nil, 0
		}
		var err error
		if label, err = field.Choose(n, l.sort, l.labels); l.add(at, err) {
			return nil, 0
		}
	}
	if !l.define(label, at) {
		return nil, 0
	}
	value := l.byLabel[label].value
	return &value, l.byLabel[label].size
}

// only refuses a second row for a definition that has one.
func (r *reader) only(sort, name string, rows []record) record {
	for _, again := range rows[1:] {
		r.addf(again.place(), "the %s %.80q is also defined at %s; keep one", sort, name, rows[0].place())
	}
	return rows[0]
}

func (r *reader) readFormat(name string, rows []record) (format rules.CustomFormat, size int, ok bool) {
	rec := r.only(formatHeader, name, rows)
	for _, e := range rec.entries {
		if e.role == ofRule && e.name != patternHeader {
			r.addf(e.at, "a format takes only a pattern, and no %s", e.name)
		}
	}
	format.Name = name
	format.Pattern, ok = r.text(rec, patternHeader)
	source, hasPattern := rec.find(patternHeader)
	_, renamed := rec.find(trueNameHeader)
	switch _, others := pattern.FindFormat(name); {
	case !hasPattern && (others != nil || !renamed): // a built-in one has a row only if another took its name
		r.addf(rec.place(), "the format %.80q needs a pattern", name)
		return format, 0, false
	case ok && hasPattern && !sqltext.HasReference(format.Pattern):
		for _, mistake := range field.Validate(r.limits.Suite, dq.Suite{Table: "any", Rules: []rules.Rule{rules.Matches("any", format)}}) {
			r.addf(source.at, "%s", mistake.Message)
			ok = false
		}
	}
	return format, len(format.Pattern), ok
}

func (r *reader) readTemplate(name string, rows []record) (rules.Template, int, bool) {
	spec, from := r.readRule(r.only(templateHeader, name, rows))
	return rules.Template{Name: name, Rule: spec}, from.size, r.spend(from.at, from.size, 1) && !from.flawed
}

func (r *reader) readElement(name string, rows []record) (element rules.Element, size int, ok bool) {
	element.Name, ok = name, true
	for _, rec := range rows {
		spec, from := r.readRule(rec)
		if !r.spend(from.at, from.size, 1) {
			return element, 0, false
		}
		element.Rules, size, ok = append(element.Rules, spec), size+from.size, ok && !from.flawed
	}
	return element, size, ok
}
