package words_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/internal/formats/words"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/pattern"
	"github.com/assay/assay/rules"
)

func typeBack(t *testing.T, k *kinds.Kind, form string) {
	t.Helper()
	c, err := expect.Parse(form)
	require.NoError(t, err)
	shown := k.ConditionText(c).In("zh")
	require.True(t, words.HasChinese(shown), shown)
	reading, err := words.Condition(shown, rules.Spec{Kind: k.Name}, words.Term{})
	if assert.NoError(t, err, k.Name) {
		assert.Equal(t, c.String(), reading.Condition.String(), "%s: %s", k.Name, shown)
	}
}

func TestWhatAReportShowsCanBeTypedBack(t *testing.T) {
	for _, k := range kinds.All() {
		for _, metric := range k.MetricNames() {
			for _, form := range []string{"M = 0", "forecast(M)", "change(M, mean 7d) < 20%", "delta(M, 1d) >= 0"} {
				typeBack(t, k, strings.ReplaceAll(form, "M", metric))
			}
		}
	}
	for form := range strings.SplitSeq("value != 1|value < -1.5|value <= 5%|value > ${floor}|value between -1 and 5|"+
		"value not between 1 and 5|value within 3|value >= forecast|value <= forecast|not (value > 1 or rows = 0)|"+
		"value > 0 and (rows < 5 or rows > 9)|not (forecast(value))|value < 1d2h30m1.5s|value > -1h30m|"+
		"value >= 2026-01-05|value between 2026-01-05 09:30:00 and 2026-01-06 10:00:00|value < 2026-01-05T01:00:00Z", "|") {
		typeBack(t, kinds.Named(rules.KindMax), form)
	}
	for baseline := range strings.SplitSeq("previous|last run|previous working day|previous month end|1d|7d|3d|1mo|1y|"+
		"mean 1mo|median 1mo|mean 30d|median 7d|mean 10 periods|median 4 periods", "|") {
		typeBack(t, kinds.Named(rules.KindSum), "change(value, "+baseline+") > 20%")
		typeBack(t, kinds.Named(rules.KindSum), "delta(value, "+baseline+") < 100")
	}
	typeBack(t, kinds.Named(rules.KindSQLValue), `金额 > 0 and "Net Sales" < 5 and change(p95, 3d) within 5%`)
	typeBack(t, kinds.Named(rules.KindSameRows), "changed.金额 = 0")
}

func TestEveryKeywordHasAChineseName(t *testing.T) {
	for _, k := range dq.Kinds() {
		assert.NotEmpty(t, words.Kinds.First(string(k.Name)), k.Name)
	}
	for _, f := range pattern.Formats() {
		assert.NotEmpty(t, words.Formats.First(f.Name), f.Name)
	}
}

func TestEveryTermOfTheManualIsAKindOrAnExpectation(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/terms.md")
	require.NoError(t, err)
	rows := regexp.MustCompile(`(?m)^\|[^|]+\| ([^|]*\p{Han}[^|]*) \| ([^|]+) \| ([^|]+) \|$`).FindAllStringSubmatch(string(manual), -1)
	require.Greater(t, len(rows), 20)
	kind, _ := field.Find(field.OfRule(), "kind")
	for _, row := range rows[1:] { // The first is the header.
		for term := range strings.SplitSeq(row[1], "、") {
			var s rules.Spec
			meant, isCondition := expect.Parse(strings.Trim(row[3], "`"))
			switch {
			case row[2] != "any":
				require.NoError(t, kind.Set(&s, field.Word(term)))
				assert.Contains(t, row[2], "`"+string(s.Kind)+"`", term)
			case isCondition == nil:
				test := map[expect.Function]string{expect.FuncChange: "在±10%以内", expect.FuncDelta: ">=0"}
				got, err := words.Condition("指标值"+term+test[meant.Terms()[0].Function], rules.Spec{Kind: rules.KindSum}, words.Term{})
				require.NoError(t, err)
				assert.Equal(t, meant.String(), got.Condition.String(), term)
			}
		}
	}
}

func TestHugeConditionsAreRefusedQuickly(t *testing.T) {
	start := time.Now()
	for _, text := range []string{
		strings.Repeat("大于0且", 1<<20), strings.Repeat("(", 4000) + "大于0", strings.Repeat("不满足", 400) + ">0",
		strings.Repeat("一", 1300), "大于" + strings.Repeat("9", 4000) + "万",
	} {
		_, err := words.Condition(text, rules.Spec{Kind: rules.KindSum}, words.Term{})
		assert.Error(t, err)
	}
	assert.Less(t, time.Since(start), 10*time.Second)
}

func FuzzCondition(f *testing.F) {
	for i, seed := range []string{
		"空值率<=5%", ">0 且 <5000", "（1万~5万）或 不满足（=0）", "日环比跌幅在5%到10%之间", "<1小时30分钟", "金额>0",
		"较近 7 天平均值的差值绝对值≥1万5千", "不低于动态阈值下限", "change(空值率, 7d) within 百分之五", `"a""b" 为 ${x}`,
	} {
		f.Add(seed, uint8(i))
	}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		kind := []rules.Kind{rules.KindNotNull, rules.KindSum, rules.KindFreshness, rules.KindSQLValue, ""}[choice%5]
		_, _ = words.Amount(text)
		_, _ = words.Period(text)
		reading, err := words.Condition(text, rules.Spec{Kind: kind}, words.Term{})
		if _, notReleased := expect.Parse(text); notReleased == nil && (kind == rules.KindSQLValue || !words.HasChinese(text)) {
			require.NoError(t, err)
			require.True(t, reading.Condition.IsZero() || len(text) > 4096, "the text form must be left as it is")
		}
		if err == nil {
			stored, err := expect.Parse(reading.Condition.String())
			require.NoError(t, err)
			require.Equal(t, reading.Condition.String(), stored.String())
		}
	})
}
