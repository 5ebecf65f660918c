package dialecttest

import (
	"slices"
	"testing"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// failingRules returns a rule of each kind that has failing rows. Each of them fails on the table plain.
func failingRules() []rules.Rule {
	return []rules.Rule{
		rules.NotNull("n"), rules.IsNull("m"), rules.NotEmpty("note"), rules.Complete("note", "m"),
		rules.Between("n", 0, 2).Where("id = 1 OR id > 5").Nulls(rules.NullsFail),
		rules.Positive("n"), rules.Negative("price"), rules.Zero("m"), rules.In("k", "a"), rules.NotIn("k", "a"),
		rules.Spec{Kind: rules.KindMatches, Columns: []string{"note"}, Args: rules.Args{Pattern: `[a-z]+`}},
		rules.Spec{Kind: rules.KindNotMatches, Columns: []string{"note"}, Args: rules.Args{Pattern: `(?!l).+`}},
		rules.Spec{Kind: rules.KindContains, Columns: []string{"note"}, Args: rules.Args{Keyword: "o"}},
		rules.Spec{Kind: rules.KindNotContains, Columns: []string{"note"}, Args: rules.Args{Keyword: "o"}},
		rules.Spec{Kind: rules.KindLength, Columns: []string{"note"}, Args: rules.Args{Max: expect.ValueOf(2)}},
		rules.NoWhitespace("note"), rules.DateFormat("note"), rules.Compare("n", ">", "m"), rules.Satisfies("m > n"),
		rules.References("n").To("plain", "id"), rules.Unique("k", "region"), rules.PrimaryKey("k"),
		rules.SQLRows("SELECT id FROM @[tableName] WHERE n < 2"),
	}
}

// failing returns a rule's failing rows as sorted text.
func (h *harness) failing(t *testing.T, suite dq.Suite, rule string, options ...dq.Option) (rows []string) {
	t.Helper()
	for row, err := range h.runner().FailingRows(t.Context(), suite, rule, options...) {
		if err != nil {
			t.Errorf("contract broken: a rule that can be measured can show its rows\nrule: %s\n%v", rule, err)
			return nil
		}
		rows = append(rows, row.String())
	}
	slices.Sort(rows)
	return rows
}

func (h *harness) failingRows(t *testing.T) {
	suite := h.on(t, plain())
	suite.Rules = failingRules()
	report, err := h.runner().Run(t.Context(), suite, dq.WithFailingRows(dq.RowOptions{Limit: 100}))
	if report == nil || len(report.Problems) > 0 {
		t.Fatalf("a valid suite must run, and show its failing rows: %v\n%s", err, report)
	}
	for _, r := range report.Results {
		if n := len(r.FailingRows); n == 0 || r.Metrics["failed"] != expect.ValueOf(n) {
			t.Errorf("contract broken: a rule shows as many rows as failed\nrule: %s\ngot %d rows for %s",
				r.ID, n, r.Message)
		}
	}
}

func (h *harness) differences(t *testing.T) {
	ledger, copied := ledgers()
	bag, bagCopy := bags()
	h.on(t, copied)
	h.on(t, bagCopy)
	for _, r := range h.routes() {
		orphans := rules.References("id").ToTarget(r.to(copied)).Nulls(rules.NullsFail)
		for _, c := range []struct {
			on      table
			rule    rules.Rule
			columns []string
			want    []string
		}{
			{ledger, rules.SameRows(r.to(copied), "id").Columns("note", "price"), nil, []string{
				`diff.kind="changed" diff.columns="note" id=3 ` +
					`here.note="case" there.note="CASE" here.price=0.71 there.price=0.71`,
				`diff.kind="changed" diff.columns="note, price" id=2 ` +
					`here.note="" there.note=NULL here.price=1 there.price=1.1`,
				`diff.kind="changed" diff.columns="note, price" id=4 ` +
					`here.note="pad" there.note="pad " here.price=4 there.price=4.11`,
				`diff.kind="only_here" diff.columns=NULL id=6 ` +
					`here.note="only" there.note=NULL here.price=7 there.price=NULL`,
				`diff.kind="only_there" diff.columns=NULL id=7 ` +
					`here.note=NULL there.note="only" here.price=NULL there.price=7`,
			}},
			{bag, rules.SameRows(r.to(bagCopy), "k").Columns("*"), []string{"k", "n"}, []string{
				`diff.kind="changed" diff.columns="n" k=1 here.n=5 there.n=6`,
				`diff.kind="changed" diff.columns="s" k=NULL here.n=4 there.n=4`,
				`diff.kind="only_here" diff.columns=NULL k=1 here.n=9 there.n=NULL`,
				`diff.kind="only_here" diff.columns=NULL k=2 here.n=3 there.n=NULL`,
				`diff.kind="only_here" diff.columns=NULL k=NULL here.n=NULL there.n=NULL`,
				`diff.kind="only_there" diff.columns=NULL k=3 here.n=NULL there.n=0`,
				`diff.kind="only_there" diff.columns=NULL k=3 here.n=NULL there.n=0`,
			}},
			{ledger, orphans, []string{"id", "note", "price"}, []string{
				`id=6 note="only" price=7`, `id=NULL note="n" price=-6`,
			}},
		} {
			suite, spec := h.on(t, c.on), c.rule.Spec()
			if reason := h.lacking(suite, spec); reason != "" {
				h.skip(t, "the failing rows of "+spec.ID(), reason)
				continue
			}
			suite.Rules = []rules.Rule{spec}
			options := append([]dq.Option{dq.WithFailingRows(dq.RowOptions{Columns: c.columns})}, r.options...)
			if got := h.failing(t, suite, spec.ID(), options...); !slices.Equal(got, c.want) {
				t.Errorf("contract broken: each difference is one row, with both values\n"+
					"rule: %s (%s)\ngot  %q\nwant %q", spec.ID(), r.name, got, c.want)
			}
		}
	}
}
