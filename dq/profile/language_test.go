package profile_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/profile"
)

// english matches two words in a row, which names never are.
const english = `[a-z]{2,} [a-z]{2,}`

func TestSuggestionsInChinese(t *testing.T) {
	db := database(t, `CREATE TABLE sales (id INTEGER PRIMARY KEY, status TEXT NOT NULL, phone TEXT, amount INTEGER);
		WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 200)
		INSERT INTO sales SELECT i, iif(i % 4, 'paid', 'new'), iif(i % 100, '555-' || (1000 + i), NULL), i % 7 FROM n`)
	draft := profiled(t, dq.SQL(db, sqlite.Dialect()), profile.Options{Language: dq.Chinese}).Suggest()
	var evidence []string
	for _, s := range draft.Suggestions {
		evidence = append(evidence, s.Evidence)
		assert.NotRegexp(t, `[a-z]`, s.Evidence)
	}
	assert.Subset(t, evidence, []string{
		"200 行中 0 行违反已声明的主键", "200 行中 2 行为空值", "200 行中 0 行是其他值", "200 个值中最大的是 6",
	})

	var file, source strings.Builder
	require.NoError(t, draft.WriteYAML(&file))
	assert.Contains(t, file.String(), "探查时，200 行中 2 行为空值")
	require.NoError(t, draft.WriteGo(&source, "checks", "Sales"))
	assert.Contains(t, source.String(), "// Sales 是根据表的探查结果推荐的规则集。\n")
}

func TestMistakesInChinese(t *testing.T) {
	source := dq.Slice([]struct{ Amount int }{{1}})
	for want, o := range map[string]profile.Options{
		`时区无效：无法识别时区 "Mars"`: {Timezone: "Mars"},
		"括号没有闭合":             {Where: "(Amount > 0"},
		"函数 sqrt 需要数据库":      {Where: "sqrt(Amount) > 0"},
		`"Amont"`:            {Where: "Amont > 0"},
		`lower 需要文本，不能用于整数类型的字段 "Amount"`: {Where: "lower(Amount) = 'a'"},
	} {
		_, inEnglish := profile.Table(t.Context(), source, "sales", o)
		o.Language = dq.Chinese
		_, err := profile.Table(t.Context(), source, "sales", o)
		require.ErrorContains(t, err, want)
		assert.NotRegexp(t, english, err.Error())
		require.EqualError(t, dq.Chinese.Translate(inEnglish), err.Error())
	}
	_, err := profile.Preview(t.Context(), source, "sales", profile.Options{Preview: -1, Language: dq.Chinese})
	require.EqualError(t, err, "预览 sales 失败：Options.Preview 无效：-1 不是有效的行数")
	_, err = profile.Table(t.Context(), source, "sales", profile.Options{Language: "xx"})
	require.ErrorIs(t, err, dq.ErrInvalid)
}
