package render_test

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/chinesetest"
	"github.com/assay/assay/dq/render"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/lists"
)

func inChinese(reports ...*dq.Report) []*dq.Report {
	return lists.Map(reports, func(r *dq.Report) *dq.Report { return r.In(dq.Chinese) })
}

func inText(t *testing.T, write func(io.Writer, ...*dq.Report) error, reports ...*dq.Report) string {
	var out strings.Builder
	require.NoError(t, write(&out, reports...))
	return out.String()
}

func TestChineseMarkdownAndJUnitHaveNoEnglish(t *testing.T) {
	checkMarkdownAndJUnit(t, chinesetest.Run(t), "订单金额不能为负")
}

func TestNoKindShowsEnglishInAnyFormat(t *testing.T) {
	w, b := chinesetest.RunEveryKind(t), newBrowser(t)
	checkMarkdownAndJUnit(t, w, "金额不能为负")
	var page strings.Builder
	require.NoError(t, render.HTML(t.Context(), &page, render.HTMLOptions{History: w.Store, Language: dq.Chinese}, w.Latest...))
	b.open(page.String())
	shown := b.eval(readable).(string)
	assert.Contains(t, shown, "明细应与对照一致")
	assert.Empty(t, w.English(shown))
}

func checkMarkdownAndJUnit(t *testing.T, w chinesetest.Warehouse, description string) {
	markdown := inText(t, render.Markdown, inChinese(w.Latest...)...)
	assert.Empty(t, w.English(markdown), markdown)
	assert.Contains(t, markdown, "| "+description+"：40 行中 3 行不通过（7.5%），要求 0 行 |")

	var file struct {
		Suites []struct {
			Out   string `xml:"system-out"`
			Err   string `xml:"system-err"`
			Cases []struct {
				Outcome struct {
					Message string `xml:"message,attr"`
					Detail  string `xml:",chardata"`
				} `xml:",any"`
			} `xml:"testcase"`
		} `xml:"testsuite"`
	}
	junit := inText(t, render.JUnit, inChinese(w.Latest...)...)
	require.NoError(t, xml.Unmarshal([]byte(junit), &file))
	assert.Contains(t, fmt.Sprint(file), "异常行：")
	assert.Empty(t, w.English(fmt.Sprint(file)), junit)

	forPrograms := regexp.MustCompile(`<(testsuite|testcase|property) .*?>|<\w+ type="\w+"`)
	assert.Equal(t, forPrograms.FindAllString(inText(t, render.JUnit, w.Latest...), -1), forPrograms.FindAllString(junit, -1))
}

// readable collects what a person or a screen reader gets from a page, apart from SQL.
const readable = `document.querySelectorAll("pre, script").forEach(e => e.remove());
	[document.title, ...[...document.querySelectorAll("body *")].flatMap(e => [
		...[...e.childNodes].filter(n => n.nodeType === Node.TEXT_NODE).map(n => n.data),
		...["title", "aria-label", "placeholder"].map(name => e.getAttribute(name) ?? ""),
		getComputedStyle(e, "::before").content.replace("none", ""),
	])].filter(text => text.trim()).join("\n")`

func TestChinesePagesHaveNoEnglish(t *testing.T) {
	w, b := chinesetest.Run(t), newBrowser(t)
	options := render.HTMLOptions{History: w.Store, Language: dq.Chinese}
	var page, overview strings.Builder
	require.NoError(t, render.HTML(t.Context(), &page, options, w.Latest[0]))
	require.NoError(t, render.Overview(t.Context(), &overview, options, history.Filter{}))
	b.screen(375, "light")
	for text, parts := range map[string][]string{
		page.String():     {"诊断", "对比项：", "动态阈值", "基线", "异常行样例", "问题：", "个分组", `"期望： "`, "已排除的周期"},
		overview.String(): {"数据质量总览", "未检查", "因订单挂起", "每日规则通过率", "此前未通过的运行"},
	} {
		b.open(text)
		assert.Equal(t, "zh", b.eval("document.documentElement.lang"))
		b.search("不能为负")
		assert.Regexp(t, `^共 \d+ 条结果，显示 [1-9]\d* 条$`, b.texts("#shown")[0])
		assert.Equal(t, true, b.eval("document.documentElement.scrollWidth <= 375"))
		shown := b.eval(readable).(string)
		assert.Empty(t, w.English(shown))
		for _, part := range parts {
			assert.True(t, strings.Contains(shown, part), part)
		}
		assert.Empty(t, b.problems)
	}
}

func TestARenderingFollowsItsFirstReport(t *testing.T) {
	w := chinesetest.Run(t)
	stored, err := dq.FindReport(t.Context(), w.Store, w.Latest[0].ID)
	require.NoError(t, err)
	translated := stored.In(dq.Chinese)
	assert.Equal(t, inText(t, render.Markdown, translated, translated), inText(t, render.Markdown, translated, stored))
	assert.Equal(t, inText(t, render.Markdown, stored), inText(t, render.Markdown, translated.In("en-GB")))

	var english, other bytes.Buffer
	require.NoError(t, render.OpenLineage(&english, stored))
	require.NoError(t, render.OpenLineage(&other, translated))
	assert.Equal(t, english.String(), other.String())
}

func TestErrorsAreInTheLanguageAndAnUnknownLanguageIsOne(t *testing.T) {
	var out bytes.Buffer
	unknown := &dq.Report{Language: "tlh"}
	options := render.HTMLOptions{History: history.NewMemory(), Language: "tlh"}
	for _, err := range []error{
		render.Markdown(&out, unknown), render.JUnit(&out, unknown), render.HTML(t.Context(), &out, options, large(1, 0)),
		render.Overview(t.Context(), &out, options, history.Filter{}),
	} {
		assert.ErrorContains(t, err, `the language "tlh" is not known`)
	}
	options.Language = dq.Chinese
	assert.EqualError(t, render.HTML(t.Context(), &out, options), "没有可输出的报告：规则集未运行")
	err := render.Overview(t.Context(), &out, options, history.Filter{})
	assert.ErrorIs(t, err, history.ErrNoRun)
	assert.EqualError(t, err, "为总览读取历史记录时出错：没有符合筛选条件的运行")
	assert.Zero(t, out.Len())
}
