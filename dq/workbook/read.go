package workbook

import (
	"io"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/internal/formats/syntax"
	"github.com/assay/assay/dq/workbook/internal/xlsx"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// Read reads an .xlsx workbook, or one sheet that was saved as CSV. If the file has mistakes, Read returns an empty
// File and an [*Error] that lists them.
func Read(from io.Reader, options ...Option) (File, error) {
	r := newReader(settingsOf(options))
	data, err := io.ReadAll(io.LimitReader(from, int64(min(r.budget.FileBytes, math.MaxInt-1))+1))
	if err != nil {
		return File{}, err
	}
	if r.add(place{}, r.open(data)) {
		return File{}, r.rejection(nil)
	}
	for i, name := range r.book.Sheets {
		if at := (place{sheet: name, order: i}); !r.stopped && !isOwn(name) {
			sheet, err := r.book.Sheet(i)
			r.stop(at, err)
			r.readSheet(at, sheet.Rows)
		}
	}
	f := File{Formats: r.formats.all(), Templates: r.templates.all(), Elements: r.elements.all()}
	f.Suites, err = r.buildSuites()
	if err != nil {
		return File{}, err
	}
	if len(r.list)+len(f.Suites)+len(f.Formats)+len(f.Templates)+len(f.Elements) == 0 {
		r.addf(place{}, "the workbook has no rules; write one rule in each row, "+
			"under headers such as table, column and kind")
	}
	if len(r.list) > 0 {
		return File{}, r.rejection(data)
	}
	for _, warning := range r.warnings.sorted() {
		r.warn(warning.in(r.language))
	}
	return f, nil
}

// ReadFile is like [Read], but reads the file at path.
func ReadFile(path string, options ...Option) (File, error) {
	f, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer f.Close()
	return Read(f, options...)
}

// reader is the state of one call to Read. It first groups the rows of all sheets by their suite or definition, and
// then builds the suites. A definition or a suite's settings can therefore appear anywhere.
type reader struct {
	settings
	mistakes
	*vocabulary
	budget   *syntax.Budget
	book     *xlsx.Book
	warnings mistakes

	headerCounts map[Language]int
	resembled    map[string]likeness // by unknown header
	drafts       []*draft            // in the order of their first rows
	listed       []*draft            // those that have a row without a rule, in the order of the first such row
	drafted      map[draftKey]*draft
	formats      library[rules.CustomFormat]
	templates    library[rules.Template]
	elements     library[rules.Element]
	defining     int // the nesting depth of the definitions that are being read
}

func newReader(s settings) *reader {
	r := &reader{
		settings:     s,
		vocabulary:   newVocabulary(),
		budget:       s.limits.budget(),
		mistakes:     mistakes{seen: map[mistakeKey]bool{}},
		warnings:     mistakes{seen: map[mistakeKey]bool{}},
		drafted:      map[draftKey]*draft{},
		headerCounts: map[Language]int{},
		resembled:    map[string]likeness{},
	}
	r.openLibraries()
	return r
}

func (l Limits) budget() *syntax.Budget {
	return syntax.NewBudget(l.FileBytes, l.ExpandedBytes, l.Nesting)
}

// ofCell leaves room for several of the longest lists, because a cell of parameters can have them.
func (l Limits) ofCell() cellLimits {
	const lists = 10
	items := max(field.MostValues(l.Suite), field.MostValues(dq.Limits{}))
	return cellLimits{levels: l.budget().Nesting, items: lists * min(items, math.MaxInt32/lists-1)}
}

func (r *reader) open(data []byte) (err error) {
	if len(data) > r.budget.FileBytes {
		return phrase.Errorf("the file exceeds the limit of %d bytes; split it, or raise the limit", r.budget.FileBytes)
	}
	r.book, err = openBook(data, r.budget)
	if err != nil {
		return err
	}
	if written, _ := strconv.ParseFloat(r.book.Properties[versionProperty], 64); written > version {
		return phrase.Errorf("the workbook has version %v, and this program reads up to version %d; "+
			"upgrade the program", written, version)
	}
	return nil
}

// spend counts bytes against Limits.ExpandedBytes, and reports whether reading may continue.
func (r *reader) spend(at place, size, times int) bool { return r.stop(at, r.book.Spend(size, times)) }

func (r *reader) addRecord(rec record) {
	if rec.has(ofDefinition) {
		r.addDefinition(rec)
	} else {
		r.addToSuite(rec)
	}
}

// node parses an entry's cell. If the cell has a mistake, node records it and returns nil.
func (r *reader) node(e entry) *field.Node {
	n, err := r.readCell(e.header, e.cell, r.limits.ofCell())
	if r.add(e.at, err) {
		return nil
	}
	return n
}

// text returns the text under the named header, or "" if the row has none. It reports false if the cell has a
// mistake.
func (r *reader) text(rec record, name string) (text string, ok bool) {
	e, found := rec.find(name)
	if !found {
		return "", true
	}
	if n := r.node(e); n != nil {
		return n.Text, true
	}
	return "", false
}

// ruleBytes is the approximate memory that a rule uses in addition to its text.
const ruleBytes = 1024

// readRule reads the rule in a row. Its size is in bytes, with its definitions expanded for each of its columns.
func (r *reader) readRule(rec record) (spec rules.Spec, from origin, size int) {
	from = origin{at: rec.place(), incomplete: rec.incomplete}
	spec.Remarks = rec.remarks
	kind, _ := rec.find(kindHeader)
	for _, e := range field.ConditionsLast(rec.entries, entry.key) {
		if e.role != ofRule {
			continue
		}
		if e.name == columnHeader && r.isSchema(kind) {
			e.header = r.named["types"] // As in a suite file, a schema's columns have types.
		}
		if added, ok := r.setRule(&spec, e, &from.typed); ok {
			from.accepted = append(from.accepted, e)
			size += added
		} else {
			from.incomplete = true
		}
	}
	if !from.incomplete {
		from.incomplete = r.add(kind.at, from.typed.Settle(&spec, r.defining > 0))
	}
	format, hasFormat := rec.find(formatHeader)
	if _, both := rec.find(patternHeader); both && hasFormat {
		r.addf(format.at, "give a format or a pattern, not both")
		from.incomplete = true
	}
	if !from.incomplete && spec.Kind == "" && spec.Template == nil && spec.Element == nil {
		advice := phrase.Word("if the row is a note, keep it in one cell that starts with #")
		isAlsoSuiteField := func(e entry) bool { return r.named["suite."+e.name] != nil }
		if i := slices.IndexFunc(from.accepted, isAlsoSuiteField); i >= 0 {
			e := from.accepted[i]
			advice = phrase.New("if %s is meant for the whole suite, put it under the header %s",
				e.typed, languageOf(e.typed).header(r.named["suite."+e.name]))
		}
		r.addf(from.at, "the row has no kind, template or element; add one or, %s", advice)
		from.incomplete = true
	}
	each := max(len(spec.Columns), 1)
	size = min(size+ruleBytes, r.budget.ExpandedBytes/each+1) * each
	return spec, from, size
}

func (r *reader) isSchema(kind entry) bool {
	return r.kindOf(kind.cell.Text).Name == rules.KindSchema
}

// setRule stores an entry in spec. It returns how many bytes the entry adds to the rule for each of its columns.
func (r *reader) setRule(spec *rules.Spec, e entry, typed *field.Typed) (size int, ok bool) {
	n := r.node(e)
	switch {
	case n == nil:
		return 0, false
	case e.name == templateHeader:
		spec.Template, size = r.templates.use(n, e.at)
		return size, spec.Template != nil
	case e.name == elementHeader:
		spec.Element, size = r.elements.use(n, e.at)
		return size, spec.Element != nil
	case e.name == formatHeader:
		format, size := r.formats.use(n, e.at)
		if format != nil {
			spec.Format, spec.Pattern = rules.Format(format.Name), format.Pattern
		}
		return size, format != nil
	case e.name != columnHeader && e.name != "to.columns":
		size = len(e.cell.Text)
	}
	ok = !r.add(e.at, typed.SetRule(e.rule, spec, n))
	if r.warn != nil {
		for _, w := range typed.Warnings(e.rule, spec, n) {
			r.addWarning(e.at, w.Text())
		}
	}
	return size, ok
}
