package workbook_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/workbook"
	"github.com/assay/assay/rules"
)

func onSQLite(t *testing.T, options ...dq.Option) workbook.Option {
	db, err := sqlite.Open(":memory:")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	_, err = db.ExecContext(t.Context(), `CREATE TABLE orders (id integer, amount real, status text, shop_id integer);
		CREATE TABLE shops (id integer, name text)`)
	require.NoError(t, err)
	runner := dq.NewRunner(dq.SQL(db, sqlite.Dialect()), options...)
	return workbook.WithValidation(func(s dq.Suite) error { return runner.Validate(t.Context(), s) })
}

func TestTheDatabaseFindsMistakesInTheirCells(t *testing.T) {
	const hint = "; the SQL has curly quotes or full-width punctuation "
	validation := onSQLite(t)
	for _, c := range []struct {
		lines []string
		want  map[string]string // a pattern for the message, by cell
	}{
		{[]string{"table¦column¦kind", "orders¦amout¦not_null", "orders¦amout¦positive"}, map[string]string{"B2": `did you mean "amount"`, "B3": "no column"}},
		{[]string{"table¦column¦kind", "orders¦status¦sum"}, map[string]string{"B2": "status"}},
		{[]string{"table¦kind¦group_by", "orders¦row_count¦shop"}, map[string]string{"C2": "no column"}},
		{[]string{"table¦column¦kind¦op¦other", "orders¦id¦compare¦<¦di"}, map[string]string{"E2": "no column"}},
		{[]string{"kind¦column¦table", "not_null¦id¦order"}, map[string]string{"C2": "no such table"}},
		{[]string{"kind¦column¦table¦suite.where", "not_null¦id¦order¦id > 0", "unique¦id¦order"}, map[string]string{"C2": "no such table"}},
		{[]string{"suite¦kind¦query", "q¦row_count¦select id，amount from orders"}, map[string]string{"C2": hint + `\(，\)`}},
		{[]string{"table¦kind¦time_column", "orders¦row_count¦day"}, map[string]string{"C2": "no column"}},
		{[]string{"table¦kind¦suite.group_by", "orders¦row_count¦shop"}, map[string]string{"C2": "no column"}},
		{[]string{"table¦kind¦where¦suite.where", "orders¦row_count¦id > 0¦status = “paid”"}, map[string]string{"D2": hint}},
		{[]string{
			"table¦kind¦sql¦where¦suite.where",
			"orders¦satisfies¦amount > 0¦status = ‘paid’¦id > 0",
			"orders¦satisfies¦amount ＞ 0¦status = '（全）'",
			"orders¦satisfies¦amout > 0 or status = '，'",
			"orders¦sql_rows¦select * from ordres¦id > 1",
			"orders¦satisfies¦amount > 1",
		}, map[string]string{
			"D2": `no such column: ‘paid’.*` + hint + `\(‘ ’\)`, "C3": hint + `\(＞\)`, "C4": "no such column: amout[^;]*$", "C5": "no such table",
		}},
		{[]string{
			"table¦column¦kind¦to.table¦to.columns¦to.where",
			"orders¦shop_id¦references¦shop¦id",
			"orders¦shop_id¦references¦shops¦shop_id",
			"orders¦shop_id¦references¦shops¦id¦title <> ''",
			"orders¦name¦references¦shops¦name",
		}, map[string]string{"D2": "no such table", "E3": "shops has no column", "F4": "title", "B5": "orders has no column"}},
		{[]string{"suite.matching.names¦column¦kind", "*s¦id¦not_null", "*s¦name¦not_null"}, map[string]string{"B3": "orders has no column"}},
		{[]string{"table¦column¦kind¦min¦max", "orders¦id¦uniqe", "orders¦id¦between¦9¦1", "orders¦di¦unique"}, map[string]string{
			"C2": "no kind", "E3": "is above", "B4": "no column",
		}},
	} {
		e := refused(t, sheetOf(t, c.lines...).bytes(), validation)
		assert.Len(t, e.Mistakes, len(c.want), e.Error())
		for _, m := range e.Mistakes {
			if assert.Contains(t, c.want, m.Cell, e.Error()) {
				assert.Regexp(t, c.want[m.Cell], m.Message)
			}
		}
	}
	valid := sheetOf(t, "table¦column¦kind", "orders¦id¦unique").bytes()
	assert.Equal(t, read(t, valid), read(t, valid, validation))
}

func TestTheDatabasesMistakesAreAnnotatedInTheAuthorsLanguage(t *testing.T) {
	data := sheetOf(t, "表名¦规则类型¦过滤条件", "orders¦行数¦status = ‘已付’").bytes()
	for _, l := range []dq.Language{dq.English, dq.Chinese} {
		validation := onSQLite(t, dq.WithLanguage(l))
		assert.ErrorContains(t, refused(t, data, validation), "curly quotes")
		assert.Regexp(t, "no such column: ‘已付’.*SQL 中有中文引号或全角标点（‘ ’）", open(t, annotated(t, data, validation)).notes("Sheet1")["C2"])
	}
}

func TestAnyOtherErrorOfAValidationIsReturnedAsItIs(t *testing.T) {
	data := sheetOf(t, "table¦column¦kind", "t¦a¦unique", "u¦a¦unique").bytes()
	invalid := dq.Suite{}.Validate()
	for _, want := range []error{
		dq.ErrUnavailable, errors.Join(invalid, context.Canceled), &dq.InvalidError{},
		fmt.Errorf("checking: %w", errors.Join(invalid, dq.ErrUnavailable)),
	} {
		calls := 0
		f, err := workbook.Read(bytes.NewReader(data), workbook.WithValidation(func(dq.Suite) error {
			calls++
			return want
		}))
		assert.Same(t, want, err)
		assert.Zero(t, f)
		assert.Equal(t, 1, calls)
	}
}

func TestOnlyValidSuitesAreValidated(t *testing.T) {
	var got []dq.Suite
	data := sheetOf(t, "table¦column¦kind¦timezone", "t¦a¦unique¦Mars/Base", "u¦a¦uniqe", "v¦a¦unique", "v¦¦sum").bytes()
	e := refused(t, data, workbook.WithValidation(func(s dq.Suite) error {
		got = append(got, s)
		return nil
	}))
	assert.Len(t, e.Mistakes, 3)
	assert.Equal(t, []dq.Suite{{Table: "v", Rules: []rules.Rule{rules.Unique("a").Spec()}}}, got)
}
