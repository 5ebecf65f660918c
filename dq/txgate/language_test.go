package txgate_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/txgate"
	"github.com/assay/assay/rules"
)

func TestMistakesInChinese(t *testing.T) {
	checks := orders(rules.NotNull("id"))
	good := stage("orders", "(1, 1, NULL)")
	for want, c := range map[string]struct {
		gate txgate.Gate
		fill func(context.Context, txgate.Tx) error
	}{
		"加载函数无效：不能为 nil":           {},
		`入库闸门无效：无法识别 Mode "apend"`: {txgate.Gate{Mode: "apend"}, good},
		"分流需要隔离表；请设置 DivertTo":     {txgate.Gate{Outside: txgate.OutsideDivert}, good},
		"加载函数没有获取 orders 的暂存表":     {fill: insert("(1, 1, NULL)")},
		"加载函数自行结束了事务": {txgate.Gate{Mode: txgate.Direct}, func(ctx context.Context, tx txgate.Tx) error {
			_, err := tx.ExecContext(ctx, "COMMIT")
			return err
		}},
		"not_null(id)": {fill: stage("orders", "(NULL, 1, NULL)")},
	} {
		runner := open(t).runner
		c.gate.Runner = runner.With(dq.WithLanguage(dq.Chinese))
		_, err := c.gate.Run(t.Context(), checks, c.fill)
		require.ErrorContains(t, err, want)
		assert.NotRegexp(t, `[a-z]{2,} [a-z]{2,}`, err.Error())

		c.gate.Runner = runner
		_, ofAll := c.gate.RunAll(t.Context(), []dq.Suite{checks}, c.fill, dq.WithLanguage(dq.Chinese))
		require.ErrorContains(t, ofAll, want)
		assert.NotRegexp(t, `[a-z]{2,} [a-z]{2,}`, ofAll.Error())

		_, inEnglish := c.gate.Run(t.Context(), checks, c.fill)
		assert.NotRegexp(t, `\p{Han}`, inEnglish.Error())
		require.EqualError(t, dq.Chinese.Translate(inEnglish), err.Error())
	}
}
