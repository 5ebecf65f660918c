package diagnose

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/assay/assay/expect"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/internal/glob"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/rules"
)

const (
	mostTexts    = 300 // the different values of a column that is picked
	mostIntegers = 60
	probedRows   = 2000
)

// attribute is a candidate for segments.
type attribute struct {
	kinds.Attribute
	most       int // the values that it may have; 0 if the user has named it
	values     int // how many it is known to have
	isDocument bool
}

// pickAttributes lists the candidates. It leaves out those whose first rows already have too many values.
func (i *inquiry) pickAttributes() ([]attribute, error) {
	rows := i.lowered.Rows()
	table := rows.Scope.Table
	names := i.options.Columns
	if len(names) == 0 {
		names = table.Selectable(i.options.Except)
	}
	var picked []attribute
	for _, name := range slices.Concat(i.Rule.GroupBy, names) {
		column, err := table.Column(name)
		if err != nil || !i.mayUse(column) {
			continue
		}
		a, ok := i.attributeOf(column)
		if len(i.options.Columns) > 0 || slices.Contains(i.Rule.GroupBy, name) {
			a.most = 0
			ok = ok || (column.Type.Kind != dialect.Timestamp && column.Type.Kind != dialect.Instant)
		}
		if ok && !slices.ContainsFunc(picked, func(other attribute) bool { return other.Attribute == a.Attribute }) {
			picked = append(picked, a)
		}
	}
	return i.probe(picked)
}

func (i *inquiry) mayUse(column *expr.Expr) bool {
	isIt := func(tested *expr.Expr) bool { return tested.Text == column.Text }
	switch {
	case i.Suite.IsMasked(column.Text) || glob.Matches(column.Text, i.options.Except...):
		return false
	case i.Rule.Kind != rules.KindSameRows:
		return !slices.ContainsFunc(i.tested, isIt)
	}
	// Its groups are part of the key, so the column must be the same on both sides.
	there, err := i.lowered.OtherTable().Column(column.Text)
	changed, _ := i.result.Metrics["changed."+column.Text].Int64()
	return err == nil && there.Type.Kind == column.Type.Kind && changed == 0
}

// findTested lists the columns that the rule tests. For a condition in SQL, those are the names that are words in it.
func (i *inquiry) findTested() []*expr.Expr {
	if i.Rule.Kind != rules.KindSatisfies {
		return i.lowered.Tested()
	}
	isApart := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }
	words := strings.FieldsFunc(strings.ToLower(i.Rule.SQL), isApart)
	return slices.DeleteFunc(slices.Clone(i.lowered.Rows().Scope.Table.Columns), func(c *expr.Expr) bool {
		return !slices.Contains(words, strings.ToLower(c.Text))
	})
}

// attributeOf reports false if the column is not of a type to pick.
func (i *inquiry) attributeOf(column *expr.Expr) (attribute, bool) {
	a := attribute{Attribute: kinds.Attribute{Column: column.Text}, most: mostTexts}
	switch typ := column.Type; typ.Kind {
	case dialect.Text, dialect.Boolean, dialect.Dynamic:
		return a, typ.Subtype != dialect.JSON
	case dialect.Integer:
		a.most = mostIntegers
		return a, true
	case dialect.Timestamp, dialect.Instant:
		// In a shorter period, the hours of one period are not those of another.
		a.IsHour = i.Suite.Length.Step() >= period.Daily.Step() && i.canGroupByHour()
		if _, offset := i.Suite.Start.Zone(); typ.Kind == dialect.Instant {
			a.Offset = time.Duration(offset) * time.Second
		}
		return a, a.IsHour
	}
	return a, false
}

// canGroupByHour is false if the failing rows are counted apart, or while two tables are read side by side.
func (i *inquiry) canGroupByHour() bool {
	_, hasOnlyRequests := i.lowered.Job.(measure.SharedJob)
	return hasOnlyRequests && i.Rule.Amount() != kinds.Listed
}

// probe counts the values of each attribute in the first rows.
func (i *inquiry) probe(all []attribute) ([]attribute, error) {
	if len(all) == 0 {
		return nil, nil
	}
	q := i.lowered.Rows()
	q.Columns = lists.Map(all, func(a attribute) string { return a.Column })
	q.Limit = probedRows
	seen := lists.Map(all, func(attribute) map[string]bool { return map[string]bool{} })
	rows := 0
	for row, err := range i.Suite.Session.Engine(q.Scope.Table.Source).Rows(i.ctx, q) {
		if err != nil {
			return nil, err
		}
		rows++
		for n, a := range all {
			if !a.IsHour && len(seen[n]) <= mostTexts {
				seen[n][expr.Identity(i.Suite.Zone(), row.Values[n])] = true
				all[n].isDocument = a.isDocument || isDocument(row.Values[n])
			}
		}
	}
	for n, a := range all {
		all[n].values = len(seen[n])
		if a.IsHour {
			all[n].values = 24
		}
	}
	return slices.DeleteFunc(all, func(a attribute) bool {
		isUnique := !a.IsHour && a.values > 10 && 10*a.values > 9*rows
		return a.most > 0 && (a.values > a.most || isUnique || a.isDocument)
	}), nil
}

// isDocument reports whether a value seems to be a JSON object or array. It says too much to name a segment.
func isDocument(v expect.Value) bool {
	text := v.String()
	return (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && json.Valid([]byte(text))
}
