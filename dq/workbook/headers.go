package workbook

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/internal/formats/words"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// The headers that the code refers to. All other headers are the names of fields.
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
	ownerHeader    = "owner"
	schemaHeader   = "matching.schema"
	tablesHeader   = "suite.matching.names"
	definesPrefix  = "defines." // before template, element or format
	realNameHeader = "defines.name"
)

func definesHeader(category string) string { return definesPrefix + category }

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
	name     string
	doc      phrase.Format
	role     role
	shape    field.Shape
	choices  []string
	isLater  bool   // version 1 did not have it
	ownTitle string // what is written for a column of the author's own

	rule  field.Field[rules.Spec] // at most one of rule and suite is set
	suite field.Field[dq.Suite]
}

// vocabulary holds the headers and kinds that a workbook can use.
type vocabulary struct {
	headers    []*header          // in the order in which they are written
	named      map[string]*header // by name
	bySpelling map[string]*header // by each spelling, folded
	spellings  []string           // the keys of bySpelling, in order
	later      map[string]*header // the headers that need a prefix, by laterKey

	kinds         map[string]dq.KindInfo // by each spelling, folded
	version1Kinds map[string]bool        // likewise
}

// commonHeaders come first, and are written even if no rule uses them.
const commonHeaders = "suite table column kind expect strength min max values format pattern where name description"

func newVocabulary() *vocabulary {
	v := &vocabulary{
		named:         map[string]*header{},
		bySpelling:    map[string]*header{},
		later:         map[string]*header{},
		kinds:         map[string]dq.KindInfo{},
		version1Kinds: map[string]bool{},
	}
	v.addRuleHeaders()
	for _, f := range field.OfSuite() {
		if f.Name == remarksField {
			continue
		}
		h := &header{name: f.Name, doc: f.Doc, role: ofSuite, shape: f.Shape, choices: f.Choices, suite: f}
		switch {
		case f.Name == "name":
			h.name = suiteHeader
			h.role = namesSuite
		case f.Name == tableHeader:
			h.role = namesSuite
		case v.named[f.Name] != nil && f.Name != ownerHeader:
			h.name = "suite." + f.Name
		}
		if h.name == schemaHeader || h.name == tablesHeader {
			h.role = namesSuite
		}
		if isListed(f.Name, version1SuiteFields) {
			v.define(h, "suite."+f.Name)
		} else {
			v.defineLater(h)
		}
	}
	v.define(&header{
		name: suiteKeyHeader, role: namesSuite,
		doc: "Any text that distinguishes suites that have the same name but a different series or period.",
	})
	defines := func(category string, doc phrase.Format) {
		v.define(&header{name: definesHeader(category), role: ofDefinition, doc: doc})
	}
	defines(templateHeader, "The name of the template that the row defines.")
	defines(elementHeader, "The name of the element that the row defines.")
	defines(formatHeader, "The name of the format that the row defines.")
	v.define(&header{
		name: realNameHeader, role: ofDefinition,
		doc: "The real name of the definition, if another definition has the same name.",
	})

	common := strings.Fields(commonHeaders)
	rank := func(h *header) uint { return uint(slices.Index(common, h.name)) } // -1 wraps around, so others sort last
	slices.SortStableFunc(v.headers, func(a, b *header) int { return cmp.Compare(rank(a), rank(b)) })
	for _, k := range dq.Kinds() {
		kind := string(k.Name)
		for _, name := range append(chineseKinds[kind].spellings(), kind) {
			v.kinds[fold(name)] = k
			v.version1Kinds[fold(name)] = isListed(kind, version1Kinds)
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
		case remarksField:
			continue
		case several.Name:
			h.name = columnHeader
			h.shape = field.Names
			h.doc = "The columns to check. Depending on the kind, they form one key, or each gets its own rule."
			h.rule.Get = func(s *rules.Spec) (*field.Node, error) {
				if len(s.Columns) > 1 {
					return several.Get(s)
				}
				return one.Get(s)
			}
		case ownerHeader: // In version 1 this header meant the suite's owner, so it still does.
			h.name = "rule." + ownerHeader
		case "types":
			h.doc = "A schema's columns, as in id: integer, email: text."
			h.choices = nil
			h.rule.Get = func(s *rules.Spec) (*field.Node, error) {
				return several.Get(&rules.Spec{Args: rules.Args{Types: s.Types}})
			}
		}
		if isListed(f.Name, version1Fields) {
			v.define(h)
		} else {
			v.defineLater(h)
		}
	}
	v.define(&header{name: templateHeader, doc: "The template to apply, instead of a kind."})
	v.define(&header{name: elementHeader, doc: "The data element to apply to the columns, instead of a kind."})
}

// synonyms are other English names that can mean only one thing.
var synonyms = map[string]string{
	tableHeader:   "table_name",
	columnHeader:  "columns column_name column_names field field_name",
	kindHeader:    "rule_kind rule_type check_type",
	patternHeader: "regex",
	"name":        "rule_name rule_id",
	"expect":      "expectation",
	"min":         "minimum",
	"max":         "maximum",
	"where":       "filter",
	"tolerance":   "tolerances",
	"params":      "parameters",
	"values":      "allowed_values",
}

func (v *vocabulary) define(h *header, others ...string) {
	h.shape = cmp.Or(h.shape, field.Text)
	v.headers = append(v.headers, h)
	v.named[h.name] = h
	english := slices.Concat([]string{h.name}, others, strings.Fields(synonyms[h.name]))
	for _, name := range slices.Concat(english, chineseHeaders[h.name].spellings()) {
		v.bySpelling[fold(name)] = h
		v.spellings = append(v.spellings, fold(name))
	}
}

const longestWord = words.LongestWord

func fold(word string) string { return words.Fold(word) }

// isOwn reports whether a name starts with #, which marks a sheet, column or note as the author's own. Reading
// looks for no rules in those.
func isOwn(name string) bool {
	name = trim(name)
	return strings.HasPrefix(name, "#") || strings.HasPrefix(name, "＃")
}

var remark = regexp.MustCompile(`^([^(（\n]+)[(（\n]([^()（）]*)[)）]?[\s*:：]*$`)

// find returns the header that text names, or nil. The name may be followed by a remark. A remark can be a
// translation, say whether the column is required, or mark the column as the continuation of a long cell.
func (v *vocabulary) find(text string) (h *header, continues bool) {
	if len(text) > longestWord || isOwn(text) || strings.ContainsAny(text, `",{`) { // Only a value has these.
		return nil, false
	}
	h = v.spelled(text)
	if h != nil || !strings.ContainsAny(text, "(（\n") {
		return h, false
	}
	if m := remark.FindStringSubmatch(trim(text)); m != nil {
		h = v.spelled(m[1])
		switch note := fold(m[2]); {
		case note == fold(continuedRemark):
			return h, h != nil
		case v.bySpelling[note] == h || slices.Contains(strings.Fields("required optional 必填 选填 可选"), note):
			return h, false
		}
	}
	return nil, false
}

var (
	// filler matches words that people add to a header's name, as in "Max value", "WHERE clause" or "where 2".
	filler = regexp.MustCompile(`rules?|checks?|column|clause|condition|expression|expr|values?|names?|list|level|` +
		`sql|text|limit|bound|regexp?|\d+|规则|校验|检查|条件|表达式|列表|名称|级别|语句`)
	// lookalikes lists, for a header, words that suggest it but are not accepted, because they are ambiguous or
	// mean the opposite. Ignoring such a column would change a rule.
	lookalikes = map[string]string{
		kindHeader:    "type rule check 类型 规则 校验 检查",
		"strength":    "severity level blocking strong weak critical 级别 严重程度 阻塞 是否阻塞",
		"expect":      "threshold expected condition 阈值 期望值 条件",
		"disabled":    "enabled enable active skip 启用 是否启用 生效 是否生效",
		"where":       "过滤 筛选",
		"warn_if":     "warn warning 预警",
		"alert_if":    "alert 告警",
		"min":         "from lower low",
		"max":         "to upper high",
		"suite.where": "partition 分区",
		"values":      "enum allowed 取值 值域",
	}
)

// resembles returns the header that an unknown one was probably meant to be, or nil.
func (v *vocabulary) resembles(text string) *header {
	text = text[:min(len(text), longestWord)]
	word := fold(text)
	if word == "" || isOwn(text) {
		return nil
	}
	before, _, _ := strings.Cut(width.Fold.String(text), "(")
	cores := []string{word, fold(before), filler.ReplaceAllString(word, "")}
	isCore := func(w string) bool { return slices.Contains(cores, w) }
	for _, h := range v.headers {
		if slices.ContainsFunc(strings.Fields(lookalikes[h.name]), isCore) {
			return h
		}
	}
	for _, core := range cores {
		if h := v.bySpelling[core]; h != nil {
			return h
		}
	}
	similar := slices.DeleteFunc(slices.Clone(v.spellings), func(known string) bool { return !isTypo(word, known) })
	if len(similar) > 0 {
		bySimilarity := func(a, b string) int { return sharedEnds(word, a) - sharedEnds(word, b) }
		return v.bySpelling[slices.MaxFunc(similar, bySimilarity)]
	}
	return v.containedIn(text)
}

// sharedEnds counts the bytes that two words have in common at their starts and at their ends.
func sharedEnds(a, b string) int {
	shorter := min(len(a), len(b))
	start, end := 0, 0
	for start < shorter && a[start] == b[start] {
		start++
	}
	for start+end < shorter && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start + end
}

var headerWord = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|\p{Lo}+`)

// distinctiveBytes is the length from which a spelling is unlikely to appear inside a longer word by accident: six
// letters, or two Chinese characters.
const distinctiveBytes = 6

// containedIn returns a header whose name appears among other words in text, as in "max amount", or nil.
func (v *vocabulary) containedIn(text string) *header {
	for _, word := range headerWord.FindAllString(text, -1) {
		if h := v.bySpelling[fold(word)]; h != nil {
			return h
		}
	}
	whole := fold(text)
	contains := func(known string) bool { return len(known) >= distinctiveBytes && strings.Contains(whole, known) }
	if i := slices.IndexFunc(v.spellings, contains); i >= 0 {
		return v.bySpelling[v.spellings[i]]
	}
	for _, h := range v.headers {
		// A rule without a kind is reported anyway.
		if h.name != kindHeader && slices.ContainsFunc(strings.Fields(lookalikes[h.name]), contains) {
			return h
		}
	}
	return nil
}

// isTypo reports whether word is the known spelling with a typing mistake or an added filler word.
func isTypo(word, known string) bool {
	a, b := []rune(word), []rune(known)
	for _, rest := range []string{strings.TrimPrefix(word, known), strings.TrimSuffix(word, known)} {
		if rest != word && filler.FindString(rest) == rest {
			return true
		}
	}
	if nearest.Near(word, known) {
		sameFirst := a[0] == b[0]
		onlyFirstDiffers := string(a[1:]) == string(b[1:]) || string(a[1:]) == known || word == string(b[1:])
		if sameFirst || onlyFirstDiffers {
			return true
		}
	}
	slices.Sort(a)
	slices.Sort(b)
	return slices.Equal(a, b) // the same letters in a different order
}
