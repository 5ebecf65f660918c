package profile_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/profile"
)

func TestAProfileTellsOfValuesThatAreNotFinite(t *testing.T) {
	type row struct {
		Ratio, Never float64
		Note         any
	}
	rows := make([]row, 1200)
	for i := range rows {
		rows[i] = row{float64(i % 7), math.NaN(), fmt.Sprint("note ", i, "!"[:i%2])}
	}
	rows[0].Ratio, rows[1].Ratio, rows[1100].Note = math.NaN(), math.Inf(1), []any{}
	p, err := profile.Table(t.Context(), dq.Slice(rows), "rows", profile.Options{})
	require.NoError(t, err)
	assert.Regexp(t, `Ratio .* 0 to 6; 2 NaN, infinite or invalid`, p.String())
	assert.Regexp(t, `Never .*  1200 NaN, infinite or invalid`, p.String())
	assert.Regexp(t, `Note .*  1 NaN, infinite or invalid`, p.String())

	draft := p.Suggest()
	assert.Equal(t, "2 of 1200 rows were below 0, NaN, infinite or invalid", draft.Suggestions[1].Evidence)
	_, err = dq.NewRunner(dq.Slice(rows)).Run(t.Context(), draft.Suite())
	assert.NoError(t, err)
}
