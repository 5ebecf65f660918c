package phrase

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const chinese Language = "zh"

func TestEnglishIsWhatPackageFmtWrites(t *testing.T) {
	const format = "%q is %d%% of %.3s, %+d, %T, %v and %s"
	args := []any{"a\n%s", 1234567, "abcdef", 5, 1.5, []int{1}, errors.New("{name}")}
	assert.Equal(t, fmt.Sprintf(format, args...), New(format, args...).String())
	assert.Equal(t, fmt.Sprintf(format, args...), New(format, args...).In(chinese), "it has no translation")
	assert.Equal(t, "value", Word("metric|value").String())
	assert.Equal(t, "a comma, a tab or | is needed", Word("a comma, a tab or | is needed").String())
}

func TestATranslationReordersArgumentsAndSpacesThem(t *testing.T) {
	assert.Equal(t, "通过 12345", New("tally|%d %s", 12345, Word("status|passed")).In(chinese))
	for table, want := range map[string]string{"orders": "orders 没有数据", "订单": "订单没有数据", "a %s {table}": "a %s {table} 没有数据"} {
		assert.Equal(t, want, Fill("{table} has no rows", func(string) Text { return Plain(table) }).In(chinese))
	}
	assert.Equal(t, "-1 小时 30 分钟", Duration("-1h30m").In(chinese))
	assert.Equal(t, "-1h30m", Duration("-1h30m").String())
}

func TestAnArgumentThatIsAKeyIsNotTranslated(t *testing.T) {
	assert.Equal(t, "every row fails：所有行都不通过", New("%s: %s", "every row fails", Word("every row fails")).In(chinese))
}

func TestEveryTranslationComesOutOfTheCatalogueAsItWasWritten(t *testing.T) {
	for _, l := range Languages()[1:] {
		all := translations(l)
		require.NotEmpty(t, all)
		for format, want := range all {
			got, _ := l.translator()(format)
			assert.Equal(t, want, got)
		}
	}
}

func TestLanguagesAreMatched(t *testing.T) {
	for given, want := range map[Language]Language{"": English, "en-GB": English, "zh-CN": chinese, "zh_Hans": chinese, "ZH": chinese} {
		got, err := given.Match()
		require.NoError(t, err)
		assert.Equal(t, want, got, given)
	}
	for _, unknown := range []Language{"fr", "cy", "chinese", "中文"} {
		got, err := unknown.Match()
		assert.ErrorContains(t, err, "use one of en, zh", unknown)
		assert.Equal(t, English, got)
	}
}

func TestCheckFindsAWrongTranslation(t *testing.T) {
	require.NoError(t, Check("%d of %q", "%[2]q 中的 %[1]d"))
	require.NoError(t, Check("{a} is {b}", "{b} {a}"))
	for _, wrong := range []string{"", "%d", "%q 中的 %d", "%d %q %s", "%d %[1]d %[2]q"} {
		assert.Error(t, Check("%d of %q", wrong), wrong)
	}
	assert.Error(t, Check("{a} is {b}", "{a} {c}"))
	assert.Error(t, Check("%s and %[1]s", "%s %[1]s"))
}

func TestAnErrorKeepsItsChainAndOtherPeoplesWords(t *testing.T) {
	driver := errors.New("every row fails")
	ours := Errorf("%s: %w", "orders", driver)
	assert.Same(t, driver, errors.Unwrap(ours))
	joined := fmt.Errorf("loading: %w", errors.Join(ours, context.Canceled, &fs.PathError{Op: "open", Path: "a", Err: fs.ErrNotExist}))
	translated := Translate(joined, chinese)
	assert.Equal(t, "loading: orders：every row fails\n已取消\nopen a: 文件不存在", translated.Error())
	assert.ErrorIs(t, translated, driver)
	assert.ErrorIs(t, translated, context.Canceled)
	assert.Equal(t, joined.Error(), Translate(translated, English).Error())
	assert.ErrorIs(t, Errorf("%w and %w", driver, context.Canceled), context.Canceled)
	assert.NoError(t, Translate(nil, chinese))
}

type redacted struct{ error }

func (r redacted) Error() string { return strings.ReplaceAll(r.error.Error(), "secret", "***") }

func (r redacted) Unwrap() error { return r.error }

func TestTranslatingDoesNotUndoARedaction(t *testing.T) {
	assert.Equal(t, "a: ***", Of(redacted{Errorf("%s: %s", "a", "secret")}).In(chinese))
}

func TestATextIsStored(t *testing.T) {
	text := Clauses(New("%s (%s)", Word("every row fails"), "x"), List([]string{"a", "b"}), Duration("2h"))
	data, err := json.Marshal(text)
	require.NoError(t, err)
	var read Text
	require.NoError(t, json.Unmarshal(data, &read))
	assert.Equal(t, text, read)
	assert.Equal(t, "所有行都不通过（x），a、b，2 小时", read.In(chinese))

	tooDeep := strings.Repeat(`["%s",`, 100) + `"a"` + strings.Repeat("]", 100)
	for _, damaged := range []string{`[]`, `[1]`, `{}`, `["%s"," a","b"]`, `["%[1]s%[1]s","a"]`, `["{a}{a}","a"]`, tooDeep} {
		assert.Error(t, json.Unmarshal([]byte(damaged), &read), damaged)
	}
}
