package workbook

import (
	"cmp"
	"strings"

	"github.com/assay/assay/dq/internal/formats/words"
)

// translation is a word in Chinese. Its names are stored in workbooks, so you can add a name but must never remove
// one. A word without a translation is written in English.
type translation struct {
	names string // the first is the one that is written
}

func (t translation) spellings() []string { return strings.Fields(t.names) }

// pick returns the name that is stored in a workbook of language l. Text that only people read is in the catalogue.
func (l Language) pick(english, chinese string) string {
	if l == Chinese {
		return cmp.Or(chinese, english)
	}
	return english
}

func (l Language) word(english string, in map[string]translation) string {
	first, _, _ := strings.Cut(in[english].names, " ")
	return l.pick(english, first)
}

func (l Language) header(h *header) string {
	if h.isLater {
		return l.laterPrefix(h) + withoutPrefix(l.word(h.name, chineseHeaders))
	}
	return l.word(h.name, chineseHeaders)
}

// choice returns a keyword as it is written under a header.
func (l Language) choice(h *header, keyword string) string {
	switch h.name {
	case kindHeader, "aggregate":
		return l.word(keyword, chineseKinds)
	case "strength", "dimension":
		return l.word(keyword, chineseKeywords)
	}
	return keyword
}

var (
	chineseKeywords = translations(words.Strengths, words.Dimensions, words.Sensitivities, words.Flags)
	chineseKinds    = translations(words.Kinds)
)

func translations(tables ...words.Table) map[string]translation {
	all := map[string]translation{}
	for _, table := range tables {
		for keyword, names := range table {
			all[keyword] = translation{names}
		}
	}
	return all
}

var chineseHeaders = map[string]translation{
	"suite":                {"规则集 规则集名称"},
	"table":                {"表名 表 数据表"},
	"column":               {"字段 字段名 字段名称 列 列名"},
	"kind":                 {"规则类型 校验类型 检查类型"},
	"expect":               {"期望 期望条件"},
	"strength":             {"强弱 强度 规则强度"},
	"min":                  {"下限 最小值"},
	"max":                  {"上限 最大值"},
	"values":               {"值列表 枚举值"},
	"format":               {"格式"},
	"pattern":              {"正则表达式 正则"},
	"where":                {"过滤条件"},
	"name":                 {"规则名称 规则名 名称"},
	"description":          {"描述 规则描述"},
	"types":                {"各字段类型"},
	"min_exclusive":        {"不含下限"},
	"max_exclusive":        {"不含上限"},
	"missing":              {"缺失值"},
	"keyword":              {"关键字 关键词"},
	"layouts":              {"日期写法"},
	"op":                   {"比较符"},
	"other":                {"比较字段"},
	"p":                    {"分位点"},
	"as_of":                {"截至"},
	"exact":                {"严格一致"},
	"failed_rows_sql":      {"异常行SQL"},
	"inverse":              {"取差值"},
	"first_row":            {"取首行"},
	"aggregate":            {"汇总方式"},
	"key":                  {"关联键"},
	"params":               {"参数"},
	"tolerance":            {"容差"},
	"to.source":            {"对照数据源"},
	"to.table":             {"对照表"},
	"to.key":               {"对照关联键"},
	"to.columns":           {"对照字段"},
	"to.where":             {"对照过滤条件"},
	"step":                 {"步长"},
	"end_inclusive":        {"含终点"},
	"against":              {"查重范围"},
	"quarantine":           {"隔离"},
	"quarantine_columns":   {"隔离字段"},
	"recheck":              {"复查周期数"},
	"scope":                {"检查范围"},
	"group_by":             {"分组字段 分组"},
	"nulls":                {"空值处理"},
	"alert_if":             {"告警条件 告警阈值 红色阈值"},
	"warn_if":              {"预警条件 预警阈值 橙色阈值"},
	"baseline.runs":        {"基线来源"},
	"baseline.missing":     {"基线缺失时"},
	"baseline.zero":        {"基线为零时"},
	"baseline.signed":      {"基线带符号"},
	"baseline.sensitivity": {"灵敏度"},
	"dimension":            {"维度 质量维度"},
	"weight":               {"权重"},
	"tags":                 {"标签"},
	"disabled":             {"停用 禁用"},
	"allow_no_data":        {"允许无数据"},
	"template":             {"模板"},
	"element":              {"数据元"},
	"suite.description":    {"规则集描述"},
	"owner":                {"负责人 责任人"},
	"suite.tags":           {"规则集标签"},
	"source":               {"数据源"},
	"query":                {"查询"},
	"suite.where":          {"规则集过滤条件 分区条件"},
	"time_column":          {"时间字段"},
	"read_as":              {"读取方式"},
	"period":               {"周期"},
	"timezone":             {"时区"},
	"suite.params":         {"规则集参数"},
	"series":               {"历史序列"},
	"suite.group_by":       {"规则集分组字段"},
	"sample":               {"抽样比例"},
	"session":              {"会话设置"},
	"suite.allow_no_data":  {"规则集允许无数据"},
	"suite.key":            {"规则集区分键"},
	"defines.template":     {"定义模板"},
	"defines.element":      {"定义数据元"},
	"defines.format":       {"定义格式"},
	"defines.name":         {"定义的本名"},

	"of":              {"比较方面"},
	"exact_types":     {"声明类型"},
	"forbidden":       {"禁止字段"},
	"pool_below":      {"合并小分组"},
	"skip_below":      {"跳过小分组"},
	"matching.names":  {"匹配字段"},
	"matching.types":  {"匹配类型"},
	"matching.except": {"排除字段"},
	"matching.limit":  {"匹配个数"},

	"rule.owner":     {"负责人 责任人"},
	"runbook":        {"处理手册"},
	"metadata":       {"元数据"},
	"formerly":       {"曾用名"},
	"suite.formerly": {"曾用名"},
	"suite.disabled": {"停用 禁用"},
	"depends_on":     {"依赖 上游"},
	"wait":           {"等待数据"},
	"wait.deadline":  {"等待时限"},
	"wait.every":     {"等待间隔"},
	"wait.until":     {"就绪条件"},
	"packs":          {"分包数"},
	"merging":        {"合并查询"},
	"retries":        {"重试次数"},
	"rule_timeout":   {"语句超时"},
	"run_timeout":    {"运行超时"},

	"baseline.tolerance": {"预测容差"},

	"matching.schema":       {"匹配库名"},
	"suite.matching.names":  {"匹配表"},
	"suite.matching.except": {"排除表"},
	"matching.time_columns": {"匹配时间字段"},
	"calendar":              {"日历"},
	"calendar.holidays":     {"节假日"},
	"calendar.workdays":     {"调休上班日 补班日"},
	"calendar.closed":       {"停业日"},
	"calendar.weekend":      {"周末"},
	"monitor":               {"监控"},
	"monitor.except":        {"不监控字段"},
	"monitor.without":       {"停用监控项"},
	"monitor.sensitivity":   {"监控灵敏度"},
}
