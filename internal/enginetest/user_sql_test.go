package enginetest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dialect/mysql"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

// A value that cannot be spliced into a string becomes a literal of its own. MySQL 8.0 refuses to mix
// literals of two collations, so the connection's is here another than its character set's default.
func TestAnEscapedParameterMixesWithTheUsersOwnStrings(t *testing.T) {
	t.Parallel()
	const collation = "collation=utf8mb4_general_ci"
	for name, open := range map[string]func(testing.TB) dialecttest.Engine{
		"MySQL": func(t testing.TB) dialecttest.Engine {
			return mysqlWith(t, enginetest.MySQL(t), mysql.Dialect(), collation)
		},
		"MariaDB": mariadbEngine,
	} {
		t.Run(name, func(t *testing.T) {
			e := open(t)
			execAll(t, e.DB, "CREATE TABLE files (path VARCHAR(50))",
				"INSERT INTO files VALUES (concat('/a', char(92 USING ascii), 'b/x')), (concat('/é', char(92 USING ascii), '/x')), "+
					"('/it''s é/x'), ('other')")
			runner := dq.NewRunner(dq.SQL(e.DB, e.Dialect))
			inString := []string{"path = '/${dir}/x'", `path = "/${dir}/x"`, "path in ('/${dir}/x', 'none')"}
			anywhere := append([]string{
				"path = concat('/', ${dir}, '/x')",
				"'${dir}' = 'all' or path = '/${dir}/x'",
				"path = case when path <> '' then '/${dir}/x' else 'néant' end",
			}, inString...)
			for dir, filters := range map[string][]string{`a\b`: anywhere, `é\`: inString, "it's é": inString} {
				for _, where := range filters {
					suite := dq.Suite{Table: "files", Where: where, Rules: []rules.Rule{rules.RowCount()}}
					report, err := runner.Run(t.Context(), suite, dq.WithParams(map[string]any{"dir": dir}))
					require.NotNil(t, report, err)
					assert.Equal(t, "1", report.Results[0].Metrics["value"].String(), "%s with %s: %v", where, dir, err)
				}
			}
		})
	}
}
