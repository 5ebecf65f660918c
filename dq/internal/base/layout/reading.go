package layout

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
)

// Reading says how to read a column: as a type, as a time in a layout, or as a count since 1970.
type Reading struct {
	Name   string       // as it was written
	Kind   dialect.Kind // Dynamic leaves the value as it is
	Layout Layout       // nil for ISO 8601
	Epoch  time.Duration
}

// The text of a number that a Reading accepts, and the limits that every engine can keep.
const (
	numberPattern  = `[+-]?(?:\d{1,40}(?:\.\d{0,40})?|\.\d{1,40})(?:[eE][+-]?\d\d?)?`
	integerPattern = `[+-]?\d{1,40}(?:\.0{0,40})?`

	Places    = 18   // after the point
	MaxNumber = 1e20 // which is excluded

	// A count since 1970 must be in the years 1900 to 2299. This also exposes milliseconds that are read as seconds.
	FirstEpochSecond = -2208988800
	LastEpochSecond  = 10413791999
)

// Booleans lists the texts for false and for true, in lower case.
func Booleans() [2][]string {
	return [2][]string{{"false", "f", "no", "n", "0"}, {"true", "t", "yes", "y", "1"}}
}

func named() map[string]Reading {
	date, _ := Parse("yyyy-MM-dd")
	return map[string]Reading{
		"text": {Kind: dialect.Text}, "integer": {Kind: dialect.Integer}, "number": {Kind: dialect.Decimal},
		"boolean": {Kind: dialect.Boolean}, "any": {Kind: dialect.Dynamic},
		"date":      {Kind: dialect.Date, Layout: date},
		"timestamp": {Kind: dialect.Instant}, RFC3339: {Kind: dialect.Instant},
		"epoch_seconds": {Kind: dialect.Instant, Epoch: time.Second},
		"epoch_millis":  {Kind: dialect.Instant, Epoch: time.Millisecond},
	}
}

// ParseReading reads the name of a type, or a layout.
func ParseReading(name string) (Reading, error) {
	r, ok := named()[strings.ToLower(name)]
	if ok {
		r.Name = strings.ToLower(name)
		return r, nil
	}
	if !strings.Contains(strings.ToLower(name), "yy") {
		names := slices.Sorted(maps.Keys(named()))
		return r, phrase.Errorf("%.100q is neither a type nor a layout with a year; %s",
			name, nearest.Hint(name, names))
	}
	l, err := Parse(name)
	if err != nil {
		return r, err
	}
	r = Reading{Name: name, Kind: dialect.Timestamp, Layout: l}
	switch finest := l.Finest(); {
	case finest == Literal, finest < Hour && l.Has(Offset):
		return r, phrase.Errorf("the layout %q skips a field between the year and its smallest field", name)
	case finest < Hour:
		r.Kind = dialect.Date
	case l.Has(Offset):
		r.Kind = dialect.Instant
	}
	return r, nil
}

// Pattern returns a regular expression for the texts that may be readable, or "" if the reading needs none.
func (r Reading) Pattern() string {
	switch {
	case r.Layout != nil:
		return r.Layout.Pattern()
	case r.Kind == dialect.Integer || r.Epoch != 0:
		return integerPattern
	case r.Kind == dialect.Decimal:
		return numberPattern
	case r.Name == RFC3339:
		return isoDate() + `T` + isoMinutes + `:` + sixty + `(?:\.\d{1,9})?(?:Z|` + zoneHours + `:` + sixty + `)`
	case r.Kind == dialect.Instant:
		return ISOPattern()
	}
	return ""
}

// Resolution returns about the shortest time between two values of a reading of times.
func (r Reading) Resolution() time.Duration {
	const day = 24 * time.Hour
	return map[Field]time.Duration{Year: 365 * day, Month: 28 * day, Day: day, Hour: time.Hour}[r.Layout.Finest()]
}

// EpochRange returns the least and the greatest count since 1970 that the reading accepts.
func (r Reading) EpochRange() (least, greatest int64) {
	perSecond := int64(time.Second / r.Epoch)
	return FirstEpochSecond * perSecond, (LastEpochSecond+1)*perSecond - 1
}
