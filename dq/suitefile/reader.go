package suitefile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/internal/formats/syntax"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// reader is the state of one call that reads files. It first parses them all, so that a definition
// can appear anywhere, and then builds the suites.
type reader struct {
	settings
	mistakes
	warnings   mistakes
	budget     *syntax.Budget
	unreadable bool  // a file could not be parsed, so definitions may be missing
	failure    error // of WithValidation

	ruleFields  []field.Field[rules.Spec]
	suiteFields []field.Field[dq.Suite]
	ruleKeys    map[string][]string // by parent key, which is "" for the top-level keys of a rule
	suiteKeys   map[string][]string // likewise

	documents []document
	defaults  []setting // from the files that have no suites
	formats   library[rules.CustomFormat]
	templates library[rules.Template]
	elements  library[rules.Element]
	defining  int // the nesting depth of the definitions that are being read
}

type document struct {
	root     *field.Node
	defaults []setting
	suites   []*field.Node
}

// setting is an entry of a mapping whose key is a keyword.
type setting struct {
	name string // the keyword in its standard spelling
	field.Entry
}

func newReader(options []Option) *reader {
	r := &reader{
		settings: settingsOf(options), mistakes: mistakes{found: map[Mistake]finding{}},
		warnings:   mistakes{found: map[Mistake]finding{}},
		ruleFields: field.OfRule(), suiteFields: field.OfSuite(),
	}
	r.budget = syntax.NewBudget(r.limits.FileBytes, r.limits.ExpandedBytes, r.limits.Nesting)
	r.ruleKeys = keysOf(r.ruleFields)
	r.ruleKeys[""] = append(r.ruleKeys[""], "template", "element")
	r.suiteKeys = keysOf(r.suiteFields)
	r.suiteKeys[""] = append(r.suiteKeys[""], "tables", "rules")
	r.openLibraries()
	return r
}

// keysOf returns the keys of fields, grouped by parent key. Top-level keys have the parent "".
func keysOf[T any](fields []field.Field[T]) map[string][]string {
	keys := map[string][]string{}
	for _, f := range fields {
		parent, name, nested := strings.Cut(f.Name, ".")
		if !slices.Contains(keys[""], parent) {
			keys[""] = append(keys[""], parent)
		}
		if nested {
			keys[parent] = append(keys[parent], name)
		}
	}
	return keys
}

func sizeOf(n *field.Node) int {
	size := syntax.NodeBytes + len(n.Text)
	for _, item := range n.Items {
		size += sizeOf(item)
	}
	for _, e := range n.Entries {
		size += sizeOf(e.Key) + sizeOf(e.Value)
	}
	return size
}

// spend counts bytes against Limits.ExpandedBytes, and reports whether reading may continue.
func (r *reader) spend(size int, at *field.Node) bool { return r.spendEach(size, 1, at) }

func (r *reader) spendEach(size, times int, at *field.Node) bool {
	if err := r.budget.Spend(size, times, at); err != nil {
		r.stop(err)
	}
	return !r.stopped
}

// within checks depth against Limits.Nesting, and reports whether reading may continue.
func (r *reader) within(depth int, at *field.Node) bool {
	if err := r.budget.Within(depth, at); err != nil {
		r.stop(err)
	}
	return !r.stopped
}

// settingsIn returns the entries of a mapping whose keys are in keys. It records a mistake for each other entry.
func (r *reader) settingsIn(n *field.Node, what phrase.Text, keys []string) (found []setting) {
	if n.Form != field.Map && !n.IsAbsent() {
		r.add(cmp.Or(field.ForeignKey(n), n.Wanted("the keys of %s, such as %s: ...,", what, keys[0])))
	}
	for _, e := range n.Entries {
		if r.stopped {
			break
		}
		name, err := field.Choose(e.Key, "key", keys)
		switch earlier, repeated := find(found, name); {
		case err != nil && r.add(field.ForeignKey(e.Key)):
		case err != nil && e.Value.Form == field.Blank:
			r.add(e.Key.Mistakef(
				"%v (inside { }, a value with a comma needs quotes, and a colon needs a space after it)", err))
		case r.add(err):
		case repeated:
			r.add(syntax.GivenTwice(e.Key, earlier.Key))
		default:
			found = append(found, setting{name, e})
		}
	}
	return found
}

func find(settings []setting, name string) (setting, bool) {
	if i := slices.IndexFunc(settings, func(s setting) bool { return s.name == name }); i >= 0 {
		return settings[i], true
	}
	return setting{}, false
}

// addDocument records the parts of a document, which finish reads later.
func (r *reader) addDocument(root *field.Node) {
	for _, e := range root.Entries { // Check the version first, because a newer version may have other keys.
		if strings.EqualFold(e.Key.Text, "version") && r.add(checkVersion(e.Value)) {
			r.unreadable = true
			return
		}
	}
	d := document{root: root}
	keys := strings.Fields("suites version defaults formats templates elements $schema")
	for _, s := range r.settingsIn(root, phrase.Word("a suite file"), keys) {
		switch s.name {
		case "formats":
			r.formats.declare(s.Value)
		case "templates":
			r.templates.declare(s.Value)
		case "elements":
			r.elements.declare(s.Value)
		case "defaults":
			d.defaults = r.settingsIn(s.Value, phrase.Plain("defaults"), defaultKeys(r.suiteFields))
		case "suites":
			d.suites = listIn(s.Value)
		}
	}
	r.documents = append(r.documents, d)
	if len(d.suites) == 0 {
		r.shareDefaults(d.defaults)
	}
}

// listIn returns the items of a list. An absent node has no items, and a single value is a list of one.
func listIn(n *field.Node) []*field.Node {
	if n.IsAbsent() {
		return nil
	}
	return n.AsList()
}

func checkVersion(n *field.Node) error {
	v, _ := expect.TypeNumber.Parse(n.Text)
	switch number, _ := strconv.ParseFloat(v.String(), 64); {
	case number > version:
		return n.Mistakef("the file has version %s, and this program reads up to version %d; upgrade the program",
			n.Text, version)
	case number != version:
		return n.Wanted("the version %d", version)
	}
	return nil
}

func (r *reader) finish() (File, error) {
	f := File{Formats: r.formats.all(), Templates: r.templates.all(), Elements: r.elements.all()}
	taken := map[identity]*field.Node{}
	for _, d := range r.documents {
		for _, n := range d.suites {
			if r.stopped {
				break
			}
			for _, s := range r.readSuite(n, d.defaults) {
				if first := taken[identify(s)]; first != nil && nameOf(s) != "" {
					r.add(n.Mistakef("the suite at %s is also named %q, so they would share a history; "+
						"rename one", syntax.Place(first, n), nameOf(s)))
				}
				taken[identify(s)] = n
				f.Suites = append(f.Suites, s)
			}
		}
	}
	if r.failure != nil {
		return File{}, r.failure
	}
	if r.count == 0 && len(f.Suites)+len(f.Formats)+len(f.Templates)+len(f.Elements) == 0 {
		r.add(r.documents[0].root.Mistakef("the file has no suites and no definitions"))
	}
	if err := r.err(r.language); err != nil {
		return File{}, err
	}
	for _, warning := range r.warnings.in(r.language) {
		r.warn(warning)
	}
	return f, nil
}
