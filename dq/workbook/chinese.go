package workbook

import (
	"cmp"
	"strings"
)

// translation is a word in Chinese. Its names are stored in workbooks, so you can add a name but must never remove
// one. A word without a translation is written in English.
type translation struct {
	names string // the first is the one that is written
	doc   string
}

func (t translation) spellings() []string { return strings.Fields(t.names) }

// pick returns the text for language l, or the English text if there is no translation.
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

var chineseKeywords = map[string]translation{
	"strong": {names: "强 强规则"}, "weak": {names: "弱 弱规则"}, "yes": {names: "是"}, "no": {names: "否"},
	"completeness": {names: "完整性"}, "uniqueness": {names: "唯一性"}, "validity": {names: "有效性"},
	"accuracy": {names: "准确性"}, "consistency": {names: "一致性"}, "timeliness": {names: "及时性 时效性"},
	"low": {names: "低"}, "medium": {names: "中"}, "high": {names: "高"},
}

var chineseKinds = map[string]translation{
	"not_null":       {"非空 不为空", "字段为 NULL 的行不通过。"},
	"is_null":        {"为空", "字段不为 NULL 的行不通过。"},
	"not_empty":      {"非空字符串", "空字符串和空列表不通过。"},
	"complete":       {"完整", "任一字段缺失（NULL、空字符串或所列的值）的行不通过。"},
	"between":        {"范围 取值范围", "数值、日期或时间在范围内则通过，默认包含两端。"},
	"positive":       {"正数", "大于 0 则通过。"},
	"negative":       {"负数", "小于 0 则通过。"},
	"zero":           {"为零", "等于 0 则通过。"},
	"in":             {"枚举 在列表中", "所列的值通过。"},
	"not_in":         {"不在列表中", "所列的值不通过。"},
	"matches":        {"匹配 正则匹配", "整个文本符合正则表达式或格式则通过。"},
	"not_matches":    {"不匹配", "整个文本符合正则表达式或格式则不通过。"},
	"contains":       {"包含", "含有关键字，或有一部分符合正则表达式则通过。"},
	"not_contains":   {"不包含", "含有关键字，或有一部分符合正则表达式则不通过。"},
	"length":         {"长度", "字符数或列表的元素个数在范围内则通过。"},
	"no_whitespace":  {"无空白字符", "含有任何空白字符则不通过。"},
	"date_format":    {"日期格式", "按任一种写法是真实日期则通过。"},
	"compare":        {"字段比较", "与另一字段满足比较关系则通过。"},
	"satisfies":      {"满足条件", "SQL 条件为真则通过。"},
	"references":     {"外键 引用", "键在另一张表中存在则通过。"},
	"readable":       {"可读取", "能按字段的类型或读取方式读出的值通过。"},
	"unique":         {"唯一", "键重复的行不通过。"},
	"primary_key":    {"主键", "键重复或含有 NULL 的行不通过。"},
	"no_gaps":        {"连续 无断档", "统计整数、日期或时间从最小值到最大值之间的断档，以及缺少的值。"},
	"no_overlaps":    {"区间不重叠", "两个字段是区间的起点和终点，与后面的区间重叠的行不通过。"},
	"row_count":      {"行数 表行数", "行数。"},
	"count":          {"非空值个数", "不为 NULL 的值的个数。"},
	"distinct_count": {"去重个数", "不为 NULL 的不同值的个数。"},
	"sum":            {"总和 求和", "总和，整数和定点数不丢失精度。"},
	"avg":            {"平均值", "不为 NULL 的值的平均数。"},
	"avg_all_rows":   {"全部行平均值", "总和除以行数。"},
	"min":            {"最小值", "最小的数值、日期或时间。"},
	"max":            {"最大值", "最大的数值、日期或时间。"},
	"stddev":         {"标准差", "样本标准差。"},
	"median":         {"中位数", "精确的中位数。"},
	"percentile":     {"分位数 百分位数", "精确的分位数，线性插值，分位点从 0 到 1。"},
	"min_length":     {"最小长度", "最短文本的长度。"},
	"max_length":     {"最大长度", "最长文本的长度。"},
	"freshness":      {"新鲜度", "当前时间减去字段中最晚的时间。"},
	"drift":          {"分布漂移 漂移", "把字段的分布与最近几个周期或另一张表比较。"},
	"schema_change":  {"表结构变更", "统计自上次确认以来新增、删除、收窄或改变类型的字段。"},
	"schema":         {"表结构", "统计缺少的、类型不符的、禁止的字段；严格一致时也统计多出的字段。"},
	"sql_rows":       {"SQL异常行", "统计查询返回的异常行。"},
	"sql_value":      {"SQL指标", "判断查询返回的一行，每一列是一个指标。"},
	"same_aggregate": {"汇总对账", "与另一张表比较同一个汇总值。"},
	"same_rows":      {"明细对账", "按键配对，与另一张表逐行比较。"},
}

var chineseHeaders = map[string]translation{
	"suite":                {"规则集 规则集名称", "历史记录所用的名称，默认为表名。"},
	"table":                {"表名 表 数据表", "要检查的表或视图。"},
	"column":               {"字段 字段名 字段名称 列 列名", "要检查的字段。多个字段视规则类型组成一个键，或各成一条规则。"},
	"kind":                 {"规则类型 校验类型 检查类型", "规则度量什么。"},
	"expect":               {"期望 期望条件", "指标必须满足的条件，如 fail_rate <= 0.5%。"},
	"strength":             {"强弱 强度 规则强度", "强规则阻断运行，弱规则只告警。"},
	"min":                  {"下限 最小值", "范围的下限。"},
	"max":                  {"上限 最大值", "范围的上限。"},
	"values":               {"值列表 枚举值", "所列的值，可含 NULL。"},
	"format":               {"格式", "有名称的正则表达式。"},
	"pattern":              {"正则表达式 正则", "Go 语法的正则表达式。"},
	"where":                {"过滤条件", "选出本规则所查行的 SQL 条件。"},
	"name":                 {"规则名称 规则名 名称", "规则的 ID，不填则自动生成。"},
	"description":          {"描述 规则描述", "规则的用途，可含 $[default] 或 $[指标]。"},
	"types":                {"各字段类型", "表结构中的字段，如 id: integer, email: text。"},
	"min_exclusive":        {"不含下限", "范围不包含下限。"},
	"max_exclusive":        {"不含上限", "范围不包含上限。"},
	"missing":              {"缺失值", "表示缺失的值，默认为 NULL 和空字符串。"},
	"keyword":              {"关键字 关键词", "要查找的文本，% 和 _ 是普通字符。"},
	"layouts":              {"日期写法", "允许的日期写法，如 dd/MM/yyyy 或 rfc3339。"},
	"op":                   {"比较符", "字段与比较字段的关系。"},
	"other":                {"比较字段", "与之比较的字段。"},
	"p":                    {"分位点", "从 0 到 1。"},
	"as_of":                {"截至", "now 为当前时间，end 为周期结束时，period 同 end 但忽略更晚的时间。"},
	"exact":                {"严格一致", "未列出的字段也不通过。"},
	"sql":                  {"", "条件或查询。"},
	"failed_rows_sql":      {"异常行SQL", "规则不通过时用来展示异常行的查询。"},
	"inverse":              {"取差值", "以行数减去查询结果作为指标值。"},
	"first_row":            {"取首行", "返回多行时取第一行。"},
	"aggregate":            {"汇总方式", "比较哪个汇总值。"},
	"key":                  {"关联键", "用来配对两张表的行的字段；或在这些字段相同的行中，区间不得重叠。"},
	"params":               {"参数", "本规则及其模板、数据元中 ${名称} 的值。"},
	"tolerance":            {"容差", "数值允许的差：一个数，或每个字段一个，* 表示其余字段。"},
	"to.source":            {"对照数据源", "对照表的数据源，默认与规则集相同。"},
	"to.table":             {"对照表", "另一张表。"},
	"to.key":               {"对照关联键", "关联键在对照表中的名称，按位置对应。"},
	"to.columns":           {"对照字段", "字段在对照表中的名称，按位置对应。"},
	"to.where":             {"对照过滤条件", "对照表唯一的过滤条件。"},
	"step":                 {"步长", "相邻两个值的间隔：整数，日期和时间则为时长，如 1h。"},
	"end_inclusive":        {"含终点", "区间包含终点。"},
	"against":              {"查重范围", "填 table 则本周期的键还要与整张表的其他行比较。"},
	"quarantine":           {"隔离", "何时保存异常行；divert 表示把异常行分流到隔离表，其余照常入库。"},
	"quarantine_columns":   {"隔离字段", "保存异常行的哪些字段。"},
	"recheck":              {"复查周期数", "每次运行复查之前的几个周期，以发现迟到的数据。"},
	"scope":                {"检查范围", "填 table 则不使用规则集的过滤条件。"},
	"group_by":             {"分组字段 分组", "每个分组单独判断。"},
	"nulls":                {"空值处理", "本应跳过的行如何计数。"},
	"alert_if":             {"告警条件", "指标不得满足的条件，与期望二选一。"},
	"warn_if":              {"预警条件", "满足时，本可通过的规则发出预警。"},
	"baseline.runs":        {"基线来源", "哪些运行可作基线。"},
	"baseline.missing":     {"基线缺失时", "没有基线时如何判断。"},
	"baseline.zero":        {"基线为零时", "基线为 0 时如何计算变化率。"},
	"baseline.signed":      {"基线带符号", "变化率除以基线本身，而非其绝对值。"},
	"baseline.sensitivity": {"灵敏度", "越高，预测区间越窄。"},
	"dimension":            {"维度 质量维度", "得分计入的质量维度。"},
	"weight":               {"权重", "规则在得分中的权重，默认为 1。"},
	"tags":                 {"标签", "用于报告和告警分发。"},
	"disabled":             {"停用 禁用", "保留在报告中，但不运行。"},
	"allow_no_data":        {"允许无数据", "没有数据时也算通过。"},
	"template":             {"模板", "要套用的模板，代替规则类型。"},
	"element":              {"数据元", "要绑定到字段的数据元，代替规则类型。"},
	"suite.description":    {"规则集描述", "规则集的用途。"},
	"owner":                {"负责人 责任人", "对数据负责的人。"},
	"suite.tags":           {"规则集标签", "用于报告和告警分发。"},
	"source":               {"数据源", "有名称的数据源，代替默认的。"},
	"query":                {"查询", "要检查的查询，代替表名。"},
	"suite.where":          {"规则集过滤条件 分区条件", "选出整个规则集所查行的 SQL 条件。"},
	"time_column":          {"时间字段", "据此只检查本周期的行。"},
	"read_as":              {"读取方式", "字段或路径的读法：类型、yyyyMMdd 等写法，或 epoch_seconds、epoch_millis。"},
	"period":               {"周期", "一次运行检查的时长：Nm、Nh、1d（默认）、1w 或 1mo。"},
	"timezone":             {"时区", "IANA 时区，如 Asia/Shanghai。"},
	"suite.params":         {"规则集参数", "${名称} 的默认值。"},
	"series":               {"历史序列", "把各租户的历史分开，如 ${region}。"},
	"suite.group_by":       {"规则集分组字段", "用于自己没有分组的规则。"},
	"sample":               {"抽样比例", "读取的行的百分比：10 或 10%。"},
	"session":              {"会话设置", "只对本规则集生效的 SET 语句。"},
	"suite.allow_no_data":  {"规则集允许无数据", "没有数据时所有规则都算通过。"},
	"suite.key":            {"规则集区分键", "任意文本，用来区分同名而历史序列或周期不同的规则集。"},
	"defines.template":     {"定义模板", "本行所定义的模板的名称。"},
	"defines.element":      {"定义数据元", "本行所定义的数据元的名称。"},
	"defines.format":       {"定义格式", "本行所定义的格式的名称。"},
	"defines.name":         {"定义的本名", "与另一个定义同名时，它真正的名称。"},

	"of":              {"比较方面", "漂移比较的方面：nulls 空值、numbers 数值、categories 类别、lengths 长度、shapes 形态。"},
	"exact_types":     {"声明类型", "字段在数据库中声明的类型，如 amount: decimal(12,2)。"},
	"forbidden":       {"禁止字段", "任何字段名都不得符合的通配符，如 *_password。"},
	"pool_below":      {"合并小分组", "行数少于此值的分组合为一组判断：行数，或占全部行的百分比。"},
	"skip_below":      {"跳过小分组", "行数少于此值的分组不判断：行数，或占全部行的百分比。"},
	"matching.names":  {"匹配字段", "运行时按通配符选出字段，如 *_id，代替字段。"},
	"matching.types":  {"匹配类型", "只选这些类型的字段。"},
	"matching.except": {"排除字段", "不选的字段，可用通配符。"},
	"matching.limit":  {"匹配个数", "只保留最先匹配的几个字段。"},

	"rule.owner":     {"负责人 责任人", "对这条规则负责的人，默认为规则集的负责人。"},
	"runbook":        {"处理手册", "规则不通过时如何处理的链接。"},
	"metadata":       {"元数据", "任意的“键: 文本”，随报告和告警发出。"},
	"formerly":       {"曾用名", "规则以前的 ID，沿用其历史记录。"},
	"suite.formerly": {"曾用名", "规则集以前的名称，沿用其历史记录。"},
	"suite.disabled": {"停用 禁用", "整个规则集保留在报告中，但不运行。"},
	"depends_on":     {"依赖 上游", "批次中先检查的规则集；其中任何一个被阻断，本规则集就被挂起。"},
	"wait":           {"等待数据", "定时运行先等本周期的数据就绪，须填等待时限。"},
	"wait.deadline":  {"等待时限", "到点后最多等多久，如 2h。"},
	"wait.every":     {"等待间隔", "隔多久查看一次，默认为 1m。"},
	"wait.until":     {"就绪条件", "数据就绪时为真的 SQL 条件，默认为本周期有数据。"},
	"packs":          {"分包数", "把规则分成几包，各包分别查询。"},
	"merging":        {"合并查询", "规则是否可以共用一条语句，默认可以。"},
	"retries":        {"重试次数", "语句遇到临时错误后重试几次，0 到 5。"},
	"rule_timeout":   {"语句超时", "每条语句的时限，如 30s。"},
	"run_timeout":    {"运行超时", "度量整个规则集的时限，如 10m。"},

	"baseline.tolerance": {"预测容差", "百分比，如 10%。与预测值相差在此范围内总是正常。"},

	"matching.schema":       {"匹配库名", "在哪个库（schema）中找表，默认为当前库。"},
	"suite.matching.names":  {"匹配表", "按通配符选出要检查的表，如 ods_*，代替表名。"},
	"suite.matching.except": {"排除表", "不选的表，可用通配符。"},
	"matching.time_columns": {"匹配时间字段", "字段的通配符，最先匹配的日期或时间字段是该表的时间字段。"},
	"calendar":              {"日历", "预测和漂移只比较同类的日子，如工作日与工作日。"},
	"calendar.holidays":     {"节假日", "放假的日期，如 2026-10-01。"},
	"calendar.workdays":     {"调休上班日 补班日", "要上班的周末的日期。"},
	"calendar.closed":       {"停业日", "不应有数据的日期。"},
	"calendar.weekend":      {"周末", "每周休息的日子，默认为周六、周日；没有则填“无”。"},
	"monitor":               {"监控", "加上标准监控，都是弱规则。此时需要历史记录，但可以没有规则。"},
	"monitor.except":        {"不监控字段", "不监控的字段，可用通配符，如 tmp_*。"},
	"monitor.without":       {"停用监控项", "volume 行数、freshness 新鲜度、schema 表结构、repeats 重复、nulls 空值、drift 漂移。"},
	"monitor.sensitivity":   {"监控灵敏度", "越高，报告的变化越小，默认为 medium。"},
}
