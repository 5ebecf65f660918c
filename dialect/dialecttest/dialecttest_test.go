package dialecttest_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dialect/sqlite"
)

// careless writes some operations the obvious way, which is wrong.
type careless struct{ dialect.Dialect }

func (d careless) Render(o dialect.Operation) (string, error) {
	switch {
	case o.Op == dialect.OpExact && o.Args[0].Type.Kind == dialect.Text:
		return o.Args[0].SQL, nil
	case o.Op == dialect.OpLength:
		return o.Format("octet_length({0})"), nil
	case o.Op == dialect.OpContains:
		return o.Format("({0} LIKE '%' || {1} || '%')"), nil
	case o.Op == dialect.OpSum:
		return o.Format("total({0})"), nil
	case o.Op == dialect.OpSample:
		return "(1=1)", nil
	}
	return d.Dialect.Render(o)
}

// The suite must fail, so it runs in a process of its own.
func TestACarelessDialectIsToldWhatItBroke(t *testing.T) {
	const inChild = "DIALECTTEST_CARELESS"
	if os.Getenv(inChild) != "" {
		db, err := sqlite.Open(":memory:")
		require.NoError(t, err)
		defer db.Close()
		types := map[dialecttest.ColumnType]string{dialecttest.FoldedText: "TEXT COLLATE NOCASE"}
		dialecttest.Run(t, dialecttest.Engine{Dialect: careless{sqlite.Dialect()}, DB: db, Types: types})
		return
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+t.Name()+"/^(Text|Numbers|Sampling)$")
	child.Env = append(os.Environ(), inChild+"=1")
	output, err := child.CombinedOutput()
	require.Error(t, err)
	for _, want := range []string{
		"contract broken: case, accents and trailing spaces count in a key",
		"contract broken: length is in code points",
		"contract broken: % in a keyword is ordinary",
		"contract broken: a sum of integers is exact beyond 64 bits",
		"contract broken: a sample keeps each row with its probability",
		"SQL: SELECT",
		`skipped "NaN is outside a range": the engine cannot store NaN`,
	} {
		assert.Contains(t, string(output), want)
	}
}

// The suite must fail here too.
func TestAWrongListOfLeftOutCasesFails(t *testing.T) {
	const inChild = "DIALECTTEST_LEFT_OUT"
	if os.Getenv(inChild) != "" {
		db, err := sqlite.Open(":memory:")
		require.NoError(t, err)
		defer db.Close()
		dialecttest.Run(t, dialecttest.Engine{
			Dialect: sqlite.Dialect(), DB: db,
			CanName: func(name string) bool { return name != "x?" && name != "2024" },
			LeftOut: map[string][]string{
				"Names":   {"the column x? is one name", "an alias never hides a column"},
				"Numbers": {"a case of a topic that is not run"},
				"Nouns":   {},
			},
		})
		return
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+t.Name()+"/^Names$")
	child.Env = append(os.Environ(), inChild+"=1")
	output, err := child.CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), `"the column 2024 is one name" was left out, but`)
	assert.Contains(t, string(output), `"an alias never hides a column" was not left out`)
	assert.Contains(t, string(output), `unknown topic "Nouns"`)
	assert.NotContains(t, string(output), `"the column x? is one name" was`)
	assert.NotContains(t, string(output), "a topic that is not run")
}
