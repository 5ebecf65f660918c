package suitefile

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/pattern"
	"github.com/assay/assay/rules"
)

// WriteYAML writes the suites, the definitions that they use and any others that f lists, as one file
// that needs no other. Valid suites read back equal, each rule as its [rules.Spec]. If something cannot
// be written, such as a nil rule, nothing is, and the error matches [dq.ErrInvalid].
func (f File) WriteYAML(w io.Writer) error { return f.write(w, encodeYAML) }

// WriteJSON is [File.WriteYAML] in JSON.
func (f File) WriteJSON(w io.Writer) error { return f.write(w, encodeJSON) }

func (f File) write(w io.Writer, encode func(*field.Node) ([]byte, error)) error {
	root, err := newWriter().file(f)
	if err != nil {
		return fmt.Errorf("the suites are %w: %w", dq.ErrInvalid, err)
	}
	data, err := encode(root)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

// writer turns suites into nodes, and gathers the definitions that they use.
type writer struct {
	ruleFields  []field.Field[rules.Spec]
	suiteFields []field.Field[dq.Suite]
	formats     shelf[rules.CustomFormat]
	templates   shelf[rules.Template]
	elements    shelf[rules.Element]
	depth       int // of definitions inside definitions
}

func newWriter() *writer {
	return &writer{
		ruleFields: field.OfRule(), suiteFields: field.OfSuite(),
		formats: shelf[rules.CustomFormat]{}, templates: shelf[rules.Template]{}, elements: shelf[rules.Element]{},
	}
}

// shelf holds the definitions that go by their names.
type shelf[T any] map[string]*shelved[T]

type shelved[T any] struct {
	value T
	body  *field.Node // nil for a built-in format
	done  bool
}

// refer gives what stands for a definition where it is used: its name or, if another has that name,
// all of it.
func (s shelf[T]) refer(name string, value T, bodyKey string, write func(T) (*field.Node, error)) (*field.Node, error) {
	first := s[name]
	switch same := first != nil && reflect.DeepEqual(first.value, value); {
	case same && !first.done:
		return nil, fmt.Errorf("%q uses itself", name)
	case same:
		return field.Word(name), nil
	case first == nil:
		s[name] = &shelved[T]{value: value}
	}
	body, err := write(value)
	if first == nil {
		s[name].body, s[name].done = body, true
		return field.Word(name), err
	}
	inPlace := mapping().Add("name", field.Word(name))
	if body != nil {
		inPlace.Add(bodyKey, body)
	}
	return inPlace, err
}

// defined lists, by name, the definitions that are not built in.
func (s shelf[T]) defined() (values []T) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if s[name].body != nil {
			values = append(values, s[name].value)
		}
	}
	return values
}

func (s shelf[T]) addTo(root *field.Node, key string) {
	n := mapping()
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if body := s[name].body; body != nil {
			n.Add(name, body)
		}
	}
	if len(n.Entries) > 0 {
		root.Add(key, n)
	}
}

func mapping() *field.Node { return &field.Node{Form: field.Map} }

func (w *writer) file(f File) (*field.Node, error) {
	errs := slices.Concat(define(f.Formats, w.format), define(f.Templates, w.template), define(f.Elements, w.element))
	suites := &field.Node{Form: field.List}
	for _, s := range f.Suites {
		n, err := w.suite(s)
		if suites.Items = append(suites.Items, n); err != nil {
			errs = append(errs, fmt.Errorf("suite %q: %w", nameOf(s), err))
		}
	}
	root := mapping().Add("version", &field.Node{Form: field.Plain, Text: strconv.Itoa(version), Type: expect.TypeNumber})
	w.formats.addTo(root, "formats")
	w.templates.addTo(root, "templates")
	w.elements.addTo(root, "elements")
	if len(suites.Items) > 0 {
		root.Add("suites", suites)
	}
	return root, errors.Join(errs...)
}

// define shelves the definitions that a file lists.
func define[T any](list []T, refer func(T) (*field.Node, error)) (errs []error) {
	for _, value := range list {
		use, err := refer(value)
		if err == nil && use.Form == field.Map {
			err = fmt.Errorf("two different definitions are named %q; rename one", use.Entries[0].Value.Text)
		}
		errs = append(errs, err)
	}
	return errs
}

func (w *writer) suite(s dq.Suite) (*field.Node, error) {
	n, list := mapping(), &field.Node{Form: field.List}
	if err := addFields(n, w.suiteFields, &s); err != nil {
		return nil, err
	}
	for i, rule := range s.Rules {
		if isNil(rule) {
			return nil, fmt.Errorf("rule number %d is nil", i+1)
		}
		item, err := w.rule(rule.Spec())
		if err != nil {
			return nil, fmt.Errorf("rule number %d: %w", i+1, err)
		}
		list.Items = append(list.Items, item)
	}
	return n.Add("rules", list), nil
}

func addFields[T any](n *field.Node, fields []field.Field[T], from *T) error {
	for _, f := range fields {
		value, err := f.Get(from)
		if err != nil {
			return fmt.Errorf("%s: %w", f.Name, err)
		} else if value == nil {
			continue
		}
		parent, name, nested := strings.Cut(f.Name, ".")
		if !nested {
			n.Add(f.Name, value)
			continue
		}
		if len(n.Entries) == 0 || n.Entries[len(n.Entries)-1].Key.Text != parent {
			n.Add(parent, mapping())
		}
		n.Entries[len(n.Entries)-1].Value.Add(name, value)
	}
	return nil
}

func (w *writer) rule(s rules.Spec) (*field.Node, error) {
	const maxDepth = 100
	if w.depth++; w.depth > maxDepth+1 {
		return nil, fmt.Errorf("templates and elements pass the limit of %d levels of nesting", maxDepth)
	}
	defer func() { w.depth-- }()
	n := mapping()
	if s.Template != nil {
		use, err := w.template(*s.Template)
		if n.Add("template", use); err != nil {
			return nil, err
		}
	}
	if s.Element != nil {
		use, err := w.element(*s.Element)
		if n.Add("element", use); err != nil {
			return nil, err
		}
	}
	format := rules.CustomFormat{Name: string(s.Format), Pattern: s.Pattern}
	if s.Format != "" {
		s.Pattern = ""
	}
	err := addFields(n, w.ruleFields, &s)
	if i := slices.IndexFunc(n.Entries, func(e field.Entry) bool { return e.Key.Text == "format" }); i >= 0 && err == nil {
		n.Entries[i].Value, err = w.format(format)
	}
	return n, err
}

func (w *writer) format(f rules.CustomFormat) (*field.Node, error) {
	return w.formats.refer(f.Name, f, "pattern", func(f rules.CustomFormat) (*field.Node, error) {
		if f.Pattern != "" {
			return field.Word(f.Pattern), nil
		}
		if _, others := pattern.FindFormat(f.Name); others != nil {
			return nil, fmt.Errorf("the format %q is not built in, and has no pattern", f.Name)
		}
		return nil, nil
	})
}

func (w *writer) template(t rules.Template) (*field.Node, error) {
	return w.templates.refer(t.Name, t, "rule", func(t rules.Template) (*field.Node, error) { return w.rule(t.Rule) })
}

func (w *writer) element(e rules.Element) (*field.Node, error) {
	return w.elements.refer(e.Name, e, "rules", func(e rules.Element) (*field.Node, error) {
		list := &field.Node{Form: field.List}
		for _, spec := range e.Rules {
			item, err := w.rule(spec)
			if err != nil {
				return nil, err
			}
			list.Items = append(list.Items, item)
		}
		return list, nil
	})
}
