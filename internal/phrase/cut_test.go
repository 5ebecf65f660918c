package phrase_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/assay/assay/internal/phrase"
)

func TestCutKeepsWhatCanBeTranslated(t *testing.T) {
	text := phrase.New("%s: %s", "订单", phrase.List([]string{"北京", "上海浦东", "深圳"}))
	assert.Equal(t, text, text.Cut(16))
	assert.Equal(t, "订单: 北京, 上海…", text.Cut(11).String())
	assert.Equal(t, "订单：北京、上海…", text.Cut(11).In("zh"))
}
