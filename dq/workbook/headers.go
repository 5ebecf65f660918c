package workbook

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/rules"
)

// The headers that the code names. The others are the names of fields.
const (
	suiteHeader    = "suite"
	suiteKeyHeader = "suite.key"
	tableHeader    = "table"
	columnHeader   = "column"
	kindHeader     = "kind"
	templateHeader = "template"
	elementHeader  = "element"
	formatHeader   = "format"
	patternHeader  = "pattern"
	definesPrefix  = "defines." // before template, element or format
	trueNameHeader = "defines.name"
)

// role is what a column's cells are about.
type role int

const (
	ofRule     role = iota
	namesSuite      // says which suite the row belongs to
	ofSuite
	ofDefinition
)

// header is a column that a workbook may have.
type header struct {
	name, doc string
	role      role
	shape     field.Shape
	choices   []string

	rule  field.Field[rules.Spec] // at most one of the two has its functions
	suite field.Field[dq.Suite]
}

// vocabulary is the words that a workbook is understood in.
type vocabulary struct {
	headers   []*header          // in the order in which they are written
	named     map[string]*header // by name
	spelt     map[string]*header // by each spelling, folded
	spellings []string           // the keys of spelt, in order
	keywords  map[string]string  // by their Chinese, folded
	kinds     map[string]bool    // each spelling, folded
}

// commonHeaders come first, and are written even if no rule uses them.
const commonHeaders = "suite table column kind expect strength min max values format pattern where name description"

func newVocabulary() *vocabulary {
	v := &vocabulary{named: map[string]*header{}, spelt: map[string]*header{}, keywords: map[string]string{}, kinds: map[string]bool{}}
	v.addRuleHeaders()
	for _, f := range field.OfSuite() {
		h := &header{name: f.Name, doc: f.Doc, role: ofSuite, shape: f.Shape, choices: f.Choices, suite: f}
		switch {
		case f.Name == "name":
			h.name, h.role = suiteHeader, namesSuite
		case f.Name == tableHeader:
			h.role = namesSuite
		case v.named[f.Name] != nil:
			h.name = "suite." + f.Name
		}
		v.define(h, "suite."+f.Name)
	}
	v.define(&header{name: suiteKeyHeader, role: namesSuite, doc: "Any text that tells apart suites of one name, which differ in series or period."})
	for _, sort := range []string{templateHeader, elementHeader, formatHeader} {
		v.define(&header{name: definesPrefix + sort, role: ofDefinition, doc: "The name of the " + sort + " that the row defines."})
	}
	v.define(&header{name: trueNameHeader, role: ofDefinition, doc: "The definition's true name, if another has the same."})

	common := strings.Fields(commonHeaders)
	rank := func(h *header) uint { return uint(slices.Index(common, h.name)) } // the others last
	slices.SortStableFunc(v.headers, func(a, b *header) int { return cmp.Compare(rank(a), rank(b)) })
	for _, k := range dq.Kinds() {
		v.kinds[fold(string(k.Name))] = true
	}
	for kind, t := range chineseKinds {
		for _, name := range t.spellings() {
			v.keywords[fold(name)], v.kinds[fold(name)] = kind, true
		}
	}
	for keyword, t := range chineseKeywords {
		for _, name := range t.spellings() {
			v.keywords[fold(name)] = keyword
		}
	}
	return v
}

func (v *vocabulary) addRuleHeaders() {
	fields := field.OfRule()
	one, _ := field.Find(fields, "column")
	several, _ := field.Find(fields, "columns")
	for _, f := range fields {
		h := &header{name: f.Name, doc: f.Doc, shape: f.Shape, choices: f.Choices, rule: f}
		switch f.Name {
		case one.Name, "tolerances": // other names for a field
			continue
		case several.Name:
			h.name, h.shape, h.doc = columnHeader, field.Names, "The columns to check: one key, or a rule for each, by kind."
			h.rule.Get = func(s *rules.Spec) (*field.Node, error) {
				if len(s.Columns) > 1 {
					return several.Get(s)
				}
				return one.Get(s)
			}
		case "types":
			h.doc, h.choices = "A schema's columns, as in id: integer, email: text.", nil
			h.rule.Get = func(s *rules.Spec) (*field.Node, error) {
				return several.Get(&rules.Spec{Args: rules.Args{Types: s.Types}})
			}
		}
		v.define(h)
	}
	v.define(&header{name: templateHeader, doc: "The template to apply, in place of a kind."})
	v.define(&header{name: elementHeader, doc: "The data element to bind to the columns, in place of a kind."})
}

// synonyms are other English names that can mean only one thing.
var synonyms = map[string]string{
	tableHeader: "table_name", columnHeader: "columns column_name column_names field field_name", kindHeader: "rule_kind rule_type check_type",
	"name": "rule_name rule_id", "expect": "expectation", "min": "minimum", "max": "maximum", patternHeader: "regex",
	"where": "filter", "tolerance": "tolerances", "params": "parameters", "values": "allowed_values",
}

func (v *vocabulary) define(h *header, others ...string) {
	h.shape = cmp.Or(h.shape, field.Text)
	v.headers, v.named[h.name] = append(v.headers, h), h
	for _, name := range slices.Concat([]string{h.name}, others, strings.Fields(synonyms[h.name]), chineseHeaders[h.name].spellings()) {
		v.spelt[fold(name)], v.spellings = h, append(v.spellings, fold(name))
	}
}

// longestWord is more bytes than any header or keyword has, however it is spaced.
const longestWord = 120

// fold drops what does not change a word: case, width, spaces and punctuation.
func fold(word string) string {
	if len(word) > longestWord {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, width.Fold.String(word))
}

// isOwn reports whether a name marks a sheet, a column or a note as the author's own.
func isOwn(name string) bool {
	name = trim(name)
	return strings.HasPrefix(name, "#") || strings.HasPrefix(name, "＃")
}

var remark = regexp.MustCompile(`^([^(（\n]+)[(（\n]([^()（）]*)[)）]?[\s*:：]*$`)

// find gives the header that text spells, or nil. A remark after it may be a translation, say
// whether it is required, or mark the column as one that a long cell continues in.
func (v *vocabulary) find(text string) (h *header, continues bool) {
	if len(text) > longestWord || isOwn(text) || strings.ContainsAny(text, `",{`) { // those are the marks of a value
		return nil, false
	} else if h = v.spelt[fold(text)]; h != nil || !strings.ContainsAny(text, "(（\n") {
		return h, false
	}
	if m := remark.FindStringSubmatch(trim(text)); m != nil {
		h = v.spelt[fold(m[1])]
		switch said := fold(m[2]); {
		case said == fold(continuedRemark):
			return h, h != nil
		case v.spelt[said] == h || slices.Contains(strings.Fields("required optional 必填 选填 可选"), said):
			return h, false
		}
	}
	return nil, false
}

var (
	// filler is what people put around a header's name: Max value, WHERE clause, where 2.
	filler = regexp.MustCompile(`rules?|checks?|column|clause|condition|expression|expr|values?|names?|list|level|sql|text|limit|bound|regexp?|` +
		`\d+|规则|校验|检查|条件|表达式|列表|名称|级别|语句`)
	// lookalikes are headers that would change a rule, but that could mean several things or the opposite.
	lookalikes = map[string]string{
		kindHeader: "type rule check 类型 规则 校验 检查", "strength": "severity level blocking strong weak critical 级别 严重程度 阻塞 是否阻塞",
		"expect": "threshold expected condition 阈值 期望值 条件", "disabled": "enabled enable active skip 启用 是否启用 生效 是否生效",
		"where": "过滤 筛选", "warn_if": "warn warning 预警", "alert_if": "alert 告警",
		"min": "from lower low", "max": "to upper high", "suite.where": "partition 分区", "values": "enum allowed 取值 值域",
	}
)

// resembles gives the header that an unknown one was probably meant to be, or nil.
func (v *vocabulary) resembles(text string) *header {
	text = text[:min(len(text), longestWord)]
	word := fold(text)
	if word == "" || isOwn(text) {
		return nil
	}
	before, _, _ := strings.Cut(width.Fold.String(text), "(")
	cores := []string{word, fold(before), filler.ReplaceAllString(word, "")}
	for _, h := range v.headers {
		if slices.ContainsFunc(strings.Fields(lookalikes[h.name]), func(w string) bool { return slices.Contains(cores, w) }) {
			return h
		}
	}
	for _, core := range cores {
		if h := v.spelt[core]; h != nil {
			return h
		}
	}
	slips := slices.DeleteFunc(slices.Clone(v.spellings), func(known string) bool { return !isSlip(word, known) })
	if len(slips) > 0 {
		return v.spelt[slices.MaxFunc(slips, func(a, b string) int { return sharedEnds(word, a) - sharedEnds(word, b) })]
	}
	return v.heldIn(text)
}

// sharedEnds counts the bytes that two words have in common at their starts and at their ends.
func sharedEnds(a, b string) int {
	start, end, shorter := 0, 0, min(len(a), len(b))
	for start < shorter && a[start] == b[start] {
		start++
	}
	for start+end < shorter && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start + end
}

var headerWord = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|\p{Lo}+`)

// distinctive is the bytes from which a spelling is no accident inside a longer word: six letters, or two in Chinese.
const distinctive = 6

// heldIn gives a header whose word stands among others in text, as in "max amount", or nil.
func (v *vocabulary) heldIn(text string) *header {
	for _, word := range headerWord.FindAllString(text, -1) {
		if h := v.spelt[fold(word)]; h != nil {
			return h
		}
	}
	whole := fold(text)
	holds := func(known string) bool { return len(known) >= distinctive && strings.Contains(whole, known) }
	if i := slices.IndexFunc(v.spellings, holds); i >= 0 {
		return v.spelt[v.spellings[i]]
	}
	for _, h := range v.headers {
		if h.name != kindHeader && slices.ContainsFunc(strings.Fields(lookalikes[h.name]), holds) { // a lost kind is noticed anyway
			return h
		}
	}
	return nil
}

// isSlip reports whether word is known, mistyped or with a word of filler beside it.
func isSlip(word, known string) bool {
	a, b := []rune(word), []rune(known)
	for _, rest := range []string{strings.TrimPrefix(word, known), strings.TrimSuffix(word, known)} {
		if rest != word && filler.FindString(rest) == rest {
			return true
		}
	}
	if nearest.Near(word, known) && (a[0] == b[0] || string(a[1:]) == string(b[1:]) || string(a[1:]) == known || word == string(b[1:])) {
		return true
	}
	slices.Sort(a)
	slices.Sort(b)
	return slices.Equal(a, b) // its letters are swapped
}
