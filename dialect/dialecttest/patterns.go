package dialecttest

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/assay/assay/rules"
)

// subjects is text on which engines' regular expressions disagree.
func subjects() []any {
	return []any{
		"123", "123\n", "１２３", "\n123", "abc", "ABC", "a\nc", "a\rc", "a\u2028c", "a😀c", "中文", "\u3000", " ", "\v", "",
		"a cat.", "concat", "中cat", "\u212a", "ß", "ss", "É", "a-c", "a]c", "a&c", "a#c", `a\c`, "abab",
		strings.Repeat("x", 300),
	}
}

func shapes() table {
	return table{"shapes", []Column{
		column("subject", Text, subjects()...),
		column("email", Text,
			"a.b+c@x-y.example.com", "o'k@example.org", "a..b@example.com", "a@example", "é@example.com",
			"a@example.com\n"),
		column("mobile", Text, "13812345678", "19912345678", "12812345678", "1381234567", "15412345678"),
		column("landline", Text, "010-12345678", "07551234567", "10-12345678"),
		column("resident", Text,
			"11010519491231002X", "11010519491231002x", "110105194912310021", "110105194902300020",
			"99010519491231002X", "x", ""),
		column("postal", Integer, 100000, 10000, -10000),
		column("ip", Text, "0.0.0.0", "255.255.255.255", "256.1.1.1", "01.1.1.1", "1x1.1.1"),
		column("guid", Text,
			"123e4567-e89b-12d3-A456-426614174000", "123e4567e89b12d3a456426614174000",
			"g23e4567-e89b-12d3-a456-426614174000"),
		column("written", Text, "2024-02-29", "1900-01-01", "2024/01/02 23:59:59", "2024.01.02", "20240102",
			"2023-02-30", "2024-1-2", "1900-02-29", "2024-01-02x", "2024-01-02 x", "2024-01-02 24:00:00",
			"2024-01/02", "0000-01-01"),
		column("born", Date, "2024-02-29"),
	}}
}

// likeGo returns two checks whose expected results come from package regexp.
func likeGo(contract, pattern string) []check {
	count := func(pattern string) (want string) {
		re := regexp.MustCompile(pattern)
		matches := 0
		for _, subject := range subjects() {
			if re.MatchString(subject.(string)) {
				matches++
			}
		}
		return fmt.Sprintf("passed=%d failed=%d", matches, len(subjects())-matches)
	}
	return []check{
		{contract, rules.Matches("subject", pattern), count(`\A(?:` + pattern + `)\z`)},
		{contract, rules.ContainsMatch("subject", pattern), count(pattern)},
	}
}

func (h *harness) patterns(t *testing.T) {
	var checks []check
	for _, c := range [][2]string{
		{`\d is ASCII`, `\d{3}`},
		{"$ is the very end", `\d$`},
		{"^ is the very start", `^1`},
		{". is any one code point but a newline", `a.c`},
		{"(?s) lets . match a newline", `(?s)a.c`},
		{`\w is ASCII`, `\w+`},
		{`\s is ASCII, without the vertical tab`, `\s`},
		{"a negated class takes in the rest of Unicode", `[^a-z]+`},
		{"case counts", `abc`},
		{"(?i) folds case as Go does", `(?i)abc|k|ß|é`},
		{"a code point may be written as an escape", `\x{3000}|a\x{1F600}c`},
		{"a script is known by its name", `\p{Han}+`},
		{"POSIX classes are known", `[[:digit:][:upper:]]+`},
		{"signs in a class are ordinary", `a[\]&#\\-]c`},
		{"a space and # are ordinary", `a c.*|a#c`},
		{"an alternative may be empty", `abc|`},
		{"a group may be repeated", `(ab){2,}?`},
	} {
		checks = append(checks, likeGo(c[0], c[1])...)
	}
	// For many engines these are matched in Go, which takes one statement each.
	checks = append(checks,
		likeGo(`\b knows only ASCII's letters`, `\bcat\b`)[1],
		likeGo("a count may exceed 255", `x{256,300}`)[0])
	h.verify(t, h.on(t, shapes()), append(checks, []check{
		{`\uXXXX is a code point`, rules.Matches("subject", `\u3000`), "passed=1"},
		{"lookahead and backreferences work", rules.Matches("subject", `(?!x)(ab|s|x)\1+`), "passed=2 failed=27"},
		{"not_matches fails a whole match", rules.NotMatches("subject", `\d+`), "passed=28 failed=1"},
		{"not_contains fails a partial match", rules.NotContainsMatch("subject", `\d`), "passed=26 failed=3"},

		{"the format email", rules.Matches("email", rules.Email), "passed=2 failed=4 skipped=23"},
		{"the format cn_mobile", rules.Matches("mobile", rules.CNMobile), "passed=2 failed=3"},
		{"the format cn_landline", rules.Matches("landline", rules.CNLandline), "passed=2 failed=1"},
		{"the format cn_id is a shape", rules.Matches("resident", rules.CNID), "passed=4 failed=3"},
		{"the format cn_id_strict has a real date and a check character",
			rules.Matches("resident", rules.CNIDStrict), "passed=2 failed=5"},
		{"the format cn_postal_code, on integers", rules.Matches("postal", rules.CNPostalCode), "passed=1 failed=2"},
		{"the format ipv4", rules.Matches("ip", rules.IPv4), "passed=2 failed=3"},
		{"the format uuid", rules.Matches("guid", rules.UUID), "passed=1 failed=2"},
		{"date_format passes real dates in its eight layouts", rules.DateFormat("written"), "passed=5 failed=8"},
		{"date_format keeps to the given layout", rules.DateFormat("written", "yyyy-MM-dd"), "passed=2 failed=11"},
		{"date_format passes a date column", rules.DateFormat("born"), "passed passed=1"},
	}...))
}
