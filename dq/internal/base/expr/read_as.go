package expr

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/layout"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/glob"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/pattern"
	"github.com/assay/assay/internal/phrase"
)

// The types of the values that a database reads from text.
var (
	parsedNumber  = dialect.Type{Kind: dialect.Decimal, Precision: 38, Scale: layout.Places}
	parsedInteger = dialect.Type{Kind: dialect.Integer, Precision: 19}
)

// ReadAs makes the table read some columns or paths in other ways, which are given by the name of a
// layout.Reading. It must be called before the table is shared.
func (t *Table) ReadAs(readings map[string]string) error {
	read := make(map[string]*Expr, len(readings))
	for _, name := range slices.Sorted(maps.Keys(readings)) {
		stored, err := t.find(name)
		if t.lacksKey(err) {
			stored, err = derived(name, New(OpNull, jsonType, ""), jsonType, Origin{}), t.checkAbsent(name, readings)
		}
		if err != nil {
			return phrase.Errorf("read_as: %w", err)
		}
		if read[stored.Text] != nil {
			return phrase.Errorf("read_as: it names the column %q twice", stored.Text)
		}
		reading, err := layout.ParseReading(readings[name])
		if err == nil {
			read[stored.Text], err = t.readAs(stored, reading)
		}
		if err != nil {
			return phrase.Errorf("read_as: %w", err)
		}
	}
	t.read = read
	return nil
}

// lacksKey reports whether an error of find means only that no row has a key, which any row may lack.
func (t *Table) lacksKey(err error) bool {
	return err != nil && t.Sparse && cause.Of(err).Reason == reason.MissingColumn
}

// checkAbsent returns an error if a name that no row has looks like a misspelling of a key that is not read itself.
func (t *Table) checkAbsent(name string, readings map[string]string) error {
	if r, _ := layout.ParseReading(readings[name]); r.Kind == dialect.Dynamic { // It only declares the name.
		return nil
	}
	isRead := map[*Expr]bool{}
	for other := range readings {
		column, _ := t.stored(other)
		isRead[column] = true
	}
	for _, column := range t.Columns {
		isNear := func(written string) bool { return nearest.Near(written, column.Text) }
		if !isRead[column] && slices.ContainsFunc(Prefixes(name), isNear) {
			return t.missing(name, phrase.New("did you mean %q? If not, add that to read_as as any", column.Text))
		}
	}
	return nil
}

// Selectable lists the names that a pattern or a diagnosis can choose from: the columns, and then the other paths and
// keys of ReadAs that have one value in a row. A pattern in except also leaves out the paths inside what it matches.
func (t *Table) Selectable(except []string) []string {
	isLeftOut := func(name string) bool { return glob.Matches(name, except...) }
	columns := Names(t.Columns)
	declared := slices.DeleteFunc(slices.Sorted(maps.Keys(t.read)), func(name string) bool {
		return slices.Contains(columns, name) || HasItems(t.read[name]) ||
			slices.ContainsFunc(Prefixes(name), isLeftOut)
	})
	return append(slices.DeleteFunc(columns, isLeftOut), declared...)
}

// Presence is true for a row that has a path or a key, even if ReadAs names it. It is nil if that is not in doubt.
func (t *Table) Presence(name string) *Expr {
	switch stored, err := t.find(name); {
	case t.lacksKey(err):
		return Truth(false)
	case err != nil:
		return nil
	default:
		return stored.origin().Present
	}
}

// isAlready reports whether a column needs no reading. One suite can then serve a file and a typed table.
func isAlready(stored *Expr, r layout.Reading) bool {
	kind := stored.Type.Kind
	return r.Kind == dialect.Dynamic || (!stored.Varies && (kind == r.Kind || (kind.IsTime() && r.Kind.IsTime()) ||
		(kind.IsNumber() && r.Kind == dialect.Decimal)))
}

func (t *Table) readAs(stored *Expr, r layout.Reading) (*Expr, error) {
	if t.AnyColumn != nil && stored.Origin == nil {
		stored = stored.optional()
	}
	origin := stored.origin()
	origin.Present = nil // The suite has declared the path, so it is not a misspelling.
	switch {
	case isAlready(stored, r) && stored.Origin == nil:
		return stored, nil
	case isAlready(stored, r):
		return derived(stored.Text, stored.Args[0], stored.Type, origin), nil
	case stored.Type.Kind == dialect.Other && !stored.Varies && !t.isBytes(stored.Type):
		return nil, WrongType(stored, "%s cannot be read as %s", Describe(stored), r.Name)
	}
	var value *Expr
	switch {
	case t.InMemory:
		value = New(OpReadAs, dialect.Type{Kind: r.Kind, Precision: precisionOf(r.Kind)}, r.Name, stored)
		value.Type.NaN = r.Kind == dialect.Decimal // A float is taken as it is.
		value.Type.Infinite = value.Type.NaN
	case stored.isJSONValue():
		value = t.parse(jsonScalar(origin.json), r)
	case r.Epoch != 0 && stored.Type.Kind == dialect.Integer && !stored.Type.NaN:
		value = t.fromEpoch(Exact(stored), r)
	default:
		value = t.parse(Text(stored), r)
	}
	origin.marker, origin.json, origin.isExact = stored.marker(), nil, r.Kind.IsTime()
	origin.Reading, origin.Stored = &r, stored
	return derived(stored.Text, value, computed(value.Type), origin), nil
}

func precisionOf(kind dialect.Kind) int {
	if kind == dialect.Timestamp || kind == dialect.Instant {
		return 6
	}
	return 0
}

func matches(text *Expr, source string) *Expr {
	p, _ := pattern.Compile(source, true, time.Minute) // Assay wrote it.
	return Match(text, p)
}

func concat(parts ...*Expr) *Expr { return New(dialect.OpConcat, text, "", parts...) }

func within(e *Expr, least, greatest *Expr) *Expr {
	return And(Compare(e, ">=", least), Compare(e, "<=", greatest))
}

// parse is SQL that reads a Text, and gives NULL if it cannot. Engines accept different mistakes when they convert
// text, so a pattern decides what is readable, and they see only text that is valid.
func (t *Table) parse(written *Expr, r layout.Reading) *Expr {
	var value *Expr
	switch {
	case r.Kind == dialect.Text:
		return written
	case r.Kind == dialect.Boolean:
		return parseBoolean(written)
	case r.Kind == dialect.Decimal:
		value = New(dialect.OpParse, parsedNumber, "", written)
	case r.Kind == dialect.Integer:
		value = parseInteger(written)
	case r.Epoch != 0:
		value = t.fromEpoch(parseInteger(written), r)
	case r.Layout != nil:
		value = t.parseLayout(written, r)
	default:
		value = t.parseISO(written)
	}
	return If(matches(written, r.Pattern()), value)
}

func parseBoolean(written *Expr) *Expr {
	words := layout.Booleans()
	isAmong := func(words []string) *Expr { return oneOf(Lower(written), lists.Map(words, String)) }
	return If(isAmong(slices.Concat(words[:]...)), isAmong(words[1]))
}

func parseInteger(written *Expr) *Expr {
	n := New(dialect.OpParse, parsedNumber, "", written)
	bound := func(digits string) *Expr { return New(dialect.OpLiteral, parsedNumber, digits) }
	fits := within(n, bound("-9223372036854775808"), bound("9223372036854775807"))
	return If(fits, New(dialect.OpParse, parsedInteger, "", n))
}

// timeType returns the type that the engine uses for a time of a kind.
func (t *Table) timeType(kind dialect.Kind) dialect.Type {
	switch {
	case kind == dialect.Timestamp && t.Features.NoTimestamps:
		kind = dialect.Instant
	case kind == dialect.Instant && t.Features.NoInstants:
		kind = dialect.Timestamp
	}
	typ := dialect.Type{Kind: kind, Precision: precisionOf(kind)}
	if t.Features.MillisecondTimes {
		typ.Precision = min(typ.Precision, 3)
	}
	return typ
}

func (t *Table) fromEpoch(count *Expr, r layout.Reading) *Expr {
	least, greatest := r.EpochRange()
	milliseconds := New(dialect.OpParse, parsedInteger, "", count)
	if r.Epoch == time.Second {
		milliseconds = Arithmetic("*", milliseconds, Int(1000))
	}
	return If(within(count, Int64(least), Int64(greatest)),
		New(dialect.OpFromEpoch, t.timeType(dialect.Instant), "", milliseconds))
}

// Prune returns a test of a derived time column's stored values, which an engine can use to skip partitions.
// It is true at least for the times from start until before end, whose clocks show from and until. It may be nil.
func Prune(column *Expr, start, end, from, until time.Time) *Expr {
	origin := column.origin()
	r, stored := origin.Reading, origin.Stored
	if r == nil || stored.Origin != nil || stored.Type.Subtype != "" || column.Args[0].Op == OpReadAs {
		return nil
	}
	literal := func(written string) *Expr {
		if n, err := strconv.ParseInt(written, 10, 64); err == nil && stored.Type.Kind == dialect.Integer {
			return Int64(n)
		}
		return String(written)
	}
	last := until.Add(-time.Microsecond)
	switch {
	case r.Epoch != 0 && stored.Type.Kind == dialect.Integer:
		unit := r.Epoch.Milliseconds()
		return within(stored, Int64(start.UnixMilli()/unit-1), Int64(end.UnixMilli()/unit+1))
	case r.Layout == nil || !r.Layout.IsFixed() || literal(r.Layout.Format(from)).Type.Kind != stored.Type.Kind:
		return nil
	case r.Layout.SortsByTime() && r.Layout.Finest() < layout.Fraction:
		return within(stored, literal(r.Layout.Format(from)), literal(r.Layout.Format(last)))
	case r.Kind != dialect.Date || until.Sub(from) > maxListedDays*24*time.Hour:
		return nil
	}
	var days []*Expr
	for day := from.Truncate(24 * time.Hour); !day.After(last); day = day.AddDate(0, 0, 1) {
		days = append(days, literal(r.Layout.Format(day)))
	}
	return oneOf(stored, days)
}

const maxListedDays = 1000
