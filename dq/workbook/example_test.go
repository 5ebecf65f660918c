package workbook_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/workbook"
	"github.com/assay/assay/rules"
)

func Example() {
	suite := dq.Suite{Table: "orders", Rules: []rules.Rule{
		rules.Unique("order_no"),
		rules.In("status", "new", "paid").Weak(),
	}}

	var xlsx bytes.Buffer
	if err := (workbook.File{Suites: []dq.Suite{suite}}).Write(&xlsx); err != nil {
		log.Fatal(err)
	}
	file, err := workbook.Read(&xlsx)
	if err != nil {
		log.Fatal(err)
	}

	for _, rule := range file.Suites[0].Rules {
		fmt.Println(rule.Spec().Kind, rule.Spec().Columns)
	}
	// Output:
	// unique [order_no]
	// in [status]
}

func ExampleWriteBlank() {
	var xlsx bytes.Buffer
	if err := workbook.WriteBlank(&xlsx, workbook.WithLanguage(workbook.Chinese)); err != nil {
		log.Fatal(err)
	}

	opened, err := excelize.OpenReader(&xlsx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(opened.GetSheetList())
	// Output: [规则 规则集 定义 示例 规则类型说明 填写说明]
}

func ExampleWithValidation() {
	ctx := context.Background()
	db, err := sqlite.Open(":memory:")
	if err == nil {
		_, err = db.ExecContext(ctx, "CREATE TABLE orders (id integer, amount real)")
	}
	if err != nil {
		log.Fatal(err)
	}
	runner := dq.NewRunner(dq.SQL(db, sqlite.Dialect()))
	upload := strings.NewReader("table,column,kind\norders,id,uniqe\norders,amout,positive\n")

	_, err = workbook.Read(upload, workbook.WithValidation(func(suite dq.Suite) error {
		return runner.Validate(ctx, suite)
	}))

	fmt.Println(err)
	// Output:
	// CSV!C2: there is no kind "uniqe"; did you mean "unique"?
	// CSV!B3: orders has no column "amout"; did you mean "amount"?
}

func ExampleRead_remarks() {
	file, err := workbook.Read(strings.NewReader("表名,字段,规则类型,备注\norders,id,唯一,财务要求\n"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(file.Suites[0].Rules[0].Spec().Remarks)
	// Output: map[备注:财务要求]
}

func ExampleError_Annotate() {
	typed := excelize.NewFile()
	for i, row := range [][]any{
		{"Table", "Column", "Kind", "Values"},
		{"users", "email", "uniqe"},
		{"users", "id_card", "not in", 110101199003071234},
	} {
		if err := typed.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row); err != nil {
			log.Fatal(err)
		}
	}
	upload, _ := typed.WriteToBuffer()

	var annotated bytes.Buffer
	_, err := workbook.Read(upload)
	if invalid, ok := errors.AsType[*workbook.Error](err); ok {
		fmt.Println(invalid)
		err = invalid.Annotate(&annotated)
	}

	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// Sheet1!C2: there is no kind "uniqe"; did you mean "unique"?
	// Sheet1!D3: a spreadsheet keeps only 15 digits of a number, so the rest of 110101199003071234 is already lost; format the cell as Text and type it again
}
