package rules

// SQLRowsRule counts the rows that a query returns. It has the metrics rows, failed, passed,
// pass_rate and fail_rate, and by default it expects failed = 0.
type SQLRowsRule struct{ spec Spec }

// SQLRows runs a query that returns the offending rows. In it @[tableName] is the suite's table,
// @[column] the rule's column, ${partition} the suite's filter and ${where_expr} the rule's.
func SQLRows(query string) SQLRowsRule { return SQLRowsRule{newSpec(KindSQLRows, Args{SQL: query})} }

// SQLValueRule judges the one row that a query returns. Each column is a metric under its alias,
// the first is also value, and rate is value / rows.
type SQLValueRule struct{ spec Spec }

// SQLValue runs a query that returns one row. It has the placeholders of [SQLRows].
func SQLValue(query string) SQLValueRule {
	return SQLValueRule{newSpec(KindSQLValue, Args{SQL: query})}
}

// Inverse makes value be rows minus what the query returned.
func (r SQLValueRule) Inverse() SQLValueRule { r.spec.Inverse = true; return r }

// FirstRow takes the first of several rows, which are otherwise an error.
func (r SQLValueRule) FirstRow() SQLValueRule { r.spec.FirstRow = true; return r }
