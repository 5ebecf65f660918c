package profile

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

// The thresholds for suggesting a rule.
const (
	fewestValues   = 30    // values needed for any rule on a column's values
	fewestForRange = 100   // values needed for a list of values, or an upper bound
	mostNulls      = 0.5   // share of rows; a column with more NULLs is treated as optional
	mostMisfits    = 0.05  // share of values that may break a format
	mostStrays     = 0.02  // share of values that may break a list, a sign or a key
	leastListed    = 0.005 // share of values; a rarer value is treated as a mistake
	longestList    = 30
	rowsPerListed  = 20
)

// Suggest drafts a suite that passes on the profiled rows, and should pass on similar rows. If some rows already
// break a rule, the rule allows a slightly larger share of failing rows.
//
// It has a rule for each key and each NOT NULL that the table declares, however few rows there are. It omits rules
// that would cause false alarms: bounds on times, upper bounds on keys, and guesses from only a few rows.
func (p *Profile) Suggest() Draft {
	if p == nil {
		return Draft{}
	}
	var found []Suggestion
	for _, key := range p.keys {
		found = append(found, key.suggestion(p.language))
	}
	uses := map[string]int{}
	for _, c := range p.Columns {
		uses[c.Name]++
	}
	for i, c := range p.Columns {
		if uses[c.Name] > 1 || strings.TrimSpace(c.Name) == "" || sqltext.HasReference(c.Name) {
			continue // A rule could not refer to this column.
		}
		a := &adviser{
			Column: c, rows: p.Rows, values: p.Rows - c.Nulls, quoted: strconv.Quote(c.Name), language: p.language,
			first:        i == 0 && !p.hasPrimaryKey,
			inPrimaryKey: slices.ContainsFunc(p.keys, func(key declaredKey) bool { return key.forbidsNull(c.Name) }),
		}
		a.advise()
		found = append(found, a.found...)
	}
	if p.Rows == 0 {
		found = lists.Map(found, Suggestion.allowingNoData)
	}
	found = slices.Insert(found, 0, rowCount(p.Rows, p.language))
	for i := range found {
		found[i].language = p.language
	}
	return Draft{Table: p.Table, Suggestions: found}
}

// rowCount expects some rows if there were some. Otherwise it only records their number.
func rowCount(rows int64, l phrase.Language) Suggestion {
	rule, code := rules.RowCount(), "rules.RowCount()"
	if rows > 0 {
		rule = rule.Expect(expect.Above(0))
		code += ".Expect(expect.Above(0))"
	}
	return Suggestion{Evidence: l.Sprintf("it had %d rows", rows), rule: rule, code: code}
}

// adviser suggests the rules of one column.
type adviser struct {
	Column
	rows, values int64
	first        bool // it is the first column of a table that declares no primary key
	inPrimaryKey bool
	quoted       string // its name in Go source
	language     phrase.Language
	found        []Suggestion
}

func (a *adviser) advise() {
	for _, element := range a.Elements {
		a.found = append(a.found, Suggestion{
			Evidence: a.language.Sprintf("all of the element's rules passed on %d rows", a.rows),
			rule:     element.On(a.Name), code: ".On(" + a.quoted + ")", element: element.Name,
		})
	}
	a.notNull()
	if a.values < fewestValues {
		return
	}
	if !a.inKey {
		a.key()
	}
	switch {
	case len(a.Elements) > 0, a.Type.Subtype == dialect.TimeOfDay:
	case a.MaxLength > 0 && (a.NaN > 0 || (a.Type.Subtype != "" && a.Type.Subtype != dialect.Enum)):
		// Rules on text would fail the values that are not text, or repeat what the type enforces.
	case a.MaxLength > 0:
		a.text()
	case a.Min.Rat() != nil:
		a.number()
	}
}

func (a *adviser) notNull() {
	rule, call := rules.NotNull(a.Name), "NotNull("+a.quoted+")"
	switch {
	case a.neverNull, a.inPrimaryKey:
	case a.declaredNotNull && a.Nulls == 0:
		a.add(rule, call, 0, "%d of %d rows broke the declared NOT NULL")
	case a.values >= fewestValues && share(a.Nulls, a.rows) <= mostNulls:
		a.add(rule, call, a.Nulls, "%d of %d rows were NULL")
	}
}

func share(part, whole int64) float64 { return float64(part) / float64(whole) }

// add suggests a rule that some rows may break already. The evidence has their number, and that of all rows.
func (a *adviser) add(rule rules.RowRule, call string, broken int64, how phrase.Format) {
	code := "rules." + call
	if broken > 0 {
		allowed := allowance(broken, a.rows)
		rule = rule.FailRate(expect.AtMost(expect.Percent(allowed)))
		code += ".FailRate" + atMostPercent(allowed)
	}
	evidence := a.language.Sprintf(how, broken, a.rows)
	a.found = append(a.found, Suggestion{Evidence: evidence, rule: rule, code: code})
}

func atMostPercent(percent float64) string {
	return "(expect.AtMost(expect.Percent(" + strconv.FormatFloat(percent, 'f', -1, 64) + ")))"
}

// allowance returns the percentage of rows that may break a rule, given that n of them did. It is their share plus a
// margin. The margin equals the share, up to two percentage points. It is larger if random variation in a batch of
// the same size could exceed that.
func allowance(n, rows int64) float64 {
	seen := share(n, rows)
	// This is 3.5 standard deviations of the difference between two such shares.
	chance := 3.5 * math.Sqrt(2*seen*(1-seen)/float64(rows))
	allowed := min(seen+max(min(seen, 0.02), chance), 0.99)
	return roundUp(decimal.NewFromFloat(allowed).Shift(2).Round(10), 2).InexactFloat64()
}

// roundUp rounds a positive number up to the given number of significant digits.
func roundUp(d decimal.Decimal, digits int) decimal.Decimal {
	return d.RoundCeil(int32(digits-d.NumDigits()) - d.Exponent())
}

var (
	keyName       = regexp.MustCompile(`(?i:(^|[_ ])(id|key|no|number|uuid|guid|index))$|[a-z](ID|Id|Key|No|Number)$`)
	referenceName = regexp.MustCompile(`.(?i:[_ ](id|key))$|[a-z](ID|Id|Key)$`)
)

// key suggests uniqueness only if the column's name or position suggests a key, because in a small table many columns
// are unique by chance.
func (a *adviser) key() {
	named := keyName.MatchString(a.Name) && (a.first || !referenceName.MatchString(a.Name))
	surplus := a.values - a.Distinct
	rule, code := rules.Unique(a.Name), "rules.Unique("+a.quoted+")"
	switch kind := a.Type.Kind; {
	case kind != dialect.Integer && kind != dialect.Text && (!named || kind == dialect.Other):
		return
	case surplus == 0 && (named || a.first):
	case named && share(surplus, a.values) <= mostStrays:
		allowed := allowance(surplus, a.rows)
		rule = rule.SurplusRate(expect.AtMost(expect.Percent(allowed)))
		code += ".SurplusRate" + atMostPercent(allowed)
	default:
		return
	}
	evidence := a.language.Sprintf("%d of %d values were repeats", surplus, a.values)
	a.found = append(a.found, Suggestion{Evidence: evidence, rule: rule, code: code})
}

func (a *adviser) number() {
	if a.Max.Rat() == nil {
		return
	}
	if share(a.Negative+a.NaN, a.values) <= mostStrays {
		var how phrase.Format = "%d of %d rows were below 0"
		if a.NaN > 0 {
			how = "%d of %d rows were below 0, NaN, infinite or invalid"
		}
		a.add(rules.AtLeast(a.Name, 0), "AtLeast("+a.quoted+", 0)", a.Negative+a.NaN, how)
	}
	if a.Type.Subtype == dialect.Duration {
		return
	}
	greatest, _ := a.Max.Decimal()
	grows := keyName.MatchString(a.Name) ||
		(a.Type.Kind == dialect.Integer && (2*a.Distinct > a.values || timeName.MatchString(a.Name)))
	inRange := greatest.IsPositive() && !greatest.GreaterThan(decimal.New(1, 8))
	if grows || a.values < fewestForRange || a.NaN > 0 || !inRange {
		return
	}
	bound := roundUp(greatest.Shift(1), 1).Ceil().IntPart()
	a.found = append(a.found, Suggestion{
		Evidence: a.language.Sprintf("the greatest of %d values was %s", a.values, a.Max),
		rule:     rules.AtMost(a.Name, bound).Weak(),
		code:     fmt.Sprintf("rules.AtMost(%s, %d).Weak()", a.quoted, bound),
	})
}

var timeName = regexp.MustCompile(`(?i)date|time|year|month|day|(^|_)(dt|ds|at)$`)

func (a *adviser) text() {
	if a.list() {
		return
	}
	for _, f := range a.Formats {
		if misfits := a.values - f.Count; share(misfits, a.values) <= mostMisfits {
			rule, call := formatRule(a.Name, f)
			a.add(rule, call, misfits, "%d of %d rows had another form")
			return
		}
	}
	if a.Empty == 0 {
		a.add(rules.NotEmpty(a.Name), "NotEmpty("+a.quoted+")", 0, "%d of %d rows were empty")
	}
}

func formatRule(column string, f Format) (rule rules.RowRule, call string) {
	switch {
	case f.Layout != "":
		return rules.DateFormat(column, f.Layout), fmt.Sprintf("DateFormat(%q, %q)", column, f.Layout)
	case f.Pattern != "" && strconv.CanBackquote(f.Pattern):
		return rules.Matches(column, f.Pattern), fmt.Sprintf("Matches(%q, `%s`)", column, f.Pattern)
	case f.Pattern != "":
		return rules.Matches(column, f.Pattern), fmt.Sprintf("Matches(%q, %q)", column, f.Pattern)
	}
	constant, ok := map[rules.Format]string{
		rules.Email: "Email", rules.IPv4: "IPv4", rules.UUID: "UUID", rules.CNMobile: "CNMobile",
		rules.CNLandline: "CNLandline", rules.CNID: "CNID", rules.CNPostalCode: "CNPostalCode",
	}[f.Name]
	if !ok {
		constant = fmt.Sprintf("Format(%q)", f.Name)
	}
	return rules.Matches(column, f.Name), fmt.Sprintf("Matches(%q, rules.%s)", column, constant)
}

// list suggests a list of allowed values for a column that has few values, each of them frequent. It skips keys,
// dates and text without letters, because new values of those keep appearing. It reports whether it suggested a list.
func (a *adviser) list() bool {
	if a.Distinct > maxListed || a.values < fewestForRange ||
		keyName.MatchString(a.Name) || timeName.MatchString(a.Name) ||
		slices.ContainsFunc(a.Formats, func(f Format) bool { return f.Pattern == "" }) {
		return false
	}
	var listed []string
	strays := a.values
	for _, f := range a.Frequent {
		text := f.Value.String()
		if f.Count >= 5 && share(f.Count, a.values) >= leastListed && !sqltext.HasReference(text) {
			listed = append(listed, text)
			strays -= f.Count
		}
	}
	if share(strays, a.values) > mostStrays || len(listed) > longestList ||
		a.values < int64(rowsPerListed*len(listed)) ||
		!strings.ContainsFunc(strings.Join(listed, ""), unicode.IsLetter) {
		return false
	}
	slices.Sort(listed)
	call := "In(" + a.quoted
	for _, text := range listed {
		call += ", " + strconv.Quote(text)
	}
	a.add(rules.In(a.Name, listed...), call+")", strays, "%d of %d rows had another value")
	return true
}
