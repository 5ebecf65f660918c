package dq_test

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/rules"
)

type document = map[string]any

func TestACheckerIsSafeForConcurrentUse(t *testing.T) {
	suite := valueSuite(
		rules.Matches("user.login", "[a-z]+"), rules.Positive("items[*]").Weak(), rules.References("shop").To("shops", "v"),
		rules.NotEmpty("user.emial"), rules.Positive("cost"))
	suite.Where = "shop <> 0"
	checker, err := dq.NewChecker[document](t.Context(), suite, dq.WithSource("shops", dq.Seq(slices.Values([]oneColumn[int]{{1}}))))
	require.NoError(t, err)
	var checks sync.WaitGroup
	for want, row := range map[string]document{
		"passed []":  {"shop": 1, "user": document{"login": "ann"}},
		"no_data []": {"shop": 0, "user": document{"login": "?"}},
		`warned [positive("items[*]"): not_met items[*]=-2]`:     {"shop": 1, "items": []any{1, -2, -3}},
		"failed [references(shop, to=shops[v]): not_met shop=2]": {"shop": 2},
	} {
		checks.Go(func() {
			for range 200 {
				v, err := checker.Check(row)
				assert.NoError(t, err)
				assert.Equal(t, want, fmt.Sprint(v.Status, " ", v.Faults))
			}
		})
	}
	checks.Wait()
	assert.Equal(t, []string{"cost", "user.emial"}, checker.UnseenKeys())
}

func TestACheckerRefusesWhatOneRowCannotShow(t *testing.T) {
	for want, rule := range map[string]rules.Rule{
		"unique needs more than one row": rules.Unique("v"),
		`did you mean "v"`:               rules.Positive("vv"),
		"the rows are of the type":       rules.Func("f", func(int) bool { return true }),
	} {
		_, err := dq.NewChecker[oneColumn[int]](t.Context(), valueSuite(rule))
		assert.ErrorContains(t, err, want)
	}
}

func TestACheckerGoesOnAfterARowThatItCannotJudge(t *testing.T) {
	checker, err := dq.NewChecker[*oneColumn[int]](t.Context(), valueSuite(rules.Satisfies("6 / v > 2")))
	require.NoError(t, err)
	for _, row := range []*oneColumn[int]{{0}, nil} {
		v, err := checker.Check(row)
		require.Error(t, err)
		assert.False(t, v.Status.OK())
	}
	v, err := checker.Check(&oneColumn[int]{2})
	require.NoError(t, err)
	assert.Equal(t, dq.StatusPassed, v.Status)
}

func TestAMalformedMessageIsABadRowInEveryScope(t *testing.T) {
	garbled := errors.New("garbled")
	var rows iter.Seq2[*oneColumn[int], error] = func(yield func(*oneColumn[int], error) bool) {
		_ = yield(&oneColumn[int]{1}, nil) && yield(nil, dq.Malformed(garbled)) && yield(&oneColumn[int]{2}, nil)
	}
	var verdicts []dq.RowVerdict
	source := dq.Stream(rows, func(_ *oneColumn[int], v dq.RowVerdict) error {
		verdicts = append(verdicts, v)
		return nil
	})
	suite := valueSuite(rules.Positive("v").Where("v > 1").Weak(), rules.Unique("v").Weak(), rules.Sum("v"), rules.RowCount())
	report := measured(t, dq.NewRunner(source), suite)
	assert.Equal(t, []dq.Status{dq.StatusFailed, dq.StatusFailed, dq.StatusFailed, dq.StatusPassed}, statusesOf(report))
	assert.Equal(t, reason.MalformedRows, report.Results[3].NoteCauses[0].Reason)
	require.Len(t, verdicts, 3)
	assert.Equal(t, dq.StatusFailed, verdicts[1].Status)
	assert.Equal(t, garbled, verdicts[1].Err)
	assert.Equal(t, reason.MalformedRows, verdicts[1].Faults[0].Reason)
}

func TestARejectedRowTakesItsKeyUnlessItIsFreed(t *testing.T) {
	rows := []document{{"id": 1, "n": -1, "pin": "1234"}, {"id": 1, "n": 1}, {"id": 1, "n": 1}}
	for want, option := range map[string]dq.Option{"failed failed failed ": nil, "failed passed failed ": dq.FreeRejectedKeys()} {
		var source dq.Source
		got := ""
		source = dq.Stream(rows, func(_ document, v dq.RowVerdict) error {
			got += string(v.Status) + " "
			assert.NotContains(t, fmt.Sprint(v.Faults), "1234")
			assert.Equal(t, []string{"note"}, source.UnseenKeys())
			return nil
		})
		runner := dq.NewRunner(source, option, dq.WithFailingRows(dq.RowOptions{Mask: []string{"pin"}}))
		measured(t, runner, valueSuite(rules.Unique("id"), rules.Positive("n"), rules.IsNull("pin"), rules.NotEmpty("note")))
		assert.Equal(t, want, got)
	}
}
