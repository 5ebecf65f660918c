package words

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
)

// subject is what a test is about: a metric, or its comparison with a baseline.
type subject struct {
	metric string // empty for the main one
	comparison
	side side

	metricText, stem string // as typed: the metric alone, and all but the side
}

type comparison struct {
	function expect.Function // empty if the metric itself is tested
	baseline expect.Baseline
	// loose marks a word such as 日环比, which some use for the signed change and others for its size.
	loose        bool
	baselineText string
}

// side is the part of a signed number that a test is about.
type side string

const (
	rise side = "涨幅"
	fall side = "跌幅"
	size side = "绝对值"
)

var sides = Table{
	string(rise): "涨幅 增幅 上涨 上升 增长 增长率 增加", string(fall): "跌幅 降幅 下跌 下降 下降率 减少", string(size): "绝对值 幅度 波动幅度 涨跌幅",
}

const forecastWord = "动态阈值"

var (
	baselines = Table{
		"previous": "上一周期 上周期 上个周期 上期", "last run": "上次运行", "previous working day": "上一工作日 上个工作日",
		"previous month end": "上月末", "1d": "前一天 昨天 昨日 前一日", "7d": "上周同日 上周同期", "1mo": "上月同日 上月同期",
		"1y": "去年同期 去年同日", "mean 1mo": "近一个月平均值", "median 1mo": "近一个月中位数",
	}
	ratios = Table{
		"1d": "日环比", "7d": "周同比 周环比", "1mo": "月同比 月环比", "1y": "年同比", "previous": "环比",
	}
	averages = Table{"mean ": "平均值 均值 平均", "median ": "中位数"}

	// vague has the readings of the words that name no baseline.
	vague = map[string][]string{
		"同比": {"周同比", "月同比", "年同比"}, "波动率": {"1天波动率", "7天波动率", "7天平均值波动率"},
	}

	countedBaseline = `(?:最?近|过去)?\s*(\d{1,9}|[一两三七十])\s*(天|日|个?周期)前?的?\s*(` + anyOf(averages) + `)?`
	counted         = regexp.MustCompile(`^` + countedBaseline + `$`)
	comparisonText  = regexp.MustCompile(`^(?:(?P<ratio>` + anyOf(ratios) + `)(?:变化率|波动率?|变化)?|` +
		`(?P<than>较|相比|比|与)?\s*(?P<baseline>` + anyOf(baselines) + `|` + countedBaseline + `)\s*(?:相比)?的?` +
		`(?P<measure>变化率|波动率?|差值)?)$`)
	sideText     = regexp.MustCompile(`\s*的?(` + anyOf(sides) + `)$`)
	functionText = regexp.MustCompile(`^(change|delta)\s*\(\s*(.+?)\s*,\s*([^,()]+?)\s*\)$`)
	notMetric    = regexp.MustCompile(`[环同]比|波动|[大小等高低]于`)
	quotedName   = regexp.MustCompile(`^"((?:[^"]|"")+)"$`)
)

// anyOf returns a regular expression for the names in a table, with the longest first.
func anyOf(t Table) string {
	var names []string
	for keyword := range t {
		names = append(names, t.Names(keyword)...)
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return strings.Join(names, "|")
}

// findComparison reads words such as 日环比, 7天平均值波动率 or 较前一天的变化率.
func findComparison(text string) (c comparison, ok bool) {
	m := comparisonText.FindStringSubmatch(text)
	if m == nil {
		return c, false
	}
	group := func(name string) string { return m[comparisonText.SubexpIndex(name)] }
	c = comparison{function: expect.FuncChange, baselineText: group("baseline")}
	c.loose = group("than") != "较" || group("measure") != "差值" // Reports word a signed difference in this one way.
	if group("measure") == "差值" {
		c.function = expect.FuncDelta
	}
	ratio, _ := ratios.Find(group("ratio"))
	named, _ := baselines.Find(group("baseline"))
	form := cmp.Or(ratio, named)
	if n := counted.FindStringSubmatch(group("baseline")); n != nil {
		average, _ := averages.Find(n[3])
		form = average + decimal(numberOf(n[1])) + "d"
		if strings.HasSuffix(n[2], "周期") {
			form = strings.TrimSuffix(form, "d") + " periods"
		}
	}
	isComparison := ratio != "" || group("than") != "" || group("measure") != ""
	return c, c.baseline.UnmarshalText([]byte(form)) == nil && isComparison
}

// subject reads the words before a test's operator, which start at an offset of the text.
func (p *parser) subject(text string, at int) (s subject, err error) {
	name := strings.ToLower(text)
	s.stem, s.metricText = text, text
	if m := functionText.FindStringSubmatch(name); m != nil {
		s.function, s.metricText = expect.Function(m[1]), m[2]
		if err := s.baseline.UnmarshalText([]byte(strings.Join(strings.Fields(m[3]), " "))); err != nil {
			return s, phrase.Errorf("cannot read %.200q: %w", p.typed, err)
		}
	} else if !p.all(func(in part) bool { return in.hasColumn(name) }) {
		if m := sideText.FindStringSubmatch(text); m != nil {
			found, _ := sides.Find(m[1])
			s.side, s.stem = side(found), strings.TrimSuffix(text, m[0])
		}
		s.metricText, s.comparison = splitComparison(s.stem)
	}
	for word, readings := range vague {
		if before, ok := strings.CutSuffix(s.metricText, word); ok && !p.all(part.namesItsMetrics) {
			return s, p.ambiguous(at+len(before), at+len(s.metricText), readings...)
		}
	}
	s.metric, err = p.metric(s.metricText, at)
	return s, err
}

// splitComparison returns the metric at the start of text, and the longest comparison that follows it.
func splitComparison(text string) (metric string, c comparison) {
	for i := range text {
		if c, ok := findComparison(text[i:]); ok {
			return strings.TrimSpace(strings.TrimSuffix(text[:i], "的")), c
		}
	}
	return text, comparison{}
}

// metric returns the one metric that a name means in each part of the rule.
func (p *parser) metric(text string, at int) (metric string, err error) {
	name := strings.ToLower(text)
	if m := quotedName.FindStringSubmatch(text); m != nil {
		return strings.ReplaceAll(m[1], `""`, `"`), nil
	}
	switch {
	case name == "" || name == "default":
		return p.term.metric, nil
	case len(p.parts) == 0: // The rule's kind is a mistake of its own.
		return name, nil
	}
	for i, in := range p.parts {
		found := in.metricNamed(name)
		switch {
		case found == "" && has(anyDuplicates, name) && in.Family == kinds.Uniqueness:
			return "", p.ambiguous(at, at+len(text), duplicateCounts...)
		case found == "" && notMetric.MatchString(name):
			return "", p.unreadable()
		case found == "":
			return "", in.lacks(p.typed, text)
		case i > 0 && found != metric:
			return "", phrase.Errorf("%.200q: %s is not the same metric in each rule of the element; "+
				"put the expectation in the element's own rules", p.typed, text)
		}
		metric = found
	}
	return metric, nil
}

// unit returns the unit of a subject, if it is the same in each part of the rule.
func (p *parser) unit(s subject) (unit kinds.Unit) {
	if s.function == expect.FuncChange {
		return kinds.Rate
	}
	for i, in := range p.parts {
		m, _ := in.Metric(cmp.Or(s.metric, in.Main()))
		if i > 0 && m.Unit != unit {
			return kinds.OfColumn
		}
		unit = m.Unit
	}
	return unit
}

// apply makes the tests of c about the subject.
func (s subject) apply(c expect.Condition) expect.Condition {
	switch s.function {
	case expect.FuncChange:
		c = expect.Change(s.baseline, c)
	case expect.FuncDelta:
		c = expect.Delta(s.baseline, c)
	}
	return expect.Metric(s.metric, c)
}

// measure identifies what a subject measures, however it is worded.
func (s subject) measure() subject {
	return subject{metric: s.metric, comparison: comparison{function: s.function, baseline: s.baseline}}
}
