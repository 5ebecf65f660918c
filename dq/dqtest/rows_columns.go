package dqtest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/hidden"
)

// checkAllRead returns an error if Go values have fields that a comparison of their columns would not see.
func checkAllRead(source dq.Source) error {
	data := hidden.Get(source).Values
	if data == nil {
		return nil
	}
	var errs []error
	for _, f := range data.Unread() {
		why, fix := "is not exported", "export it"
		if f.IsExported {
			why, fix = "is hidden by another field of its name", "give it a db tag with another name"
		}
		const format = `the field %s %s, so it cannot be compared; %s, or leave it out with the tag db:"-"`
		errs = append(errs, fmt.Errorf(format, f.Path, why, fix))
		if embedded, _, ok := strings.Cut(f.Path, "."); ok { // The test may not own that type.
			const format = "a db tag on the embedded %s compares it as one column, or leaves it out"
			errs = append(errs, fmt.Errorf(format, embedded))
		}
	}
	return errors.Join(errs...)
}

// typesError describes a column whose two types cannot be compared. The error of same_rows is advice for a suite.
// It returns nil if a side lacks the column.
func typesError(got, want *expr.Table, name string) error {
	a, errGot := got.Column(name)
	b, errWant := want.Column(name)
	if errGot != nil || errWant != nil {
		return nil
	}
	return fmt.Errorf("the type of the column %q is %s in got, and %s in want; convert one of them",
		a.Text, expr.TypeText(a.Type), expr.TypeText(b.Type))
}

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
