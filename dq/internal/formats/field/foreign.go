package field

import (
	"slices"
	"strings"
)

// answer is what to write in Assay for some names, which are separated by spaces.
type answer struct{ names, ours string }

// foreignKinds has the rules of Assay for the checks of dbt, Soda and Great Expectations.
var foreignKinds = []answer{
	{"missing_count expect_column_values_to_not_be_null", "kind: not_null"},
	{"missing_percent not_null_proportion", "kind: not_null, expect: fail_rate <= 5%"},
	{"expect_column_values_to_be_null", "kind: is_null"},
	{"not_empty_string", "kind: not_empty"},
	{"duplicate_count expect_column_values_to_be_unique", "kind: unique"},
	{"duplicate_percent", "kind: unique, expect: surplus_rate <= 1%"},
	{"unique_combination_of_columns expect_compound_columns_to_be_unique", "kind: unique, columns: [a, b]"},
	{"accepted_values invalid_count expect_column_values_to_be_in_set", "kind: in, values: [a, b]"},
	{"invalid_percent", "kind: in, values: [a, b], expect: fail_rate <= 1%"},
	{"not_accepted_values expect_column_values_to_not_be_in_set", "kind: not_in, values: [a, b]"},
	{"relationships relationships_where", "kind: references, to: {table: customers, columns: id}"},
	{"accepted_range expect_column_values_to_be_between", "kind: between, min: 0, max: 100"},
	{"expect_column_values_to_match_regex", "kind: contains, pattern: '^[a-z]+$'"},
	{"expect_column_values_to_not_match_regex", "kind: not_contains, pattern: '[0-9]'"},
	{"expect_column_value_lengths_to_be_between", "kind: length, min: 1, max: 20"},
	{"expect_column_values_to_match_strftime_format", "kind: date_format, layouts: yyyy-MM-dd"},
	{"expect_column_pair_values_a_to_be_greater_than_b", `kind: compare, op: ">", other: b`},
	{"expression_is_true", "kind: satisfies, sql: a > b"},
	{"failed_rows unexpected_rows_expectation", "kind: sql_rows, sql: SELECT …"},
	{"expect_table_row_count_to_be_between", "kind: row_count, expect: between 1 and 100"},
	{"expect_column_unique_value_count_to_be_between", "kind: distinct_count, expect: between 1 and 100"},
	{"expect_column_sum_to_be_between", "kind: sum, expect: between 1 and 100"},
	{"expect_column_mean_to_be_between", "kind: avg, expect: between 1 and 100"},
	{"expect_column_median_to_be_between", "kind: median, expect: between 1 and 100"},
	{"expect_column_min_to_be_between", "kind: min, expect: between 1 and 100"},
	{"expect_column_max_to_be_between", "kind: max, expect: between 1 and 100"},
	{"expect_column_to_exist expect_column_values_to_be_of_type", "kind: schema, types: {id: integer}"},
	{"recency", "kind: freshness, expect: < 2h"},
	{"sequential_values", "kind: no_gaps"},
	{"mutually_exclusive_ranges", "kind: no_overlaps, columns: [starts, ends]"},
	{"anomaly_detection anomaly_score", "kind: row_count, expect: forecast(value)"},
	{"equality", "kind: same_rows, to: {table: copy}, key: id"},
	{"equal_rowcount expect_table_row_count_to_equal_other_table", "kind: same_aggregate, aggregate: row_count, " +
		"to: {table: copy}"},
}

// foreignKeys is the same for their settings.
var foreignKeys = []answer{
	{"severity", "strength: weak"},
	{"warn", "warn_if: failed > 0"},
	{"fail error_if", "alert_if: failed > 10"},
	{"mostly", "expect: pass_rate >= 99%"},
	{"filter row_condition", "where: status = 'paid'"},
	{"enabled", "disabled: true"},
	{"store_failures", "quarantine: always"},
	{"meta attributes", "metadata: {team: sales}"},
	{"tests data_tests checks expectations", "rules: […]"},
	{"models", "suites: […]"},
	{"dataset", "table: orders"},
	{"expectation_type", "kind: not_null"},
	{"column_name", "column: id"},
	{"column_list combination_of_columns", "columns: [a, b]"},
	{"value_set valid_values", "values: [a, b]"},
	{"missing_values", "kind: complete, missing: [null, N/A]"},
	{"min_value valid_min", "min: 0"},
	{"max_value valid_max", "max: 100"},
	{"strict_min", "min_exclusive: true"},
	{"strict_max", "max_exclusive: true"},
	{"regex valid_regex", "pattern: '[a-z]+'"},
	{"valid_format", "format: email"},
	{"expression", "sql: a > b"},
	{"loaded_at_field", "kind: freshness, column: loaded_at"},
}

// foreignName returns a mistake that says what to write in place of another tool's name. For any other text, it
// returns nil.
func foreignName(n *Node, tables ...[]answer) error {
	name, _, _ := strings.Cut(n.Text, "(")             // Soda has missing_count(id) = 0.
	name = fold(name[strings.LastIndex(name, ".")+1:]) // dbt has dbt_utils.equality.
	isName := func(foreign string) bool { return fold(foreign) == name }
	for _, table := range tables {
		for _, a := range table {
			if slices.ContainsFunc(strings.Fields(a.names), isName) {
				return n.Mistakef("%.80q is from another tool; in Assay, write for example {%s}", n.Text, a.ours)
			}
		}
	}
	return nil
}

// ForeignKey is for a key that a suite file does not have. It returns a mistake if dbt, Soda or Great Expectations
// has it, as a setting or as a check.
func ForeignKey(n *Node) error { return foreignName(n, foreignKeys, foreignKinds) }
