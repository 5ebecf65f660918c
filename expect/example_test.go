package expect_test

import (
	"fmt"
	"time"

	"github.com/assay/assay/expect"
)

func Example() {
	steady := expect.Metric("value",
		expect.Above(0),
		expect.Change(expect.DaysAgo(7), expect.Within(expect.Percent(20))),
	)
	fmt.Println(steady)
	// Output: value > 0 and change(value, 7d) within 20%
}

func ExampleParse() {
	c, _ := expect.Parse("FAIL_RATE <= 0.5% AND failed < 100")
	fmt.Println(c)

	_, err := expect.Parse("fail_rate <= 0.5")
	fmt.Println(err)
	// Output:
	// fail_rate <= 0.5% and failed < 100
	// fail_rate <= 0.5: 0.5 could mean 0.5% or 50%; write the one you mean (in Go, with expect.Percent)
}

func ExampleBetween() {
	fmt.Println(expect.Metric("value", expect.Between(0, 99.5)))
	fmt.Println(expect.Metric("value", expect.Between(time.Minute, 2*time.Hour)))
	fmt.Println(expect.Metric("value", expect.Between(expect.Date(2026, time.January, 1), expect.Param("DATE"))))
	// Output:
	// value between 0 and 99.5
	// value between 1m and 2h
	// value between 2026-01-01 and ${DATE}
}

func ExampleCondition_Judge() {
	today := time.Date(2026, time.January, 5, 0, 0, 0, 0, time.UTC)
	growing := expect.Metric("value", expect.Delta(expect.Previous(), expect.AtLeast(0)))
	verdict, _ := growing.Judge(expect.Facts{
		BusinessTime: today,
		Metrics:      map[string]expect.Value{"value": expect.ValueOf(90)},
		Past:         map[string][]expect.Point{"value": {{Time: today.AddDate(0, 0, -1), Value: expect.ValueOf(100)}}},
	})
	fmt.Println(verdict.Outcome, verdict.Comparisons[0].Delta)
	// Output: false -10
}
