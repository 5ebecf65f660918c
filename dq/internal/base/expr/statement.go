package expr

import (
	"strconv"

	"github.com/assay/assay/dialect"
)

// Limit changes a query to return at most n rows.
func Limit(d dialect.Dialect, query string, n int) string {
	operands := []dialect.Operand{{SQL: query}}
	return renderOrStandard(d, dialect.Operation{Op: dialect.OpLimit, Text: strconv.Itoa(n), Args: operands})
}

// Savepoint holds the three statements that use one savepoint.
type Savepoint struct{ Set, RollBack, Release string }

// NewSavepoint writes the statements for a savepoint. Its name must need no quotes.
func NewSavepoint(d dialect.Dialect, name string) Savepoint {
	return Savepoint{
		Set:      renderOrStandard(d, dialect.Operation{Op: dialect.OpSavepoint, Text: name}),
		RollBack: renderOrStandard(d, dialect.Operation{Op: dialect.OpRollbackTo, Text: name}),
		Release:  renderOrStandard(d, dialect.Operation{Op: dialect.OpRelease, Text: name}),
	}
}

// renderOrStandard uses standard SQL if the dialect does not know the operation.
// That can happen if the dialect does not embed dialect.Standard.
func renderOrStandard(d dialect.Dialect, o dialect.Operation) string {
	sql, err := d.Render(o)
	if err != nil {
		sql, _ = dialect.Standard{}.Render(o) // Standard supports limits and savepoints.
	}
	return sql
}
