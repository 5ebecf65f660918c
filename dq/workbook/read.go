package workbook

import (
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/internal/formats/syntax"
	"github.com/assay/assay/dq/workbook/internal/xlsx"
	"github.com/assay/assay/rules"
)

// Read reads an .xlsx workbook, or one sheet that was saved as CSV. What is wrong with it is reported
// as an [*Error], and then nothing is returned.
func Read(from io.Reader, options ...Option) (File, error) {
	r := newReader(settingsOf(options))
	data, err := io.ReadAll(io.LimitReader(from, int64(min(r.budget.FileBytes, math.MaxInt-1))+1))
	if err != nil {
		return File{}, err
	}
	if r.add(place{}, r.open(data)) {
		return File{}, &Error{Mistakes: r.sorted()}
	}
	for i, name := range r.book.Sheets {
		if at := (place{sheet: name, order: i}); !r.stopped && !isOwn(name) {
			sheet, err := r.book.Sheet(i)
			r.stop(at, err)
			r.readSheet(at, sheet.Rows)
		}
	}
	f := File{Formats: r.formats.all(), Templates: r.templates.all(), Elements: r.elements.all()}
	f.Suites = r.buildSuites()
	if len(r.list)+len(f.Suites)+len(f.Formats)+len(f.Templates)+len(f.Elements) == 0 {
		r.addf(place{}, "the workbook has no rules; they stand one a row, under headers such as %s, %s and %s", tableHeader, columnHeader, kindHeader)
	}
	if len(r.list) > 0 {
		return File{}, &Error{Mistakes: r.sorted(), original: data, limits: r.limits}
	}
	for _, warning := range r.warnings.sorted() {
		r.warn(warning)
	}
	return f, nil
}

// ReadFile is [Read] for the file at a path.
func ReadFile(path string, options ...Option) (File, error) {
	f, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer f.Close()
	return Read(f, options...)
}

// reader is the state of one Read. It first sorts the rows of every sheet by what they belong to, so
// that a definition or a suite's settings may stand anywhere, and then builds the suites.
type reader struct {
	settings
	mistakes
	*vocabulary
	budget   *syntax.Budget
	book     *xlsx.Book
	warnings mistakes

	resembled map[string]*header // for each unknown header so far
	drafts    []*draft           // in the order of their first rows
	drafted   map[draftKey]*draft
	formats   library[rules.CustomFormat]
	templates library[rules.Template]
	elements  library[rules.Element]
	defining  int // how many definitions are being read, one inside another
}

func newReader(s settings) *reader {
	r := &reader{
		settings: s, vocabulary: newVocabulary(), budget: s.limits.budget(),
		mistakes: mistakes{seen: map[placedMistake]bool{}}, drafted: map[draftKey]*draft{}, resembled: map[string]*header{},
		warnings: mistakes{seen: map[placedMistake]bool{}},
	}
	r.openLibraries()
	return r
}

func (l Limits) budget() *syntax.Budget {
	return syntax.NewBudget(l.FileBytes, l.ExpandedBytes, l.Nesting)
}

func (r *reader) open(data []byte) (err error) {
	if len(data) > r.budget.FileBytes {
		return fmt.Errorf("the file passes the limit of %d bytes; split it, or raise the limit", r.budget.FileBytes)
	} else if r.book, err = openBook(data, r.budget); err != nil {
		return err
	}
	if written, _ := strconv.ParseFloat(r.book.Properties[versionProperty], 64); written > version {
		return fmt.Errorf("the workbook has version %v, and this program reads up to version %d; upgrade it", written, version)
	}
	return nil
}

// spend counts bytes against the limit on expansion, and reports whether reading may go on.
func (r *reader) spend(at place, size, times int) bool { return r.stop(at, r.book.Spend(size, times)) }

func (r *reader) addRecord(rec record) {
	if rec.has(ofDefinition) {
		r.addDefinition(rec)
	} else {
		r.addToSuite(rec)
	}
}

// node reads an entry's cell, and gives nil if it has a mistake.
func (r *reader) node(e entry) *field.Node {
	n, err := r.readCell(e.header, e.cell, r.budget.Nesting)
	if r.add(e.at, err) {
		return nil
	}
	return n
}

// text reads the entry under a header whose shape is text, if there is one.
func (r *reader) text(rec record, name string) (text string, ok bool) {
	e, found := rec.find(name)
	if !found {
		return "", true
	} else if n := r.node(e); n != nil {
		return n.Text, true
	}
	return "", false
}

// origin is where a rule, or a suite's own settings, came from.
type origin struct {
	at     place
	sound  []entry // those that were read without a mistake
	flawed bool    // something else was not
	size   int     // in bytes, with its definitions written out for each of its columns
}

// ruleBytes is about what a rule costs beside its text.
const ruleBytes = 1024

func (r *reader) readRule(rec record) (spec rules.Spec, from origin) {
	from = origin{at: rec.place(), flawed: rec.flawed}
	kind, _ := rec.find(kindHeader)
	for _, e := range rec.entries {
		if e.role != ofRule {
			continue
		}
		if e.name == columnHeader && r.isSchema(kind) {
			e.header = r.named["types"] // as a suite file has it
		}
		if size, ok := r.setRule(&spec, e); ok {
			from.sound, from.size = append(from.sound, e), from.size+size
		} else {
			from.flawed = true
		}
	}
	format, hasFormat := rec.find(formatHeader)
	if _, both := rec.find(patternHeader); both && hasFormat {
		r.addf(format.at, "give a format or a pattern, not both")
		from.flawed = true
	}
	if !from.flawed && spec.Kind == "" && spec.Template == nil && spec.Element == nil {
		advice := "if the row is a note, keep it in one cell that starts with #"
		if i := slices.IndexFunc(from.sound, func(e entry) bool { return r.named["suite."+e.name] != nil }); i >= 0 {
			advice = fmt.Sprintf("if %s is meant for the whole suite, put it under the header suite.%[1]s", from.sound[i].name)
		}
		r.addf(from.at, "the row has no kind, template or element; add one or, %s", advice)
		from.flawed = true
	}
	each := max(len(spec.Columns), 1)
	from.size = min(from.size+ruleBytes, r.budget.ExpandedBytes/each+1) * each
	return spec, from
}

func (r *reader) isSchema(kind entry) bool {
	word := fold(kind.cell.Text)
	return word == string(rules.KindSchema) || r.keywords[word] == string(rules.KindSchema)
}

// setRule also gives how many bytes the entry adds to the rule for each of its columns.
func (r *reader) setRule(spec *rules.Spec, e entry) (size int, ok bool) {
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
	if e.shape == field.Values && r.warn != nil {
		for _, w := range field.JoinedValues(n) {
			r.addWarning(e.at, w.Message)
		}
	}
	return size, !r.add(e.at, e.rule.Set(spec, n))
}

// originOf returns where the rule at an index of dq.Suite.Rules came from, or the suite's settings for -1.
func originOf(index int, settings origin, ofRules []origin) origin {
	if index < 0 {
		return settings
	}
	return ofRules[index]
}

// place returns the cell that sets a field. Without one, it returns the row, and false.
func (o origin) place(name string) (place, bool) {
	key := func(e entry) string { return strings.TrimPrefix(e.name, "suite.") }
	if e, ok := field.Place(name, o.sound, key); ok {
		return e.at, true
	}
	return o.at, false
}

// report adds a mistake at the cell that causes it, or else at the row.
func (r *reader) report(mistake dq.Mistake, from origin) {
	// A mistake without a place is most likely caused by a cell that could not be read.
	if at, placed := from.place(mistake.Field); placed || !from.flawed {
		r.addf(at, "%s", mistake.Message)
	}
}
