package rules_test

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func TestARuleReadsBackFromJSON(t *testing.T) {
	of := expect.ValueOf
	lookalikes := rules.Spec{Kind: rules.KindIn, Columns: []string{"c"}, Args: rules.Args{
		Values: []expect.Value{of("2026-01-05"), expect.Date(2026, 1, 5), of("5%"), of("NaN"), of("${x}"), {}},
	}}
	for _, rule := range []rules.Rule{
		rules.Between("n", 0.5, expect.Param("top")).FailRate(expect.AtMost(expect.Percent(1))).Weight(2),
		rules.Between("at", expect.Date(2026, 1, 5), time.Date(2026, 1, 6, 0, 0, 0, 0, time.UTC)),
		rules.AtMost("took", 90*time.Minute),
		rules.Percentile("n", 0.99).Expect(expect.Change(expect.DaysAgo(7), expect.Within(expect.Percent(20)))),
		lookalikes,
		rules.Spec{Template: &rules.Template{Name: "t", Rule: lookalikes}, Params: map[string]expect.Value{"x": of(time.Hour)}},
	} {
		data, err := json.Marshal(rule.Spec())
		require.NoError(t, err)
		var back rules.Spec
		require.NoError(t, json.Unmarshal(data, &back))
		assert.Equal(t, rule.Spec(), back)
	}
}

func TestARuleNamesOnlyTheTypesThatJSONHides(t *testing.T) {
	data, err := json.Marshal(rules.Between("took", 0, time.Minute).Spec())
	require.NoError(t, err)
	assert.JSONEq(t, `{"kind":"between","columns":["took"],"min":0,"max":60,"value_types":{"max":"duration"}}`, string(data))
	assert.ErrorContains(t, json.Unmarshal([]byte(`{"min":"soon","value_types":{"min":"date"}}`), new(rules.Spec)), "min:")
}

// A value that MarshalJSON misses would silently lose its type.
func TestEveryValueOfARuleKeepsItsType(t *testing.T) {
	var spec rules.Spec
	hour := expect.ValueOf(time.Hour)
	for _, field := range reflect.VisibleFields(reflect.TypeFor[rules.Spec]()) {
		for _, value := range []any{hour, []expect.Value{hour}, map[string]expect.Value{"a": hour}} {
			if field.Type == reflect.TypeOf(value) {
				reflect.ValueOf(&spec).Elem().FieldByIndex(field.Index).Set(reflect.ValueOf(value))
			}
		}
	}
	data, err := json.Marshal(spec)
	require.NoError(t, err)
	var back rules.Spec
	require.NoError(t, json.Unmarshal(data, &back))
	assert.Equal(t, spec, back)
}
