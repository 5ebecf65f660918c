package pattern_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/internal/pattern"
	"github.com/assay/assay/internal/phrase"
)

func TestMistakesOfSyntaxAreTranslated(t *testing.T) {
	for _, source := range []string{"(a", "a)", "[a", "[z-a]", "*a", "a**", "a{2,1}", `a\`, `\y`, "(?z)"} {
		_, err := pattern.Compile(source, true, time.Second)
		_, original := regexp.Compile(source)
		require.EqualError(t, err, "the pattern does not parse: "+original.Error())
		assert.NotRegexp(t, `[a-z]{2,} [a-z]{2,}`, phrase.Of(err).In("zh"))
	}
}

func TestALongValueIsMatchedUpToTheLimitOnBacktracking(t *testing.T) {
	p, err := pattern.Compile(`(?=a)(a|bb)*`, true, time.Minute)
	require.NoError(t, err)
	matched, err := p.Match(strings.Repeat("a", 100_000))
	require.NoError(t, err)
	assert.True(t, matched)
	_, err = p.Match(strings.Repeat("a", 4<<20))
	assert.ErrorContains(t, err, "limit of 32 MiB for backtracking")
}

func TestATimeoutHidesTheValueInEveryLanguage(t *testing.T) {
	p, err := pattern.Compile(`(?=a)(a+)+b`, true, time.Millisecond)
	require.NoError(t, err)
	_, err = p.Match(strings.Repeat("a", 60))
	require.Error(t, err)
	assert.Contains(t, phrase.Of(err).In("zh"), "匹配单个值超过时限 1 毫秒")
	for _, l := range phrase.Languages() {
		assert.NotContains(t, phrase.Of(err).In(l), "aaa")
	}
}
