package profile

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/stage/run/database"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

// declaredKey is the rule for a key that the table declares, and how the profiled rows meet it.
type declaredKey struct {
	name    phrase.Format // for the evidence
	columns []string
	spec    rules.Spec
	code    string // the Go source of the rule

	rows, broken int64
}

// readKeys finds what the table declares, and checks each key, because an engine may not enforce it. A profile is
// still useful without the catalogue, so only an outage is an error.
func (p *Profile) readKeys(ctx context.Context, r reader, table *expr.Table, source dq.Source, o Options) error {
	conn := r.Conn("")
	if conn == nil {
		return nil
	}
	columns, err := declarations(ctx, table)
	if isOutage(ctx, err) {
		return err
	}
	for i, c := range columns {
		p.Columns[i].declaredNotNull = c.NotNull
	}
	keys, err := conn.Keys(ctx, table)
	if isOutage(ctx, err) {
		return phrase.Errorf("reading its keys: %w", err)
	}
	d := &Description{}
	d.setKeys(keys)
	p.hasPrimaryKey = d.PrimaryKey != nil
	for i, c := range p.Columns {
		p.Columns[i].inKey = slices.ContainsFunc(keys, func(key database.Key) bool { return explains(key, c.Name) })
	}
	for _, key := range p.keyRules(d, conn.Writer()) {
		suite := dq.Suite{Table: p.Table, Where: o.Where, Timezone: o.Timezone, Rules: []rules.Rule{key.spec}}
		// Each key has its own run, so that one to a missing table does not invalidate the others.
		report, err := dq.NewRunner(source).Run(ctx, suite)
		if isOutage(ctx, err) {
			return phrase.Errorf("checking its %s: %w", phrase.Word(key.name), err)
		}
		if report != nil && len(report.Results) == 1 && report.Results[0].Status != dq.StatusError {
			key.rows = whole(report.Results[0].Metrics["rows"])
			key.broken = whole(report.Results[0].Metrics["failed"])
			p.keys = append(p.keys, key)
		}
	}
	return nil
}

func isOutage(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || errors.Is(err, dq.ErrUnavailable))
}

// explains reports whether a key leaves nothing to guess about the uniqueness of a column. A table that is only
// sorted by one column does not say whether that column is unique.
func explains(key database.Key, column string) bool {
	promises := key.Kind == database.PrimaryKey || key.Kind == database.UniqueKey || key.Kind == database.ForeignKey
	return slices.Contains(key.Columns, column) && (promises || len(key.Columns) > 1)
}

const primaryKey phrase.Format = "primary key"

func (p *Profile) keyRules(d *Description, w *expr.Writer) (keys []declaredKey) {
	if d.PrimaryKey != nil {
		keys = append(keys, declaredKey{
			name: primaryKey, columns: d.PrimaryKey,
			spec: rules.PrimaryKey(d.PrimaryKey...).Spec(), code: "rules.PrimaryKey(" + quoted(d.PrimaryKey...) + ")",
		})
	}
	for _, columns := range d.UniqueKeys {
		rule, code := rules.Unique(columns...), "rules.Unique("+quoted(columns...)+")"
		if where := p.withoutNulls(columns, w); where != "" {
			rule = rule.Where(where)
			code += ".Where(" + quoted(where) + ")"
		}
		keys = append(keys, declaredKey{name: "unique key", columns: columns, spec: rule.Spec(), code: code})
	}
	for _, key := range d.ForeignKeys {
		to := quoted(append([]string{key.To.Table}, key.To.Columns...)...)
		keys = append(keys, declaredKey{
			name: "foreign key", columns: key.Columns, spec: rules.References(key.Columns...).ToTarget(key.To).Spec(),
			code: "rules.References(" + quoted(key.Columns...) + ").To(" + to + ")",
		})
	}
	// A rule could not refer to a column whose name looks like a parameter.
	return slices.DeleteFunc(keys, func(key declaredKey) bool {
		return slices.ContainsFunc(key.columns, sqltext.HasReference)
	})
}

// withoutNulls returns the filter that makes the rule unique agree with SQL, in which a key can repeat if any of its
// parts is NULL.
func (p *Profile) withoutNulls(key []string, w *expr.Writer) string {
	if len(key) == 1 {
		return ""
	}
	var tests []string
	for _, c := range p.Columns {
		if name, err := w.Name(c.Name); err == nil && !c.declaredNotNull && slices.Contains(key, c.Name) {
			tests = append(tests, name+" IS NOT NULL")
		}
	}
	return strings.Join(tests, " AND ")
}

// quoted writes texts as the arguments of a call in Go.
func quoted(texts ...string) string { return strings.Join(lists.Map(texts, strconv.Quote), ", ") }
