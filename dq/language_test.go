package dq_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/diagnose"
	"github.com/assay/assay/dq/internal/chinesetest"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/rules"
)

// runEveryKind returns the same run in English and in Chinese, and the history of the Chinese one.
func runEveryKind(t *testing.T) (english, chinese *dq.Report, store history.Store) {
	r, store := chinesetest.EveryKindRunner(t)
	english = measured(t, r, chinesetest.EveryKind())
	chinese, err := r.Run(t.Context(), chinesetest.EveryKind(), dq.WithLanguage("zh-CN"))
	require.ErrorIs(t, err, dq.ErrBlocked)
	assertChinese(t, chinese, err.Error())
	return english, chinese, store
}

var (
	latinWord = regexp.MustCompile(`[A-Za-z][A-Za-z_]+`)
	// These are what a user types or a program reads: keywords, the names of kinds, and the cells of a row.
	keywords = regexp.MustCompile(`\b(NULL|DATE|Go|read_as|sum|diff\.\w+|only_here)\b|\d{4}-\d\d-\d\d[T ][\d:]+Z?`)
)

func assertChinese(t *testing.T, report *dq.Report, texts ...string) {
	t.Helper()
	ids := lists.Map(report.Results, func(r dq.Result) string { return r.ID })
	slices.SortFunc(ids, func(a, b string) int { return len(b) - len(a) })
	for _, text := range texts {
		for line := range strings.Lines(text) {
			rest := line
			for _, id := range ids {
				rest = strings.ReplaceAll(rest, id, "")
			}
			assert.Empty(t, latinWord.FindAllString(keywords.ReplaceAllString(rest, ""), -1), line)
		}
	}
}

// textsOf lists all the text for people in a report.
func textsOf(r *dq.Report) []string {
	texts := slices.Clone(r.Problems)
	add := func(v dq.Verdict) {
		texts = append(append(texts, v.Message, v.Measured), v.Notes...)
		if v.Forecast != nil {
			texts = append(texts, v.Forecast.Reason)
		}
	}
	for _, result := range r.Results {
		texts = append(texts, result.Description)
		add(result.Verdict)
		for _, g := range result.Groups {
			add(g.Verdict)
		}
		if result.Err != nil {
			texts = append(texts, result.Err.Error())
		}
		if result.Diagnosis != nil {
			texts = append(texts, result.Diagnosis.Notes...)
		}
	}
	for _, earlier := range r.Rechecked {
		texts = append(texts, textsOf(earlier)...)
	}
	return texts
}

func TestARunInChinese(t *testing.T) {
	english, chinese, store := runEveryKind(t)

	t.Run("has every kind and status", func(t *testing.T) {
		kinds := lists.Map(chinese.Results, func(r dq.Result) rules.Kind { return r.Kind })
		for _, kind := range dq.Kinds() {
			assert.True(t, kind.Name == rules.KindFunc || slices.Contains(kinds, kind.Name), kind.Name)
		}
		assert.Len(t, lists.Distinct(statusesOf(chinese)), 6)
		assert.Len(t, chinese.Problems, 1)
	})
	t.Run("shows no English", func(t *testing.T) {
		assertChinese(t, chinese, append(textsOf(chinese), chinese.String())...)
		first := chinese.Results[0]
		assert.Equal(t, "金额不能为负：40 行中 3 行不通过（7.5%），要求 0 行", first.Description+"："+first.Message)
	})
	t.Run("changes nothing that programs read", func(t *testing.T) {
		forPrograms := func(r dq.Result) []any {
			return []any{r.ID, r.Status, r.Reason, r.Details, r.Expectation, r.WarnIf, r.Metrics, r.NoteCauses, r.Drift}
		}
		assert.Equal(t, lists.Map(english.Results, forPrograms), lists.Map(chinese.Results, forPrograms))
	})
	t.Run("is the English run in another language", func(t *testing.T) {
		before := jsonOf(t, english)
		assert.Equal(t, textsOf(chinese), textsOf(english.In(dq.Chinese)))
		assert.Equal(t, before, jsonOf(t, english), "In changed its report")
		assert.Equal(t, english.String(), chinese.In(dq.English).String())
	})
	t.Run("can be read back in either language", func(t *testing.T) {
		stored, err := dq.FindReport(t.Context(), store, chinese.ID)
		require.NoError(t, err)
		assert.Equal(t, dq.Chinese, stored.Language)
		assert.Equal(t, textsOf(chinese), textsOf(stored))
		assert.Equal(t, textsOf(english), textsOf(stored.In(dq.English)))
		stored, err = dq.FindReport(t.Context(), store, english.ID)
		require.NoError(t, err)
		assert.Equal(t, textsOf(chinese), textsOf(stored.In(dq.Chinese)))
	})
}

func TestARunWithoutItsReportIsShownInEitherLanguage(t *testing.T) {
	store := history.NewMemory()
	r, _ := shopRunner(t, dq.WithHistory(store), dq.WithStoredReports(false), dq.WithLanguage(dq.Chinese))
	run := measured(t, r, dailyOrders(rules.Positive("amount"), rules.RowCount().Expect(expect.Above(1)).GroupBy("shop")))
	stored, err := dq.FindReport(t.Context(), store, run.ID)
	require.NoError(t, err)
	assert.Equal(t, run.Results[0].Message, stored.Results[0].Message)
	chinese, english := stored.In(dq.Chinese).Results, stored.In(dq.English).Results
	assert.Equal(t, "3 行中 1 行不通过（33.33%），要求 0 行", chinese[0].Message)
	assert.Equal(t, "failed 1 of 3; expected failed = 0", english[0].Message)
	assert.Equal(t, "amount 应为正数", chinese[0].Description)
	assert.Equal(t, "2 groups; expected value > 1", english[1].Message, "all rows together meet the expectation")
	assert.Equal(t, "行数 2", chinese[1].Groups[0].Message[:len("行数 2")])
}

func TestAReportOfVersion1IsTranslatedFromItsNumbers(t *testing.T) {
	report := version1Report(t)
	chinese := report.In(dq.Chinese)
	assert.Equal(t, statusesOf(&report), statusesOf(chinese))
	assert.Contains(t, chinese.Results[0].Message, "要求不通过率不超过 0.5%")
	assert.Equal(t, "Emails are valid", chinese.Results[0].Description)
	assert.Equal(t, []string{"a note"}, chinese.Results[1].Notes)
	assert.Equal(t, "no such column", chinese.Results[2].Message)
}

func TestUsersTextAndADatabasesErrorStayAsTheyCame(t *testing.T) {
	r, _ := shopRunner(t, dq.WithLanguage(dq.Chinese))
	report := measured(t, r, dailyOrders(rules.NotNull("id").Describe("the number of rows"), rules.Satisfies("absent(id)")))
	assert.Equal(t, "the number of rows", report.Results[0].Description)
	assert.Contains(t, report.Results[1].Message, "no such function: absent")
}

func TestEveryCallGivesItsMistakesInItsLanguage(t *testing.T) {
	r, _ := shopRunner(t, dq.WithLanguage(dq.Chinese), dq.WithHistory(history.NewMemory()))
	ctx, suite, day := t.Context(), dailyOrders(rules.Between("amount", 9, 1).Named("金额")), dq.On("2026-01-05")
	second := func(_ any, err error) error { return err }
	errs := map[string]error{
		"Suite.Validate": suite.Validate(dq.WithLanguage(dq.Chinese)),
		"Translate":      dq.Chinese.Translate(fmt.Errorf("%w", suite.Validate())),
		"NewChecker":     second(dq.NewChecker[struct{ Amount int }](ctx, suite, dq.WithLanguage(dq.Chinese))),
		"Run":            second(r.Run(ctx, suite)),
		"RunAll":         second(r.RunAll(ctx, []dq.Suite{suite})),
		"Start":          second(r.Start(ctx, suite).Wait()),
		"Validate":       r.Validate(ctx, suite),
		"Explain":        second(r.Explain(ctx, suite)),
		"Backtest":       second(r.Backtest(ctx, suite, day, day)),
		"Coverage":       second(r.Coverage(ctx, []dq.Suite{suite})),
		"Diagnose":       second(r.Diagnose(ctx, suite, &dq.Report{BusinessTime: time.Now(), Language: dq.Chinese}, diagnose.New(diagnose.Options{}))),
		"FailingRowsSQL": second(r.FailingRowsSQL(ctx, suite, "金额")),
	}
	for _, err := range r.Backfill(ctx, suite, day, day) {
		errs["Backfill"] = err
	}
	for _, err := range r.FailingRows(ctx, suite, "金额") {
		errs["FailingRows"] = err
	}
	require.Len(t, errs, 14)
	for call, err := range errs {
		assert.EqualError(t, err, `规则集 "orders" 配置有误：规则金额：下限 9 大于上限 1；请对调`, call)
		invalid, ok := errors.AsType[*dq.InvalidError](err)
		require.True(t, ok, call)
		assert.Equal(t, []dq.Mistake{{Rule: "金额", Field: "max", Message: "下限 9 大于上限 1；请对调"}}, invalid.Mistakes, call)
		assert.EqualError(t, dq.English.Translate(err), suite.Validate().Error(), call)
	}
}

func TestAnUnknownLanguageIsAMistake(t *testing.T) {
	r, _ := shopRunner(t, dq.WithLanguage("fr"))
	_, err := r.Run(t.Context(), dailyOrders(rules.NotNull("id")))
	require.ErrorIs(t, err, dq.ErrInvalid)
	assert.ErrorContains(t, err, `the language "fr" is not known; use one of en, zh`)
}

func TestARowsFaultIsDescribedInTheCheckersLanguage(t *testing.T) {
	type order struct{ Amount int }
	suite := dq.Suite{Table: "orders", Rules: []rules.Rule{rules.Positive("amount")}}
	checker, err := dq.NewChecker[order](t.Context(), suite, dq.WithLanguage(dq.Chinese))
	require.NoError(t, err)
	verdict, err := checker.Check(order{-1})
	require.NoError(t, err)
	assert.Equal(t, "amount 应为正数", verdict.Faults[0].Description)
}
