package dq_test

import (
	"context"
	"fmt"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

func ExampleWithLanguage() {
	runner := dq.NewRunner(dq.SQL(shop(), sqlite.Dialect()), dq.WithLanguage(dq.Chinese))
	report, err := runner.Run(context.Background(), dailyOrders(rules.AtLeast("amount", 0).Named("金额")), dq.On("2026-01-05"))
	fmt.Println(err)
	fmt.Println(report.Results[0].Description)
	fmt.Println(report.In(dq.English).Results[0].Description)
	// Output:
	// 规则集 "orders" 在 2026-01-05 被阻断：金额：3 行中 1 行不通过（33.33%），要求 0 行
	// amount 不能为负
	// amount is at least 0
}

func ExampleLanguage_Translate() {
	err := dq.Suite{Table: "orders"}.Validate()
	fmt.Println(dq.Chinese.Translate(err))
	// Output:
	// 规则集 "orders" 配置有误：规则集中没有规则，起不到检查作用；请添加规则
}
