package dq_test

import (
	"encoding/json"
	"io"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/suitefile"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/rules"
)

type author struct {
	Login   *string `json:"handle"`
	Manager *author
}

type line struct {
	Quantity int
	Tags     []string
}

type push struct {
	CustomerID int64
	Mail       string `json:"email_address,omitempty"`
	Code       string `gorm:"primaryKey;column:sku"`
	Weight     int    `parquet:"grams,optional"`
	Actor      *author
	Lines      []line
	Labels     map[string]string
	Raw        json.RawMessage
}

func pushes() []push {
	return []push{
		{
			1, "a@b.co", "x", 5, &author{Login: new("ann"), Manager: &author{Login: new("bo")}},
			[]line{{1, []string{"a"}}, {0, []string{"b", ""}}}, map[string]string{"env": "prod"}, []byte(`{"n": 1}`),
		},
		{2, "", "x", -1, &author{}, []line{}, nil, []byte(`{"n": "one"}`)},
		{3, "c", "y", 7, nil, nil, map[string]string{}, []byte(`{"n":`)},
	}
}

func TestStructsAnswerToTheirTagsAndPaths(t *testing.T) {
	source := dq.Slice(pushes())
	assertValueCases(t, map[string]valueCase{
		"underscores":          {source, rules.Sum("customer_id"), "value=6"},
		"a json tag":           {source, rules.NotEmpty("email_address"), "failed=1"},
		"a gorm tag":           {source, rules.Unique("SKU"), "failed=2"},
		"a parquet tag":        {source, rules.Positive("grams"), "failed=1"},
		"a nested tag":         {source, rules.NotNull("actor.handle"), "failed=2"},
		"a type inside itself": {source, rules.In("actor.manager.login", "bo"), "passed=1"},
		"a misspelt field":     {source, rules.NotNull("actor.logni"), `did you mean "Login"`},
		"a map":                {source, rules.NotNull("labels.env"), "failed=2"},
		"a misspelt key":       {source, rules.NotEmpty("labels.evn"), "no row in scope has that path"},
		"items":                {source, rules.Positive("lines[*].quantity"), "skipped=2"},
		"items of items":       {source, rules.NotEmpty("lines[*].tags[*]"), "failed=1"},
		"an inverted rule":     {source, rules.Zero("lines[*].quantity").PassRate(expect.Equal(0)), "passed=1"},
		"an empty list":        {source, rules.NotEmpty("lines"), "failed=1"},
		"items in a sum":       {source, rules.Sum("lines[*].quantity"), "only a row rule"},
		"a list without [*]":   {source, rules.Positive("lines.quantity"), "write Lines[*].quantity"},
		"raw JSON":             {source, rules.Positive("raw.n"), "failed=2"},
		"a path in a where":    {source, rules.Sum("grams").Where("actor.login is null"), "value=6"},
	})
}

func TestANameThatTwoFieldsAnswerToIsAnError(t *testing.T) {
	type twins struct{ UserID, User_ID int } //nolint:revive,staticcheck // The clash is the point.
	assert.Contains(t, onValues(t, dq.Slice([]twins{{}}), rules.Sum("use_rid")).Message, "could be several columns")
}

func TestAMaskHidesAFieldByAnyOfItsNames(t *testing.T) {
	masks := dq.WithFailingRows(dq.RowOptions{
		Limit: 1, Columns: []string{"mail", "actor", "labels.env"}, Mask: []string{"email_address", "actor.handle", "labels"},
	})
	result := onValues(t, dq.Slice(pushes()), rules.Negative("customer_id"), masks)
	assert.Equal(t, `Mail="***" Actor="***" Labels.env="***"`, result.FailingRows[0].String())
}

func TestAMaskedPathHidesTheSameFieldUnderAnotherName(t *testing.T) {
	for _, mask := range []string{"actor.handle", "actor.logni", "Actor"} {
		masks := dq.WithFailingRows(dq.RowOptions{Limit: 1, Columns: []string{"actor.login"}, Mask: []string{mask}})
		result := onValues(t, dq.Slice(pushes()), rules.Negative("customer_id"), masks)
		assert.Equal(t, `Actor.Login="***"`, result.FailingRows[0].String(), mask)
	}
	masks := dq.WithFailingRows(dq.RowOptions{Limit: 1, Mask: []string{"actro.handle"}})
	assert.Empty(t, onValues(t, dq.Slice(pushes()), rules.Negative("customer_id"), masks).FailingRows)
}

func TestAnInvertedRuleDoesNotExcuseWhatItCannotRead(t *testing.T) {
	source := sliceOf(`{"n": 1, "s": "a"}`, `{"n": "-5", "s": [1]}`, `{"n":`, `{}`)
	never := expect.Equal(0)
	assertValueCases(t, map[string]valueCase{
		"a sign":       {source, rules.Negative("v.n").PassRate(never), "passed=2"},
		"a range":      {source, rules.Between("v.n", -9, 0).PassRate(never), "passed=2"},
		"a list":       {source, rules.In("v.s", "b").PassRate(never), "passed=2"},
		"a pattern":    {source, rules.Matches("v.s", "b").PassRate(never), "passed=2"},
		"a comparison": {source, rules.Compare("v.n", "<", "v.s").PassRate(never), "passed=3"},
		"a condition":  {source, rules.Satisfies("v.n < 0").PassRate(never), "passed=2"},
	})
}

func TestPathsGoIntoBytesAndMapsOfAnyKey(t *testing.T) {
	assertValueCases(t, map[string]valueCase{
		"bytes":        {sliceOf([]byte(`{"n": 1}`), []byte(`{"n": -1}`), []byte(`{`), nil), rules.Positive("v.n"), "failed=2"},
		"a map of any": {sliceOf(map[any]any{"n": -1, 2: 3}, map[any]any{"n": 1}), rules.Positive("v.n"), "failed=1"},
	})
}

func TestAFunctionTakesTheRowThatAPointerPointsTo(t *testing.T) {
	rule := rules.Func("small", func(l line) bool { return l.Quantity < 5 })
	assertValueCases(t, map[string]valueCase{"": {dq.Slice([]*line{{Quantity: 1}, {Quantity: 7}}), rule, "failed=1"}})
}

func TestACheckerTurnsAPanicIntoAnError(t *testing.T) {
	suite := valueSuite(rules.Func("tagged", func(l line) bool { return l.Tags[0] != "" }))
	checker, err := dq.NewChecker[line](t.Context(), suite)
	require.NoError(t, err)
	verdict, err := checker.Check(line{})
	require.ErrorContains(t, err, "panicked")
	assert.Equal(t, dq.StatusError, verdict.Status)
	verdict, err = checker.Check(line{Tags: []string{"a"}})
	require.NoError(t, err)
	assert.Equal(t, dq.StatusPassed, verdict.Status)
}

func TestSameRowsPairsFieldsWithColumns(t *testing.T) {
	type flat struct{ CustomerID, OrderTotal int }
	table := dq.Slice([]map[string]any{{"customer_id": 1, "order_total": 6}})
	rule := rules.SameRows(rules.Target{Table: "t"}, "customer_id").Columns("*")
	result := onValues(t, dq.Slice([]flat{{1, 5}}), rule, dq.WithSource("t", table))
	assert.Equal(t, expect.ValueOf(1), result.Metrics["changed"], result.Message)
	assert.Empty(t, result.Notes)
}

func TestTrustTypesPassesOnlyWhatATypeGuarantees(t *testing.T) {
	for _, rule := range []rules.Rule{rules.NotNull("sku"), rules.NotEmpty("grams"), rules.Complete("customer_id")} {
		result := onValues(t, dq.Slice(pushes()), rule, dq.TrustTypes())
		assert.Equal(t, expect.ValueOf(3), result.Metrics["passed"], result.Message)
		assert.Equal(t, reason.GuaranteedByType, result.NoteCauses[0].Reason)
	}
	assert.Equal(t, dq.StatusNoData, onValues(t, dq.Slice([]push{}), rules.NotNull("sku"), dq.TrustTypes()).Status)
	_, err := dq.NewRunner(dq.Slice(pushes()), dq.TrustTypes()).Run(t.Context(), valueSuite(rules.NotEmpty("labels")))
	assert.ErrorIs(t, err, dq.ErrInvalid, "a map can be empty")
}

func TestAKeyWithADotWinsOverAPath(t *testing.T) {
	rows := []map[string]any{{"a.b": 1, "a": map[string]any{"b": 10}}, {"a": map[string]any{"b": 100}}}
	assert.Equal(t, "1", onValues(t, dq.Slice(rows), rules.Sum("a.b")).Metrics["value"].String())
	assert.Equal(t, "101", onValues(t, dq.Seq(slices.Values(rows)), rules.Sum("a.b")).Metrics["value"].String())
	assert.Equal(t, reason.MissingColumn, onValues(t, dq.Seq(slices.Values(rows)), rules.Sum("x.b")).Reason)
}

func TestAConditionNeverHidesAValueOfTheWrongType(t *testing.T) {
	source := dq.Slice([]map[string]any{{"n": 1, "id": 1}, {"n": "many", "id": 2}, {"n": -1, "id": 3}, {"id": 4}})
	assertValueCases(t, map[string]valueCase{
		"satisfies":        {source, rules.Satisfies("n > 0"), "failed=2"},
		"negated":          {source, rules.Satisfies("not (n < 0)"), "failed=2"},
		"not evaluated":    {source, rules.Satisfies("id = 2 or n <> 0"), "failed=0"},
		"a row rule":       {source, rules.Positive("id").Where("n > 0"), "failed=1"},
		"a key":            {source, rules.Unique("id").Where("n > 0"), "failed=1"},
		"an aggregate":     {source, rules.RowCount().Where("n > 0"), "value=NaN"},
		"a comparison":     {source, rules.SameAggregate(rules.Sum("id").Where("n > 0"), rules.Target{Table: "values"}), "cannot read"},
		"division by zero": {source, rules.Satisfies("1 / (id - 4) < 1"), "row 4: division by zero"},
		"fixed types":      {sliceOf("5"), rules.Satisfies("v > 1"), "cannot be compared"},
		"a misspelt name":  {source, rules.Satisfies("idd > 0"), `did you mean "id"`},
	})
}

func TestConditionsSeeParametersAndValuesAsRead(t *testing.T) {
	type row struct{ Day, Price, Shop string }
	suite := valueSuite(rules.Sum("price").Where("price > 9.5 and shop in (${shops}) and shop like '${shop}%'"))
	suite.Where = "day = ${DATE} -- only today"
	suite.ReadAs = map[string]string{"day": "dd/MM/yyyy", "price": "number"}
	suite.Params = map[string]any{"shops": []string{"o'k", "o'x"}, "shop": "o'k"}
	rows := []row{{"05/01/2026", "10", "o'k"}, {"05/01/2026", "9", "o'k"}, {"04/01/2026", "20", "o'k"}, {"05/01/2026", "40", "o'x"}}
	report, err := dq.NewRunner(dq.Slice(rows)).Run(t.Context(), suite, dq.On("2026-01-05"))
	require.NoError(t, err)
	assert.Equal(t, expect.ValueOf(10), report.Results[0].Metrics["value"])
}

func TestReadAsRefusesMistakes(t *testing.T) {
	runner := dq.NewRunner(sliceOf("202601"))
	suite := valueSuite(rules.RowCount())
	suite.ReadAs = map[string]string{"v": "numbr"}
	assert.ErrorContains(t, suite.Validate(), `did you mean "number"`)
	suite.ReadAs = map[string]string{"w": "number"}
	assert.Equal(t, reason.MissingColumn, measured(t, runner, suite).Results[0].Reason)
	suite.ReadAs, suite.TimeColumn = map[string]string{"v": "yyyyMM"}, "v"
	assert.Contains(t, measured(t, runner, suite).Results[0].Message, "cannot pick a period of 1d")
}

func TestAGoFunctionRunsOnlyOnItsOwnRows(t *testing.T) {
	isHeavy := rules.Func("heavy", func(p push) bool { return p.Weight > 5 })
	assertValueCases(t, map[string]valueCase{
		"a value":      {dq.Slice(pushes()), isHeavy, "failed=2"},
		"a pointer":    {dq.Slice(pushes()), rules.Func("f", func(p *push) bool { return p.Actor != nil }), "failed=1"},
		"with a where": {dq.Slice(pushes()), isHeavy.Where("sku = 'y'"), "failed=0"},
		"another type": {sliceOf(1), isHeavy, "the rows are of the type"},
		"a panic":      {dq.Slice(pushes()), rules.Func("f", func(p push) bool { return p.Lines[0].Quantity > 0 }), "row 2 panicked"},
	})
	assert.ErrorContains(t, valueSuite(rules.Func[push]("f", nil)).Validate(), "needs a Go function")
	onDatabase, _ := shopRunner(t)
	_, err := onDatabase.Run(t.Context(), dq.Suite{Table: "orders", Rules: []rules.Rule{isHeavy}})
	assert.ErrorContains(t, err, "cannot run in a database")
	err = suitefile.File{Suites: []dq.Suite{valueSuite(isHeavy)}}.WriteYAML(io.Discard)
	assert.ErrorContains(t, err, "cannot be written to a file")
}

func TestAMisspeltNameInReadAsIsFoundAmongTheKeysOfMaps(t *testing.T) {
	runner := dq.NewRunner(dq.Slice([]map[string]any{{"price": "-1", "payload": map[string]any{"n": "1"}}}))
	run := func(readAs map[string]string, timeColumn string) dq.Result {
		suite := dq.Suite{Name: "s", TimeColumn: timeColumn, ReadAs: readAs, Rules: []rules.Rule{rules.RowCount()}}
		return measured(t, runner, suite).Results[0]
	}
	assert.Contains(t, run(map[string]string{"prise": "number"}, "").Message, `did you mean "price"`)
	assert.Contains(t, run(map[string]string{"paylod.n": "number"}, "").Message, `did you mean "payload"`)
	assert.Equal(t, reason.MissingColumn, run(map[string]string{"day": "date"}, "day").Reason)
	for _, readAs := range []map[string]string{{"coupon": "text"}, {"prices": "any"}, {"prices": "text", "price": "any"}} {
		assert.Equal(t, dq.StatusPassed, run(readAs, "").Status, readAs)
	}
}
