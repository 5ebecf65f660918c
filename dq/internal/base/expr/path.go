package expr

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
)

const (
	everyItem = "[*]"
	maxSteps  = 32
)

// step is a key, or every item of a list.
type step struct {
	key     string
	isItems bool
}

var stepText = regexp.MustCompile(`^(?:\[\*\]|\.(?:"(?:[^"]|"")*"|[^.\["]+))`)

// PathKey returns a key as it is written in a path.
func PathKey(key string) string {
	if key == "" || strings.ContainsAny(key, `.["`) {
		return `"` + strings.ReplaceAll(key, `"`, `""`) + `"`
	}
	return key
}

func (s step) String() string {
	if s.isItems {
		return everyItem
	}
	return "." + PathKey(s.key)
}

// parseSteps reads what follows the column in a path.
func parseSteps(text string) (steps []step, ok bool) {
	for text != "" && len(steps) < maxSteps {
		found := stepText.FindString(text)
		switch {
		case found == "":
			return nil, false
		case found == everyItem:
			steps = append(steps, step{isItems: true})
		case found[1] == '"':
			steps = append(steps, step{key: strings.ReplaceAll(found[2:len(found)-1], `""`, `"`)})
		default:
			steps = append(steps, step{key: found[1:]})
		}
		text = text[len(found):]
	}
	return steps, text == ""
}

// Prefixes lists a name, and the columns and paths that it could be a path into.
func Prefixes(name string) []string {
	all := []string{name}
	for i, c := range name {
		if c == '.' || c == '[' {
			all = append(all, name[:i])
		}
	}
	return all
}

// level is a list that a path goes through.
type level struct {
	list, item *Expr
	isWrong    *Expr // there is a value, but it is not a list
}

// walk is a path that has been followed part of the way.
type walk struct {
	table   *Table
	name    string // in its canonical spelling
	value   *Expr
	present *Expr // nil if the path is always there
	// listPresent is true for a row that has the first list.
	listPresent *Expr
	broken      *Expr // since the last level, text had to be JSON and was not
	levels      []level
}

// path finds the column that a name is a path into. It returns nil if the name is not a path.
func (t *Table) path(name string) (*Expr, error) {
	const longestRoot = 1024 // Trying every dot in a very long name would take quadratic time.
	for end := min(len(name)-1, longestRoot); end > 0; end-- {
		root, rest := name[:end], name[end:]
		if !strings.ContainsAny(rest[:1], ".[") || (t.AnyColumn != nil && strings.ContainsAny(root, ".[")) {
			continue
		}
		column, err := t.stored(root)
		if err != nil {
			continue
		}
		steps, ok := parseSteps(rest)
		if !ok {
			return nil, cause.Errorf(reason.MissingColumn, cause.Details{"table": t.Title(), "column": name},
				"%q is neither a column of %s nor a path; a path has up to %d steps, which are .key or [*]",
				name, t.Title(), maxSteps)
		}
		return t.follow(column, steps)
	}
	return nil, nil
}

func (t *Table) follow(column *Expr, steps []step) (*Expr, error) {
	if t.AnyColumn != nil { // The rule tests whether any row has the whole path instead.
		column = column.optional()
	}
	w := &walk{table: t, name: column.Text, value: column}
	for _, s := range steps {
		w.openDocument()
		var err error
		if s.isItems {
			err = w.intoItems()
		} else {
			err = w.intoKey(s.key)
		}
		if err != nil {
			return nil, err
		}
	}
	return w.column(), nil
}

func (e *Expr) optional() *Expr {
	column := Column(e.Text, e.Type)
	column.Optional = true
	column.key += "?" // A rule that needs the column must not share the work of one that does not.
	return column
}

// openDocument reads the value as JSON if it is text.
func (w *walk) openDocument() {
	t := w.value.Type
	isText := (t.Kind == dialect.Text && t.Subtype == "") || w.table.isBytes(t)
	isUntypedColumn := w.value.Op == dialect.OpName && (t.Kind == dialect.Dynamic || w.value.Varies)
	if !isText && !isUntypedColumn && t.Subtype != dialect.JSON {
		return
	}
	version := ""
	if isText {
		version = w.table.Version()
	}
	document := New(dialect.OpJSON, jsonType, version, w.value)
	if t.Subtype != dialect.JSON || w.table.InMemory { // A database's own type for JSON has nothing else.
		w.broken = Or(w.broken, And(IsNotNull(w.value), IsNull(document)))
	}
	w.value = document
}

func (w *walk) describe() phrase.Text { return Describe(Column(w.name, w.value.Type)) }

func (w *walk) intoKey(key string) error {
	of, typ := w.value, jsonType
	switch nested := of.Type.Nested; {
	case of.Type.Kind == dialect.Dynamic:
	case nested == nil:
		return WrongType(Column(w.name, of.Type), "%s has no fields, so it has no %q", w.describe(), key)
	case nested.Shape == dialect.List:
		return WrongType(Column(w.name, of.Type), "%s is a list; write %s%s.%s", w.describe(), w.name, everyItem, key)
	case nested.Shape == dialect.Map:
		typ = nested.Item
	default:
		field, err := w.field(key)
		if err != nil {
			return err
		}
		key, typ = field.Name, field.Type
	}
	w.name += step{key: key}.String()
	w.value = New(dialect.OpField, typ, key, of, String(key))
	switch nested := of.Type.Nested; {
	case nested != nil && nested.Shape == dialect.Struct:
	case nested == nil && !w.table.InMemory: // A JSON null is not NULL.
		w.present = IsNotNull(w.value)
	default:
		w.present = New(dialect.OpHasKey, boolean, key, of, String(key))
	}
	return nil
}

// field finds a field of a struct in the same way as a column.
func (w *walk) field(key string) (dialect.Field, error) {
	fields := w.value.Type.Nested.Fields
	for _, same := range Spellings(w.table.InMemory) {
		if i := slices.IndexFunc(fields, func(f dialect.Field) bool { return same(f.Name, key) }); i >= 0 {
			return fields[i], nil
		}
	}
	names := lists.Map(fields, func(f dialect.Field) string { return f.Name })
	return dialect.Field{}, w.table.missing(w.name+step{key: key}.String(), nearest.Hint(key, names))
}

func (w *walk) intoItems() error {
	list, typ, isWrong := w.value, jsonType, w.broken
	switch {
	case list.Type.IsList():
		typ = list.Type.Nested.Item
	case list.Type.Kind == dialect.Dynamic:
		isWrong = Or(isWrong, IsTrue(Not(jsonIs(list, "array", "null"))))
		list = If(jsonIs(list, "array"), list)
	default:
		return WrongType(Column(w.name, list.Type), "%s is not a list, so it has no %s", w.describe(), everyItem)
	}
	w.name += everyItem
	w.value = New(dialect.OpItem, typ, "assay_item"+strconv.Itoa(len(w.levels)+1), list)
	if w.listPresent == nil {
		w.listPresent = cmp.Or(w.present, Truth(true))
	}
	w.present = nil
	w.levels = append(w.levels, level{list, w.value, isWrong})
	w.broken = nil
	return nil
}

// column returns the end of the path as a column.
func (w *walk) column() *Expr {
	origin := Origin{Present: w.present, levels: w.levels}
	if len(w.levels) > 0 {
		items := Items{w.levels}
		origin.Present, origin.HasList, origin.HasItem = items.Any(w.present), w.listPresent, items.Any(nil)
	}
	if w.value.Type.Kind == dialect.Dynamic && !w.table.InMemory {
		origin.json, origin.broken = w.value, w.broken
		origin.marker = markerOf(Or(w.broken, Not(jsonIs(w.value, "null"))))
		origin.isExact = true
		return derived(w.name, jsonIdentity(w.value), dialect.Type{Kind: dialect.Dynamic, Subtype: JSONValue}, origin)
	}
	if w.broken != nil {
		origin.marker = markerOf(Or(w.broken, IsNotNull(w.value)))
	}
	return derived(w.name, w.value, w.value.Type, origin)
}

// orKey returns a path of maps whose keys are not known yet. In a row that has a key of exactly that name, it wins.
func orKey(path, key *Expr) *Expr {
	if len(path.Origin.levels) > 0 {
		return path
	}
	key = key.optional()
	origin, inRow := *path.Origin, New(OpInRow, boolean, "", key)
	if origin.Present != nil {
		origin.Present = Or(inRow, origin.Present)
	}
	if origin.marker != nil {
		origin.marker = New(OpDerived, integer, "", If(inRow, key, origin.marker))
	}
	value := New(dialect.OpIf, jsonType, "", inRow, key, path.Args[0])
	return derived(key.Text, value, jsonType, origin)
}

// IsTrue is false where a condition is NULL.
func IsTrue(e *Expr) *Expr {
	if e.Op == OpTruth {
		return e
	}
	return IsNotNull(If(e, Int(1)))
}

// HasItems reports whether a column is a path with [*].
func HasItems(column *Expr) bool { return column.Origin != nil && len(column.Origin.levels) > 0 }

// Items is the lists that some paths go through.
type Items struct{ levels []level }

// ItemsOf returns the lists of some columns. It reports false if they go through different lists.
func ItemsOf(columns []*Expr) (items Items, ok bool) {
	for _, column := range columns {
		short, long := items.levels, column.origin().levels
		if len(short) > len(long) {
			short, long = long, short
		}
		if len(short) > 0 && short[len(short)-1].item.key != long[len(short)-1].item.key {
			return items, false
		}
		items.levels = long
	}
	return items, true
}

// Any is true if a condition is true for some item, or if a value that must be a list is not one. It is never NULL.
func (items Items) Any(condition *Expr) *Expr {
	condition = IsTrue(cmp.Or(condition, Truth(true)))
	for _, l := range slices.Backward(items.levels) {
		condition = IsTrue(Or(l.isWrong, New(dialect.OpAny, boolean, l.item.Text, l.list, condition)))
	}
	return condition
}

// Size is the number of items of a list, or of an untyped value that IsList.
func Size(column *Expr) *Expr {
	if column.isJSONValue() {
		return New(dialect.OpSize, integer, "", If(IsList(column), column.Origin.json))
	}
	return New(dialect.OpSize, integer, "", column)
}

// IsList tests whether an untyped value is a list.
func IsList(column *Expr) *Expr { return jsonIs(cmp.Or(column.origin().json, column), "array") }
