package pattern

import (
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var goFlavor = Flavor{End: `\z`, CodePoint: `\x{%X}`, ASCIIWordBoundary: true}

func matches(t *testing.T, source, text string) bool {
	t.Helper()
	p, err := Compile(source, true, DefaultTimeout)
	require.NoError(t, err, source)
	matched, err := p.Match(text)
	require.NoError(t, err)
	return matched
}

func TestPatternsHaveGosMeaning(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{`\d{3}`, "123", true}, {`\d{3}`, "123\n", false}, {`\d{3}`, "１２３", false}, {`\d{3}$`, "123\n", false},
		{`a|b`, "ab", false}, {`abc`, "ABC", false}, {`(?i)abc`, "ABC", true},
		{`[\u4e00-\u9fa5]+`, "订单", true}, {`\uD83D\uDE00`, "😀", true}, {`\\u0041`, `\u0041`, true}, {`\Q.*\E`, ".*", true},
		{`(?=.*\d)\w+`, "a1", true}, {`(?=.*\d)\w+`, "a１", false}, {`(?=a)\w+`, "a\n", false}, {`(.)\1`, "aa", true}, {`(.)\1`, "ab", false},
		{`(?=a)a\b.`, "a中", true},
	} {
		assert.Equal(t, c.want, matches(t, c.pattern, c.text), "%s on %q", c.pattern, c.text)
	}
}

func TestAPatternCannotReachOutsideItsAnchors(t *testing.T) {
	for _, source := range []string{`a)|(b`, `(?=a)a)|(b`, `[a`, `a{2,1}`, `\`} {
		_, err := Compile(source, true, DefaultTimeout)
		assert.ErrorContains(t, err, "does not parse", source)
	}
}

func TestARunawayMatchIsAnErrorThatHidesTheValue(t *testing.T) {
	p, err := Compile(`(?=a)(a+)+b`, true, time.Millisecond)
	require.NoError(t, err)
	_, err = p.Match(strings.Repeat("a", 60))
	require.ErrorContains(t, err, "limit of 1ms")
	assert.NotContains(t, err.Error(), "aaa")
}

func TestWhatAnEngineCannotSayIsNotTranslated(t *testing.T) {
	limited := Flavor{End: "$", CodePoint: `\U%08X`, MaxRepeat: 255}
	for source, want := range map[string]bool{`a{255}`: true, `a{256}`: false, `\bx`: false, `(?=a)`: false, `(?m)^a`: false, `\p{Han}`: true} {
		p, err := Compile(source, false, DefaultTimeout)
		require.NoError(t, err)
		_, ok := p.Translate(limited)
		assert.Equal(t, want, ok, source)
	}
}

func TestOnlyFixedASCIIPatternsHaveAShape(t *testing.T) {
	for source, want := range map[string][]string{
		`^A-([0-2]x){2}$`: {"A", "-", "012", "x", "012", "x"},
		`a{1,2}`:          nil, `a.`: nil, `(?i)k`: nil, `a|bc`: nil, `[^a]`: nil, `é`: nil, `\d{65}`: nil, ``: nil, `a$b`: nil,
	} {
		p, err := Compile(source, true, DefaultTimeout)
		require.NoError(t, err)
		assert.Equal(t, want, p.Shape(), source)
	}
}

func TestWhiteSpaceIsUnicodes(t *testing.T) {
	re := regexp.MustCompile(WhiteSpace)
	for r := range rune(0x3100) {
		require.Equal(t, unicode.Is(unicode.White_Space, r), re.MatchString(string(r)), "%U", r)
	}
}

func FuzzTranslate(f *testing.F) {
	for _, source := range []string{`(?i)k[^a-c]+`, `(a|bc)*\.\d{2,3}`, `^\s?\p{Han}$`, `(?s).|[]\-^]`, `a\b`, `(?:a{2}){3}`} {
		f.Add(source, "K中\n", true)
		f.Add(source, "bc.12", false)
	}
	f.Fuzz(func(t *testing.T, source, text string, whole bool) {
		p, err := Compile(source, whole, 10*time.Millisecond)
		if err != nil {
			return
		}
		want, err := p.Match(text)
		if shape := p.Shape(); shape != nil {
			fits := len(text) == len(shape)
			for i := 0; fits && i < len(shape); i++ {
				fits = strings.Contains(shape[i], text[i:i+1])
			}
			require.Equal(t, want, fits, shape)
		}
		if translated, ok := p.Translate(goFlavor); ok {
			require.NoError(t, err)
			re, err := regexp.Compile(translated)
			require.NoError(t, err, translated)
			require.Equal(t, want, re.MatchString(text), translated)
		}
	})
}
