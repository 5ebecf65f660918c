package dq_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/DATA-DOG/go-sqlmock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func manyRules(n int) (list []rules.Rule) {
	for i := range n {
		list = append(list, rules.AtMost("amount", 100+i))
	}
	return list
}

func TestRulesShareAScanAndRepeatsAreComputedOnce(t *testing.T) {
	runner, _ := shopRunner(t)
	suite := dailyOrders(
		rules.RowCount(), rules.NotNull("email"), rules.Count("email"), rules.Sum("amount"), rules.Avg("amount"), rules.Positive("id").Where("shop = 'north'"),
		rules.Unique("id"), rules.DistinctCount("id"), rules.Median("amount"), rules.Percentile("amount", 0.9),
	)
	plan, err := runner.Explain(t.Context(), suite)
	require.NoError(t, err)
	require.Len(t, plan.Merged, 3)
	assert.Len(t, plan.Separate, 10)
	assert.Equal(t, 1, strings.Count(plan.String(), "count(`email`)"))

	sent := func(options ...dq.Option) (list []string) {
		for _, st := range measured(t, runner, suite, options...).Statements[1:] {
			list = append(list, st.SQL)
		}
		return list
	}
	planned := func(statements []dq.Statement) (list []string) {
		for _, st := range statements {
			list = append(list, st.SQL)
		}
		return list
	}
	assert.ElementsMatch(t, planned(plan.Merged), sent())
	assert.ElementsMatch(t, planned(plan.Separate), sent(dq.WithMerging(false)))
}

func TestExplainTellsOfPatternsMatchedInGoAndOfBadRules(t *testing.T) {
	runner, _ := shopRunner(t)
	plan, err := runner.Explain(t.Context(), dailyOrders(rules.Matches("email", `(?=a).*`), rules.NotNull("gone")))
	require.ErrorIs(t, err, dq.ErrInvalid)
	assert.Len(t, plan.Merged, 1)
	assert.Contains(t, plan.String(), "matched in Go")
}

func TestPacksKeepStrongAndWeakApart(t *testing.T) {
	runner, _ := shopRunner(t)
	suite := dailyOrders(append(manyRules(9), rules.NotNull("id", "shop").Weak())...)
	for _, packs := range []int{2, 4, 11} {
		plan, err := runner.Explain(t.Context(), suite, dq.WithPacks(packs))
		require.NoError(t, err)
		assert.Len(t, plan.Merged, packs)
		for _, st := range plan.Merged {
			kinds := slices.CompactFunc(st.Rules, func(a, b string) bool { return a[0] == b[0] })
			assert.Len(t, kinds, 1)
		}
	}
}

func TestOnlyTheRuleAtFaultIsAnError(t *testing.T) {
	runner, _ := shopRunner(t)
	for cause, broken := range map[string]rules.Rule{
		"no such column":   rules.Satisfies("gone > 0"),
		"integer overflow": rules.Satisfies("abs(-9223372036854775807 - id / id) > 0"),
	} {
		report := measured(t, runner, dailyOrders(slices.Insert(manyRules(200), 77, broken)...))
		want := slices.Repeat([]dq.Status{dq.StatusPassed}, 201)
		want[77] = dq.StatusError
		assert.Equal(t, want, statusesOf(report))
		assert.Contains(t, report.Results[77].Message, cause)
		assert.LessOrEqual(t, len(report.Statements), 25)
	}
}

func TestABrokenSuiteFilterIsNotTriedForEachRule(t *testing.T) {
	runner, _ := shopRunner(t)
	suite := dailyOrders(manyRules(100)...)
	suite.Where = "gone = 1"
	report := measured(t, runner, suite)
	assert.Equal(t, slices.Repeat([]dq.Status{dq.StatusError}, 100), statusesOf(report))
	assert.LessOrEqual(t, len(report.Statements), 4)
}

func TestADeadConnectionIsNotTriedForEachRule(t *testing.T) {
	db, mock, err := sqlmock.New()
	require.NoError(t, err)
	defer db.Close()
	conn, err := db.Conn(t.Context())
	require.NoError(t, err)
	defer conn.Close()
	lost := errors.New("connection reset")
	mock.ExpectExec("SAVEPOINT").WillReturnError(errors.New("not in a transaction"))
	mock.ExpectQuery("SELECT 1").WillReturnRows(sqlmock.NewRows([]string{"one"}).AddRow(1))
	mock.ExpectBegin()
	mock.ExpectExec("set_config").WillReturnResult(sqlmock.NewResult(0, 0))
	mock.ExpectQuery("LIMIT 0").WillReturnRows(sqlmock.NewRowsWithColumnDefinition(sqlmock.NewColumn("amount").OfType("INT4", 0)))
	mock.ExpectRollback()
	mock.ExpectBegin().WillReturnError(lost) // and anything after it fails as unexpected

	report, err := dq.NewRunner(dq.SQL(conn, postgres.Dialect()), dq.WithMerging(false), dq.WithConcurrency(1)).
		Run(t.Context(), dq.Suite{Table: "t", Rules: manyRules(50)})
	require.ErrorIs(t, err, dq.ErrBlocked)
	assert.Equal(t, slices.Repeat([]dq.Status{dq.StatusError}, 50), statusesOf(report))
	assert.Contains(t, report.Results[49].Message, "connection reset")
	assert.Len(t, report.Statements, 2)
}

func TestNoMoreStatementsRunAtOnceThanAllowed(t *testing.T) {
	for limit, option := range map[int]dq.Option{1: dq.WithConcurrency(1), 10: nil} {
		running, most := 0, 0
		runner, _ := shopRunner(t, option, dq.WithMerging(false), dq.WithObserver(dq.ObserverFunc(func(e dq.Event) {
			running += map[dq.EventKind]int{dq.EventStatementStarted: 1, dq.EventStatementFinished: -1}[e.Kind]
			most = max(most, running)
		})))
		measured(t, runner, dailyOrders(manyRules(60)...))
		assert.LessOrEqual(t, most, limit)
	}
}

func TestATransactionSeesItsOwnRowsAndSurvivesABadRule(t *testing.T) {
	_, db := shopRunner(t)
	db.SetMaxOpenConns(1)
	tx, err := db.Begin()
	require.NoError(t, err)
	_, err = tx.Exec("INSERT INTO customers VALUES (3)")
	require.NoError(t, err)

	report := measured(t, dq.NewRunner(dq.SQL(tx, sqlite.Dialect())), dq.Suite{Table: "customers", Rules: []rules.Rule{
		rules.RowCount().Expect(expect.Equal(3)), rules.Satisfies("gone"), rules.Unique("id"),
		rules.SQLValue("with x as (select 1) delete from customers returning id").FirstRow(),
	}})
	assert.Equal(t, []dq.Status{dq.StatusPassed, dq.StatusError, dq.StatusPassed, dq.StatusPassed}, statusesOf(report))

	_, err = tx.Exec("INSERT INTO customers VALUES (4)")
	require.NoError(t, err)
	require.NoError(t, tx.Commit())
	var n int
	require.NoError(t, db.QueryRow("SELECT count(*) FROM customers").Scan(&n))
	assert.Equal(t, 4, n, "the rule's DELETE was undone")
}

func TestATransactionThatEndsMidStatementLeavesItsConnectionWritable(t *testing.T) {
	_, db := shopRunner(t)
	db.SetMaxOpenConns(1)
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	tx, err := db.BeginTx(ctx, nil)
	require.NoError(t, err)
	_, err = dq.NewRunner(dq.SQL(tx, sqlite.Dialect())).Run(ctx, dq.Suite{Table: "customers", Rules: []rules.Rule{rules.SQLValue(endlessQuery)}})
	require.Error(t, err)
	_, err = db.Exec("INSERT INTO customers VALUES (3)")
	assert.NoError(t, err)
}

type spanKey struct{}

type spans struct{ log []string }

func (s *spans) Observe(ctx context.Context, e dq.Event) context.Context {
	parent, _ := ctx.Value(spanKey{}).(string)
	s.log = append(s.log, fmt.Sprintf("%s %d/%d in %q", e.Kind, e.Done, e.Total, parent))
	return context.WithValue(ctx, spanKey{}, strings.TrimSuffix(string(e.Kind), "_started"))
}

func TestObserversFollowTheRunInTheirOwnContexts(t *testing.T) {
	var s spans
	runner, _ := shopRunner(t, dq.WithObserver(&s), dq.WithObserver(dq.ObserverFunc(func(dq.Event) { panic("oops") })))
	report := measured(t, runner, dailyOrders(rules.NotNull("id", "shop")))
	assert.Equal(t, []string{
		`run_started 0/2 in ""`,
		`statement_started 0/2 in "run"`, `statement_finished 0/2 in "statement"`,
		`statement_started 0/2 in "run"`, `statement_finished 0/2 in "statement"`,
		`rule_finished 1/2 in "run"`, `rule_finished 2/2 in "run"`, `run_finished 2/2 in "run"`,
	}, s.log)
	assert.Equal(t, dq.StatusPassed, report.Status)
	assert.Equal(t, []string{"an observer: it panicked: oops"}, report.Problems)
}
