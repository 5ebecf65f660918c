package workbook

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"strconv"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/pattern"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// Write writes f as an .xlsx workbook with drop-down lists and a guide. The workbook contains the suites, the
// definitions that they use, and any other definitions that f lists. Reading it returns equal suites, with each
// rule as a [rules.Spec].
//
// If a suite is invalid, Write writes nothing and returns an error that matches [dq.ErrInvalid].
func (f File) Write(to io.Writer, options ...Option) error {
	w, err := newWriter(settingsOf(options))
	if err == nil {
		err = w.addFile(f)
	}
	if err != nil {
		return w.language.translate(phrase.Errorf("the workbook would be %w: %w", dq.ErrInvalid, err))
	}
	return w.save(to, false)
}

// WriteBlank writes an empty workbook to fill in. It has every column, with the less common ones folded away,
// drop-down lists, an example of each kind of rule, and a guide to the kinds and the columns.
func WriteBlank(to io.Writer, options ...Option) error {
	w, err := newWriter(settingsOf(options))
	if err != nil {
		return phrase.Errorf("the workbook would be %w: %w", dq.ErrInvalid, err)
	}
	return w.save(to, true)
}

// row is the text of a row's cells, by the names of their headers.
type row map[string]string

// writer converts suites to rows, and collects the definitions that they use.
type writer struct {
	settings
	*vocabulary
	rules, suites, definitions []row

	registry map[definitionKey][]*registered
	labels   map[definitionKey]bool // the labels that are in use
	depth    int                    // the nesting depth of the definitions that are being written
}

type definitionKey struct{ category, name string }

type registered struct {
	value any
	label string
	done  bool
}

func newWriter(s settings) (*writer, error) {
	w := &writer{
		settings:   s,
		vocabulary: newVocabulary(),
		registry:   map[definitionKey][]*registered{},
		labels:     map[definitionKey]bool{},
	}
	return w, nearest.OneOf(phrase.Word("the language"), s.language, English, Chinese)
}

func (w *writer) addFile(f File) error {
	errs := []error{
		register(f.Formats, func(f rules.CustomFormat) string { return f.Name }, w.format),
		register(f.Templates, func(t rules.Template) string { return t.Name }, w.template),
		register(f.Elements, func(e rules.Element) string { return e.Name }, w.element),
	}
	nameCounts := map[string]int{}
	taken := map[identity]bool{}
	for _, s := range f.Suites {
		nameCounts[caseless(nameOf(s))]++
		if taken[identify(s)] {
			errs = append(errs, phrase.Errorf("two suites are named %q, so they would share a history", nameOf(s)))
		}
		taken[identify(s)] = true
	}
	for i, s := range f.Suites {
		key := ""
		if nameCounts[caseless(nameOf(s))] > 1 {
			key = strconv.Itoa(i + 1)
		}
		if err := s.Validate(dq.WithLimits(w.limits.Suite)); err != nil {
			errs = append(errs, err)
		} else if err := w.addSuite(s, key); err != nil {
			errs = append(errs, phrase.Errorf("suite %q: %w", nameOf(s), err))
		}
	}
	return errors.Join(errs...)
}

// register adds the definitions that a File lists to the registry. It is an error if two of them have the same
// name.
func register[T any](values []T, name func(T) string, refer func(T) (string, error)) error {
	var errs []error
	for _, value := range values {
		label, err := refer(value)
		if err == nil && label != writeText(name(value)) {
			err = phrase.Errorf("two different definitions are named %q; rename one", name(value))
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func (w *writer) addSuite(s dq.Suite, key string) error {
	settings, err := cellsOf(w, &s, func(h *header) field.Field[dq.Suite] { return h.suite })
	if err != nil {
		return err
	}
	if key != "" {
		settings[suiteKeyHeader] = key
	}
	listed := maps.Clone(settings)
	listed.addRemarks(s.Remarks)
	w.suites = append(w.suites, listed)
	for i, rule := range s.Rules {
		cells, err := w.rule(rule.Spec())
		if err != nil {
			return phrase.Errorf("rule number %d: %w", i+1, err)
		}
		for name, text := range settings {
			if w.named[name].role == namesSuite {
				cells[name] = text
			}
		}
		w.rules = append(w.rules, cells)
	}
	return nil
}

func cellsOf[T any](w *writer, from *T, fieldOf func(*header) field.Field[T]) (row, error) {
	cells := row{}
	for _, h := range w.headers {
		get := fieldOf(h).Get
		if get == nil {
			continue
		}
		n, err := get(from)
		if err != nil {
			return nil, phrase.Errorf("%s: %w", h.name, err)
		}
		if n != nil {
			cells[h.name] = w.language.writeCell(h, n)
		}
	}
	return cells, nil
}

func (w *writer) rule(s rules.Spec) (row, error) {
	if s.Kind == "" && s.Template == nil && s.Element == nil {
		return nil, phrase.Errorf("a rule has no kind, template or element")
	}
	format := rules.CustomFormat{Name: string(s.Format), Pattern: s.Pattern}
	if s.Format != "" {
		s.Pattern = ""
	}
	cells, err := cellsOf(w, &s, func(h *header) field.Field[rules.Spec] { return h.rule })
	if err != nil {
		return nil, err
	}
	cells.addRemarks(s.Remarks)
	if s.Format != "" {
		cells[formatHeader], err = w.format(format)
	}
	if err == nil && s.Template != nil {
		cells[templateHeader], err = w.template(*s.Template)
	}
	if err == nil && s.Element != nil {
		cells[elementHeader], err = w.element(*s.Element)
	}
	return cells, err
}

// refer returns the cell text that refers to a definition, and writes the definition's rows if it is new.
func (w *writer) refer(
	category phrase.Format, name string, value any, write func(renamed bool) ([]row, error),
) (string, error) {
	key := definitionKey{category, name}
	for _, known := range w.registry[key] {
		if !reflect.DeepEqual(known.value, value) {
			continue
		}
		if !known.done {
			return "", phrase.Errorf("the %s %q uses itself", phrase.Word(category), name)
		}
		return writeText(known.label), nil
	}
	if most := w.limits.budget().Nesting; w.depth == most {
		return "", phrase.Errorf("templates and elements exceed the limit of %d levels of nesting", most)
	}
	s := &registered{value: value, label: name}
	for n := max(len(w.registry[key]), 1) + 1; w.labels[definitionKey{category, s.label}]; n++ {
		s.label = fmt.Sprintf("%s (%d)", name, n)
	}
	w.labels[definitionKey{category, s.label}] = true
	w.registry[key] = append(w.registry[key], s)
	w.depth++
	rows, err := write(s.label != name)
	w.depth--
	s.done = true
	if err != nil {
		return "", phrase.Errorf("%s %q: %w", phrase.Word(category), name, err)
	}
	for _, cells := range rows {
		cells[definesHeader(category)] = writeText(s.label)
		if s.label != name {
			cells[realNameHeader] = writeText(name)
		}
	}
	w.definitions = append(w.definitions, rows...)
	return writeText(s.label), nil
}

func (w *writer) format(f rules.CustomFormat) (string, error) {
	return w.refer(formatHeader, f.Name, f, func(renamed bool) ([]row, error) {
		switch _, others := pattern.FindFormat(f.Name); {
		case f.Pattern != "":
			return []row{{patternHeader: writeText(f.Pattern)}}, nil
		case others != nil:
			return nil, phrase.Errorf("it is not built in, and has no pattern")
		case renamed:
			return []row{{}}, nil
		}
		return nil, nil
	})
}

func (w *writer) template(t rules.Template) (string, error) {
	return w.refer(templateHeader, t.Name, t, func(bool) ([]row, error) {
		cells, err := w.rule(t.Rule)
		return []row{cells}, err
	})
}

func (w *writer) element(e rules.Element) (string, error) {
	return w.refer(elementHeader, e.Name, e, func(bool) (rows []row, err error) {
		if len(e.Rules) == 0 {
			return nil, phrase.Errorf("it has no rules")
		}
		for i := 0; err == nil && i < len(e.Rules); i++ {
			rows = append(rows, nil)
			rows[i], err = w.rule(e.Rules[i])
		}
		return rows, err
	})
}
