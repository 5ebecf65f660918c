package words

import (
	"cmp"
	"maps"
	"slices"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// Kinds has the own names of the kinds. A workbook also uses them to tell a rule from a note, so a further word for a
// kind belongs in terms.
var Kinds = Table{
	"not_null":       "非空 不为空",
	"is_null":        "为空",
	"not_empty":      "非空字符串",
	"complete":       "完整",
	"between":        "范围 取值范围",
	"positive":       "正数",
	"negative":       "负数",
	"zero":           "为零",
	"in":             "枚举 在列表中",
	"not_in":         "不在列表中",
	"matches":        "匹配 正则匹配",
	"not_matches":    "不匹配",
	"contains":       "包含",
	"not_contains":   "不包含",
	"length":         "长度",
	"no_whitespace":  "无空白字符",
	"date_format":    "日期格式",
	"compare":        "字段比较",
	"satisfies":      "满足条件",
	"references":     "外键 引用",
	"readable":       "可读取",
	"unique":         "唯一",
	"primary_key":    "主键",
	"no_gaps":        "连续 无断档",
	"no_overlaps":    "区间不重叠",
	"row_count":      "行数 表行数",
	"count":          "非空值个数",
	"distinct_count": "去重个数",
	"sum":            "总和 求和",
	"avg":            "平均值",
	"avg_all_rows":   "全部行平均值",
	"min":            "最小值",
	"max":            "最大值",
	"stddev":         "标准差",
	"median":         "中位数",
	"percentile":     "分位数 百分位数",
	"min_length":     "最小长度",
	"max_length":     "最大长度",
	"freshness":      "新鲜度",
	"drift":          "分布漂移 漂移",
	"schema_change":  "表结构变更",
	"schema":         "表结构",
	"sql_rows":       "SQL异常行",
	"sql_value":      "SQL指标",
	"same_aggregate": "汇总对账",
	"same_rows":      "明细对账",
}

// Aggregates has the names of what two tables can be compared by.
var Aggregates = Table{
	"row_count":      Kinds["row_count"] + " 记录数",
	"count":          Kinds["count"],
	"distinct_count": Kinds["distinct_count"] + " 唯一值个数",
	"sum":            Kinds["sum"] + " 汇总值 合计",
	"avg":            Kinds["avg"] + " 均值",
	"min":            Kinds["min"],
	"max":            Kinds["max"],
}

// Term is what a Chinese word for a kind says about its rule.
type Term struct {
	Kind rules.Kind

	names  string
	metric string // what a test means if it names no metric; empty for the kind's main metric
	// unlikeDefault says that a test of the main metric, such as the default "= 0", is no test of this metric.
	unlikeDefault bool
	isCount       bool // the word names the main metric
	needsGroups   bool
	settle        func(*rules.Spec) // chooses between the kinds that the word covers
}

var terms = []Term{
	{names: "空值率 空值比例 空值占比", Kind: rules.KindNotNull, metric: "fail_rate"},
	{names: "空值个数 空值数", Kind: rules.KindNotNull, isCount: true},
	{names: "非空校验 不能为空 不得为空 空值检查 空值校验", Kind: rules.KindNotNull},
	{names: "完整性", Kind: rules.KindComplete},
	{names: "非负 非负数 不为负 不能为负", Kind: rules.KindBetween, settle: fromZero},
	{names: "非空率", Kind: rules.KindNotNull, metric: "pass_rate"},
	{names: "空字符串率", Kind: rules.KindNotEmpty, metric: "fail_rate"},
	{names: "完整率 填充率", Kind: rules.KindComplete, metric: "pass_rate"},
	{names: "缺失率", Kind: rules.KindComplete, metric: "fail_rate"},
	{names: "唯一值个数", Kind: rules.KindUnique, metric: "distinct", unlikeDefault: true},
	{names: "唯一值率 唯一率", Kind: rules.KindUnique, metric: "distinct_rate"},
	{names: "重复值个数", Kind: rules.KindUnique, metric: "surplus"},
	{names: "重复率", Kind: rules.KindUnique, metric: "surplus_rate"},
	{names: "有重复的值个数", Kind: rules.KindUnique, metric: "duplicated"},
	{names: "重复行数", Kind: rules.KindUnique, isCount: true},
	{names: "唯一性 唯一性校验 不重复 不能重复", Kind: rules.KindUnique},
	{names: "主键唯一性 主键唯一", Kind: rules.KindPrimaryKey},
	{names: "枚举值 枚举校验", Kind: rules.KindIn},
	{names: "值域 值域校验", Kind: rules.KindBetween, settle: listedDomain},
	{names: "离散值分组个数", Kind: rules.KindRowCount, needsGroups: true},
	{names: "记录数", Kind: rules.KindRowCount},
	{names: "零值率", Kind: rules.KindZero, metric: "pass_rate", unlikeDefault: true},
	{names: "负值率", Kind: rules.KindNegative, metric: "pass_rate", unlikeDefault: true},
	{names: "格式校验", Kind: rules.KindMatches, settle: dateFormat},
	{names: "正则校验", Kind: rules.KindMatches},
	{names: "长度校验", Kind: rules.KindLength},
	{names: "汇总值 合计", Kind: rules.KindSum},
	{names: "均值", Kind: rules.KindAvg},
	{names: "及时性 时效性 数据延迟", Kind: rules.KindFreshness},
	{names: "参照完整性", Kind: rules.KindReferences},
	{names: "两表汇总值比对", Kind: rules.KindSameAggregate, metric: "difference_rate"},
	{names: "明细比对 两表明细比对", Kind: rules.KindSameRows},
	{names: "Map字段key丢失率", Kind: rules.KindSatisfies, metric: "fail_rate"},
}

func listedDomain(s *rules.Spec) {
	if len(s.Values) > 0 {
		s.Kind = rules.KindIn
	}
}

func fromZero(s *rules.Spec) { s.Min = cmp.Or(s.Min, expect.ValueOf(0)) }

func dateFormat(s *rules.Spec) {
	if len(s.Layouts) > 0 {
		s.Kind = rules.KindDateFormat
	}
}

// FindKind returns what a Chinese word for a kind means. It returns the zero Term for any other text, and an error for
// a word that is often taken for a kind.
func FindKind(text string) (Term, error) {
	if !HasChinese(text) {
		return Term{}, nil
	}
	if kind, _ := Kinds.Find(text); kind != "" {
		return Term{Kind: rules.Kind(kind)}, nil
	}
	word := Fold(text)
	if i := slices.IndexFunc(terms, func(t Term) bool { return has(t.names, word) }); i >= 0 {
		return terms[i], nil
	}
	if has(anyDuplicates, word) {
		return Term{}, ambiguous(text, duplicateCounts...)
	}
	if _, isComparison := findComparison(word); isComparison || word == forecastWord {
		return Term{}, phrase.Errorf("%.80q is an expectation, not a kind; choose what to measure, such as %s, "+
			"and expect %s or %s", text, "行数", "日环比在±20%以内", forecastWord)
	}
	return Term{}, nil
}

// KindNames lists the usual Chinese words for kinds.
func KindNames() (names []string) {
	for _, kind := range slices.Sorted(maps.Keys(Kinds)) {
		names = append(names, Kinds.First(kind))
	}
	for _, t := range terms {
		names = append(names, first(t.names))
	}
	return names
}

// Settle completes a rule whose kind was typed as the term, once all of its settings are read. isShared says that the
// rule is in a template or an element.
func (t Term) Settle(s *rules.Spec, typed string, isShared bool) error {
	if t.settle != nil {
		t.settle(s)
	}
	switch {
	case t.needsGroups && len(s.GroupBy) == 0:
		return phrase.Errorf("%.80q needs group_by, which names the column whose values are counted", typed)
	case t.unlikeDefault && s.Expect.IsZero():
		return phrase.Errorf("%.80q needs an expectation, because it has no default", typed)
	case isShared && t.metric != "" && t.metric != "fail_rate" && t.metric != "surplus_rate":
		// Only the kind is stored. For those two rates, a user's test means the same or is refused.
		return phrase.Errorf("%.80q cannot be the kind of a template or an element, because the expectation of a rule "+
			"that uses it would test another metric; write the kind %s, and name the metric in the expectation",
			typed, Kinds.First(string(t.Kind)))
	}
	return nil
}
