package suitefile

import (
	"errors"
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
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// WriteYAML writes f as one self-contained YAML file. The file contains the suites, the definitions that they use,
// and any other definitions that f lists. Reading the file returns equal suites if they are valid, with each rule
// as a [rules.Spec].
//
// If any part cannot be written, such as a nil rule, WriteYAML writes nothing and returns an error that matches
// [dq.ErrInvalid].
func (f File) WriteYAML(w io.Writer) error { return f.write(w, encodeYAML) }

// WriteJSON is like [File.WriteYAML], but writes JSON.
func (f File) WriteJSON(w io.Writer) error { return f.write(w, encodeJSON) }

func (f File) write(w io.Writer, encode func(*field.Node) ([]byte, error)) error {
	root, err := newWriter().file(f)
	if err != nil {
		return phrase.Errorf("the suites are %w: %w", dq.ErrInvalid, err)
	}
	data, err := encode(root)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

// writer converts suites to nodes, and collects the definitions that they use.
type writer struct {
	ruleFields  []field.Field[rules.Spec]
	suiteFields []field.Field[dq.Suite]
	formats     registry[rules.CustomFormat]
	templates   registry[rules.Template]
	elements    registry[rules.Element]
	depth       int // the nesting depth of the definitions that are being written
}

func newWriter() *writer {
	return &writer{
		ruleFields:  field.OfRule(),
		suiteFields: field.OfSuite(),
		formats:     registry[rules.CustomFormat]{},
		templates:   registry[rules.Template]{},
		elements:    registry[rules.Element]{},
	}
}

// registry holds the definitions that rules refer to by name.
type registry[T any] map[string]*registered[T]

type registered[T any] struct {
	value T
	body  *field.Node // nil for a built-in format
	done  bool
}

// refer returns the node that a rule uses to refer to a definition. This is its name or, if a different definition
// already has that name, the whole definition inline.
func (s registry[T]) refer(
	name string, value T, bodyKey string, write func(T) (*field.Node, error),
) (*field.Node, error) {
	first := s[name]
	switch same := first != nil && reflect.DeepEqual(first.value, value); {
	case same && !first.done:
		return nil, phrase.Errorf("%q uses itself", name)
	case same:
		return field.Word(name), nil
	case first == nil:
		s[name] = &registered[T]{value: value}
	}
	body, err := write(value)
	if first == nil {
		s[name].body = body
		s[name].done = true
		return field.Word(name), err
	}
	inline := mapping().Add("name", field.Word(name))
	if body != nil {
		inline.Add(bodyKey, body)
	}
	return inline, err
}

// defined returns the definitions that are not built in, sorted by name.
func (s registry[T]) defined() (values []T) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if s[name].body != nil {
			values = append(values, s[name].value)
		}
	}
	return values
}

func (s registry[T]) addTo(root *field.Node, key string) {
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
	errs := slices.Concat(
		register(f.Formats, w.format),
		register(f.Templates, w.template),
		register(f.Elements, w.element),
	)
	suites := &field.Node{Form: field.List}
	for _, s := range f.Suites {
		n, err := w.suite(s)
		suites.Items = append(suites.Items, n)
		if err != nil {
			errs = append(errs, phrase.Errorf("suite %q: %w", nameOf(s), err))
		}
	}
	versionNode := &field.Node{Form: field.Plain, Text: strconv.Itoa(version), Type: expect.TypeNumber}
	root := mapping().Add("version", versionNode)
	w.formats.addTo(root, "formats")
	w.templates.addTo(root, "templates")
	w.elements.addTo(root, "elements")
	if len(suites.Items) > 0 {
		root.Add("suites", suites)
	}
	return root, errors.Join(errs...)
}

// register adds the definitions that a File lists to their registry.
func register[T any](list []T, refer func(T) (*field.Node, error)) (errs []error) {
	for _, value := range list {
		use, err := refer(value)
		if err == nil && use.Form == field.Map {
			err = phrase.Errorf("two different definitions are named %q; rename one", use.Entries[0].Value.Text)
		}
		errs = append(errs, err)
	}
	return errs
}

func (w *writer) suite(s dq.Suite) (*field.Node, error) {
	n := mapping()
	list := &field.Node{Form: field.List}
	if err := addFields(n, w.suiteFields, &s); err != nil {
		return nil, err
	}
	for i, rule := range s.Rules {
		if isNil(rule) {
			return nil, phrase.Errorf("rule number %d is nil", i+1)
		}
		item, err := w.rule(rule.Spec())
		if err != nil {
			return nil, phrase.Errorf("rule number %d: %w", i+1, err)
		}
		list.Items = append(list.Items, item)
	}
	if len(list.Items) == 0 && s.Monitor != nil {
		return n, nil
	}
	return n.Add("rules", list), nil
}

func addFields[T any](n *field.Node, fields []field.Field[T], from *T) error {
	for _, f := range fields {
		value, err := f.Get(from)
		if err != nil {
			return phrase.Errorf("%s: %w", f.Name, err)
		}
		if value == nil {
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
		last := &n.Entries[len(n.Entries)-1]
		if last.Value.Form != field.Map { // A key of its own makes the parent's "true" needless.
			last.Value = mapping()
		}
		last.Value.Add(name, value)
	}
	return nil
}

func (w *writer) rule(s rules.Spec) (*field.Node, error) {
	const maxDepth = 100
	w.depth++
	if w.depth > maxDepth+1 {
		return nil, phrase.Errorf("templates and elements exceed the limit of %d levels of nesting", maxDepth)
	}
	defer func() { w.depth-- }()
	n := mapping()
	if s.Template != nil {
		use, err := w.template(*s.Template)
		if err != nil {
			return nil, err
		}
		n.Add("template", use)
	}
	if s.Element != nil {
		use, err := w.element(*s.Element)
		if err != nil {
			return nil, err
		}
		n.Add("element", use)
	}
	format := rules.CustomFormat{Name: string(s.Format), Pattern: s.Pattern}
	if s.Format != "" {
		s.Pattern = ""
	}
	err := addFields(n, w.ruleFields, &s)
	i := slices.IndexFunc(n.Entries, func(e field.Entry) bool { return e.Key.Text == "format" })
	if i >= 0 && err == nil {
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
			return nil, phrase.Errorf("the format %q is not built in, and has no pattern", f.Name)
		}
		return nil, nil
	})
}

func (w *writer) template(t rules.Template) (*field.Node, error) {
	return w.templates.refer(t.Name, t, "rule", func(t rules.Template) (*field.Node, error) {
		return w.rule(t.Rule)
	})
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
