package render_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/render"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

// checkUsers runs two rules on three rows, one of which has no email.
func checkUsers(day string, options ...dq.Option) *dq.Report {
	db, err := sqlite.Open(":memory:")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(`CREATE TABLE users (id INTEGER, email TEXT); INSERT INTO users VALUES (1, 'a'), (2, 'b'), (3, NULL)`); err != nil {
		log.Fatal(err)
	}
	suite := dq.Suite{Table: "users", Rules: []rules.Rule{rules.Unique("id"), rules.NotNull("email")}}
	report, _ := dq.NewRunner(dq.SQL(db, sqlite.Dialect()), options...).Run(context.Background(), suite, dq.On(day))
	return report
}

func ExampleMarkdown() {
	report := checkUsers("2026-01-05")
	if err := render.Markdown(os.Stdout, report); err != nil {
		log.Fatal(err)
	}
	// Output:
	// ## `users` 2026-01-05: BLOCKED
	//
	// 2 rules: 1 failed, 1 passed.
	// Score 83.3 (completeness 66.6, uniqueness 100).
	//
	// | Status | Rule | Measured | Expected |
	// | --- | --- | --- | --- |
	// | **failed** | `not_null(email)` | failed 1 of 3 | `failed = 0` |
	// | passed | `unique(id)` | failed 0 of 3 | `failed = 0` |
}

func ExampleMarkdown_inChinese() {
	report := checkUsers("2026-01-05")
	if err := render.Markdown(os.Stdout, report.In(dq.Chinese)); err != nil {
		log.Fatal(err)
	}
	// Output:
	// ## `users` 2026-01-05：阻断
	//
	// 2 条规则：不通过 1，通过 1。
	// 得分 83.3（完整性 66.6，唯一性 100）。
	//
	// | 状态 | 规则 | 结果 |
	// | --- | --- | --- |
	// | **不通过** | `not_null(email)` | email 不能为空：3 行中 1 行不通过（33.33%），要求 0 行 |
	// | 通过 | `unique(id)` | id 不能重复：3 行中 0 行不通过，要求不通过行数为 0 |
}

func ExampleJUnit() {
	var out bytes.Buffer
	if err := render.JUnit(&out, checkUsers("2026-01-05")); err != nil {
		log.Fatal(err)
	}
	for line := range strings.Lines(out.String()) {
		if strings.Contains(line, "<testcase") {
			fmt.Println(strings.TrimSpace(line))
		}
	}
	// Output:
	// <testcase name="unique(id)" classname="users" time="0"></testcase>
	// <testcase name="not_null(email)" classname="users" time="0">
}

func ExampleOpenLineage() {
	report := checkUsers("2026-01-05")
	var facets bytes.Buffer
	if err := render.OpenLineage(&facets, report); err != nil {
		log.Fatal(err)
	}
	input := map[string]any{"namespace": "warehouse", "name": report.Table, "inputFacets": json.RawMessage(facets.Bytes())}

	data, _ := json.Marshal(input)
	_, metrics, _ := strings.Cut(string(data), `"rowCount"`)
	fmt.Println(`..."rowCount"` + metrics)
	// Output:
	// ..."rowCount":3,"columnMetrics":{"email":{"nullCount":1},"id":{"distinctCount":3}}}},"name":"users","namespace":"warehouse"}
}

func ExampleHTML() {
	ctx := context.Background()
	store := history.NewMemory()
	checkUsers("2026-01-04", dq.WithHistory(store))
	report := checkUsers("2026-01-05", dq.WithHistory(store))

	var page bytes.Buffer
	if err := render.HTML(ctx, &page, render.HTMLOptions{History: store}, report); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Count(page.String(), "<figure>"), "charts")
	// Output: 2 charts
}

func ExampleOverview() {
	type user struct{ ID int }
	ctx, store := context.Background(), history.NewMemory()
	runner := dq.NewRunner(dq.Slice([]user{{1}, {2}}), dq.WithHistory(store))
	if _, err := runner.Run(ctx, dq.Suite{Name: "users", Rules: []rules.Rule{rules.Unique("ID")}}); err != nil {
		log.Fatal(err)
	}

	var page bytes.Buffer
	options := render.HTMLOptions{History: store, RunURL: "/runs/{id}"}
	if err := render.Overview(ctx, &page, options, history.Filter{}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(bytes.Contains(page.Bytes(), []byte("1 of 1 rule passed")))
	// Output: true
}
