package dqtest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/dqtest"
	"github.com/assay/assay/rules"
)

func TestAFieldsOtherNameIsAnsweredWithTheTagThatItNeeds(t *testing.T) {
	type untagged struct {
		AirTime int `json:"minutes"`
	}
	type tagged struct {
		AirTime int `db:"air_time"`
	}
	without, with := dqtest.Load(t, dqtest.Rows("orders", []untagged{{1}})), dqtest.Load(t, dqtest.Rows("orders", []tagged{{1}}))
	failure := func(source dq.Source, rule rules.Rule) string {
		return failureOf(func(t testing.TB) { dqtest.RequirePass(t, source, orders(rule)) })
	}
	const hint = `the column is named AirTime; to name it air_time, give its field the tag db:"air_time"`
	for _, rule := range []rules.Rule{
		rules.Positive("air_time"), rules.Satisfies("air_time > 0"), rules.Satisfies(`"air_time" > 0`),
		rules.RowCount().GroupBy("air_time"), rules.Schema(map[string]rules.ColumnType{"air_time": rules.TypeInteger}),
	} {
		assert.Contains(t, failure(without.Source, rule), hint)
		assert.Empty(t, failure(with.Source, rule))
	}
	assert.Contains(t, failureOf(func(t testing.TB) {
		dqtest.RequireQuery(t, without.Source, "SELECT o.air_time FROM orders o", []tagged{{1}})
	}), hint)
	assert.Contains(t, failure(without.Source, rules.Positive("minutes")), `db:"minutes"`)
	assert.NotContains(t, failure(without.Source, rules.Positive("distance")), "db:")
	assert.Empty(t, failure(without.Source, rules.Positive("airtime")))
}
