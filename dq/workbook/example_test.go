package workbook_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"

	"github.com/xuri/excelize/v2"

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
