package dq_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

func TestCoverageCountsOnlyWhatCanFail(t *testing.T) {
	b := newSalesBook(t)
	b.exec(`CREATE TABLE orders (id INTEGER, Email TEXT, paid DATE, sent DATE, doc TEXT, "net price" INTEGER, tax INTEGER,
		filter TEXT, grouped TEXT, recorded INTEGER, off TEXT, typed TEXT, abs TEXT, quoted TEXT, half TEXT, copied TEXT)`)
	b.exec("CREATE TABLE copy (id INTEGER, copied TEXT)")
	suites := []dq.Suite{
		{Table: "orders", Rules: []rules.Rule{
			rules.NotNull("email").Where("filter = 'a'").GroupBy("grouped"),
			rules.Compare("sent", ">=", "paid"),
			rules.NotNull("doc.actor.login"),
			rules.Satisfies(`abs("net price") > tax AND id <> 'quoted'`).Named("prices"),
			rules.Sum("recorded"),
			rules.NotNull("off").Disabled(),
			rules.Schema(map[string]rules.ColumnType{"typed": rules.TypeText}),
			rules.Unique("half", "misspelt"),
		}},
		{Name: "second", Table: "orders", Rules: []rules.Rule{
			rules.Spec{Name: "copy", Kind: rules.KindSameRows, Args: rules.Args{To: rules.Target{Table: "copy"}}},
		}},
		{Matching: dq.TablePattern{Names: []string{"sal*"}}, Monitor: &dq.Monitor{Except: []string{"shop"}}},
		{Table: "absent", Rules: []rules.Rule{rules.RowCount()}},
	}
	tables, err := b.runner.Coverage(t.Context(), suites)
	assert.ErrorContains(t, err, `suite "absent"`)
	require.Len(t, tables, 2)
	assert.Equal(t, []string{"filter", "grouped", "recorded", "off", "typed", "abs", "quoted", "half"}, tables[0].Unchecked())
	assert.Equal(t, "[{id [prices copy] false} {Email [not_null(email) where filter = 'a' by grouped] false}]", fmt.Sprint(tables[0].Columns[:2]))
	assert.Equal(t, "{ sales [{sold_at [] true} {shop [] false} {amount [] true}]}", fmt.Sprint(tables[1]))
}
