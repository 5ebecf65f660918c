// Package sqltype compares declared types, such as decimal(12,2), in the spelling of any engine.
package sqltype

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// declared is a type without the differences in spelling.
type declared struct {
	name    string
	sizes   []int    // a length, or a precision and a scale; nil if none are written
	implied []int    // the sizes that apply if none are written; nil if there is no limit
	labels  []string // of an enum, or the zone of a time
	item    string   // of an array
}

var (
	piece      = regexp.MustCompile("'(?:[^'\\\\]|\\\\.|'')*'|\"[^\"]*\"|`[^`]*`|[^'\"`]+")
	spaces     = regexp.MustCompile(`\s+`)
	punctuated = regexp.MustCompile(` ?([(,<:=\[]) ?| ([)>\]])`)
	wrapper    = regexp.MustCompile(`^(?:nullable|lowcardinality)\((.*)\)$`)
	array      = regexp.MustCompile(`^(?:array[(<](.*)[)>]|(.*)\[\])$`)
	sized      = regexp.MustCompile(`^([a-z0-9_ ]*)\((\d+)(?:,(-?\d+)|,('[^']*'))?\)([a-z0-9_ ]*)$`)
	labelled   = regexp.MustCompile(`^(enum|enum8|enum16|set|datetime)\(('.*)\)$`)
	label      = regexp.MustCompile(`'(?:[^'\\]|\\.|'')*'(?:=-?\d+)?`)
	shortened  = regexp.MustCompile(`(?i)\.\.\. \d+ more fields?>`)
)

// outsideQuotes changes all text except labels and quoted names.
func outsideQuotes(text string, change func(string) string) string {
	return piece.ReplaceAllStringFunc(text, func(p string) string {
		if strings.ContainsAny(p[:1], "'\"`") {
			return p
		}
		return change(p)
	})
}

// Fold returns a type in lower case, except for what is in quotes, such as the labels of an enum.
func Fold(text string) string { return outsideQuotes(strings.TrimSpace(text), strings.ToLower) }

// IsShortened reports whether some fields of a struct are left out, as Spark's DESCRIBE does if there are over 25.
func IsShortened(text string) bool { return shortened.MatchString(text) }

func tighten(text string) string {
	return punctuated.ReplaceAllString(spaces.ReplaceAllString(text, " "), "$1$2")
}

var synonyms = map[string]string{
	"numeric": "decimal", "dec": "decimal", "int": "integer", "int4": "integer", "int2": "smallint",
	"int unsigned": "integer unsigned", "bool": "boolean",
	"character varying": "varchar", "character": "char", "bpchar": "char", "bit varying": "varbit",
	"float4": "real", "float8": "double", "double precision": "double",
	"timestamp without time zone": "timestamp", "timestamp with time zone": "timestamptz",
	"time without time zone": "time", "time with time zone": "timetz",
	Fold(Real): "decimal", Fold(Mixed): "decimal",
}

func parse(text string) declared {
	text = outsideQuotes(Fold(text), tighten)
	for wrapper.MatchString(text) {
		text = wrapper.ReplaceAllString(text, "$1")
	}
	if parts := array.FindStringSubmatch(text); parts != nil {
		return declared{name: "array", item: parts[1] + parts[2]}
	}
	d := declared{name: text}
	if parts := labelled.FindStringSubmatch(text); parts != nil {
		d.name = parts[1]
		d.labels = label.FindAllString(parts[2], -1)
	} else if parts := sized.FindStringSubmatch(text); parts != nil {
		size, _ := strconv.Atoi(parts[2])
		scale, _ := strconv.Atoi(parts[3]) // It is 0 if it is absent.
		d.name = parts[1] + parts[5]
		d.sizes = []int{size, scale}
		d.labels = label.FindAllString(parts[4], -1)
	}
	switch {
	case strings.HasSuffix(d.name, " time zone"), d.name == "timestamptz", d.name == "timetz":
		d.implied = []int{6, 0}
	case d.name == "timestamp", d.name == "datetime", d.name == "time": // Only MySQL has these with and without a size.
		d.implied = []int{0, 0}
	}
	d.name = strings.TrimSuffix(d.name, " zerofill")
	d.name = cmp.Or(synonyms[d.name], d.name)
	if _, isInteger := integers[d.name]; isInteger || d.name == "year" { // MariaDB adds a width for display.
		d.sizes = nil
	}
	return d
}

// limits returns the sizes that apply, or nil if there is no limit.
func (d declared) limits() []int {
	if d.sizes == nil {
		return d.implied
	}
	return d.sizes
}

// aliases are names that an engine accepts and then reports as another type, although elsewhere they are a type of
// their own. ClickHouse's int8, for example, has 8 bits.
var aliases = map[string]string{"int8": "bigint", "boolean": "tinyint(1)"}

// Same reports whether the type that an engine reports is the one that is wanted.
func Same(reported, wanted string) bool {
	a, b := parse(reported), parse(wanted)
	if alias, ok := aliases[b.name]; ok && alias == Fold(reported) {
		return true
	}
	if a.item != "" && b.item != "" {
		return Same(a.item, b.item)
	}
	// A bare timestamp or time has no fraction in MySQL, but has six digits in DuckDB.
	isAmbiguous := Fold(reported) == "timestamp" || Fold(reported) == "time"
	sameSizes := slices.Equal(a.sizes, b.sizes) || (!isAmbiguous && slices.Equal(a.limits(), b.sizes))
	return a.name == b.name && sameSizes && slices.Equal(a.labels, b.labels)
}
