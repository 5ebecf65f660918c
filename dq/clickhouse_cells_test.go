package dq_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"io"
	"math"
	"math/big"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/clickhouse"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// oneRow is a result with one row, or with no columns and no row.
type oneRow struct {
	types []string
	cells []driver.Value
}

func (r *oneRow) Close() error                            { return nil }
func (r *oneRow) Columns() []string                       { return []string{"a", "b"}[:len(r.types)] }
func (r *oneRow) ColumnTypeDatabaseTypeName(i int) string { return r.types[i] }

func (r *oneRow) Next(cells []driver.Value) error {
	if r.cells == nil {
		return io.EOF
	}
	copy(cells, r.cells)
	r.cells = nil
	return nil
}

// likeClickHouseGo has a table of one row, and gives its answer to the query of a rule.
type likeClickHouseGo struct {
	pointing
	answer oneRow
}

func (c likeClickHouseGo) Connect(context.Context) (driver.Conn, error) { return c, nil }

func (c likeClickHouseGo) QueryContext(_ context.Context, query string, _ []driver.NamedValue) (driver.Rows, error) {
	switch {
	case strings.HasPrefix(query, "DESCRIBE"):
		return &oneRow{[]string{"String", "String"}, []driver.Value{"id", "UInt8"}}, nil
	case strings.Contains(query, "asked"):
		return &c.answer, nil
	}
	return &oneRow{[]string{"UInt64"}, []driver.Value{uint64(1)}}, nil
}

func askClickHouseGo(t *testing.T, answer oneRow) dq.Result {
	db := sql.OpenDB(likeClickHouseGo{answer: answer})
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	suite := dq.Suite{Table: "t", Timezone: "UTC", Rules: []rules.Rule{rules.SQLValue("SELECT asked")}}
	report, err := dq.NewRunner(dq.SQL(db, clickhouse.Dialect())).Run(t.Context(), suite)
	require.NotNil(t, report, err)
	return report.Results[0]
}

// Each cell is what stdRows.Next and the column's Row method return in the source of clickhouse-go 2.51. Only a
// user's own query returns all of these types. Assay's statements return counts, floats and strings.
func TestTheCellsOfClickHouseGoAreValues(t *testing.T) {
	east := time.FixedZone("east", 8*60*60)
	for typ, c := range map[string]struct {
		cell driver.Value
		want string
	}{
		"Int8": {int8(-128), "-128"}, "Int16": {int16(-300), "-300"}, "Int32": {int32(-70000), "-70000"},
		"Int64": {int64(math.MinInt64), "-9223372036854775808"},
		"UInt8": {uint8(255), "255"}, "UInt16": {uint16(65535), "65535"}, "UInt32": {uint32(math.MaxUint32), "4294967295"},
		"UInt64":  {uint64(math.MaxUint64), "18446744073709551615"},
		"Int128":  {*new(big.Int).Lsh(big.NewInt(-1), 100), "-1267650600228229401496703205376"},
		"UInt256": {*new(big.Int).Lsh(big.NewInt(1), 130), "1361129467683753853853498429727072845824"},
		"Float32": {float32(0.1), "0.1"}, "BFloat16": {float32(1.5), "1.5"}, "Float64": {math.NaN(), "NaN"},
		"Decimal(38, 10)": {"12345678901234567890.0000000001", "12345678901234567890.0000000001"},
		"Bool":            {true, "1"},

		"String": {"007", "007"}, "FixedString(2)": {"ab", "ab"}, "Enum8('a' = 1)": {"a", "a"},
		"UUID": {"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"},
		"IPv4": {net.IPv4(10, 0, 0, 1).To4(), "10.0.0.1"}, "IPv6": {net.ParseIP("2001:db8::1"), "2001:db8::1"},

		"Date":                           {time.Date(2026, 1, 5, 0, 0, 0, 0, east), "2026-01-05"},
		"Date32":                         {time.Date(1900, 1, 1, 0, 0, 0, 0, time.UTC), "1900-01-01"},
		"DateTime":                       {time.Date(2026, 1, 5, 1, 2, 3, 0, east), "2026-01-04T17:02:03Z"},
		"DateTime64(9, 'Asia/Shanghai')": {time.Date(2026, 1, 5, 9, 0, 0, 1, east), "2026-01-05T01:00:00.000000001Z"},
		"Time":                           {570 * time.Minute, "09:30:00"},
		"Time64(3)":                      {1500 * time.Millisecond, "00:00:01.5"},
		"IntervalDay":                    {"2 Days", "2 Days"},

		"Nullable(Int32)": {int32(7), "7"}, "Nullable(Int64)": {nil, "NULL"}, "Nullable(Nothing)": {nil, "NULL"},
		"LowCardinality(String)":               {"a", "a"},
		"LowCardinality(Nullable(String))":     {new("a"), "a"},
		"LowCardinality(Nullable(UInt16))":     {new(uint16(7)), "7"},
		"SimpleAggregateFunction(sum, UInt64)": {uint64(7), "7"},

		"Array(Nullable(String))": {[]*string{new("a"), nil}, `["a" NULL]`},
		"Map(String, UInt8)":      {map[string]uint8{"k": 1}, `map["k":1]`},
		"Tuple(String, Int8)":     {[]any{"a", int8(1)}, `["a" 1]`},
	} {
		result := askClickHouseGo(t, oneRow{[]string{typ}, []driver.Value{c.cell}})
		assert.Equal(t, c.want, result.Metrics["value"].String(), "%s: %s", typ, result.Message)
	}
}

// Over HTTP, clickhouse-go gives no columns for a response that is empty.
func TestAResultWithoutColumnsIsAnError(t *testing.T) {
	result := askClickHouseGo(t, oneRow{})
	assert.Equal(t, dq.StatusError, result.Status)
	assert.Contains(t, result.Message, "no columns")
}
