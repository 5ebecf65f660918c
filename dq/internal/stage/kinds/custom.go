package kinds

import (
	"math/big"
	"strings"

	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/phrase"
)

// custom requests the number of rows in scope, and the result of the user's query.
func (l *lowering) custom(shape measure.Shape) (*Lowered, error) {
	query, failedRows, err := l.sql.queries()
	if err != nil {
		return nil, err
	}
	table := measure.Scope{Table: l.scope.Table}
	request := measure.Request{Shape: shape, Scope: table, SQL: query, FirstRow: l.FirstRow}
	lowered := &Lowered{requests: []measure.Request{l.totals(), request}}
	if failedRows == "" && shape == measure.QueryCount && !l.CapsPasses() {
		failedRows = query
	}
	if failedRows != "" {
		lowered.Failing = &measure.RowQuery{Scope: table, SQL: failedRows}
	}
	return lowered, nil
}

func sqlRows(l *lowering) (*Lowered, error) {
	lowered, err := l.custom(measure.QueryCount)
	if err != nil {
		return nil, err
	}
	lowered.metrics = func(numbers []measure.Group) (m Measurement, err error) {
		if len(numbers[1].Values) == 0 {
			return m, errNoAnswer
		}
		n, err := measure.Counts([]expect.Value{numbers[0].Values[rowsSlot], numbers[1].Values[0]})
		if err != nil {
			return m, err
		}
		rows, failed := n[0], n[1]
		if rows == 0 && failed > 0 {
			m.Suspect = reason.RowsOutsideScope
		}
		passed := max(rows-failed, 0)
		m.Metrics = Metrics{
			"rows": number(rows), "failed": number(failed), "passed": number(passed),
			"pass_rate": share(passed, rows), "fail_rate": share(rows-passed, rows),
		}
		return m, nil
	}
	return lowered, nil
}

var errNoAnswer = phrase.Errorf("the query returned no columns")

func sqlValue(l *lowering) (*Lowered, error) {
	lowered, err := l.custom(measure.QueryRow)
	if err != nil {
		return nil, err
	}
	lowered.metrics = func(numbers []measure.Group) (Measurement, error) {
		rows, answer := numbers[0].Values[rowsSlot], numbers[1]
		if len(answer.Values) == 0 {
			return Measurement{}, errNoAnswer
		}
		value := l.customMetric(answer.Values[0])
		if l.Inverse {
			value = measure.Compute(func(x ...*big.Rat) *big.Rat { return x[0].Sub(x[0], x[1]) }, rows, value)
		}
		metrics := Metrics{"rows": rows, "value": value, "rate": {}}
		if value.Rat() != nil {
			metrics["rate"] = Quotient(value, rows)
		}
		return Measurement{Metrics: metrics}, l.addAliases(metrics, answer)
	}
	return lowered, nil
}

// addAliases makes each column a metric. It omits a name that several columns have, so that testing it is an error.
func (l *lowering) addAliases(metrics Metrics, answer measure.Group) error {
	uses := map[string]int{}
	for _, name := range answer.Names {
		uses[strings.ToLower(name)]++
	}
	for i, name := range answer.Names {
		switch lower := strings.ToLower(name); {
		case lower == "value" && i > 0:
			return phrase.Errorf("value is the query's first column; put that column first, or give it another alias")
		case lower == "value":
		case uses[lower] > 1:
			delete(metrics, lower)
		case lower == "rows" || lower == "rate":
			metrics[lower] = l.customMetric(answer.Values[i])
		default:
			metrics[name] = l.customMetric(answer.Values[i])
		}
	}
	return nil
}

// customMetric normalises the different values that engines return for the same expression.
func (l *lowering) customMetric(v expect.Value) expect.Value {
	switch {
	case v == expect.ValueOf(true):
		return number(1)
	case v == expect.ValueOf(false):
		return zero
	case v.Type() == expect.TypeText && l.scope.Table.TimesAsText:
		if parsed, err := expect.ParseValue(v.String()); err == nil && isTime(parsed) {
			v = parsed
		}
	}
	return inZone(v, l.Suite.Zone())
}
