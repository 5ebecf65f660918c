package dialecttest

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// harness is one run of the suite. Topics share its tables, each loaded when first needed.
type harness struct {
	Engine
	tables  map[string]loaded
	skipped map[string]string // why each case of the current topic was left out
}

// loaded maps each column that was left out of a table to the reason.
type loaded map[string]string

type table struct {
	name    string
	columns []Column
}

func column(name string, typ ColumnType, values ...any) Column { return Column{name, typ, values} }

// on returns a suite on a table. It loads the table if necessary.
func (h *harness) on(t *testing.T, tb table) dq.Suite {
	t.Helper()
	if _, ok := h.tables[tb.name]; !ok {
		h.tables[tb.name] = h.Load(t, tb.name, h.inFinestSteps(tb.columns)...)
	}
	return dq.Suite{Table: tb.name, Timezone: "UTC"}
}

// check is a rule, with the result that a contract requires.
//
// want is a status, metrics such as failed=2 or value=1/3, or both. With ==, even a float must
// match exactly. The status "error" is followed by a part of the message.
// Each group follows a semicolon, its key in brackets: "failed; [x] passed value=2".
type check struct {
	contract string
	rule     rules.Rule
	want     string
}

// runner returns a runner whose clock is fixed at 2026-01-06 12:00 UTC, so the last complete day is the 5th.
func (h *harness) runner() *dq.Runner {
	return dq.NewRunner(dq.SQL(h.DB, h.Dialect), dq.WithConcurrency(4),
		dq.WithClock(func() time.Time { return time.Date(2026, 1, 6, 12, 0, 0, 0, time.UTC) }))
}

// verify runs the checks as one suite, and reports each one that has the wrong result.
func (h *harness) verify(t *testing.T, suite dq.Suite, checks []check, options ...dq.Option) *dq.Report {
	t.Helper()
	var kept []check
	for _, c := range checks {
		spec := c.rule.Spec()
		if reason := h.lacking(suite, spec); reason != "" {
			h.skip(t, c.contract, reason)
			continue
		}
		spec.Name = fmt.Sprint("check ", len(kept))
		suite.Rules = append(suite.Rules, spec)
		kept = append(kept, c)
	}
	if len(kept) == 0 {
		return &dq.Report{}
	}
	report, err := h.runner().Run(t.Context(), suite, options...)
	if report == nil || (err != nil && !errors.Is(err, dq.ErrBlocked)) || len(report.Results) != len(kept) {
		t.Fatalf("a valid suite must run, and give a result for each rule: %v", err)
	}
	for i, c := range kept {
		if faults := compare(report.Results[i], c.want); len(faults) > 0 {
			t.Errorf("contract broken: %s\nrule: %s\n%s%s",
				c.contract, c.rule.Spec().ID(), strings.Join(faults, "\n"), h.statements(t, suite, i, options))
		}
	}
	return report
}

// lacking returns the reason why a column that the rule uses was left out of its table, or "" if none was.
func (h *harness) lacking(suite dq.Suite, spec rules.Spec) string {
	own := slices.Concat(spec.Columns, spec.GroupBy, spec.Key, suite.GroupBy, []string{spec.Other, suite.TimeColumn},
		strings.Fields(strings.Join(spec.Where, " ")))
	for _, name := range own {
		if reason := h.tables[suite.Table][name]; reason != "" {
			return reason
		}
	}
	for _, name := range slices.Concat(spec.To.Columns, spec.To.Key) {
		if reason := h.tables[spec.To.Table][name]; reason != "" {
			return reason
		}
	}
	return ""
}

// statements returns the SQL for one of a suite's rules, without the others.
func (h *harness) statements(t *testing.T, suite dq.Suite, rule int, options []dq.Option) (sql string) {
	suite.Rules = suite.Rules[rule : rule+1]
	if plan, _ := h.runner().Explain(t.Context(), suite, options...); plan != nil {
		for _, statement := range plan.Merged {
			sql += "\nSQL: " + shorten(statement.SQL)
		}
	}
	return sql
}

func shorten(text string) string {
	const most = 1500
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// compare lists how a result differs from what a check wants.
func compare(result dq.Result, want string) []string {
	parts := strings.Split(want, "; [")
	faults := compareVerdict(result.Verdict, parts[0])
	if len(parts) == 1 || result.Status == dq.StatusError {
		return faults
	}
	groups := map[string]dq.Verdict{}
	for _, g := range result.Groups {
		var key []string
		for _, name := range result.GroupBy {
			key = append(key, g.Key[name].String())
		}
		groups[strings.Join(key, ",")] = g.Verdict
	}
	if len(result.Groups) != len(parts)-1 {
		faults = append(faults, fmt.Sprintf("there are %d groups, want %d", len(result.Groups), len(parts)-1))
	}
	for _, part := range parts[1:] {
		key, want, _ := strings.Cut(part, "]")
		verdict, ok := groups[key]
		if !ok {
			faults = append(faults, fmt.Sprintf("the group [%s] is missing from %v", key, result.Groups))
			continue
		}
		for _, fault := range compareVerdict(verdict, want) {
			faults = append(faults, "in the group ["+key+"], "+fault)
		}
	}
	return faults
}

func compareVerdict(v dq.Verdict, want string) (faults []string) {
	if part, wantsError := strings.CutPrefix(want, "error"); wantsError || v.Status == dq.StatusError {
		if !wantsError || v.Status != dq.StatusError || !strings.Contains(v.Message, strings.TrimSpace(part)) {
			return []string{fmt.Sprintf("got %s (%s), want %s", v.Status, shorten(v.Message), want)}
		}
		return nil
	}
	for _, field := range strings.Fields(want) {
		metric, value, isMetric := strings.Cut(field, "=")
		switch got, measured := v.Metrics[metric]; {
		case !isMetric && string(v.Status) != field:
			faults = append(faults, fmt.Sprintf("the status is %s (%s), want %s", v.Status, v.Message, field))
		case isMetric && !measured:
			faults = append(faults, fmt.Sprintf("%s is missing, want %s", metric, value))
		case isMetric && !same(got, value):
			faults = append(faults, fmt.Sprintf("%s is %s, want %s", metric, got, value))
		}
	}
	return faults
}

// same compares numbers exactly, and floats within 1e-9 unless want starts with a second =.
// It compares other values as text, with T in place of a space.
func same(got expect.Value, want string) bool {
	want, exactly := strings.CutPrefix(want, "=")
	number, isNumber := new(big.Rat).SetString(want)
	switch {
	case !isNumber || got.Rat() == nil:
		return strings.ReplaceAll(got.String(), " ", "T") == want && !isNumber
	case got.Type() == expect.TypeFloat && !exactly:
		a, _ := got.Rat().Float64()
		b, _ := number.Float64()
		return math.Abs(a-b) <= 1e-9*math.Abs(b)
	}
	return got.Rat().Cmp(number) == 0
}
