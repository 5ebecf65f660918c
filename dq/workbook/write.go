package workbook

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/pattern"
	"github.com/assay/assay/rules"
)

// Write writes the suites, the definitions that they use and any others that f lists, as an .xlsx
// workbook with drop-down lists and a guide. The suites read back equal, each rule as its
// [rules.Spec]. If one is not valid, nothing is written, and the error matches [dq.ErrInvalid].
func (f File) Write(to io.Writer, options ...Option) error {
	w, err := newWriter(settingsOf(options))
	if err == nil {
		err = w.addFile(f)
	}
	if err != nil {
		return fmt.Errorf("the workbook would be %w: %w", dq.ErrInvalid, err)
	}
	return w.save(to, false)
}

// WriteBlank writes a workbook to be filled in: every column, drop-down lists, an example of each
// kind of rule, and a guide to the kinds and the columns.
func WriteBlank(to io.Writer, options ...Option) error {
	w, err := newWriter(settingsOf(options))
	if err != nil {
		return fmt.Errorf("the workbook would be %w: %w", dq.ErrInvalid, err)
	}
	return w.save(to, true)
}

// row is the text of a row's cells, by the names of their headers.
type row map[string]string

// writer turns suites into rows, and gathers the definitions that they use.
type writer struct {
	settings
	*vocabulary
	rules, suites, definitions []row

	shelves map[shelfKey][]*shelved
	labels  map[shelfKey]bool // that are taken
	depth   int               // of definitions inside definitions
}

type shelfKey struct{ sort, name string }

type shelved struct {
	value any
	label string
	done  bool
}

func newWriter(s settings) (*writer, error) {
	w := &writer{settings: s, vocabulary: newVocabulary(), shelves: map[shelfKey][]*shelved{}, labels: map[shelfKey]bool{}}
	return w, nearest.OneOf("the language", s.language, English, Chinese)
}

func (w *writer) addFile(f File) error {
	errs := []error{
		list(f.Formats, func(f rules.CustomFormat) string { return f.Name }, w.format),
		list(f.Templates, func(t rules.Template) string { return t.Name }, w.template),
		list(f.Elements, func(e rules.Element) string { return e.Name }, w.element),
	}
	namesakes, taken := map[string]int{}, map[identity]bool{}
	for _, s := range f.Suites {
		if namesakes[caseless(nameOf(s))]++; taken[identify(s)] {
			errs = append(errs, fmt.Errorf("two suites are named %q, so they would share a history", nameOf(s)))
		}
		taken[identify(s)] = true
	}
	for i, s := range f.Suites {
		key := ""
		if namesakes[caseless(nameOf(s))] > 1 {
			key = strconv.Itoa(i + 1)
		}
		if err := s.Validate(dq.WithLimits(w.limits.Suite)); err != nil {
			errs = append(errs, err)
		} else if err := w.addSuite(s, key); err != nil {
			errs = append(errs, fmt.Errorf("suite %q: %w", nameOf(s), err))
		}
	}
	return errors.Join(errs...)
}

// list shelves the definitions that a file lists, each of which must keep its name.
func list[T any](values []T, name func(T) string, refer func(T) (string, error)) error {
	var errs []error
	for _, value := range values {
		label, err := refer(value)
		if err == nil && label != writeText(name(value)) {
			err = fmt.Errorf("two different definitions are named %q; rename one", name(value))
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func (w *writer) addSuite(s dq.Suite, key string) error {
	settings, err := cellsOf(w, &s, func(h *header) field.Field[dq.Suite] { return h.suite })
	if err != nil {
		return err
	} else if key != "" {
		settings[suiteKeyHeader] = key
	}
	w.suites = append(w.suites, settings)
	for i, rule := range s.Rules {
		cells, err := w.rule(rule.Spec())
		if err != nil {
			return fmt.Errorf("rule number %d: %w", i+1, err)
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
		if get := fieldOf(h).Get; get == nil {
			continue
		} else if n, err := get(from); err != nil {
			return nil, fmt.Errorf("%s: %w", h.name, err)
		} else if n != nil {
			cells[h.name] = w.language.writeCell(h, n)
		}
	}
	return cells, nil
}

func (w *writer) rule(s rules.Spec) (row, error) {
	if s.Kind == "" && s.Template == nil && s.Element == nil {
		return nil, errors.New("a rule has no kind, template or element")
	}
	format := rules.CustomFormat{Name: string(s.Format), Pattern: s.Pattern}
	if s.Format != "" {
		s.Pattern = ""
	}
	cells, err := cellsOf(w, &s, func(h *header) field.Field[rules.Spec] { return h.rule })
	if err == nil && s.Format != "" {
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

// refer gives the cell that stands for a definition, and writes its rows if it is new.
func (w *writer) refer(sort, name string, value any, write func(renamed bool) ([]row, error)) (string, error) {
	key := shelfKey{sort, name}
	for _, known := range w.shelves[key] {
		if same := reflect.DeepEqual(known.value, value); same && !known.done {
			return "", fmt.Errorf("the %s %q uses itself", sort, name)
		} else if same {
			return writeText(known.label), nil
		}
	}
	if most := w.limits.budget().Nesting; w.depth == most {
		return "", fmt.Errorf("templates and elements pass the limit of %d levels of nesting", most)
	}
	s := &shelved{value: value, label: name}
	for n := max(len(w.shelves[key]), 1) + 1; w.labels[shelfKey{sort, s.label}]; n++ {
		s.label = fmt.Sprintf("%s (%d)", name, n)
	}
	w.labels[shelfKey{sort, s.label}], w.shelves[key] = true, append(w.shelves[key], s)
	w.depth++
	rows, err := write(s.label != name)
	w.depth, s.done = w.depth-1, true
	if err != nil {
		return "", fmt.Errorf("%s %q: %w", sort, name, err)
	}
	for _, cells := range rows {
		if cells[definesPrefix+sort] = writeText(s.label); s.label != name {
			cells[trueNameHeader] = writeText(name)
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
			return nil, errors.New("it is not built in, and has no pattern")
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
			return nil, errors.New("it has no rules")
		}
		for i := 0; err == nil && i < len(e.Rules); i++ {
			rows = append(rows, nil)
			rows[i], err = w.rule(e.Rules[i])
		}
		return rows, err
	})
}
