package suitefile_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq/suitefile"
	"github.com/assay/assay/expect"
)

func ExampleWithWarnings() {
	text := "suites: [{table: orders, rules: [{kind: row_count, warn_if: value < 0}]}]"
	_, err := suitefile.Read(strings.NewReader(text), suitefile.WithWarnings(func(w suitefile.Mistake) { fmt.Println(w) }))
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// 1:52: warn_if can never warn, because value < 0 is never true; check its bounds
}

func TestWarningsHaveTheirPlaces(t *testing.T) {
	const text = `templates:
  strict: {kind: not_null, warn_if: failed > 0}
suites:
- table: t_${year}${month-1}
  rules:
  - {kind: not_null, columns: [a, b], warn_if: failed > 0}
  - {kind: sql_rows, sql: select 1, description: "order $[id]"}
  - {kind: not_in, column: a, values: 退款/待付}
  - {template: strict, column: c}
  - {kind: unique, column: a, alert_if: < 95}
`
	var places []string
	collect := suitefile.WithWarnings(func(w suitefile.Mistake) { places = append(places, fmt.Sprint(w.Line, ":", w.Column)) })
	file, err := suitefile.Read(strings.NewReader(text), collect)
	require.NoError(t, err)
	assert.Equal(t, read(t, text), file)
	assert.Equal(t, []string{"4:3", "6:39", "7:37", "8:39", "9:5", "10:31"}, places)

	places = nil
	_, err = suitefile.Read(strings.NewReader(text+"  - {kind: uniqe}"), collect)
	require.Error(t, err)
	assert.Empty(t, places)
}

func TestABoundMayBeADateThatStartsWithItsYear(t *testing.T) {
	for _, date := range []string{"2026/01/02", "2026/1/2", "2026.1.2", "2026年1月2日", `"2026/01/02"`} {
		file := read(t, withRules("{kind: between, column: a, min: "+date+"}"))
		assert.Equal(t, expect.Date(2026, 1, 2), file.Suites[0].Rules[0].Spec().Min, date)
	}
	for _, date := range []string{"01/02/2026", "2026/13/02"} {
		_, err := suitefile.Read(strings.NewReader(withRules("{kind: between, column: a, min: " + date + "}")))
		assert.ErrorContains(t, err, date)
	}
}
