package dq_test

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// pairOf is one row with the columns v and w.
func pairOf[V, W any](v V, w W) dq.Source {
	return dq.Slice([]struct {
		V V `db:"v"`
		W W `db:"w"`
	}{{v, w}})
}

// valueCase is a rule with one metric of its result, as in "failed=2", or a part of its error.
type valueCase struct {
	source dq.Source
	rule   rules.Rule
	want   string
}

func assertValueCases(t *testing.T, cases map[string]valueCase) {
	t.Helper()
	for name, c := range cases {
		result := onValues(t, c.source, c.rule)
		if metric, want, ok := strings.Cut(c.want, "="); ok {
			assert.Equal(t, want, result.Metrics[metric].String(), "%s: %s", name, result.Message)
		} else if assert.Equal(t, dq.StatusError, result.Status, name) {
			assert.Contains(t, result.Message, c.want, name)
		}
	}
}

var (
	vAtLeastW = rules.Compare("v", ">=", "w")
	vEqualsW  = rules.Compare("v", "=", "w")
)

func TestGoNumbersAreComparedByValue(t *testing.T) {
	type ratio float32
	huge, tenth := new(big.Int).Lsh(big.NewInt(1), 100), decimal.RequireFromString("0.1")
	assertValueCases(t, map[string]valueCase{
		"big.Int":           {pairOf(*big.NewInt(9), big.NewInt(10)), vAtLeastW, "failed=1"},
		"a sum of big.Int":  {sliceOf(huge, nil, big.NewInt(1)), rules.Sum("v"), "value=1267650600228229401496703205377"},
		"big.Float":         {pairOf(big.NewFloat(0.1), tenth), vEqualsW, "passed=1"},
		"infinite":          {sliceOf(big.NewFloat(math.Inf(1)), big.NewFloat(2)), rules.AtLeast("v", 0), "failed=1"},
		"big.Rat":           {sliceOf(big.NewRat(1, 3), big.NewRat(2, 6), big.NewRat(1, 2)), rules.Unique("v"), "failed=2"},
		"above its double":  {sliceOf(big.NewRat(1, 3)), rules.AtMost("v", 1.0/3), "failed=1"},
		"too fine":          {sliceOf(new(big.Rat).SetFrac(big.NewInt(1), new(big.Int).Lsh(big.NewInt(3), 200))), rules.Positive("v"), "round it"},
		"deep pointers":     {sliceOf(new(new(new(-1))), new(new((*int)(nil))), nil), rules.Positive("v"), "skipped=2"},
		"rows behind two":   {dq.Slice([]**oneColumn[int]{new(&oneColumn[int]{-1})}), rules.Positive("v"), "failed=1"},
		"nanoseconds":       {sliceOf(time.Second, time.Minute), rules.AtMost("v", 1e9), "failed=1"},
		"a sum of them":     {sliceOf(time.Second, time.Second), rules.Sum("v"), "value=2000000000"},
		"float32, float64":  {pairOf(float32(0.1), 0.1), vEqualsW, "passed=1"},
		"float32, decimal":  {pairOf(float32(0.7), decimal.RequireFromString("0.7")), vAtLeastW, "passed=1"},
		"float32, its bits": {pairOf(float32(0.1), float64(float32(0.1))), vEqualsW, "failed=1"},
		"float32 as a key":  {pairOf(float32(0.1), tenth), rules.References("v").To("values", "w"), "passed=1"},
		"a key of float32":  {pairOf(0.7, float32(0.7)), rules.References("v").To("values", "w"), "passed=1"},
		"defined float32":   {dq.Slice([]map[string]any{{"v": ratio(0.1)}}), rules.AtMost("v", 0.1), "passed=1"},
	})
}

// Each of these gives a driver some text.
type (
	spelling string
	price    struct{ decimal.Decimal }
	severity int
	rawPrice int
)

func (s spelling) Value() (driver.Value, error) { return string(s), nil }

func (p price) Value() (driver.Value, error) { return p.StringFixed(-p.Exponent()), nil }

func (s severity) Value() (driver.Value, error) { return []string{"low", "high"}[s], nil }

func (p rawPrice) Value() (driver.Value, error) { return fmt.Append(nil, int(p)), nil }

func TestAValuersNumberIsNeverComparedAsText(t *testing.T) {
	p := func(text string) price { return price{decimal.RequireFromString(text)} }
	const unclear = "may be a number"
	assertValueCases(t, map[string]valueCase{
		"an integer type":    {pairOf[cents, cents](900, 1000), vAtLeastW, "failed=1"},
		"a wrapped decimal":  {pairOf(p("10"), p("9")), vAtLeastW, "passed=1"},
		"as bytes":           {pairOf[rawPrice, rawPrice](9, 10), vAtLeastW, "failed=1"},
		"against a string":   {pairOf("9", p("10")), vAtLeastW, "failed=1"},
		"against an integer": {pairOf[any, any](p("9"), 10), vAtLeastW, "failed=1"},
		"two scales":         {sliceOf(p("1.0"), p("1.00")), rules.Unique("v"), "failed=2"},
		"as a key":           {pairOf(p("1.0"), p("1.00")), rules.References("v").To("values", "w"), "passed=1"},
		"key of an integer":  {pairOf(1, p("1.00")), rules.References("v").To("values", "w"), "passed=1"},
		"key of text":        {pairOf("12", p("12")), rules.References("v").To("values", "w"), "passed=1"},
		"in a list of text":  {sliceOf(p("1.50")), rules.NotIn("v", "1.5", "n/a"), "failed=1"},
		"its own digits":     {sliceOf(p("1.50")), rules.Matches("v", `\d\.\d\d`), "passed=1"},
		"unclear order":      {pairOf[spelling, spelling]("9", "10"), vAtLeastW, unclear},
		"unclear equality":   {pairOf[spelling, spelling]("1.0", "1.00"), vEqualsW, unclear},
		"unclear repeats":    {sliceOf[spelling]("1.0", "1.00"), rules.Unique("v"), unclear},
		"clear either way":   {pairOf[spelling, spelling]("8", "9"), vAtLeastW, "failed=1"},
		"codes":              {sliceOf[spelling]("007", "7", "7", "x"), rules.Unique("v"), "failed=2"},
		"words":              {pairOf[spelling, spelling]("b", "a"), vAtLeastW, "passed=1"},
		"order of labels":    {pairOf[severity, severity](0, 1), vAtLeastW, "have no order"},
		"equal labels":       {pairOf[severity, severity](1, 1), vEqualsW, "passed=1"},
	})
}

func TestOpaqueValuesAreEqualOnlyIfAllThatTheyHoldIs(t *testing.T) {
	type account struct {
		Name   string
		number int
	}
	type hidden struct{ n *int }
	type stamped struct{ at time.Time }
	type ring struct{ Next *ring }
	loop := new(ring)
	loop.Next = loop
	now := time.Now()
	distinct := rules.DistinctCount("v")
	assertValueCases(t, map[string]valueCase{
		"an unexported field":  {pairOf(account{"a", 1}, account{"a", 2}), vEqualsW, "failed=1"},
		"the same":             {pairOf(account{"a", 1}, account{"a", 1}), vEqualsW, "passed=1"},
		"as a key":             {pairOf(account{"a", 1}, account{"a", 2}), rules.References("v").To("values", "w"), "failed=1"},
		"pointers":             {sliceOf(hidden{new(1)}, hidden{new(1)}, hidden{new(2)}, hidden{}), distinct, "value=3"},
		"bytes and a string":   {pairOf[any, any]([]byte("a"), "a"), vEqualsW, "failed=1"},
		"a list and its print": {sliceOf[any]([]int{1}, "[1]", []any{1.0}, []bool{true}), distinct, "value=3"},
		"no order":             {pairOf[any, any]([]int{9}, []int{10}), vAtLeastW, "failed=1"},
		"no order as text":     {pairOf[any](9, "10"), vAtLeastW, "failed=1"},
		"maps":                 {sliceOf(map[int]string{1: "a", 2: "b"}, map[int]string{2: "b", 1: "a"}, map[int]string{1: "b"}), distinct, "value=2"},
		"a time inside":        {sliceOf(stamped{now}, stamped{now.Round(0).UTC()}), distinct, "value=1"},
		"NULL inside":          {sliceOf([]sql.NullInt64{{Int64: 1}}, []sql.NullInt64{{}}), distinct, "value=1"},
		"an address":           {sliceOf(net.IPv4(10, 0, 0, 1), net.IP{10, 0, 0, 1}), distinct, "value=1"},
		"a document":           {sliceOf(json.RawMessage(`{"a":1}`), json.RawMessage(`{ "a": 1.0 }`)), distinct, "value=1"},
		"a cycle":              {sliceOf(loop), distinct, "refers to itself"},
	})
}

func TestAValueOfTheWrongSortFailsARuleOnText(t *testing.T) {
	// Each rule passes the text "7". Those that are marked read the integer 7 as its digits.
	for _, c := range []struct {
		rule   rules.Rule
		digits bool
	}{
		{rules.NotEmpty("v"), false}, {rules.NoWhitespace("v"), false}, {rules.NotIn("v", "x"), false},
		{rules.Matches("v", `.+`), true}, {rules.NotMatches("v", `x`), true}, {rules.Contains("v", "7"), true},
		{rules.NotContains("v", "x"), true}, {rules.Length("v", 1, 40), true}, {rules.NotIn("v", "x", "8"), true},
		{rules.In("v", "7", "[7]", "{}"), true},
	} {
		for _, v := range []any{7, 7.0, 7.5, true, []any{}, []any{7}, map[string]any{}, time.Unix(7, 0), math.NaN()} {
			want := dq.StatusFailed
			isListOfNumbers := len(c.rule.Spec().Values) == 2
			if c.digits && (v == 7 || v == 7.0 || (v == 7.5 && isListOfNumbers)) {
				want = dq.StatusPassed
			}
			list, _ := v.([]any)
			if kind := c.rule.Spec().Kind; len(list) > 0 && (kind == rules.KindNotEmpty || kind == rules.KindLength) {
				want = dq.StatusPassed
			}
			rows := []map[string]any{{"v": v}, {"v": "7"}, {"v": []byte("7")}}
			sources := []dq.Source{dq.Slice(rows), dq.Seq(slices.Values(rows))}
			if len(c.rule.Spec().Values) == 0 {
				sources = append(sources, dq.Slice(rows[:1]))
			}
			for i, source := range sources {
				result := onValues(t, source, c.rule)
				assert.Equal(t, want, result.Status, "%s on %#v in source %d: %s", result.ID, v, i, result.Message)
				assert.Contains(t, []string{"0", "1"}, result.Metrics["failed"].String())
			}
		}
	}
	assertValueCases(t, map[string]valueCase{
		"a length":  {sliceOf[any]("abc", 1234, nil), rules.MaxLength("v"), "value=4"},
		"no length": {sliceOf[any]("abc", []any{}), rules.MinLength("v"), "value=NaN"},
		"dates":     {sliceOf[any]("20260105", 20260105, time.Now(), true), rules.DateFormat("v", "yyyyMMdd"), "failed=1"},
	})
}

func TestOpaqueValuesThatPrintAlikeStayApartInRowsAndGroups(t *testing.T) {
	type account struct {
		Name   string
		number int
	}
	source := sliceOf(account{"a", 1}, account{"a", 2})
	other := dq.WithSource("other", sliceOf(account{"a", 1}, account{"a", 3}))
	assert.Equal(t, "1 1 1 0", outcome(onValues(t, source, rules.SameRows(rules.Target{Source: "other", Table: "t"}), other)))

	groups := onValues(t, source, rules.RowCount().GroupBy("v")).Groups
	if assert.Len(t, groups, 2) {
		assert.NotEqual(t, groups[0].Key, groups[1].Key)
	}
}

// sqlArray is written as drivers write an array.
type sqlArray []int

func (a sqlArray) Value() (driver.Value, error) { return fmt.Sprintf("{%d}", a[0]), nil }

func TestAValuerOfSeveralValuesHasNoOrder(t *testing.T) {
	assertValueCases(t, map[string]valueCase{
		"order":       {pairOf(sqlArray{9}, sqlArray{10}), vAtLeastW, "has no order"},
		"beside text": {pairOf("{9}", sqlArray{10}), vAtLeastW, "has no order"},
		"equality":    {pairOf(sqlArray{9}, sqlArray{9}), vEqualsW, "passed=1"},
		"a list":      {sliceOf(sqlArray{9}), rules.NotIn("v", "{9}"), "failed=1"},
	})
}
