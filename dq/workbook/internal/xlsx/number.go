package xlsx

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"github.com/xuri/excelize/v2"

	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// TypeAsText is the advice for a value that a spreadsheet program changed when it was typed.
var TypeAsText = phrase.Word("format the cell as Text and type it again")

// TakenForATime is the message for a cell that was wrongly converted to a time or part of a date.
var TakenForATime = phrase.New("the spreadsheet took this for a time or part of a date, "+
	"as it does with 1:30 or 1-2, and what was typed is lost; %s", TypeAsText)

// format is how a cell displays its number. It is the only evidence of what was typed.
type format struct {
	percent, grouped, reshaped bool
	date, wholeDate, clock     bool
	hours, elapsed             bool  // it shows hours and no date; those hours can exceed 24
	digits                     uint8 // the width to which it is padded with zeros
}

// builtInCode returns a format code equivalent to a numbered built-in format, in any locale.
func builtInCode(id string) string {
	switch n, _ := strconv.Atoi(id); n {
	case 3, 4, 5, 6, 7, 8, 37, 38, 39, 40, 41, 42, 43, 44:
		return "#,##0"
	case 9, 10:
		return "0%"
	case 11, 48:
		return "0.00E+00"
	case 12, 13:
		return "# ?/?"
	case 14, 15, 30, 31:
		return "yyyy-mm-dd"
	case 16, 17, 27, 28, 29, 36, 50, 51, 52, 53, 54, 57, 58: // from 27 on, as in Chinese: 1月2日 or 2026年1月
		return "d-mmm"
	case 18, 19, 20, 21, 32, 33, 34, 35, 55, 56:
		return "h:mm"
	case 45, 47:
		return "mm:ss"
	case 46:
		return "[h]:mm:ss"
	case 22:
		return "yyyy-mm-dd h:mm"
	}
	return ""
}

var (
	decoration = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]hms][^\]]*\]|\[magenta\]|general|g/通用格式`)
	exponent   = regexp.MustCompile(`e[+-]|[?#0]/[?#\d]`)
)

func formatOf(code string) format {
	code = strings.ToLower(code)
	bare, _, _ := strings.Cut(decoration.ReplaceAllString(code, ""), ";")
	f := format{
		percent:   strings.Contains(bare, "%"),
		grouped:   strings.Contains(bare, ","),
		reshaped:  exponent.MatchString(bare),
		date:      strings.ContainsAny(bare, "ymdhs"),
		clock:     strings.ContainsAny(bare, "hs"),
		wholeDate: strings.Contains(bare, "y") && strings.Contains(bare, "d"),
		hours:     strings.Contains(bare, "h") && !strings.ContainsAny(bare, "yd"),
		elapsed:   strings.Contains(bare, "[h"),
	}
	if strings.Trim(bare, "0") == "" {
		f.digits = uint8(min(len(bare), math.MaxUint8))
	}
	return f
}

// keptDigits is how many digits of a number a spreadsheet keeps.
const keptDigits = 15

// mostElapsedDays is more than the 9999:59:59 that can be typed into a cell.
const mostElapsedDays = 417

func (f format) number(value string, from1904 bool) Content {
	n, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	switch {
	case err != nil || math.IsNaN(n):
		return Damage(value, phrase.New("the cell should hold a number, but has %.40q; type it again", value))
	case math.Abs(n) >= math.Pow10(keptDigits):
		const lost = "a spreadsheet keeps only %d digits of a number, so the rest of %.40s is already lost; %s"
		return Damage(inDigits(value, n), phrase.New(lost, keptDigits, value, TypeAsText))
	case f.hours && n >= 0 && (n < 1 || (f.elapsed && n < mostElapsedDays)):
		return Content{Text: time.Duration(n * float64(24*time.Hour)).Round(time.Millisecond).String(), Type: Clock}
	case f.date:
		at, err := excelize.ExcelDateToTime(n, from1904)
		if err != nil || n < 1 || n >= 2_958_466 { // the year 10000
			return Damage(value, TakenForATime)
		}
		return f.time(at.Round(time.Millisecond))
	}
	d := decimal.RequireFromString(strconv.FormatFloat(n, 'e', keptDigits-1, 64))
	switch text := d.String(); {
	case f.percent:
		return Content{Text: d.Shift(2).String() + "%", Type: Number}
	case f.reshaped || (f.grouped && math.Abs(n) >= 1000):
		return Content{Text: text, Type: Reshaped}
	case n >= 0 && d.IsInteger():
		return Content{Text: strings.Repeat("0", max(int(f.digits)-len(text), 0)) + text, Type: Number}
	default:
		return Content{Text: text, Type: Number}
	}
}

// inDigits writes a long number without an exponent, unless it is too long to have been typed in that way.
func inDigits(value string, n float64) string {
	if !strings.ContainsAny(value, "eE") || math.Abs(n) >= math.Pow10(2*keptDigits) {
		return value
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

func (f format) isoDate(value string) Content {
	at, _, ok := period.ParseTime(strings.TrimSuffix(value, "Z"))
	if !ok {
		return Damage(value, TakenForATime)
	}
	f.wholeDate = f.wholeDate || !f.date
	return f.time(at)
}

func (f format) time(at time.Time) Content {
	text := at.Format(time.DateOnly)
	if f.clock || !at.Equal(at.Truncate(24*time.Hour)) {
		text = at.Format(period.WallLayout)
	}
	if !f.wholeDate {
		return Damage(text, TakenForATime)
	}
	return Content{Text: text, Type: Date}
}
