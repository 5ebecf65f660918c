package words

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// metricWord has the Chinese names of a metric.
type metricWord struct {
	names  string
	metric string
	kinds  string      // separated by spaces; empty for every kind that has the metric
	unless rules.Nulls // the setting with which the metric also counts NULLs, so that the names are wrong
}

// metricWords has the exact names before the general ones.
var metricWords = []metricWord{
	{"行数 表行数 记录数 数据量", "value", "row_count", ""},
	{"非空值个数", "value", "count", ""},
	{"唯一值个数 去重个数", "value", "distinct_count", ""},
	{"总和 汇总值 求和 合计", "value", "sum", ""},
	{"平均值 均值", "value", "avg avg_all_rows", ""},
	{"最小值", "value", "min", ""},
	{"最大值", "value", "max", ""},
	{"标准差", "value", "stddev", ""},
	{"中位数", "value", "median", ""},
	{"分位数 百分位数", "value", "percentile", ""},
	{"最小长度", "value", "min_length", ""},
	{"最大长度", "value", "max_length", ""},
	{"数据延迟 延迟 及时性 时效性 新鲜度", "value", "freshness", ""},
	{"本表汇总值", "value", "same_aggregate", ""},

	{"空值率 空值比例 空值占比", "fail_rate", "not_null", ""},
	{"空值个数 空值数 空值行数", "failed", "not_null", ""},
	{"空值率 空值比例 空值占比", "pass_rate", "is_null", ""},
	{"空值个数 空值数 空值行数", "passed", "is_null", ""},
	{"非空率", "pass_rate", "not_null", ""},
	{"非空值个数", "passed", "not_null", ""},
	{"空字符串率", "fail_rate", "not_empty", rules.NullsFail},
	{"空字符串个数", "failed", "not_empty", rules.NullsFail},
	{"完整率 填充率", "pass_rate", "complete", ""},
	{"缺失率", "fail_rate", "complete", ""},
	{"零值率", "pass_rate", "zero", rules.NullsPass},
	{"零值个数", "passed", "zero", rules.NullsPass},
	{"负值率", "pass_rate", "negative", rules.NullsPass},
	{"负值个数", "passed", "negative", rules.NullsPass},
	{"重复行数", "failed", "unique", rules.NullsFail},
	{"不一致的行数", "changed", "same_rows", ""},
	{"不符项数", "failed", "schema", ""},
	{"变更的字段数", "changed", "schema_change", ""},

	{names: "指标值 值 结果", metric: "value"},
	{names: "不通过行数 不通过数 异常行数 失败行数", metric: "failed"},
	{names: "不通过率 错误率 异常率 失败率 不合格率", metric: "fail_rate"},
	{names: "通过行数 通过数", metric: "passed"},
	{names: "通过率 合格率", metric: "pass_rate"},
	{names: "跳过行数", metric: "skipped"},
	{names: "总行数", metric: "rows"},
	{names: "占比", metric: "share"},
	{names: "比率", metric: "rate"},
	{names: "唯一值个数 去重个数", metric: "distinct"},
	{names: "唯一值率 唯一率", metric: "distinct_rate"},
	{names: "重复值个数", metric: "surplus"},
	{names: "重复率", metric: "surplus_rate"},
	{names: "有重复的值个数", metric: "duplicated"},
	{names: "有重复的值占比", metric: "duplicated_rate"},
	{names: "唯一值中无重复的占比", metric: "unique_share"},
	{names: "唯一值中有重复的占比", metric: "duplicated_share"},
	{names: "断档数", metric: "gaps"},
	{names: "缺少的值个数", metric: "missing"},
	{names: "分布差异", metric: "distance"},
	{names: "异常度", metric: "surprise"},
	{names: "新增类别数", metric: "new_categories"},
	{names: "消失类别数", metric: "gone_categories"},
	{names: "新增的字段数", metric: "added"},
	{names: "删除的字段数", metric: "removed"},
	{names: "收窄的字段数", metric: "narrowed"},
	{names: "改类型的字段数", metric: "retyped"},
	{names: "对照表汇总值", metric: "other"},
	{names: "差值", metric: "difference"},
	{names: "差异率", metric: "difference_rate"},
	{names: "仅本表有的行数", metric: "only_here"},
	{names: "仅对照表有的行数", metric: "only_there"},
}

// Tools count duplicates in three ways, and these words do not say which.
const anyDuplicates = "重复数 重复个数 重复数量 重复值 重复值数量"

var duplicateCounts = []string{"重复值个数", "有重复的值个数", "重复行数"}

// part is one of the rules that a condition applies to. Only an element has several.
type part struct {
	*kinds.Kind
	nulls rules.Nulls
	sql   string
}

// partsOf finds the rules behind the templates and elements of s. It leaves out those whose kind is not known.
func partsOf(s rules.Spec) (parts []part) {
	seen := map[any]bool{} // Definitions can be shared many times, and those from Go can use themselves.
	var add func(s rules.Spec, outer part)
	add = func(s rules.Spec, outer part) {
		p := part{nulls: cmp.Or(outer.nulls, s.Nulls), sql: cmp.Or(outer.sql, s.SQL)}
		switch {
		case s.Template != nil && !seen[s.Template]:
			seen[s.Template] = true
			add(s.Template.Rule, p)
		case s.Element != nil && !seen[s.Element]:
			seen[s.Element] = true
			for _, inner := range s.Element.Rules {
				add(inner, p)
			}
		}
		if p.Kind, _ = kinds.Find(s.Kind); p.Kind != nil {
			parts = append(parts, p)
		}
	}
	add(s, part{})
	return lists.Distinct(parts)
}

// namesItsMetrics reports whether any name can be a metric, because a query has a column of that name.
func (p part) namesItsMetrics() bool { return p.OwnMetrics && p.Family == kinds.Custom }

func (p part) words() []metricWord {
	return slices.DeleteFunc(slices.Clone(metricWords), func(w metricWord) bool {
		_, hasMetric := p.Metric(w.metric)
		return !hasMetric || (w.kinds != "" && !has(w.kinds, string(p.Name))) || (w.unless != "" && w.unless == p.nulls)
	})
}

// nameOf returns the usual Chinese name of a metric, or else its own.
func (p part) nameOf(metric string) string {
	for _, w := range p.words() {
		if w.metric == metric {
			return first(w.names)
		}
	}
	return metric
}

var (
	latinName = regexp.MustCompile(`^(?:[a-z_][a-z0-9_.]*|changed\.[\pL\pN_.]+)$`)
	ownName   = regexp.MustCompile(`^[\pL_][\pL\pN_.]*$`)
)

// hasColumn reports whether a name is that of a column of the rule's own query, as far as its text shows.
func (p part) hasColumn(name string) bool {
	return p.namesItsMetrics() && ownName.MatchString(name) && strings.Contains(strings.ToLower(p.sql), name)
}

// metricNamed returns the metric that a name in lower case means, or "" if it means none.
func (p part) metricNamed(name string) string {
	if p.hasColumn(name) || latinName.MatchString(name) { // Validation knows the Latin names.
		return name
	}
	word := strings.Join(strings.Fields(name), "")
	for _, w := range p.words() {
		if has(w.names, word) {
			return w.metric
		}
	}
	if p.namesItsMetrics() && ownName.MatchString(name) {
		return name
	}
	return ""
}

// lacks returns the error for a name that is no metric of the part.
func (p part) lacks(text, name string) error {
	var names []string
	for _, metric := range p.MetricNames() {
		names = append(names, p.nameOf(metric))
	}
	for _, w := range metricWords {
		if !has(w.names, name) {
			continue
		}
		if w.unless != "" && has(w.kinds, string(p.Name)) {
			return phrase.Errorf("%.200q: with this rule's setting for NULLs, %s would also count them; "+
				"remove the setting, or test %s", text, name, p.nameOf(w.metric))
		}
		return phrase.Errorf("%.200q: this kind of rule does not measure %s; change the kind, or test one of %s",
			text, name, phrase.List(names))
	}
	return phrase.Errorf("%.200q: the rule has no metric %.80q; %s", text, name, Hint(name, names))
}
