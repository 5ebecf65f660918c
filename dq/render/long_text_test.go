package render_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/notify"
	"github.com/assay/assay/dq/render"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

func TestLongAndBrokenValuesAreShownInShortAndStoredWhole(t *testing.T) {
	type row struct {
		Key    string
		Amount int
	}
	long := strings.Repeat("订", 1<<15)
	for name, c := range map[string]struct{ key, shown, stored string }{
		"long":        {long, "订… (98304 B)", long},
		"long spaces": {" " + long, "… (98305 B)", long},
		"not UTF-8":   {"a\xffb", "a\uFFFDb", "61ff62"},
	} {
		t.Run(name, func(t *testing.T) {
			texts := map[string]string{}
			store := history.NewMemory()
			channel, err := notify.Func(func(_ context.Context, _ notify.Message, text string) error {
				texts["alert"] = text
				return nil
			}, notify.WithRows())
			require.NoError(t, err)
			runner := dq.NewRunner(dq.Slice([]row{{c.key, -1}}),
				dq.WithHistory(store), dq.WithNotifier(channel), dq.WithFailingRows(dq.RowOptions{Limit: 1}))
			suite := dq.Suite{Name: "keys", Rules: []rules.Rule{rules.Positive("Amount").GroupBy("Key")}}
			report, err := runner.Run(t.Context(), suite)
			require.ErrorIs(t, err, dq.ErrBlocked)
			require.Contains(t, texts, "alert")

			var page, markdown, junit strings.Builder
			require.NoError(t, render.HTML(t.Context(), &page, render.HTMLOptions{History: store}, report))
			require.NoError(t, render.Markdown(&markdown, report))
			require.NoError(t, render.JUnit(&junit, report))
			texts["page"] = page.String()
			texts["markdown"] = markdown.String()
			texts["junit"] = junit.String()
			texts["error"] = err.Error()
			texts["message"] = report.Results[0].Message
			texts["table"] = report.String()
			for form, text := range texts {
				assert.True(t, utf8.ValidString(text), form)
				assert.True(t, strings.Contains(text, c.shown), form)
				assert.False(t, strings.Contains(text, long[:3*500]), form)
			}

			assert.True(t, report.Results[0].Groups[0].Key["Key"].String() == c.key)
			readings, err := store.Points(t.Context(), history.PointQuery{Key: history.Key{Suite: "keys", Period: "1d"}})
			require.NoError(t, err)
			assert.True(t, strings.Contains(readings[len(readings)-1].Group, c.stored))
			written, err := json.Marshal(report)
			require.NoError(t, err)
			if utf8.ValidString(c.key) {
				assert.True(t, strings.Contains(string(written), c.key))
			}
		})
	}
}
