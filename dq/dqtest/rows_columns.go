package dqtest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/expect"
)

// pairColumns returns want's name for each of got's columns. It is an error if any column has no partner of its
// own, because same_rows would only leave that column out.
func pairColumns(got, want *expr.Table) (map[string]string, error) {
	wantName := map[string]string{}
	var onlyGot []string
	onlyWant := expr.Names(want.Columns)
	for _, name := range expr.Names(got.Columns) {
		partner, err := want.Column(name)
		if err != nil || !slices.Contains(onlyWant, partner.Text) {
			onlyGot = append(onlyGot, name)
			continue
		}
		wantName[name] = partner.Text
		onlyWant = slices.DeleteFunc(onlyWant, func(c string) bool { return c == partner.Text })
	}
	var problems []string
	if len(onlyWant) > 0 {
		problems = append(problems, fmt.Sprintf("missing %q", onlyWant))
	}
	if len(onlyGot) > 0 {
		problems = append(problems, fmt.Sprintf("unexpected %q", onlyGot))
	}
	if len(problems) > 0 {
		return nil, errors.New("the columns differ: " + strings.Join(problems, ", "))
	}
	return wantName, nil
}

// checkUntyped returns an error if a column without a type, such as an expression in SQLite, has text where the other
// side has numbers, or the reverse. The same_rows rule would convert such a value, and so find "007" equal to 7.
func checkUntyped(ctx context.Context, own, other side) error {
	partnerKinds := map[int]dialect.Kind{} // by the position of the untyped column
	for i, column := range own.table.Columns {
		// The text of a Valuer may be a number.
		if partner, err := other.table.Column(column.Text); err == nil && !partner.Valuer &&
			column.Type.Kind == dialect.Dynamic && !column.Valuer {
			partnerKinds[i] = partner.Type.Kind
		}
	}
	if len(partnerKinds) == 0 {
		return nil
	}
	for row, err := range own.rows(ctx) {
		if err != nil {
			return err
		}
		for i, v := range row.Values {
			kind := partnerKinds[i]
			isNumber := v.Type() == expect.TypeNumber || v.Type() == expect.TypeFloat
			if (isNumber && kind == dialect.Text) || (v.Type() == expect.TypeText && kind.IsNumber()) {
				return fmt.Errorf("%s has %s in the column %q, whose type in %s is %s; convert one of them",
					own.suite.Name, cell(v), own.table.Columns[i].Text, other.suite.Name, kind)
			}
		}
	}
	return nil
}
