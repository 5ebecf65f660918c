package dqtest

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/run/eval"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/internal/sqltype"
	"github.com/assay/assay/rules"
)

// Fixture is a set of tables in an embedded database. It exists until the test ends.
// For [Damage], you can also write a Fixture whose Source is your own database.
type Fixture struct {
	Source dq.Source
	DB     *sql.DB // for the code under test to read and write
}

// Table is the data of one table for [Load]. Create one with [Rows] or [CSV].
type Table struct {
	name  string
	read  func(context.Context, Table) (*content, error)
	types map[string]rules.ColumnType
	nulls []string
}

// content is a table as it will be stored.
type content struct {
	columns []string
	types   []rules.ColumnType
	rows    [][]any

	// These are set only for Go values.
	described *expr.Table
	hasFloats map[int]bool // by the position of the column; a decimal with a fraction counts too
}

// Rows returns a table of structs, pointers to structs, or maps. It has the columns of [dq.Slice], but each has
// only one name: the field's db tag, or else the field's name. So air_time does not find an AirTime without a tag.
func Rows[T any](name string, rows []T) Table {
	return Table{name: name, read: func(ctx context.Context, table Table) (*content, error) {
		data, err := eval.Slice(rows)
		if err != nil {
			return nil, err
		}
		return readValues(ctx, &eval.Engine{Data: data}, table)
	}}
}

// Types sets the types of the given columns. By default a column's type is inferred from its values.
// Use it for a code that has only digits, or for a time.Time that represents a date.
// A value that does not fit the type is kept, and fails comparisons.
func (t Table) Types(types map[string]rules.ColumnType) Table {
	t.types = maps.Clone(types)
	return t
}

// Load puts tables into a new embedded SQLite database. A name may have a schema, as in "sales.orders";
// the database then has a single connection. Columns of floats and decimals divide as fractions, so 15.0 / 2 is 7.5.
func Load(t testing.TB, tables ...Table) Fixture {
	t.Helper()
	db, err := sqlite.Open(":memory:")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() }) // it is in memory, so nothing is left to write
	d := &fixtureDialect{Dialect: sqlite.Dialect()}
	for _, table := range tables {
		switch c, err := table.load(t.Context(), db); {
		case err != nil:
			t.Fatalf("loading %s: %v", table.name, err)
		case c.described != nil:
			d.values = append(d.values, c.described)
		}
	}
	return Fixture{Source: dq.SQL(db, d), DB: db}
}

func (t Table) load(ctx context.Context, db *sql.DB) (*content, error) {
	if t.read == nil {
		return nil, errors.New("the table is the zero dqtest.Table; make one with Rows or CSV")
	}
	c, err := t.read(ctx, t)
	if err != nil {
		return nil, err
	}
	name, err := t.prepareName(ctx, db)
	if err != nil {
		return nil, err
	}
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	if err := c.store(ctx, tx, name); err != nil {
		return nil, errors.Join(err, tx.Rollback())
	}
	return c, tx.Commit()
}

func (c *content) store(ctx context.Context, tx *sql.Tx, name tableName) error {
	var final, whileLoading []string
	for i, typ := range c.prepareNumbers() {
		final = append(final, quote(c.columns[i])+" "+typ)
		if typ == sqltype.Mixed { // It would turn 15.0 into 15. It is needed later, to compare with a number in text.
			typ = ""
		}
		whileLoading = append(whileLoading, quote(c.columns[i])+" "+typ)
	}
	list := func(items []string) string { return " (" + strings.Join(items, ", ") + ")" }
	_, err := tx.ExecContext(ctx, "CREATE TABLE "+name.quoted()+list(whileLoading))
	insert := "INSERT INTO " + name.quoted() + " VALUES" + list(slices.Repeat([]string{"?"}, len(c.columns)))
	for i := 0; err == nil && i < len(c.rows); i++ {
		_, err = tx.ExecContext(ctx, insert, c.rows[i]...)
	}
	if err != nil || slices.Equal(final, whileLoading) {
		return err
	}
	return redefine(ctx, tx, name, list(final))
}

var declared = map[rules.ColumnType]string{
	rules.TypeText: "TEXT", rules.TypeInteger: "INTEGER", rules.TypeNumber: sqltype.Real, rules.TypeBoolean: "BOOLEAN",
	rules.TypeDate: "DATE", rules.TypeTimestamp: "TIMESTAMP", rules.TypeAny: "",
}

func quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

type tableName struct{ schema, table string }

func (n tableName) quoted() string { return quote(n.schema) + "." + quote(n.table) }

// prepareName reads the table's name, and creates its schema if needed.
func (t Table) prepareName(ctx context.Context, db *sql.DB) (tableName, error) {
	noParameters := func(string) (string, error) {
		return "", errors.New("a fixture's name cannot contain a parameter")
	}
	parts, err := sqltext.ParseName(t.name, noParameters)
	switch {
	case err != nil:
		return tableName{}, err
	case len(parts) == 1:
		return tableName{"main", parts[0].Name}, nil
	case len(parts) > 2:
		return tableName{}, errors.New("a name in SQLite has at most a schema and a table")
	}
	db.SetMaxOpenConns(1) // a schema is attached to one connection
	var known bool
	const countSchemas = "SELECT count(*) FROM pragma_database_list WHERE name = ? COLLATE NOCASE"
	err = db.QueryRowContext(ctx, countSchemas, parts[0].Name).Scan(&known)
	if err == nil && !known {
		_, err = db.ExecContext(ctx, "ATTACH ':memory:' AS "+quote(parts[0].Name))
	}
	return tableName{parts[0].Name, parts[1].Name}, err
}

// declare replaces the inferred types with those that the test gave.
func (c *content) declare(types map[string]rules.ColumnType) error {
	for _, name := range slices.Sorted(maps.Keys(types)) {
		i := slices.Index(c.columns, name)
		if i < 0 {
			return fmt.Errorf("there is no column %q to give a type; %s", name, nearest.Hint(name, c.columns))
		}
		what := phrase.New("the type of %s", name)
		if err := nearest.OneOf(what, types[name], slices.Sorted(maps.Keys(declared))...); err != nil {
			return err
		}
		c.types[i] = types[name]
	}
	return nil
}

func readValues(ctx context.Context, engine *eval.Engine, table Table) (*content, error) {
	described, err := engine.Describe(ctx, expr.Relation{Name: table.name})
	if err != nil || len(described.Columns) == 0 {
		return nil, errors.Join(err, errors.New("the maps have no keys to use as columns"))
	}
	c := &content{columns: expr.Names(described.Columns), described: described, hasFloats: map[int]bool{}}
	for _, column := range described.Columns {
		c.types = append(c.types, typeOf(column.Type))
	}
	if err := c.declare(table.types); err != nil {
		return nil, err
	}
	for row, err := range engine.Rows(ctx, measure.RowQuery{Scope: measure.Scope{Table: described}}) {
		if err != nil {
			return nil, err
		}
		cells := make([]any, len(row.Values))
		for i, v := range row.Values {
			cells[i] = stored(v, c.types[i])
			if _, isDouble := cells[i].(float64); isDouble || v.Type() == expect.TypeFloat {
				c.hasFloats[i] = true
			}
		}
		c.rows = append(c.rows, cells)
	}
	return c, nil
}

func typeOf(t dialect.Type) rules.ColumnType {
	switch t.Subtype {
	case dialect.TimeOfDay: // its text sorts in time order
		return rules.TypeText
	case dialect.Duration:
		return rules.TypeInteger
	}
	switch t.Kind {
	case dialect.Decimal, dialect.Float:
		return rules.TypeNumber
	case dialect.Instant:
		return rules.TypeTimestamp
	case dialect.Dynamic, dialect.Other:
		return rules.TypeAny
	}
	return rules.ColumnType(t.Kind)
}

// stored converts a value to the form that the driver needs.
func stored(v expect.Value, typ rules.ColumnType) any {
	text := v.String()
	switch v.Type() {
	case expect.TypeNull:
		return nil
	case expect.TypeBoolean:
		return text == "true"
	case expect.TypeInstant:
		t, _ := time.Parse(time.RFC3339Nano, text) // in its own zone
		if typ == rules.TypeDate {
			return t.Format(time.DateOnly)
		}
		return t
	case expect.TypeTimestamp:
		if typ == rules.TypeDate {
			return text[:len(time.DateOnly)]
		}
	case expect.TypeDuration: // in nanoseconds, as a driver stores a time.Duration
		seconds, _ := v.Decimal()
		return stored(expect.ValueOf(seconds.Shift(9)), typ)
	case expect.TypeNumber, expect.TypeFloat:
		// A float needs no integer to keep its digits.
		isDouble := v.Type() == expect.TypeFloat && typ == rules.TypeNumber
		if i, err := strconv.ParseInt(text, 10, 64); err == nil && !isDouble {
			return i
		}
		if f, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(f) { // SQLite would store NaN as NULL
			return f
		}
	}
	return text
}
