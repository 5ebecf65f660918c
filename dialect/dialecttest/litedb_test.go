package dialecttest_test

import (
	"testing"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dialect/sqlite"
)

// liteDB is an engine that is like SQLite, but has no regular expressions and no FILTER clause.
type liteDB struct{ dialect.Dialect }

func (d liteDB) Features() dialect.Features {
	f := d.Dialect.Features()
	f.Name, f.Regexp = "LiteDB", dialect.Regexp{} // patterns are then matched in Go
	return f
}

func (d liteDB) Render(o dialect.Operation) (string, error) {
	if o.Op == dialect.OpCountIf {
		return o.Format("count(CASE WHEN {0} THEN 1 END)"), nil
	}
	return d.Dialect.Render(o)
}

func TestLiteDB(t *testing.T) {
	db, err := sqlite.Open(":memory:")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	dialecttest.Run(t, dialecttest.Engine{
		Dialect: liteDB{sqlite.Dialect()},
		DB:      db,
		Types:   map[dialecttest.ColumnType]string{dialecttest.Instant: "TIMESTAMPTZ", dialecttest.WideDecimal: "", dialecttest.Single: ""},
	})
}
