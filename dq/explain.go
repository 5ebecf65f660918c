package dq

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// Validate checks a suite without reading any rows. It does all that [Suite.Validate] does. It also checks the
// parameters, the names and types of the columns, and whether the engine accepts each piece of SQL.
//
// The error is an [InvalidError], unless the database could not be reached or ctx ended. Its mistakes name the field to
// correct. To find that field, Validate may send the pieces of a rejected statement again, one at a time.
func (r *Runner) Validate(ctx context.Context, suite Suite, options ...Option) (err error) {
	s := r.settings(options)
	defer s.translateIn(&err)
	suites, err := matchTables(ctx, suite, s)
	errs := []error{err}
	for _, one := range suites {
		p, err := prepareMatched(ctx, one, s)
		if err == nil {
			p.work.Check(ctx)
			p.blame(ctx)
			err = p.rejected(ctx)
		}
		if len(suites) == 1 && errs[0] == nil {
			return err
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// rejected returns the mistakes that the database revealed. A mistake that every rule has, and that is in none of
// their fields, belongs to the suite.
func (p *prepared) rejected(ctx context.Context) error {
	var found mistakes
	active := p.work.Active()
	for _, rule := range active {
		switch err := rule.Err; {
		case err == nil:
		case ctx.Err() != nil:
			return p.suite.interrupted(ctx)
		case errors.Is(err, ErrUnavailable):
			return p.suite.unchecked(err)
		case isOfSuite(err):
			m := mistakeOf(ofSuite, "", err)
			if !slices.ContainsFunc(found, func(earlier mistake) bool { return earlier.Mistake == m.Mistake }) {
				found = append(found, m)
			}
		default:
			found = append(found, mistakeOf(rule.Index, rule.Name, err))
		}
	}
	differs := func(m mistake) bool { return m.Message != found[0].Message || m.Field != "" }
	if len(found) > 1 && len(found) == len(active) && !slices.ContainsFunc(found, differs) {
		found = mistakes{mistakeOf(ofSuite, "", active[0].Err)}
	}
	return p.suite.invalid(found)
}

// Plan lists the statements that measure a suite.
type Plan struct {
	Merged   []Statement // as a run with the same options would send them
	Separate []Statement // with merging off
	Notes    []string    // for example, that a pattern is matched in Go
	language phrase.Language
}

// Explain returns a suite's statements without running them. It asks the database only for the tables' columns and
// indexes. If some rules are invalid, it returns the plan for the other rules together with an [InvalidError].
func (r *Runner) Explain(ctx context.Context, suite Suite, options ...Option) (_ *Plan, err error) {
	s := r.settings(options)
	defer s.translateIn(&err)
	p, err := prepareMatched(ctx, suite, s)
	if err != nil {
		return nil, err
	}
	if p.work.Lower(ctx) != nil {
		return nil, p.rejected(ctx)
	}
	plan := &Plan{language: s.language.tag()}
	// The separate statements come first, because they show which rules cannot be written as SQL.
	plan.Separate = plan.take(p.work.Explain(true))
	plan.Merged = plan.take(p.work.Explain(p.separate))
	plan.Notes = lists.Distinct(plan.Notes)
	if suite.Recheck > 0 {
		plan.Notes = append(plan.Notes,
			plan.language.Sprintf("a run widens these statements to %s", suite.recheckedText()))
	}
	return plan, p.rejected(ctx)
}

// take adds the notes of statements to the plan, and returns the statements.
func (p *Plan) take(explained []measure.Statement) (statements []Statement) {
	for _, s := range explained {
		statements = append(statements, statementOf(s))
		for _, note := range s.Notes {
			p.Notes = append(p.Notes, p.language.Sprintf("%s: %s", s.Rules[0], cause.Text(note)))
		}
	}
	return statements
}

// String returns the merged statements as a script, each after a comment that names its rules.
func (p *Plan) String() string {
	if p == nil {
		return "-- no plan"
	}
	var text strings.Builder
	statements := phrase.Count(len(p.Merged), "%d statement", "%d statements")
	text.WriteString("-- " + p.language.Sprintf("%s; %d with merging off", statements, len(p.Separate)))
	for _, note := range p.Notes {
		text.WriteString("\n-- " + display.Line(note))
	}
	for _, st := range p.Merged {
		text.WriteString("\n")
		if st.Source != "" {
			text.WriteString("\n-- " + p.language.Sprintf("source|on %s", display.Line(st.Source)))
		}
		for _, rule := range st.Rules {
			text.WriteString("\n-- " + display.Line(rule))
		}
		text.WriteString("\n" + st.SQL + ";")
	}
	return text.String()
}
