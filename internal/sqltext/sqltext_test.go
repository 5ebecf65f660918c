package sqltext

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	postgres = Syntax{BackslashByMode: true, DollarQuotes: true, EscapeStrings: true, NestedComments: true}
	mysql    = Syntax{BackslashEscapes: true, BackslashByMode: true, DoubleQuotedStrings: true, HashComments: true, SpaceAfterDashes: true}
	spark    = Syntax{BackslashEscapes: true, DoubleQuotedStrings: true, RawStrings: true}
)

func filler(syntax Syntax, value string) Filler {
	literal := func(text string) string {
		if syntax.BackslashEscapes {
			text = strings.ReplaceAll(text, `\`, `\\`)
		}
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return Filler{
		Syntax: syntax, Literal: func(text string) (string, error) { return literal(text), nil },
		Concat: func(parts []string) (string, error) { return "concat(" + strings.Join(parts, ", ") + ")", nil },
		Lookup: func(name string) (Binding, error) {
			b, ok := map[string]Binding{
				"v": {Text: value, SQL: literal(value)}, "day": {Text: "20260105", SQL: "20260105"}, "list": {SQL: "1, 2", List: true},
				"table_name": {SQL: "(select 1)", Code: true, Alias: "q"}, "target_column": {SQL: `"c"`, Code: true},
			}[name]
			if !ok {
				return b, errors.New("unknown " + name)
			}
			return b, nil
		},
	}
}

func TestConditionsKeepTheirMeaning(t *testing.T) {
	for sql, want := range map[string]string{
		"AND a = 1;":                     "a = 1",
		" Where a = 1 -- why":            "a = 1",
		"android = 1":                    "android = 1",
		"a = 1 /* x /* y */ z */ or b":   "a = 1   or b",
		"a ? 'k' and b like '%?' and $1": "a ? 'k' and b like '%?' and $1",
		"a::text = 'it''s; -- no'":       "a::text = 'it''s; -- no'",
		"a = $q$ ) ; $q$":                "a = $q$ ) ; $q$",
		"a = ${v} or a = #{ v }":         "a = 'o''k' or a = 'o''k'",
		"a = '${day}' and t_${day}.a":    "a = '20260105' and t_20260105.a",
		"a like 'x${v}%'":                "a like  concat('x', 'o''k', '%') ",
		"a in ${list} or a in (${list})": "a in (1, 2) or a in (1, 2)",
		"a = 1 -- ${unknown}":            "a = 1",
		"@[COLUMN] > 0":                  `"c" > 0`,
		"a = '$${v}'":                    "a =  '${v}' ",
	} {
		got, err := filler(postgres, "o'k").Condition(sql)
		assert.NoError(t, err, sql)
		assert.Equal(t, strings.Fields(want), strings.Fields(got), sql)
	}
}

func TestAFragmentCannotLeaveItsParentheses(t *testing.T) {
	for sql, cause := range map[string]string{
		"1=1) or (1=1":   "did not open",
		"(a = 1":         "never closed",
		"a = 'x":         "never closed",
		"a /* x":         "never closed",
		"a = 1; drop x":  "more than one statement",
		"-- nothing":     "no condition",
		"a = '\x00'":     "NUL",
		"a = ${nope}":    "unknown nope",
		"t_${v} = 1":     "part of a name",
		`"${v}" = 1`:     "quoted name",
		"a = '${list}'":  "is a list",
		`a = '\'${v}\''`: "server's mode",
	} {
		_, err := filler(postgres, `o'k"`).Condition(sql)
		assert.ErrorContains(t, err, cause, sql)
	}
}

func TestStatementsMustBeOfTheirKind(t *testing.T) {
	f := filler(postgres, "")
	query, err := f.Query("select * from @[tableName] where 1=1 union select * from ${table_name} t;")
	require.NoError(t, err)
	assert.Equal(t, "select * from (select 1) q where 1=1 union select * from (select 1) t", query)
	_, err = f.Query("delete from t")
	assert.ErrorContains(t, err, "must be a query")
	_, err = f.Setting("select 1")
	assert.ErrorContains(t, err, "SET statement")
}

func TestTableNames(t *testing.T) {
	lookup := func(string) (string, error) { return "a.b", nil }
	for name, want := range map[string][]NamePart{
		"sales.orders":           {{Name: "sales"}, {Name: "orders"}},
		` "My.Schema" . t `:      {{Name: "My.Schema", Quoted: true}, {Name: "t"}},
		"`a``b`.[c d].\"e\"\"\"": {{Name: "a`b", Quoted: true}, {Name: "c d", Quoted: true}, {Name: `e"`, Quoted: true}},
		"t_${x}":                 {{Name: "t_a.b"}},
	} {
		got, err := ParseName(name, lookup)
		assert.NoError(t, err, name)
		assert.Equal(t, want, got, name)
	}
	for _, name := range []string{"", "a..b", "a.", `"a`, `"a"b`} {
		_, err := ParseName(name, lookup)
		assert.Error(t, err, name)
	}
}

// outline returns the tokens that form the structure of a fragment, without its strings and what joins them.
func outline(t *testing.T, sql string, syntax Syntax) (depth int, words []string) {
	syntax.BackslashByMode = false
	tokens, err := scan(sql, syntax)
	require.NoError(t, err, sql)
	for _, token := range tokens {
		depth += map[string]int{"(": 1, ")": -1}[token.String()]
		require.GreaterOrEqual(t, depth, 0, sql)
		require.NotEqual(t, ";", token.String(), sql)
		if token.kind == word {
			words = append(words, token.text)
		}
	}
	return depth, words
}

func TestTwoMinusSignsNeverBecomeAComment(t *testing.T) {
	for sql, want := range map[string]string{
		"a --/* why */1 > 0": "a - - 1 > 0", "a --\u30001 > 0": "a - - 1 > 0", "a --# why\n1": "a - -  1", "a--1": "a- -1",
	} {
		got, err := filler(mysql, "").Condition(sql)
		assert.NoError(t, err, sql)
		assert.Equal(t, want, got, sql)
	}
}

func FuzzCondition(f *testing.F) {
	for _, sql := range []string{"a = '${v}' -- x", `b = "${v}" # c`, "$a$${v}$a$", `e'\\${v}'`, "(${v})/*!x*/", "r'${v}'", "----\r-1 > 0"} {
		f.Add(sql, `') or (\`, uint8(len(sql)))
	}
	f.Fuzz(func(t *testing.T, sql, value string, engine uint8) {
		syntax := [...]Syntax{postgres, mysql, spark, {BracketNames: true}}[engine%4]
		syntax.BackslashByMode = false
		value = strings.ReplaceAll(strings.ToValidUTF8(value, ""), "\x00", "")
		filled, err := filler(syntax, value+" intruder ").Condition(sql)
		if err != nil || strings.Contains(sql, "intruder") {
			return
		}
		depth, words := outline(t, "("+filled+")", syntax)
		require.Zero(t, depth, filled)
		require.NotContains(t, words, "intruder", filled)
	})
}

func FuzzEscape(f *testing.F) {
	for _, text := range []string{"${a}", "$${a}", "#${a}##{b}", "${"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		back, err := Expand(Escape(text), func(name string) (string, error) { return "", errors.New(name) })
		require.NoError(t, err)
		require.Equal(t, text, back)
	})
}
