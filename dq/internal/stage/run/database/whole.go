package database

import (
	"database/sql"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/expect/reason"
)

// Arrivals checks that all rows of a Counted statement arrived. Scan the last cell of each row into it.
type Arrivals struct{ arrived, announced int64 }

// Scan counts a row. The cell contains the total number of rows.
func (a *Arrivals) Scan(cell any) error {
	a.arrived++
	if a.arrived > 1 {
		return nil
	}
	var n sql.NullInt64
	err := n.Scan(cell)
	a.announced = n.Int64
	return err
}

// Check returns an error if rows are missing. Call it after the last row.
func (a *Arrivals) Check() error {
	if a.arrived >= a.announced {
		return nil
	}
	return cause.Errorf(reason.QueryFailed, cause.Details{"rows": a.announced, "arrived": a.arrived},
		"only %d of %d rows arrived; remove the limit that the server or a proxy puts on results",
		a.arrived, a.announced)
}
