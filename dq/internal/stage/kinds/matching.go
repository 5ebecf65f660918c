package kinds

import (
	"cmp"
	"errors"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/glob"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

// StandIn returns the rule that stands for one with a pattern until the table's columns are known. It has one column,
// which is named after the pattern.
func StandIn(s rules.Spec) (rules.Spec, error) {
	p := s.Matching
	errs := []error{
		cause.InField("matching.names", glob.Check(p.Names...)),
		cause.InField("matching.except", glob.Check(p.Except...)),
	}
	for _, t := range p.Types {
		errs = append(errs, cause.InField("matching.types", checkColumnType(phrase.Word("the type"), cmp.Or(t, `""`))))
	}
	if p.Limit < 0 {
		errs = append(errs, cause.Mistakef("matching.limit", "the limit on columns cannot be negative"))
	}
	if len(s.Columns) > 0 {
		errs = append(errs, cause.Mistakef("matching", "give columns or matching, not both"))
	}
	return OnColumns(s, []string{patternText(p).String()}), errors.Join(errs...)
}

func patternText(p rules.ColumnPattern) phrase.Text {
	text := phrase.Plain("*")
	if len(p.Names) > 0 {
		text = phrase.Between(p.Names, " or ")
	}
	if len(p.Types) > 0 {
		text = phrase.New("%s of type %s", text, phrase.Between(p.Types, " or "))
	}
	if len(p.Except) > 0 {
		text = phrase.New("%s except %s", text, phrase.Between(p.Except, " and "))
	}
	return text
}

// OnColumns returns a rule with columns in place of its pattern. If each gets its own rule, a rule's name is followed
// by the column even if there is only one, so that an ID does not depend on the other columns.
func OnColumns(s rules.Spec, names []string) rules.Spec {
	s.Matching = rules.ColumnPattern{}
	s.Columns = lists.Map(names, sqltext.Escape)
	if len(names) == 1 && s.Element == nil && splits(s) {
		s = namedAfter(s, s.Columns[0])
	}
	return s
}

// Match returns the names of the columns and declared paths that a pattern selects. It is an error if there are none.
func Match(table *expr.Table, p rules.ColumnPattern) ([]string, error) {
	if err := knownColumns(table, false); err != nil {
		return nil, err
	}
	hasWantedType := func(name string) bool {
		column, err := table.Column(name) // This applies read_as.
		isOf := func(t rules.ColumnType) bool {
			// A type for JSON is text on some engines, but a pattern must select the same columns on all.
			return err == nil && hasType(column.Type, t) && (t != rules.TypeText || column.Type.Subtype != dialect.JSON)
		}
		return len(p.Types) == 0 || slices.ContainsFunc(p.Types, isOf)
	}
	patterns := p.Names
	if len(patterns) == 0 {
		patterns = []string{"*"}
	}
	var names []string
	selectable := table.Selectable(p.Except)
	for _, pattern := range patterns {
		names = append(names, slices.DeleteFunc(slices.Clone(selectable), func(name string) bool {
			return !glob.Matches(name, pattern) || !hasWantedType(name)
		})...)
	}
	names = lists.Distinct(names)
	if len(names) == 0 {
		return nil, cause.Errorf(reason.MissingColumn, cause.Details{"table": table.Title(), "column": patternText(p)},
			"no column of %s matches %s", table.Title(), patternText(p))
	}
	if p.Limit > 0 {
		names = names[:min(len(names), p.Limit)]
	}
	return names, nil
}
