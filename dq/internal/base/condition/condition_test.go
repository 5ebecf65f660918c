package condition_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/condition"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/internal/phrase"
)

func TestWhatIsRefusedIsNamed(t *testing.T) {
	for sql, want := range map[string]string{
		"sqrt(a) > 1":                  "the function sqrt needs a database",
		"a in (select id from t)":      `"select" needs a database`,
		"a::int = 1":                   `"::" needs a database`,
		"cast(a as int) = 1":           `"cast" needs a database`,
		"a ilike 'x'":                  `"ilike" needs a database`,
		"a not similar to 'x'":         `"similar" needs a database`,
		"a ->> 'b' = 'x'":              `"->>" needs a database`,
		"a[1] = 1":                     `"[" needs a database`,
		"a > current_date":             `"current_date" needs a database`,
		"a > interval '1 day'":         `"interval" needs a database`,
		"date '2026-01-05' - 1 > a":    "arithmetic on dates and times",
		"a = 0x1F":                     `the number "0x1F"`,
		"trim(a, 'x') = ''":            "trim with several arguments",
		"a = 1 = b":                    `"=" needs a database`,
		"a =":                          "missing before the end",
		"a in ()":                      `missing before ")"`,
		"1 + 2":                        "is not a condition",
		"lower(1) = a":                 "lower needs text",
		"a > date '2026-02-30'":        "not in ISO 8601",
		"a > 1e9999":                   "out of range",
		strings.Repeat("(", 300) + "a": "levels of nesting",
		strings.Repeat("(", 30) + "a" + strings.Repeat(" between a and b)", 30): "exceeds the limit",
	} {
		_, err := condition.Parse(sql, nil)
		assert.ErrorContains(t, err, want, sql)
	}
}

func TestAnErrorShowsNoString(t *testing.T) {
	for _, sql := range []string{"a 'hunter2'", "1 = 'hunter2'", "a > date 'hunter2'"} {
		_, err := condition.Parse(sql, nil)
		require.Error(t, err, sql)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func FuzzParse(f *testing.F) {
	for _, sql := range []string{
		`a.b."c d" not between -1.5e3 and abs(b) % 2 or x is not null`,
		`case lower(a) when 'x''y' then b like '%\_' escape '\' else not c end is true`,
		"coalesce(`名`, timestamp with time zone '2026-01-05 00:00+08') in (null, '2026-01-05', d || e)",
	} {
		f.Add(sql)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		tree, err := condition.Parse(sql, nil)
		if err != nil {
			return
		}
		require.Equal(t, dialect.Boolean, tree.Type.Kind)
		// Parentheses change nothing, so the parser has used the whole text.
		enclosed, err := condition.Parse("("+sql+")", nil)
		if err != nil {
			require.ErrorContains(t, err, "levels of nesting")
			return
		}
		require.Equal(t, expr.Key(tree), expr.Key(enclosed))
	})
}

func TestAStringStaysHiddenInEveryLanguage(t *testing.T) {
	_, err := condition.Parse("a = 1 'hunter2'", nil)
	require.ErrorContains(t, err, "the SQL at a string")
	assert.Contains(t, phrase.Of(err).In("zh"), "字符串处的 SQL")
	for _, l := range phrase.Languages() {
		assert.NotContains(t, phrase.Of(err).In(l), "hunter2")
	}
}
