package enginetest_test

import (
	"database/sql"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
)

func isSpark3(t testing.TB, db *sql.DB) bool {
	var version string
	require.NoError(t, db.QueryRowContext(t.Context(), "SELECT version()").Scan(&version))
	return strings.HasPrefix(version, "3.")
}

// spark3 writes the same SQL as Spark's dialect, but tells the tests that paths into JSON need Spark 4.
// TestPathsIntoNestedTypes checks the error that the dialect itself gets from the server.
type spark3 struct{ dialect.Dialect }

func (s spark3) Features() dialect.Features {
	f := s.Dialect.Features()
	f.Name = "Spark 3"
	return f
}

func (s spark3) Render(o dialect.Operation) (string, error) {
	if o.Op == dialect.OpJSON {
		return "", errors.ErrUnsupported
	}
	return s.Dialect.Render(o)
}
