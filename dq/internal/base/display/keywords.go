package display

import "github.com/assay/assay/internal/phrase"

// Each table has the keywords of one setting. In English, a keyword is its own name.
var (
	kindWords = map[string]phrase.Format{
		"not_null": "kind|not_null", "is_null": "kind|is_null", "not_empty": "kind|not_empty",
		"complete": "kind|complete", "between": "kind|between", "positive": "kind|positive",
		"negative": "kind|negative", "zero": "kind|zero", "in": "kind|in", "not_in": "kind|not_in",
		"matches": "kind|matches", "not_matches": "kind|not_matches", "contains": "kind|contains",
		"not_contains": "kind|not_contains", "length": "kind|length", "no_whitespace": "kind|no_whitespace",
		"date_format": "kind|date_format", "compare": "kind|compare", "satisfies": "kind|satisfies",
		"references": "kind|references", "readable": "kind|readable", "unique": "kind|unique",
		"primary_key": "kind|primary_key", "no_gaps": "kind|no_gaps", "no_overlaps": "kind|no_overlaps",
		"row_count": "kind|row_count", "count": "kind|count", "distinct_count": "kind|distinct_count",
		"sum": "kind|sum", "avg": "kind|avg", "avg_all_rows": "kind|avg_all_rows", "min": "kind|min",
		"max": "kind|max", "stddev": "kind|stddev", "median": "kind|median", "percentile": "kind|percentile",
		"min_length": "kind|min_length", "max_length": "kind|max_length", "freshness": "kind|freshness",
		"drift": "kind|drift", "schema_change": "kind|schema_change", "schema": "kind|schema",
		"sql_rows": "kind|sql_rows", "sql_value": "kind|sql_value", "same_aggregate": "kind|same_aggregate",
		"same_rows": "kind|same_rows",
	}
	dimensionWords = map[string]phrase.Format{
		"completeness": "dimension|completeness", "uniqueness": "dimension|uniqueness",
		"validity": "dimension|validity", "accuracy": "dimension|accuracy",
		"consistency": "dimension|consistency", "timeliness": "dimension|timeliness",
	}
	strengthWords = map[string]phrase.Format{"strong": "strength|strong", "weak": "strength|weak"}
	triggerWords  = map[string]phrase.Format{
		"manual": "trigger|manual", "scheduled": "trigger|scheduled", "trial": "trigger|trial",
	}
	aspectWords = map[string]phrase.Format{
		"nulls": "aspect|nulls", "numbers": "aspect|numbers", "categories": "aspect|categories",
		"lengths": "aspect|lengths", "shapes": "aspect|shapes",
	}
)

// Kind names a kind of rule for people.
func Kind[S ~string](k S) phrase.Text { return keyword(kindWords, string(k)) }

// Dimension names a dimension of quality for people.
func Dimension[S ~string](d S) phrase.Text { return keyword(dimensionWords, string(d)) }

// Strength names the strength of a rule for people.
func Strength[S ~string](s S) phrase.Text { return keyword(strengthWords, string(s)) }

// Trigger names the trigger of a run for people.
func Trigger[S ~string](t S) phrase.Text { return keyword(triggerWords, string(t)) }

// Aspect names an aspect of a distribution for people.
func Aspect[S ~string](a S) phrase.Text { return keyword(aspectWords, string(a)) }

// keyword leaves a word of the user's own as it is.
func keyword(words map[string]phrase.Format, name string) phrase.Text {
	if format, ok := words[name]; ok {
		return phrase.Word(format)
	}
	return phrase.Plain(name)
}
