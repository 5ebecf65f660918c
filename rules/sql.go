package rules

// SQLRowsRule counts the rows that a query returns. It has the metrics rows, failed, passed,
// pass_rate and fail_rate, and by default it expects failed = 0.
type SQLRowsRule struct{ spec Spec }

// SQLRows runs a query that returns the bad rows. The query can contain these placeholders: @[tableName] for the
// suite's table, @[column] for the rule's column, ${partition} for the suite's filter, and ${where_expr} for the
// rule's filter.
func SQLRows(query string) SQLRowsRule { return SQLRowsRule{newSpec(KindSQLRows, Args{SQL: query})} }

// SQLValueRule checks the single row that a query returns. Each column is a metric, named by its alias. The first
// column is also the metric value, and the metric rate is value / rows.
type SQLValueRule struct{ spec Spec }

// SQLValue runs a query that returns one row. The query can contain the same placeholders as in [SQLRows].
func SQLValue(query string) SQLValueRule {
	return SQLValueRule{newSpec(KindSQLValue, Args{SQL: query})}
}

// Inverse sets the metric value to the number of rows minus the query's result.
func (r SQLValueRule) Inverse() SQLValueRule {
	r.spec.Inverse = true
	return r
}

// FirstRow uses the first row if the query returns several. By default, more than one row is an error.
func (r SQLValueRule) FirstRow() SQLValueRule {
	r.spec.FirstRow = true
	return r
}
