package dq

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/stage/run"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/argument"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

// suiteFault is the error of a rule whose suite has the mistake.
type suiteFault struct{ error }

func (e suiteFault) Unwrap() error { return e.error }

func isOfSuite(err error) bool {
	_, ok := errors.AsType[suiteFault](err)
	return ok
}

func inSuite(field string, err error) error { return suiteFault{cause.InField(field, err)} }

// blame marks the error of each rule with the field that causes it. An engine's error does not say which field that is,
// so the engine is asked about smaller suites.
func (p *prepared) blame(ctx context.Context) {
	inSettings := sync.OnceValue(func() error { return p.blameSettings(ctx) })
	_, tableErr := p.work.Session.OwnTable()
	for _, rule := range p.work.Active() {
		switch why := cause.Of(rule.Err); {
		case rule.Err == nil || ctx.Err() != nil || errors.Is(rule.Err, ErrUnavailable):
		case tableErr != nil && errors.Is(rule.Err, tableErr):
			rule.Err = cmp.Or(inSettings(), rule.Err)
		case why.Details["column"].Type() != expect.TypeNull:
			rule.Err = p.blameColumn(rule, why)
		case !isRefusal(rule.Err) || cause.FieldOf(rule.Err) != "":
		case rule.UsesScope() && inSettings() != nil:
			rule.Err = inSettings()
		default:
			rule.Err = cmp.Or(p.blameSQL(ctx, rule), rule.Err)
		}
	}
}

// isRefusal reports whether an engine has rejected a statement.
func isRefusal(err error) bool {
	why := cause.Of(err).Reason
	return why == reason.QueryFailed || why == reason.Denied
}

var ruleArguments = argument.Of[rules.Spec]()

// blameColumn finds the field that names a column which is missing or of the wrong type.
func (p *prepared) blameColumn(rule *run.Rule, why expect.Cause) error {
	isColumn := func(name string) bool { return strings.EqualFold(name, why.Details["column"].String()) }
	isInSQL := func(sql string) bool { return slices.ContainsFunc(sqltext.Names(sql, p.syntax("")), isColumn) }
	table, hasTable := why.Details["table"]
	isInOther := hasTable && table.String() != p.work.Relation.Name
	field := ""
	for a := range ruleArguments.Given(rule.Written) {
		texts := argument.Texts(a.In(&rule.Spec))
		namesIt := (a.Holds == argument.Column && slices.ContainsFunc(texts, isColumn)) ||
			(a.Holds == argument.SQL && slices.ContainsFunc(texts, isInSQL))
		if namesIt && (field == "" || (isInOther && a.Key() == "to")) {
			field = a.Name
		}
	}
	switch {
	case field == "columns" && rule.Pattern != nil:
		return cause.InField("matching", rule.Err)
	case field != "":
		return cause.InField(field, rule.Err)
	case isColumn(p.suite.TimeColumn):
		return inSuite("time_column", rule.Err)
	case slices.ContainsFunc(p.suite.GroupBy, isColumn):
		return inSuite("group_by", rule.Err)
	case isInSQL(p.suite.Where):
		return inSuite("where", rule.Err)
	}
	return rule.Err
}

// blameSettings returns the error of the suite's own table, query, session or filter, or nil if they are sound.
func (p *prepared) blameSettings(ctx context.Context) error {
	count := rules.Spec{Kind: rules.KindRowCount}
	trial := p.suite
	trial.Where, trial.Session = "", nil
	if err := p.try(ctx, trial, count); err != nil && trial.Query != "" {
		return inSuite("query", p.withSignsHint(err, "", trial.Query))
	} else if err != nil {
		return inSuite("table", err)
	}
	trial.Session = p.suite.Session
	if err := p.try(ctx, trial, count); err != nil {
		return inSuite("session", p.withSignsHint(err, "", trial.Session...))
	}
	if err := p.try(ctx, p.suite, count); err != nil {
		return inSuite("where", p.withSignsHint(err, "", p.suite.Where))
	}
	return nil
}

// blameSQL returns the error of the first piece of a rule that the engine rejects, or nil if it finds none.
func (p *prepared) blameSQL(ctx context.Context, rule *run.Rule) error {
	spec := rule.Written.Spec()
	whole := spec
	spec.Where, spec.To.Where, spec.FailedRowsSQL = nil, "", ""
	if err := p.try(ctx, p.suite, spec); err != nil && spec.SQL != "" {
		return cause.InField("sql", p.withSignsHint(err, "", spec.SQL))
	} else if err != nil && spec.To.Table != "" {
		return cause.InField("to.table", err)
	} else if err != nil {
		return nil
	}
	spec.Where = whole.Where
	if err := p.try(ctx, p.suite, spec); err != nil {
		return cause.InField("where", p.withSignsHint(err, "", spec.Where...))
	}
	spec.To.Where = whole.To.Where
	if err := p.try(ctx, p.suite, spec); err != nil {
		return cause.InField("to.where", p.withSignsHint(err, spec.To.Source, spec.To.Where))
	}
	if whole.FailedRowsSQL != "" {
		return cause.InField("failed_rows_sql", p.withSignsHint(rule.Err, "", whole.FailedRowsSQL))
	}
	return nil
}

// try returns the error with which the engine rejects a rule in a suite, or nil if it does not.
func (p *prepared) try(ctx context.Context, suite Suite, rule rules.Spec) error {
	suite.Rules, suite.Monitor, suite.GroupBy = []rules.Rule{rule}, nil, nil
	suite.TimeColumn, suite.Recheck, suite.Wait = "", 0, nil
	trial, err := prepare(suite, p.settings)
	if err != nil {
		return nil //nolint:nilerr // The engine was not asked.
	}
	trial.work.Check(ctx)
	for _, tried := range trial.work.Active() {
		if isRefusal(tried.Err) || errors.Is(tried.Err, ErrUnavailable) {
			return tried.Err
		}
	}
	return nil
}

// syntax returns the quotes and comments of a source, which by default is the suite's.
func (p *prepared) syntax(source string) sqltext.Syntax {
	sql, _ := p.work.SQL(cmp.Or(source, p.suite.Source)) // The source has been found already.
	return sqltext.Syntax(sql.Spelling().Features.Syntax)
}

// withSignsHint adds a hint to an engine's error if the SQL has signs that an input method or a word processor wrote.
func (p *prepared) withSignsHint(err error, source string, sql ...string) error {
	signs := sqltext.TypographicSigns(strings.Join(sql, "\n"), p.syntax(source))
	if len(signs) == 0 || !isRefusal(err) {
		return err
	}
	return phrase.Errorf("%w; the SQL has curly quotes or full-width punctuation (%s); type them in ASCII",
		err, strings.Join(signs, " "))
}
