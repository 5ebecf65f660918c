package postgres

import (
	"github.com/assay/assay/dialect"
)

// The tokens that jsonb accepts. It rejects \u0000, half of a surrogate pair, and a number that overflows a numeric.
const (
	hexDigit   = `[0-9a-fA-F]`
	surrogates = `[dD][89abAB]` + hexDigit + `{2}\\u[dD][c-fC-F]` + hexDigit + `{2}`
	codePoint  = `(?!0000|[dD][89a-fA-F])` + hexDigit + `{4}`
	jsonString = `"(?:[^"\\\u0001-\u001f]|\\["\\/bfnrt]|\\u(?:` + codePoint + `|` + surrogates + `))*"`
	jsonScalar = `-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?0*[0-9]{1,4})?|true|false|null`
)

// The grammar of JSON in which every string has become "", and every other scalar 0.
const (
	jsonSpace     = `[ \t\n\r]*`
	jsonValue     = jsonSpace + `(?:0|"")` + jsonSpace
	jsonMember    = jsonSpace + `""` + jsonSpace + `:` + jsonValue
	jsonContainer = `\[(?:` + jsonSpace + `|` + jsonValue + `(?:,` + jsonValue + `)*)\]|` +
		`\{(?:` + jsonSpace + `|` + jsonMember + `(?:,` + jsonMember + `)*)\}`
)

// maxJSONDepth bounds the work on one value, because each level reads all of it again.
const maxJSONDepth = "1000"

// isJSON tests whether text can be cast to jsonb. Before version 16 no function can tell. There the innermost
// arrays and objects are replaced by 0 again and again, and the text is valid if only one value remains.
func (p postgres) isJSON(o dialect.Operation) string {
	if !isBefore(o.Text, 16) {
		return o.Format("pg_input_is_valid({0}, 'jsonb')")
	}
	replace := func(in, pattern, with string) string {
		return "regexp_replace(" + in + ", " + p.literal(pattern) + ", '" + with + "', 'g')"
	}
	tokens := replace(replace(text(o), jsonString, `""`), jsonScalar, "0")
	return "EXISTS (WITH RECURSIVE assay_json (rest, depth) AS (SELECT " + tokens + ", 0" +
		" UNION ALL SELECT " + replace("rest", jsonContainer, "0") + ", depth + 1 FROM assay_json" +
		" WHERE depth < " + maxJSONDepth + " AND rest ~ " + p.literal(jsonContainer) + ")" +
		" SELECT FROM assay_json WHERE rest ~ " + p.literal("^"+jsonValue+"$") + ")"
}
