package dqtest

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestQuotesAndSeparatorsOfCSV(t *testing.T) {
	for text, want := range map[string][][]string{
		"id,item\n1,27\" monitor\n2,24\" monitor\n":    {{"id", "item"}, {"1", `27" monitor`}, {"2", `24" monitor`}},
		"sep=;\r\na,b;c\r\n1;2":                        {{"a,b", "c"}, {"1", "2"}},
		"a|b\nx\ny\n":                                  {{"a|b"}, {"x"}, {"y"}},
		"id|name\n1|a\n":                               {{"id", "name"}, {"1", "a"}},
		"\"a,b\"|c\r\n\r\n\"x\r\n\"\"y\"\"\"|\"\"\r\n": {{"a,b", "c"}, {"x\n\"y\"", ""}},
		"width\";height\"\n1;2":                        {{`width"`, `height"`}, {"1", "2"}},
		"\"a|b\"\n1|2\n":                               {{"a|b"}, {"1|2"}},
	} {
		header, records, err := split(text)
		assert.NoError(t, err, text)
		assert.Equal(t, want, append([][]string{header}, records...))
	}
	for text, says := range map[string]string{
		"id,item\n1,\"monitor\n2,cable\n":          "line 2: cell 2 starts with a quote",
		"id,item\n1,\"27\" monitor\n2,\"cable\"\n": "line 2: cell 2 starts with a quote",
		"id,item\n1,a\n2, \"b\"\n":                 "line 3: cell 2 has a space before its opening quote",
	} {
		_, _, err := split(text)
		assert.ErrorContains(t, err, says, text)
	}
}
