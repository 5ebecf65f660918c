package dq_test

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/rules"
)

func valueSuite(list ...rules.Rule) dq.Suite {
	return dq.Suite{Name: "values", Timezone: "UTC", Rules: list}
}

// onValues gives the result of one rule.
func onValues(t *testing.T, source dq.Source, rule rules.Rule, options ...dq.Option) dq.Result {
	t.Helper()
	report, err := dq.NewRunner(source, options...).Run(t.Context(), valueSuite(rule))
	require.NotNil(t, report, "%v", err)
	return report.Results[0]
}

type oneColumn[T any] struct {
	V T `db:"v"`
}

func sliceOf[T any](values ...T) dq.Source {
	rows := make([]oneColumn[T], len(values))
	for i, v := range values {
		rows[i].V = v
	}
	return dq.Slice(rows)
}

// cents gives a driver its amount as text, as decimal types do.
type cents int

func (c *cents) Value() (driver.Value, error) {
	switch {
	case *c == 0:
		return nil, nil
	case *c < 0:
		return nil, errors.New("overdrawn")
	}
	return decimal.New(int64(*c), -2).String(), nil
}

func TestGoTypesKeepTheirMeaning(t *testing.T) {
	type level int8
	type stamp time.Time
	d := decimal.RequireFromString
	noon := time.Date(2026, 1, 5, 12, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		source       dq.Source
		rule         rules.Rule
		metric, want string
	}{
		"nil pointer":         {sliceOf(new(1), nil), rules.NotNull("v"), "failed", "1"},
		"sql.NullString":      {sliceOf(sql.NullString{String: "x"}, sql.NullString{Valid: true}), rules.NotEmpty("v"), "skipped", "1"},
		"sql.Null":            {sliceOf(sql.Null[level]{V: 3, Valid: true}, sql.Null[level]{V: 9}), rules.Sum("v"), "value", "3"},
		"NullDecimal":         {sliceOf(decimal.NullDecimal{}, decimal.NewNullDecimal(d("1.5"))), rules.Count("v"), "value", "1"},
		"Valuer":              {sliceOf[cents](150, 0, 5), rules.Sum("v"), "value", "1.55"},
		"Valuer of NULL":      {sliceOf[cents](150, 0), rules.NotNull("v"), "failed", "1"},
		"nil bytes":           {sliceOf(nil, []byte{}, []byte("a"), []byte("a")), rules.Unique("v"), "distinct", "2"},
		"beyond 64 bits":      {sliceOf[int64](math.MaxInt64, math.MaxInt64, -1), rules.Sum("v"), "value", "18446744073709551613"},
		"below 64 bits":       {sliceOf[int64](math.MinInt64, -1), rules.Sum("v"), "value", "-9223372036854775809"},
		"uint64":              {sliceOf[uint64](math.MaxUint64, 1), rules.AtMost("v", math.MaxInt64), "failed", "1"},
		"exact decimals":      {sliceOf(d("0.1"), d("0.20"), decimal.Decimal{}), rules.Sum("v"), "value", "0.3"},
		"decimal scales":      {sliceOf(d("1.5"), d("1.50"), d("2")), rules.Unique("v"), "failed", "2"},
		"bound between steps": {sliceOf(d("1.0"), d("1.1"), d("1e1"), d("-1.0")), rules.Between("v", 1.05, 9.99), "passed", "1"},
		"listed decimals":     {sliceOf(d("1.50"), d("1.51"), d("3")), rules.In("v", 3, 1.5, 1.505), "passed", "2"},
		"float32 at a bound":  {sliceOf[float32](0.1), rules.AtMost("v", 0.1), "passed", "1"},
		"float32 in a map":    {dq.Slice([]map[string]any{{"v": float32(0.1)}}), rules.In("v", 0.1), "passed", "1"},
		"NaN and infinity":    {sliceOf(math.NaN(), math.Inf(1), 1), rules.AtLeast("v", 0), "failed", "2"},
		"NaN is not unlisted": {sliceOf(math.NaN(), 1), rules.NotIn("v", 2), "failed", "1"},
		"NaN in a sum":        {sliceOf(math.NaN(), 1), rules.Sum("v"), "value", "NaN"},
		"both zeros":          {sliceOf(0, math.Copysign(0, -1)), rules.Unique("v"), "distinct", "1"},
		"one instant":         {sliceOf(noon, noon.In(time.FixedZone("", 3600))), rules.Unique("v"), "distinct", "1"},
		"a date's whole day":  {sliceOf(noon, noon.Add(12*time.Hour)), rules.AtMost("v", expect.Date(2026, 1, 5)), "failed", "1"},
		"a type of time":      {sliceOf(stamp(noon)), rules.Max("v"), "value", "2026-01-05T12:00:00Z"},
		"times as text":       {sliceOf("2026-01-05 12:00", "soon"), rules.AtLeast("v", noon), "failed", "1"},
		"characters":          {sliceOf("数据", "abc"), rules.Length("v", 2, 2), "passed", "1"},
		"digits":              {sliceOf(12345, 123), rules.Matches("v", `\d{5}`), "passed", "1"},
		"booleans":            {sliceOf(true, true, false), rules.Avg("v").Named("share"), "rows", "3"},
		"json.Number":         {sliceOf[json.Number]("0.1", "0.2"), rules.Sum("v"), "value", "0.3"},
		"mixed numbers":       {sliceOf[any](1, 1.0, d("1.00"), "1"), rules.Unique("v"), "distinct", "2"},
		"text among numbers":  {sliceOf[any](1, "2", nil), rules.Positive("v"), "failed", "1"},
		"check character":     {sliceOf("11010519491231002X", "110105194912310021", ""), rules.Matches("v", rules.CNIDStrict), "passed", "1"},
		"large and close":     {sliceOf[int64](1<<62, 1<<62+2, 1<<62+4), rules.Stddev("v"), "value", "2"},
	} {
		t.Run(name, func(t *testing.T) {
			result := onValues(t, c.source, c.rule)
			assert.Equal(t, c.want, result.Metrics[c.metric].String(), result.Message)
		})
	}
}

func TestStructFieldsAreColumns(t *testing.T) {
	type audit struct {
		Author string `db:"author"`
		Name   string `db:"name"`
	}
	type Address struct{ City string }
	type person struct {
		audit
		*Address
		Name     string `db:"name,omitempty"`
		Password string `db:"-"`
		age      int
	}
	rows := []*person{{audit: audit{"ann", "hidden"}, Name: "bo", age: 3}, {Address: &Address{"Oslo"}}}
	result := onValues(t, dq.Slice(rows), rules.NotNull("city"), dq.WithFailingRows(dq.RowOptions{Limit: 5}))
	require.Len(t, result.FailingRows, 1)
	assert.Equal(t, `author="ann" City=NULL name="bo"`, result.FailingRows[0].String())

	assert.Contains(t, onValues(t, dq.Slice(append(rows, nil)), rules.RowCount()).Message, "row 3 is a nil pointer")
}

func TestValuesRefuseWhatTheyCannotCheck(t *testing.T) {
	for want, c := range map[string]struct {
		source dq.Source
		rule   rules.Rule
	}{
		"not_null can never fail on a Go string":    {sliceOf("a"), rules.NotNull("v").Weak()},
		"complete can never fail on a Go int":       {sliceOf(1), rules.Complete("v")},
		"not_empty can never fail":                  {sliceOf(1), rules.NotEmpty("v")},
		"embedded SQLite":                           {sliceOf(1), rules.SQLRows("SELECT 1")},
		"where: the function sqrt needs a database": {sliceOf(1), rules.Positive("v").Where("sqrt(v) <> 0")},
		"a row cannot be a int":                     {dq.Slice([]int{1}), rules.RowCount()},
		"no exported fields":                        {dq.Slice([]struct{ n int }{{1}}), rules.RowCount()},
		"the iterator is nil":                       {dq.Seq[oneColumn[int]](nil), rules.RowCount()},
	} {
		runner := dq.NewRunner(c.source)
		report, err := runner.Run(t.Context(), valueSuite(c.rule))
		assert.Nil(t, report, want)
		assert.ErrorIs(t, err, dq.ErrInvalid, want)
		assert.ErrorContains(t, runner.Validate(t.Context(), valueSuite(c.rule)), want)
	}
	onDatabase, _ := shopRunner(t)
	_, err := onDatabase.Run(t.Context(), valueSuite(rules.RowCount()))
	assert.ErrorContains(t, err, "give either a table or a query")
}

func TestAFaultyColumnIsOnlyItsOwnRulesError(t *testing.T) {
	report := measured(t, dq.NewRunner(sliceOf[cents](1, -1)), valueSuite(rules.Positive("v"), rules.RowCount(), rules.Positive("w")))
	assert.Equal(t, []dq.Status{dq.StatusError, dq.StatusPassed, dq.StatusError}, statusesOf(report))
	assert.Contains(t, report.Results[0].Message, `row 2, column "v": dq_test.cents.Value: overdrawn`)
}

func TestMapsHaveTheKeysOfAllRows(t *testing.T) {
	rows := []map[string]any{{"id": 1}, {"id": 2, "note": "x"}, nil}
	for name, source := range map[string]func() dq.Source{
		"slice":    func() dq.Source { return dq.Slice(rows) },
		"iterator": func() dq.Source { return dq.Seq(slices.Values(rows)) },
	} {
		assert.Equal(t, "2", onValues(t, source(), rules.NotNull("note")).Metrics["failed"].String(), name)
		assert.Equal(t, dq.StatusError, onValues(t, source(), rules.NotEmpty("ntoe")).Status, name)
	}
	schema := rules.Schema(map[string]rules.ColumnType{"id": rules.TypeInteger, "note": rules.TypeAny})
	assert.Equal(t, dq.StatusPassed, onValues(t, dq.Slice(rows), schema).Status)
	assert.Equal(t, dq.StatusError, onValues(t, dq.Seq(slices.Values(rows)), schema).Status)
	assert.Equal(t, dq.StatusNoData, onValues(t, dq.Slice(rows[:0]), rules.NotNull("id")).Status)
	assert.Equal(t, dq.StatusFailed, onValues(t, dq.Slice([]map[string]string{{"a": ""}}), rules.NotEmpty("a")).Status)
}

func TestReferencesBetweenValues(t *testing.T) {
	type node struct {
		ID     float64
		Parent *int
	}
	nodes := []node{{1, nil}, {2, new(1)}, {3, new(7)}}
	toSelf := rules.References("Parent").To("values", "ID")
	assert.Equal(t, "1", onValues(t, dq.Slice(nodes), toSelf).Metrics["failed"].String())
	assert.Contains(t, onValues(t, dq.Seq(slices.Values(nodes)), toSelf).Message, "cannot refer to itself")

	toOther := rules.References("Parent").To("parents", "ID")
	assert.Contains(t, onValues(t, dq.Slice(nodes), toOther).Message, `dq.WithSource("parents"`)
	both := valueSuite(toOther, rules.References("ID").To("parents", "Parent"))
	report := measured(t, dq.NewRunner(dq.Slice(nodes), dq.WithSource("parents", dq.Seq(slices.Values(nodes)))), both)
	assert.Equal(t, "1", report.Results[0].Metrics["failed"].String())
	assert.Equal(t, "2", report.Results[1].Metrics["failed"].String())
}

func TestValuesStopAtTheirLimits(t *testing.T) {
	runner := dq.NewRunner(sliceOf(1, 2, 3, 3), dq.WithLimits(dq.Limits{HeldValues: 2, Groups: 2}), dq.WithSource("all", sliceOf(1, 2, 3)))
	report := measured(t, runner, valueSuite(
		rules.Unique("v"), rules.Median("v"), rules.RowCount().GroupBy("v"), rules.References("v").To("all"), rules.Sum("v"),
	))
	for _, result := range report.Results[:4] {
		assert.Equal(t, dq.StatusError, result.Status, result.ID)
		assert.Contains(t, result.Message, "exceeds the limit")
	}
	assert.Equal(t, dq.StatusPassed, report.Results[4].Status)
}

func TestManyKeysAreCountedExactlyUpToTheLimit(t *testing.T) {
	const distinct, repeated = 50_001, 1_003
	keys := make([]int, distinct+repeated)
	for i := range keys {
		keys[i] = max(i-repeated, i%repeated) // The repeated keys come first, so the last key is a new one.
	}
	limit := func(held int) dq.Option { return dq.WithLimits(dq.Limits{HeldValues: held}) }
	for _, rule := range []rules.Rule{rules.Unique("v"), rules.DistinctCount("v")} {
		result := onValues(t, sliceOf(keys...), rule, limit(distinct))
		assert.Contains(t, []expect.Value{result.Metrics["distinct"], result.Metrics["value"]}, expect.ValueOf(distinct))
		assert.Equal(t, reason.LimitExceeded, onValues(t, sliceOf(keys...), rule, limit(distinct-1)).Reason)
	}
	assert.Equal(t, expect.ValueOf(repeated), onValues(t, sliceOf(keys...), rules.Unique("v")).Metrics["surplus"])
}

func TestAdviceOnGoValuesNeedsNoDatabase(t *testing.T) {
	runner := dq.NewRunner(dq.Slice([]map[string]any{{"a": "1", "b": 1}}))
	_, err := runner.Run(t.Context(), dq.Suite{Rules: []rules.Rule{rules.RowCount()}})
	assert.ErrorContains(t, err, "a suite on Go values or a file needs a name")

	suite := valueSuite(rules.Compare("a", "=", "b"), rules.Positive("a"))
	for _, result := range measured(t, runner, suite).Results {
		assert.Contains(t, result.Message, "read_as")
		assert.NotContains(t, result.Message, "query")
	}
	suite.ReadAs = map[string]string{"a": "integer"}
	_, err = runner.Run(t.Context(), suite)
	assert.NoError(t, err)
}
