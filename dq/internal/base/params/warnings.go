package params

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
)

// largerUnits lists the variables that wrap around, as the month does at the end of a year. For each, it holds
// the variables of the larger unit, and a layout that writes both units.
var largerUnits = map[string]struct{ larger, layout string }{
	"month":  {"year", "yyyyMM"},
	"day":    {"year month", "yyyyMMdd"},
	"hour":   {"DATE date bizdate day", "yyyyMMddHH"},
	"minute": {"HOUR hour", "yyyyMMddHHmm"},
}

// withSlash matches text that looks like a variable with a layout, but has a slash, which a name cannot contain.
var withSlash = regexp.MustCompile(`[$#]\{([^{}:]+:[^{}/]*/[^{}]*)\}`)

// Warnings returns advice about time variables in text that probably do not do what their author meant.
func Warnings(text string) (messages []phrase.Text) {
	if !strings.Contains(text, "{") {
		return nil
	}
	var plain []period.Reference
	for _, name := range sqltext.References(text) {
		if r, ok := period.ParseReference(name); ok && r.Layout == "" {
			plain = append(plain, r)
		}
	}
	unmoved := map[string]bool{}
	for _, r := range plain {
		unmoved[r.Name] = unmoved[r.Name] || r.Offset == 0
	}
	for _, r := range plain {
		unit := largerUnits[strings.ToLower(r.Name)]
		larger := strings.Fields(unit.larger)
		i := slices.IndexFunc(larger, func(name string) bool { return unmoved[name] })
		if i >= 0 && r.Offset != 0 {
			moved := fmt.Sprintf("%s%+d", r.Name, r.Offset)
			messages = append(messages, phrase.New("${%s} does not move with ${%s}, so together they are wrong "+
				"whenever the offset crosses into another %s; write one variable with a layout, such as ${%s:%s}",
				larger[i], moved, unitOf(larger[i]), moved, unit.layout))
		}
	}
	for _, match := range withSlash.FindAllStringSubmatch(text, -1) {
		if _, ok := period.ParseReference(match[1]); ok {
			messages = append(messages, phrase.New("%.80s is not filled in, because a layout cannot hold a slash; "+
				"write it between two variables, as in ${DATE:yyyy}/${DATE:MM}", match[0]))
		}
	}
	return messages
}

// unitOf names the unit of one of the larger variables.
func unitOf(variable string) phrase.Text {
	switch strings.ToLower(variable) {
	case "year":
		return phrase.Word("calendar|year")
	case "month":
		return phrase.Word("calendar|month")
	case "hour":
		return phrase.Word("calendar|hour")
	}
	return phrase.Word("calendar|day")
}
