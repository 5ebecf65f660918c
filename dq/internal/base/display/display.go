// Package display formats measurements and users' text for people to read.
package display

import (
	"math/big"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/shopspring/decimal"
	"golang.org/x/text/width"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/exact"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/status"
)

// Metric formats a metric's value, and formats a rate as a percent. It rounds, but never to one of the bounds,
// to 0 or to 100%, so that a value that missed a bound does not seem to meet it.
func Metric(name string, v expect.Value, bounds ...expect.Value) string {
	if expect.IsRate(name) {
		return Percent(v, bounds...)
	}
	d, ok := v.Decimal()
	switch {
	case v.IsNull():
		return "undefined"
	case !ok:
		return Value(v.String())
	case v.Type() == expect.TypeDuration:
		rounded := d.Round(0)
		if rounded.IsZero() || onBound(rounded, bounds) {
			rounded = d
		}
		v, _ = expect.TypeDuration.Parse(rounded.String())
		return v.String()
	}
	return short(d, 6, 0, bounds)
}

// Percent formats a fraction in the same way as [Metric] formats a rate.
func Percent(v expect.Value, bounds ...expect.Value) string {
	d, ok := v.Decimal()
	if !ok {
		return Metric("", v)
	}
	return short(d, 3, 2, append(slices.Clone(bounds), expect.ValueOf(1), expect.ValueOf(-1))) + "%"
}

func short(d decimal.Decimal, digits int, shift int32, bounds []expect.Value) string {
	shifted := d.Shift(shift)
	for ; ; digits++ {
		if rounded := exact.Short(shifted, digits); rounded.Equal(shifted) || !onBound(rounded.Shift(-shift), bounds) {
			return rounded.String()
		}
	}
}

func onBound(d decimal.Decimal, bounds []expect.Value) bool {
	size := d.Abs().Rat()
	return slices.ContainsFunc(bounds, func(b expect.Value) bool {
		r := b.Rat()
		return r != nil && new(big.Rat).Abs(r).Cmp(size) == 0
	})
}

// Signed adds a plus sign to a number that is not negative.
func Signed(text string) string {
	if strings.HasPrefix(text, "-") {
		return text
	}
	return "+" + text
}

// Score formats a score. It rounds down, so that only a perfect score is shown as 100.
func Score(score float64) string { return decimal.NewFromFloat(score).RoundFloor(1).String() }

// Suite names a suite, with its series if it has one.
func Suite(name, series string) string {
	if series == "" {
		return name
	}
	return name + " (" + series + ")"
}

// Period formats the start of a period as a date. It adds the time if the period is shorter than a day.
func Period(start time.Time, length string) string {
	if strings.HasSuffix(length, "m") || strings.HasSuffix(length, "h") {
		return start.Format("2006-01-02 15:04")
	}
	return start.Format(time.DateOnly)
}

// Pooled is each part of the key of the group in which small groups are pooled. It is part of the stored format.
const Pooled phrase.Format = "(small groups)"

// KeyText formats the key of a group, in the order of its columns.
func KeyText(columns []string, key map[string]expect.Value) phrase.Text {
	parts := make([]phrase.Text, len(columns))
	for i, column := range columns {
		v := key[column]
		text := v.String()
		quote := v.Type() == expect.TypeText && (text == "" || text == "NULL" || text != strings.TrimSpace(text))
		switch {
		case quote:
			parts[i] = phrase.Plain(column + "=" + Quoted(text))
		case text == Pooled:
			parts[i] = phrase.Concat(phrase.Plain(column+"="), phrase.Word(Pooled))
		default:
			parts[i] = phrase.Plain(column + "=" + Value(text))
		}
	}
	return phrase.Join(parts, phrase.Plain(", "))
}

// Line replaces line breaks and control characters, so that text stays on one line and cannot control a terminal.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r' || r == '\t' || r == '\u2028' || r == '\u2029':
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Width returns the number of terminal cells that text occupies.
func Width(text string) int {
	cells := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			cells += 2
		default:
			cells++
		}
	}
	return cells
}

// Table aligns rows of cells in columns. The last cell of a row does not widen its column,
// and neither does a very wide cell.
func Table(rows [][]string) string {
	const widest = 64
	var widths []int
	for _, row := range rows {
		for i := range row {
			row[i] = Message(row[i])
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if w := Width(row[i]); i < len(row)-1 && w <= widest {
				widths[i] = max(widths[i], w)
			}
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", max(widths[i]-Width(cell), 0)+2))
		}
		lines[n] = strings.TrimRight(line.String(), " ")
	}
	return strings.Join(lines, "\n")
}

// Masked is what a report shows in place of a masked value.
var Masked = expect.ValueOf("***")

// Batch sums up a batch from its status, and from the number of its runs with each status.
func Batch[S ~string](worst S, runs map[S]int) phrase.Text {
	all := 0
	for _, n := range runs {
		all += n
	}
	var counts []phrase.Text
	for _, s := range []S{status.Blocked, status.Warned, status.Passed, status.Disabled} {
		if runs[s] > 0 || s != status.Disabled {
			counts = append(counts, Tally(runs[s], s))
		}
	}
	suites := phrase.Count(all, "%d suite", "%d suites")
	return phrase.New("%s: %s (%s)", suites, LoudStatus(worst), phrase.Clauses(counts...))
}

// PartialReport is the notice on a report that was made from what the history kept of its run.
const PartialReport phrase.Format = "The history has only the statuses, messages and metrics of this run."

// Some is [First] with as many names as a message or a report has room for.
func Some(names []string) phrase.Text { return First(names, 20) }

// First lists up to n names on one line, and counts the others.
func First(names []string, n int) phrase.Text {
	return AndMore(phrase.List(lists.Map(names[:min(len(names), n)], Line)), len(names)-n)
}

// AndMore says how many items a list leaves out, if there are any.
func AndMore(list phrase.Text, omitted int) phrase.Text {
	if omitted > 0 {
		return phrase.New("%s and %d more", list, omitted)
	}
	return list
}
