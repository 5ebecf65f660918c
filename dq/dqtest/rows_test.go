package dqtest_test

import (
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/dqtest"
)

type (
	record  = map[string]any
	records = []record
	person  struct {
		ID   int     `db:"id"`
		Name *string `db:"name"`
	}
)

func rowsFailure[G, W any](got []G, want []W, key ...string) string {
	return failureOf(func(t testing.TB) { dqtest.RequireRows(t, got, want, key...) })
}

func TestEqualRowsPassInAnyOrder(t *testing.T) {
	got := []person{{2, nil}, {1, new("ann")}, {2, nil}}
	for _, key := range [][]string{nil, {"id"}, {"NAME"}, {"id", "name"}} {
		assert.Empty(t, rowsFailure(got, []person{got[1], got[0], got[2]}, key...), key)
		assert.Empty(t, rowsFailure(got, records{{"ID": 1.0, "name": "ann"}, {"ID": 2}, {"ID": 2, "name": nil}}, key...), key)
		assert.Empty(t, rowsFailure([]person(nil), []person{}, key...), key)
		assert.Empty(t, rowsFailure([]person{}, records{}, key...), key)
		assert.Empty(t, rowsFailure(records{}, records{}, key...), key)
	}
}

func TestEveryDifferenceInRowsFails(t *testing.T) {
	one := []person{{1, nil}}
	for _, key := range [][]string{nil, {"id"}} {
		for _, c := range [][2]string{
			{rowsFailure([]person{{1, nil}, {1, nil}}, one, key...), "1 unexpected\nROW         id  name\nunexpected  1   NULL"},
			{rowsFailure([]person{}, one, key...), "1 missing\nROW      id  name\nmissing  1   NULL"},
			{rowsFailure(records{}, one, key...), "1 missing\nROW      id  name\nmissing  1   NULL"},
			{rowsFailure(one, records{}, key...), "1 unexpected\nROW         id  name\nunexpected  1   NULL"},
			{rowsFailure(records{{}}, records{}, key...), "1 unexpected"},
			{rowsFailure(one, records{{"id": 1}}, key...), `the columns differ: unexpected ["name"]`},
			{rowsFailure(one, records{{"id": 1, "nick": nil}}, key...), `missing ["nick"], unexpected ["name"]`},
			{rowsFailure(records{{"id": 1}}, records{{"id": 1, "ID": 2}}, key...), `missing ["ID"]`},
			{rowsFailure([]person{}, []struct{ ID int }{}, key...), `unexpected ["name"]`},
			{rowsFailure([]int{1}, []int{1}, key...), "comparing the rows: got: "},
			{rowsFailure([]*person{nil}, one, key...), "comparing the rows: "},
		} {
			assert.Contains(t, c[0], c[1], key)
		}
	}
	assert.Contains(t, rowsFailure(one, one, "idd"), `did you mean "id"`)
	assert.Equal(t, "rows_test.go", runFakeTest(func(t testing.TB) { dqtest.RequireRows(t, one, records{}) }).file)
}

func TestValuesThatLookAlikeDiffer(t *testing.T) {
	type inner struct{ A, B string }
	at := time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)
	for _, pair := range [][2]any{
		{nil, ""}, {nil, "NULL"}, {nil, 0}, {"a", "A"}, {"a", "a "}, {1, "1"}, {true, "true"}, {math.NaN(), "x"},
		{int64(1 << 60), int64(1<<60 + 1)}, {0.1, decimal.RequireFromString("0.10000000000000000001")},
		{at, at.Add(1)}, {[]string{"a b"}, []string{"a", "b"}}, {[]any{1}, []any{"1"}}, {inner{"a ", ""}, inner{"a", " "}},
		{[]byte{0xff}, []byte{0xfe}}, {[]*int{new(1)}, []*int{new(2)}},
	} {
		got, want := records{{"id": 1, "v": pair[0]}}, records{{"id": 1, "v": pair[1]}}
		assert.NotEmpty(t, rowsFailure(got, want), "%#v", pair)
		assert.NotEmpty(t, rowsFailure(want, got, "id"), "%#v", pair)
		assert.Empty(t, rowsFailure(got, got), "%#v", pair)
		assert.NotEmpty(t, rowsFailure(got, []struct{ ID, V any }{{1, pair[1]}}), "%#v", pair)
	}
	assert.Empty(t, rowsFailure(records{{"v": []*int{new(1)}}}, records{{"v": []*int{new(1)}}}))
}

func TestALongDifferenceSaysHowManyMoreThereAre(t *testing.T) {
	many := make([]person, 25)
	for _, failure := range []string{rowsFailure(many, []person{}), rowsFailure(many, records{})} {
		assert.Equal(t, "the rows differ: 25 unexpected\nROW         id  name\n"+
			strings.Repeat("unexpected  0   NULL\n", 10)+"and 15 more", failure)
	}
}

func TestAQueryIsComparedWithRows(t *testing.T) {
	people := []person{{1, new("ann")}, {2, nil}}
	fixture := dqtest.Load(t, dqtest.Rows("people", people))
	failure := func(source dq.Source, query string) string {
		return failureOf(func(t testing.TB) { dqtest.RequireQuery(t, source, query, people, "id") })
	}
	assert.Empty(t, failure(fixture.Source, "SELECT name, id + 0 AS id FROM people ORDER BY 2 DESC;"))
	for query, want := range map[string]string{
		"SELECT id, upper(name) AS name FROM people": `changed  1   "ANN" (want "ann")`,
		"SELECT * FROM people WHERE id > 2":          "2 missing",
		"SELECT id || '' AS id, name FROM people":    `got has "1" in the column "id", whose type in want is integer`,
		"SELECT id, id + 0 AS name FROM people":      `got has 1 in the column "name", whose type in want is text`,
		"SELECT id FROM people":                      `missing ["name"]`,
		"SELECT *, 0 AS id FROM people":              "the columns differ",
		"SELECT * FROM persons":                      "no such table",
		"":                                           "give either a table or a query",
	} {
		assert.Contains(t, failure(fixture.Source, query), want, query)
	}
	assert.Contains(t, failure(dq.Slice(people), "SELECT 1"), "not a database")
	assert.Contains(t, failure(dq.Source{}, "SELECT 1"), "the zero dq.Source")
}

// message has the shape of a generated protocol buffer.
type message struct {
	state     *int
	sizeCache int32
	ID        int
}

func (*message) ProtoReflect() {}

func TestFieldsThatAreNoColumnsAreRefused(t *testing.T) {
	type (
		cents int
		Base  struct{ ID int }
		Money struct{ cents int }
		total struct {
			ID  int
			sum int
		}
		wrapper struct {
			*message
			state int
		}
		embedsNumber struct {
			ID int
			cents
		}
		embedsMoney struct {
			ID int
			Money
		}
		shadows struct {
			Base
			ID int
		}
	)
	const advice = `is not exported, so it cannot be compared; export it, or leave it out with the tag db:"-"`
	assert.Contains(t, rowsFailure([]total{{1, 1}}, []total{{1, 2}}), "got: the field sum "+advice)
	assert.Contains(t, rowsFailure([]Base{{1}}, []*total{{1, 2}}), "want: the field sum "+advice)
	assert.Contains(t, rowsFailure([]Base{{1}}, []embedsNumber{{1, 2}}), "the field cents "+advice)
	assert.Contains(t, rowsFailure([]Base{{1}}, []embedsMoney{{1, Money{2}}}), "a db tag on the embedded Money")
	assert.Contains(t, rowsFailure([]Base{{1}}, []wrapper{{&message{ID: 1}, 2}}), "the field state "+advice)
	assert.Contains(t, rowsFailure([]Base{{1}}, []shadows{{Base{2}, 1}}), "the field Base.ID is hidden")
	assert.Contains(t, failureOf(func(t testing.TB) {
		dqtest.RequireQuery(t, dqtest.Load(t).Source, "SELECT 1 AS id", []total{{1, 2}})
	}), "want: the field sum "+advice)

	assert.Contains(t, rowsFailure(records{{"v": wrapper{state: 1}}}, records{{"v": wrapper{state: 2}}}), "the rows differ")
	type namesMoney struct {
		Money `db:"money"`
	}
	assert.Contains(t, rowsFailure([]namesMoney{{Money{1}}}, []namesMoney{{Money{2}}}), "the rows differ")
}

func TestFieldsWithoutDataAreIgnored(t *testing.T) {
	type event struct {
		time.Time
		sync.Mutex
		_      int
		noCopy struct{}
		lock   *sync.RWMutex
		cache  int `db:"-"`
	}
	at := time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)
	got := []*event{{Time: at, cache: 1, noCopy: struct{}{}, lock: new(sync.RWMutex)}}
	assert.Empty(t, rowsFailure(got, []*event{{Time: at}}))
	assert.Contains(t, rowsFailure(got, []*event{{Time: at.Add(1)}}), "the rows differ")

	used := &message{state: new(1), sizeCache: 2, ID: 1}
	assert.Empty(t, rowsFailure([]*message{used}, []*message{{ID: 1}}))
	assert.Empty(t, rowsFailure(records{{"v": used}}, records{{"v": &message{ID: 1}}}))
	assert.Contains(t, rowsFailure([]*message{used}, []*message{{ID: 2}}), "the rows differ")
}

func TestTypesThatCannotBeComparedAreNamedByTheirSides(t *testing.T) {
	const want = `comparing the rows: the type of the column "id" is text in got, and integer in want; convert one of them`
	assert.Equal(t, want, rowsFailure(records{{"id": "1"}}, records{{"id": 1}}))
	assert.Equal(t, want, failureOf(func(t testing.TB) {
		fixture := dqtest.Load(t, dqtest.Rows("codes", records{{"id": "1"}}))
		dqtest.RequireQuery(t, fixture.Source, "SELECT id FROM codes", []struct{ ID int }{{1}}, "id")
	}))
}
