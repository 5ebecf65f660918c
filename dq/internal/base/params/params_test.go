package params_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/params"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/sqltext"
)

type layer = map[string]any

// layered returns the parameters of 1 March 2026 with the given layers. The last layer has priority.
func layered(t *testing.T, layers ...layer) params.Set {
	set := params.New(time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC), period.Daily)
	for _, l := range layers {
		var err error
		set, err = params.With(set, l)
		require.NoError(t, err)
	}
	return set
}

func TestTheTopLayerWins(t *testing.T) {
	for name, c := range map[string]struct {
		layers     []layer
		text, want string
	}{
		"time variables are at the bottom":  {nil, "${DATE} ${DATE-1}", "2026-03-01 2026-02-28"},
		"a parameter beats a time variable": {[]layer{{"DATE": "mine"}}, "${DATE}", "mine"},
		"other names show through":          {[]layer{{"a": 1, "b": 2}, {"a": 3}}, "${a} ${b}", "3 2"},
		"a reference reads the layer below": {[]layer{{"a": 1}, {"a": 2, "b": expect.Param("a")}}, "${a} ${b}", "2 1"},
		"plain text is not filled in again": {[]layer{{"a": 1}, {"b": "${a}"}}, "${b}", "${a}"},
	} {
		got, err := layered(t, c.layers...).Text(c.text)
		assert.NoError(t, err, name)
		assert.Equal(t, c.want, got, name)
	}
}

func TestALayerLeavesTheSetBelowUnchanged(t *testing.T) {
	below := layered(t, layer{"a": 1})
	_, err := params.With(below, layer{"a": 2, "region": "north"})
	require.NoError(t, err)
	got, err := below.Text("${a}")
	require.NoError(t, err)
	assert.Equal(t, "1", got)
	_, err = below.Lookup("region")
	assert.ErrorContains(t, err, "${region}")
}

func TestEveryBadParameterIsNamed(t *testing.T) {
	_, err := params.With(layered(t), layer{"first": struct{}{}, "second": expect.Param("unset")})
	assert.ErrorContains(t, err, `"first"`)
	assert.ErrorContains(t, err, `"second"`)
}

func TestABoundIsOneValue(t *testing.T) {
	set := layered(t, layer{"n": "12", "share": "5%", "wait": "90m", "list": []int{1}, "null": nil, "nested": "${n}"})
	for name, want := range map[string]expect.Value{
		"n": expect.ValueOf(12), "share": expect.Percent(5), "wait": expect.ValueOf(90 * time.Minute),
	} {
		got, err := set.Bound(expect.Param(name))
		assert.NoError(t, err, name)
		assert.Equal(t, want, got, name)
	}
	for _, name := range []string{"list", "null", "nested", "unset"} {
		_, err := set.Bound(expect.Param(name))
		assert.Error(t, err, name)
	}
}

// folding reads an unquoted name in lower case.
type folding struct{ dialect.Standard }

func (folding) Features() dialect.Features { return dialect.Features{LowerCaseNames: true} }

func TestValuesStayValuesInSQL(t *testing.T) {
	set := layered(t, layer{"who": "x' OR '1", "ids": []any{1, nil, "a"}, "none": []int{}})
	sql := params.SQL{Set: set, Writer: expr.NewWriter(folding{}, "UTC"), MaxBytes: 30}
	for written, want := range map[string]string{
		"SELECT ${who}":        "SELECT 'x'' OR ''1'",
		"SELECT '<${who}>'":    "SELECT ('<' || 'x'' OR ''1' || '>')",
		"SELECT a IN (${ids})": "SELECT a IN (1, NULL, 'a')",
	} {
		got, err := sql.Query(written)
		assert.NoError(t, err, written)
		assert.Equal(t, strings.Fields(want), strings.Fields(got))
	}
	for _, refused := range []string{"SELECT a IN (${none})", "SELECT 1; SELECT 2", "SELECT 'this has over 30 bytes'"} {
		_, err := sql.Query(refused)
		assert.Error(t, err, refused)
	}
	_, err := params.SQL{Set: set}.Query("SELECT 1")
	assert.ErrorIs(t, err, params.ErrNoSQL)
}

func TestATableIsNamedAsTheEngineReadsIt(t *testing.T) {
	sql := params.SQL{Set: layered(t, layer{"region": "EU"}), Writer: expr.NewWriter(folding{}, "UTC")}
	own := sqltext.NamePart{Name: "Orders", Quoted: true}
	for written, want := range map[string]string{
		`Sales.Orders`:     `"sales"."orders"`,
		`Sales."Or.ders"`:  `"sales"."Or.ders"`,
		`orders_${region}`: `"orders_eu"`,
		`Backup.${table}`:  `"backup"."Orders"`,
	} {
		relation, _, err := sql.Table(written, own)
		assert.NoError(t, err, written)
		assert.Equal(t, want, relation.SQL)
	}
}
