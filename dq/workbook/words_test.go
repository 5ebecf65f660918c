package workbook_test

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/suitefile"
	"github.com/assay/assay/dq/workbook"
)

// typedRule is one rule and the settings of its suite, as pairs of a header and a cell: "kind: 行数¦expect: 大于0".
// Without a key, the first is the kind and the second the expectation. The rule checks the column c if it needs one.
type typedRule string

func (r typedRule) pairs() (pairs [][2]string) {
	keyed := regexp.MustCompile(`^([a-z_.]+): (.*)$`)
	for i, cell := range strings.Split(string(r), "¦") {
		if m := keyed.FindStringSubmatch(cell); m != nil {
			pairs = append(pairs, [2]string{m[1], m[2]})
		} else {
			pairs = append(pairs, [2]string{[]string{"kind", "expect"}[i], cell})
		}
	}
	if !regexp.MustCompile(`^(row_count|行数|表行数|离散值分组个数|schema|表结构)(¦|$)`).MatchString(string(r)) {
		pairs = append(pairs, [2]string{"column", "c"})
	}
	return pairs
}

func (r typedRule) fromWorkbook(t *testing.T) ([]dq.Suite, error) {
	headers, cells := "table", "t"
	for _, pair := range r.pairs() {
		headers, cells = headers+"¦"+pair[0], cells+"¦"+pair[1]
	}
	f, err := workbook.Read(bytes.NewReader(sheetOf(t, headers, cells).bytes()))
	return f.Suites, err
}

func (r typedRule) fromYAML(*testing.T) ([]dq.Suite, error) {
	var suite, rule []string
	for _, pair := range r.pairs() {
		key, ofSuite := strings.CutPrefix(strings.TrimPrefix(pair[0], "rule."), "suite.")
		value := strconv.Quote(pair[1])
		if key == "types" || key == "read_as" {
			value = "{" + pair[1] + "}"
		}
		if parent, inner, isNested := strings.Cut(key, "."); isNested {
			key, value = parent, "{"+inner+": "+value+"}"
		}
		if ofSuite {
			suite = append(suite, key+": "+value+", ")
		} else { // The order of the keys must not matter.
			rule = append([]string{key + ": " + value}, rule...)
		}
	}
	text := fmt.Sprintf("suites: [{table: t, %srules: [{%s}]}]", strings.Join(suite, ""), strings.Join(rule, ", "))
	f, err := suitefile.Read(strings.NewReader(text))
	return f.Suites, err
}

var readers = map[string]func(typedRule, *testing.T) ([]dq.Suite, error){
	"workbook": typedRule.fromWorkbook, "YAML": typedRule.fromYAML,
}

// asTyped has rules as analysts type them. Each is followed by the same rule in English.
const asTyped = `
非空¦空值率<=5% → not_null¦fail_rate <= 5%
不能为空¦strength: 阻断 → not_null¦strength: strong
非空¦不超过10 → not_null¦<= 10
正数¦不超过10行 → positive¦<= 10
正数¦为0¦warn_if: 大于0 → positive¦= 0¦warn_if: > 0
空值率¦0 → not_null¦fail_rate = 0
非负 → between¦min: 0
行数¦不能为0 → row_count¦!= 0
行数¦日环比涨跌幅≤20% → row_count¦change(default, 1d) within 20%
非空¦空值率 ≤ ５％ → not_null¦fail_rate <= 5%
非空¦空值率不超过百分之五 → not_null¦fail_rate <= 5%
非空¦空值率＜5‰ → not_null¦fail_rate < 0.5%
非空¦空值率在5%以内 → not_null¦fail_rate <= 5%
非空¦空值个数为0 → not_null¦failed = 0
非空¦空值个数少于10条 → not_null¦failed < 10
非空¦通过率≥95% → not_null¦pass_rate >= 95%
非空¦通过率95%及以上 → not_null¦pass_rate >= 95%
非空¦空值率>1% 且 <5% → not_null¦fail_rate > 1% and fail_rate < 5%
非空¦空值率<5%，且总行数>1万 → not_null¦fail_rate < 5% and rows > 10000
非空¦fail_rate <= 5% 且 failed < 100 → not_null¦fail_rate <= 5% and failed < 100
非空¦空值率日环比涨幅<50% → not_null¦change(fail_rate, 1d) < 50%
非空¦change(空值率, 7d) within 10% → not_null¦change(fail_rate, 7d) within 10%
非空¦alert_if: 空值率>5%¦warn_if: 空值率超过1% → not_null¦alert_if: fail_rate > 5%¦warn_if: fail_rate > 1%
为空¦空值率>90% → is_null¦pass_rate > 90%
行数¦大于0 → row_count¦> 0
行数¦大于零 → row_count¦> 0
行数¦必须大于 0。 → row_count¦> 0
行数¦行数>0 → row_count¦value > 0
行数¦不超过100 → row_count¦<= 100
行数¦不少于100行 → row_count¦>= 100
行数¦至少1千 → row_count¦>= 1000
行数¦小于等于100 → row_count¦<= 100
行数¦大于或等于100 → row_count¦>= 100
行数¦不等于0 → row_count¦!= 0
行数¦≠０ → row_count¦!= 0
行数¦>0 且 <5000 → row_count¦> 0 and < 5000
行数¦＞０且＜５０００ → row_count¦> 0 and < 5000
行数¦行数大于0并且小于5000 → row_count¦value > 0 and value < 5000
行数¦=0 或 >100 → row_count¦= 0 or > 100
行数¦（>0 且 <10）或 >100 → row_count¦(> 0 and < 10) or > 100
行数¦不满足（<10） → row_count¦not (< 10)
行数¦大于0小于5000 → row_count¦> 0 and < 5000
行数¦不超过1万，不少于100行 → row_count¦<= 10000 and >= 100
行数¦>0<5000 → row_count¦> 0 and < 5000
行数¦不满足大于0小于5 → row_count¦not (> 0 and < 5)
行数¦大于0小于5 或 等于9 → row_count¦(> 0 and < 5) or = 9
行数¦日环比大于-10%小于20% → row_count¦change(default, 1d) > -10% and change(default, 1d) < 20%
非空¦空值率大于1%小于5% → not_null¦fail_rate > 1% and fail_rate < 5%
行数¦[100,5000] → row_count¦between 100 and 5000
行数¦行数在［100， 1万］内 → row_count¦value between 100 and 10000
非空¦通过率95~100% → not_null¦pass_rate between 95% and 100%
空值率¦1~5% → not_null¦fail_rate between 1% and 5%
空值率¦[0.5, 5%] → not_null¦fail_rate between 0.5% and 5%
行数¦日环比-10~20% → row_count¦change(default, 1d) between -10% and 20%
新鲜度¦<30min → freshness¦< 30m
新鲜度¦value <= 2 Hours → freshness¦value <= 2h
新鲜度¦不超过1h30min¦suite.run_timeout: 45secs → freshness¦<= 1h30m¦suite.run_timeout: 45s
新鲜度¦1~2days → freshness¦between 1d and 2d
行数¦100~5000 → row_count¦between 100 and 5000
行数¦１００　～　５０００ → row_count¦between 100 and 5000
行数¦100到5000 → row_count¦between 100 and 5000
行数¦介于100和5000之间 → row_count¦between 100 and 5000
行数¦在100-5000之间 → row_count¦between 100 and 5000
行数¦不在1至5之间 → row_count¦not between 1 and 5
行数¦1万~5万 → row_count¦between 10000 and 50000
行数¦100~5万 → row_count¦between 100 and 50000
行数¦value between 1万 and 2万 → row_count¦value between 10000 and 20000
行数¦100以内 → row_count¦<= 100
行数¦100（含）以上 → row_count¦>= 100
行数¦>1万 → row_count¦> 10000
行数¦< 1.5 亿 → row_count¦< 150000000
行数¦>.5万 → row_count¦> 5000
行数¦日环比跌幅≤0 → row_count¦change(default, 1d) >= 0
行数¦>2千 → row_count¦> 2000
行数¦>1万5千 → row_count¦> 15000
行数¦>3百万 → row_count¦> 3000000
行数¦>十万 → row_count¦> 100000
行数¦大于${floor} → row_count¦> ${floor}
行数¦动态阈值 → row_count¦forecast(default)
行数¦>0 且 动态阈值 → row_count¦> 0 and forecast(default)
行数¦不低于动态阈值 → row_count¦default >= forecast
行数¦alert_if: 超出动态阈值 → row_count¦alert_if: not forecast(default)
行数¦日环比在±20%以内 → row_count¦change(default, 1d) within 20%
行数¦日环比±20% → row_count¦change(default, 1d) within 20%
行数¦日环比绝对值<=20% → row_count¦change(default, 1d) within 20%
行数¦日环比绝对值<20% → row_count¦change(default, 1d) > -20% and change(default, 1d) < 20%
行数¦alert_if: 日环比绝对值>20% → row_count¦alert_if: not (change(default, 1d) within 20%)
行数¦日环比绝对值≥20% → row_count¦change(default, 1d) <= -20% or change(default, 1d) >= 20%
行数¦日环比涨幅<20% → row_count¦change(default, 1d) < 20%
行数¦日环比跌幅<20% → row_count¦change(default, 1d) > -20%
行数¦日环比跌幅在5%到10%之间 → row_count¦change(default, 1d) between -10% and -5%
行数¦日环比涨幅≤30% 且 跌幅≤10% → row_count¦change(default, 1d) <= 30% and change(default, 1d) >= -10%
行数¦日环比>-20% → row_count¦change(default, 1d) > -20%
行数¦日环比>-10% 且 <20% → row_count¦change(default, 1d) > -10% and change(default, 1d) < 20%
行数¦日环比-10%~20% → row_count¦change(default, 1d) between -10% and 20%
行数¦日环比在±20%以内 且 >100 → row_count¦change(default, 1d) within 20% and > 100
行数¦1 天波动率在 10% 以内 → row_count¦change(default, 1d) within 10%
行数¦周同比在±10%以内 → row_count¦change(default, 7d) within 10%
行数¦7天波动率在±10%以内 → row_count¦change(default, 7d) within 10%
行数¦7天平均值波动率在±10%以内 → row_count¦change(default, mean 7d) within 10%
行数¦月同比不超过±10% → row_count¦change(default, 1mo) within 10%
行数¦上周期差值>=0 → row_count¦delta(default, previous) >= 0
行数¦比昨天下降不超过30% → row_count¦change(default, 1d) >= -30%
总和¦总和>100元 → sum¦value > 100
总和¦>-1.5万 → sum¦> -15000
最大值¦不晚于2026年1月5日 → max¦<= 2026-01-05
新鲜度¦<2小时 → freshness¦< 2h
新鲜度¦延迟不超过30分钟 → freshness¦value <= 30m
新鲜度¦<1天 → freshness¦< 1d
新鲜度¦<1小时30分钟 → freshness¦< 90m
新鲜度¦<1个半小时 → freshness¦< 90m
新鲜度¦半小时内 → freshness¦<= 30m
新鲜度¦两小时以内 → freshness¦<= 2h
新鲜度¦1~2小时 → freshness¦between 1h and 2h
唯一¦重复率<1% → unique¦surplus_rate < 1%
唯一¦重复值个数=0 → unique¦surplus = 0
唯一¦有重复的值个数<3 → unique¦duplicated < 3
唯一¦重复行数<3 → unique¦failed < 3
唯一¦唯一值率>99% → unique¦distinct_rate > 99%
去重个数¦唯一值个数>5 → distinct_count¦value > 5
完整¦完整率≥99.9% → complete¦pass_rate >= 99.9%
为零¦零值率<5% → zero¦pass_rate < 5%
SQL指标¦日环比<20%¦sql: select 1 → sql_value¦"日环比" < 20%¦sql: select 1
SQL指标¦行数大于0¦sql: select 1 as 行数 → sql_value¦"行数" > 0¦sql: select 1 as 行数
SQL指标¦总行数大于0¦sql: select 1 as 总行数 → sql_value¦"总行数" > 0¦sql: select 1 as 总行数
SQL指标¦总行数大于0¦sql: select 1 → sql_value¦rows > 0¦sql: select 1
SQL指标¦总行数>0 且 金额>1万¦sql: select 1 → sql_value¦"总行数" > 0 and "金额" > 10000¦sql: select 1
SQL指标¦退款或取消数为0¦sql: select 1 → sql_value¦"退款或取消数" = 0¦sql: select 1
SQL指标¦金额日环比在±5%以内¦sql: select 1 → sql_value¦change("金额", 1d) within 5%¦sql: select 1
空值率 → not_null
空值率¦<=5% → not_null¦fail_rate <= 5%
空值率¦不超过5%¦warn_if: >1% → not_null¦fail_rate <= 5%¦warn_if: fail_rate > 1%
空值率¦动态阈值 → not_null¦forecast(fail_rate)
空值个数¦<5 → not_null¦< 5
空字符串率¦<1% → not_empty¦fail_rate < 1%
填充率¦>=95% → complete¦pass_rate >= 95%
零值率¦<5% → zero¦pass_rate < 5%
负值率¦=0 → negative¦pass_rate = 0
负值率¦alert_if: >1% → negative¦alert_if: pass_rate > 1%
重复率¦<1% → unique¦surplus_rate < 1%
重复值个数¦<5 → unique¦surplus < 5
唯一值个数¦>5 → unique¦distinct > 5
及时性¦<2小时 → freshness¦< 2h
表行数¦>0 → row_count¦> 0
汇总值¦>0 → sum¦> 0
主键唯一性 → primary_key
离散值分组个数¦>0¦group_by: g → row_count¦> 0¦group_by: g
参照完整性¦to.table: u → references¦to.table: u
两表汇总值比对¦<1%¦aggregate: 汇总值¦to.table: u → same_aggregate¦difference_rate < 1%¦aggregate: sum¦to.table: u
明细比对¦to.table: u¦key: id → same_rows¦to.table: u¦key: id
Map 字段 key 丢失率¦<1%¦sql: c > 0 → satisfies¦fail_rate < 1%¦sql: c > 0
枚举值¦values: 1万 → in¦values: 1万
值域¦min: 1万¦max: 1.5亿 → between¦min: 10000¦max: 150000000
值域¦values: a → in¦values: a
范围¦max: 2小时 → between¦max: 2h
长度¦min: 11位 → length¦min: 11
格式校验¦layouts: yyyyMMdd → date_format¦layouts: yyyyMMdd
格式校验¦format: 手机号 → matches¦format: cn_mobile
正则校验¦format: 身份证号 → matches¦format: cn_id
匹配¦format: 身份证号（严格） → matches¦format: cn_id_strict
匹配¦format: 邮箱 → matches¦format: email
匹配¦format: ip 地址 → matches¦format: ipv4
正数¦nulls: 跳过¦strength: 弱规则¦dimension: 及时性 → positive¦nulls: skip¦strength: weak¦dimension: timeliness
正数¦nulls: 不通过¦scope: 全表¦disabled: 是 → positive¦nulls: fail¦scope: table¦disabled: true
正数¦nulls: 通过¦rule.quarantine: 分流 → positive¦nulls: pass¦rule.quarantine: divert
正数¦group_by: g¦rule.pool_below: 1.5万 → positive¦group_by: g¦rule.pool_below: 15000
字段比较¦op: 不晚于¦other: d → compare¦op: <=¦other: d
字段比较¦op: ≥¦other: d → compare¦op: >=¦other: d
新鲜度¦as_of: 周期结束 → freshness¦as_of: end
漂移¦rule.of: 类别 → drift¦rule.of: categories
表结构¦types: id: 整数 → schema¦types: id: integer
行数¦动态阈值¦baseline.sensitivity: 高 → row_count¦forecast(default)¦baseline.sensitivity: high
行数¦环比>0¦baseline.missing: 为零 → row_count¦change(default, previous) > 0¦baseline.missing: zero
行数¦suite.period: 每天 → row_count¦suite.period: 1d
行数¦suite.period: 每小时 → row_count¦suite.period: 1h
行数¦suite.period: 每周 → row_count¦suite.period: 1w
行数¦suite.period: 每月 → row_count¦suite.period: 1mo
行数¦suite.period: 每５分钟 → row_count¦suite.period: 5m
行数¦suite.period: 每半小时 → row_count¦suite.period: 30m
行数¦suite.timezone: 北京时间¦suite.run_timeout: 10分钟 → row_count¦suite.timezone: Asia/Shanghai¦suite.run_timeout: 10m
行数¦suite.monitor: 开启 → row_count¦suite.monitor: true
行数¦suite.monitor.without: 漂移 → row_count¦suite.monitor.without: drift
行数¦suite.calendar.weekend: 周六 → row_count¦suite.calendar.weekend: sat
行数¦suite.read_as: ts: 毫秒时间戳 → row_count¦suite.read_as: ts: epoch_millis
`

func TestWhatAnalystsTypeMeansTheSameAsItsEnglish(t *testing.T) {
	for line := range strings.Lines(strings.TrimSpace(asTyped)) {
		chinese, english, _ := strings.Cut(strings.TrimSpace(line), " → ")
		for name, read := range readers {
			want, err := read(typedRule(english), t)
			require.NoError(t, err, english)
			if got, err := read(typedRule(chinese), t); assert.NoError(t, err, "%s in %s", chinese, name) {
				assert.Equal(t, want, got, "%s in %s", chinese, name)
			}
		}
	}
}

// Each entry is followed by its readings. The last cell is the ambiguous one.
const ambiguous = `
行数¦日环比80%~120% → 日环比涨幅80%~120%¦日环比-20%~20%
行数¦较前一天的变化率<20% → 较前一天的变化率涨幅<20%¦较前一天的变化率绝对值<20%
行数¦alert_if: 日环比±20% → 日环比超出±20%¦日环比在±20%内
行数¦warn_if: 动态阈值 → 超出动态阈值¦在动态阈值内
行数¦alert_if: 日环比20% → 日环比超出±20%¦日环比=20%
行数¦日环比<20% → 日环比涨幅<20%¦日环比绝对值<20%
行数¦alert_if: 7天波动率大于10% → 7天波动率涨幅大于10%¦7天波动率绝对值大于10%
行数¦>0 且 周同比≤10% → >0 且 周同比涨幅≤10%¦>0 且 周同比绝对值≤10%
行数¦上周期差值<100 → 较上周期的差值<100¦上周期差值绝对值<100
行数¦同比在±5%以内 → 周同比在±5%以内¦月同比在±5%以内¦年同比在±5%以内
行数¦日环比20% → 日环比在±20%以内¦日环比=20%
行数¦日环比在±20%以内 且 >0 → 日环比在±20%以内 且 日环比 >0¦日环比在±20%以内 且 行数 >0
行数¦100以上 → >=100¦>100
行数¦1万以下 → <=1万¦<1万
行数¦1万 → <=1万¦=1万¦>=1万
行数¦[1,5万] → [1万,5万]¦[1,50000]
行数¦日环比80~120% → 日环比涨幅80~120%¦日环比-20%~20%
行数¦日环比[80%,120%] → 日环比涨幅[80%,120%]¦日环比-20%~20%
行数¦1~5万 → 1万~5万¦1~50000
行数¦>1万5 → >15000¦>10005
行数¦>0 且 <10 或 >100 → (>0 且 <10) 或 >100¦>0 且 (<10 或 >100)
总和¦100以内 → <=100¦在±100以内
最大值¦大于1w → 大于1万¦大于1周
非空¦空值率<5 → 空值率<5%¦空值个数<5
非空¦空值率<0.05 → 空值率<0.05%¦空值率<5%
非空¦总行数>100 且 =0 → 总行数>100 且 总行数 =0¦总行数>100 且 空值个数 =0
空值率¦<5 → <5%¦空值个数<5
唯一¦重复数<5 → 重复值个数<5¦有重复的值个数<5¦重复行数<5
新鲜度¦<1月 → <28天¦<30天¦<31天
范围¦max: 100分 → 100分钟¦100
范围¦max: 1年 → 365天¦366天
匹配¦format: 电话 → 固定电话¦手机号
重复数 → 重复值个数¦有重复的值个数¦重复行数
`

func TestWhatIsAmbiguousIsRefusedWithReadingsThatCanBeTyped(t *testing.T) {
	for line := range strings.Lines(strings.TrimSpace(ambiguous)) {
		rule, readings, _ := strings.Cut(strings.TrimSpace(line), " → ")
		typed := regexp.MustCompile(`^(.*¦)?([a-z_]+: )?`).ReplaceAllString(rule, "")
		for _, read := range readers {
			_, refusal := read(typedRule(rule), t)
			assert.ErrorContains(t, refusal, strconv.Quote(typed)+" could mean")
			for reading := range strings.SplitSeq(readings, "¦") {
				assert.ErrorContains(t, refusal, strconv.Quote(reading))
				_, err := read(typedRule(strings.TrimSuffix(rule, typed)+reading), t)
				assert.NoError(t, err, reading)
			}
		}
	}
}

const mistaken = `
正数¦大于0 → "大于0" could be about the column's values
正数¦0~5000 → for the number, write "不通过行数0~5000"
长度¦min: 11¦expect: 不超过11 → could be about the column's values
非空¦不为0 → could be about the column's values
行数¦不为0或1 → to rule out several values
正数¦空值率<5% → "空值率<5%": this kind of rule does not measure 空值率
总和¦行数>0 → "行数>0": this kind of rule does not measure 行数; change the kind, or test one of 总和, 总行数, 占比
非空¦完整率>95% → does not measure 完整率
非空¦空植率<5% → the rule has no metric "空植率"; did you mean "空值率"
为零¦零值率<5%¦nulls: 通过 → would also count them
行数¦100-5000 → "100-5000": the dash could be a minus sign; for a range, write 100~5000
行数¦alert_if: 小于100大于5000 → cannot read
行数¦大于0大于5 → cannot read
行数¦[1,000] → the lower end is above the upper
行数¦[1,000,5,000] → cannot read
正数¦大于0小于5000 → for the number, write
正数¦[0,5000] → for the number, write
行数¦5000~100 → "5000~100": the lower end is above the upper
行数¦<2小时 → "<2小时": the bound of value must be a plain number, not 2小时
行数¦alert_if: 大于5% → "大于5%": the bound of value
行数¦value between ５ and １ → "value between ５ and １":
行数¦日环比>-10% 且 <20 → could mean
字段比较¦op: >等于¦other: d → there is no op ">等于"
行数¦小于100大于5000 → cannot read "小于100大于5000"
行数¦大于 → cannot read "大于"
行数¦>1,000 且 <1万 → cannot read ">1,000 且 <1万"
行数¦（大于0 → a bracket is never closed
行数¦涨幅<5% → say what to compare with
行数¦日环比跌幅<-5% → 跌幅 takes a bound without a sign
行数¦日环比跌幅<${most} → here 跌幅 needs a number
行数¦0天波动率在±5%以内 → "0天波动率在±5%以内":
行数¦等于动态阈值 → a forecast is a band
总和¦大于100行 → not measured in 行
零值率 → "零值率" needs an expectation
负值率¦warn_if: >5% → "负值率" needs an expectation
唯一值个数 → needs an expectation
离散值分组个数¦>0 → needs group_by
日环比 → "日环比" is an expectation, not a kind
空值绿 → did you mean "空值率"
空值率¦min: 1 → 空值率 takes no min
范围¦min: 2万¦max: 1万 → min 2万 is above max 1万
正数¦strength: 高 → there is no strength "高"; write "强" or "弱"
正数¦disabled: 启用 → found "启用" where true or false
行数¦suite.period: 每2天 → the period "每2天" is not known
行数¦suite.read_as: ts: 时间戳 → "时间戳" could mean
`

func TestAMistakeQuotesWhatWasTyped(t *testing.T) {
	for line := range strings.Lines(strings.TrimSpace(mistaken)) {
		rule, says, _ := strings.Cut(strings.TrimSpace(line), " → ")
		for name, read := range readers {
			_, err := read(typedRule(rule), t)
			if assert.ErrorContains(t, err, says, "%s in %s", rule, name) {
				assert.NotContains(t, err.Error(), "\n", "it is one mistake")
			}
		}
	}
}

func TestWhatWouldNeverFailIsWarnedOf(t *testing.T) {
	const headers = "表名¦字段¦规则类型¦期望¦告警条件¦下限¦值列表¦正则表达式¦关键字¦预期"
	for row, says := range map[string]string{
		"t¦c¦范围¦<5000¦¦0":       "is about the number of rows that do not pass",
		"t¦c¦正数¦>=0":            "can never fail",
		"t¦¦行数¦不等于0或不等于9":       "can never fail",
		"t¦¦行数¦¦>5000 且 <100":   "can never fail",
		"t¦c¦不在列表中¦¦¦¦「坏」":      "the punctuation in",
		"t¦c¦不在列表中¦¦¦¦空值":       "for NULL write",
		"t¦c¦不匹配¦¦¦¦¦手机号":       "is the name of a format",
		"t¦c¦不包含¦¦¦¦¦¦坏、测试":     "is read as one keyword",
		"t¦¦行数¦¦¦¦¦¦¦<10":       "looks like a condition",
		"t¦¦行数¦大于0¦¦¦¦¦¦<10":    "",
		"t¦c¦正数¦=0¦¦¦¦¦¦见工单 12": "",
	} {
		var warnings []string
		warn := workbook.WithWarnings(func(m workbook.Mistake) { warnings = append(warnings, m.Message) })
		_, err := workbook.Read(bytes.NewReader(sheetOf(t, headers, row).bytes()), warn)
		require.NoError(t, err, row)
		assert.Equal(t, says == "", len(warnings) == 0, "%s: %v", row, warnings)
		assert.Contains(t, strings.Join(warnings, "\n"), says, row)
	}
	requireMistakes(t, sheetOf(t, headers, "t¦c¦及时性¦¦¦¦¦¦¦<2小时").bytes(), "J2: looks like a condition")
}

func TestWordsFitTheKindOfATemplateOrAnElement(t *testing.T) {
	const headers = "defines.template¦defines.element¦defines.format¦table¦column¦expect¦kind¦template¦element¦format¦pattern"
	definitions := []string{headers, "必填¦¦¦¦¦<5%¦空值率", "¦编号¦¦¦¦¦非空", "¦编号¦¦¦¦¦唯一", "¦¦手机号¦¦¦¦¦¦¦¦1.*"}
	with := func(rows ...string) []byte { return sheetOf(t, append(definitions, rows...)...).bytes() }
	const inYAML = `
templates: {必填: {kind: 空值率, expect: <5%}}
elements: {编号: [{kind: 非空}, {kind: 唯一}]}
formats: {手机号: '1.*'}
suites:
- table: t
  rules:
  - {column: a, expect: %s, template: 必填}
  - {column: b, expect: %s, element: 编号}
  - {column: c, kind: 匹配, format: 手机号}`
	yamlWith := func(a, b string) string { return strings.Replace(strings.Replace(inYAML, "%s", a, 1), "%s", b, 1) }

	want := fromYAML(t, yamlWith("fail_rate < 1%", "pass_rate > 99%"))
	assert.Equal(t, "1.*", want.Suites[0].Rules[2].Spec().Pattern, "the user's own format wins")
	assert.Equal(t, "fail_rate < 5%", want.Templates[0].Rule.Expect.String())
	assert.Equal(t, want, fromYAML(t, yamlWith("空值率<1%", "通过率>99%")))
	assert.Equal(t, want, read(t, with("¦¦¦t¦a¦空值率<1%¦¦必填", "¦¦¦t¦b¦通过率>99%¦¦¦编号", "¦¦¦t¦c¦¦匹配¦¦¦手机号")))

	requireMistakes(t, with("¦¦¦t¦a¦重复率<1%¦¦必填", "¦¦¦t¦b¦空值率<1%¦¦¦编号", "少零¦¦¦¦¦<5%¦零值率"),
		"F6: does not measure 重复率", "F7: does not measure 空值率", "G8: cannot be the kind of a template")
	_, err := suitefile.Read(strings.NewReader(yamlWith("重复率<1%", "空值率<1%")))
	assert.ErrorContains(t, err, "does not measure 重复率")
	assert.ErrorContains(t, err, "does not measure 空值率")
}
