package txgate

import (
	"context"
	"strconv"
	"strings"

	"github.com/assay/assay/internal/phrase"
)

// cascade is a foreign key that deletes or changes the rows of its table when the rows that they refer to are deleted.
type cascade struct {
	table          string // as SQL refers to it
	isOwn          bool   // the table refers to itself
	columns, wants []string
}

// readCascades runs a query that has a row for each column of each cascade to a target, in order. Its values are the
// key's name, the schema and the name of its table, the column, the target's column, and 1 if the table is the target.
func readCascades(ctx context.Context, q querier, target *table, query string) (cascades []cascade, err error) {
	rows, err := texts(ctx, q, query)
	var previous string
	for _, row := range rows {
		table := target.quote(row[1]) + "." + target.quote(row[2])
		if key := table + row[0]; key != previous {
			cascades = append(cascades, cascade{table: table, isOwn: row[5] == "1"})
			previous = key
		}
		c := &cascades[len(cascades)-1]
		c.columns = append(c.columns, target.quote(row[3]))
		c.wants = append(c.wants, target.quote(row[4]))
	}
	return cascades, err
}

// checkCascades returns an error if deleting the replaced rows would delete or change any others. The rules have not
// seen that, and publishing would not bring them back.
func (s *staging) checkCascades(ctx context.Context, tx Tx) error {
	for _, c := range s.cascades {
		var keys, matches []string
		for i, column := range c.columns {
			alias := "assay_" + strconv.Itoa(i)
			keys = append(keys, c.wants[i]+" AS "+alias)
			matches = append(matches, alias+" = "+column)
		}
		if c.isOwn {
			matches = append(matches, "CASE WHEN "+s.Replaced+" THEN 1 ELSE 0 END = 0")
		}
		replaced := "SELECT " + strings.Join(keys, ", ") + " FROM " + s.Target.SQL + " WHERE " + s.Replaced
		query := "SELECT count(*) FROM (" + replaced + ") assay_old, " + c.table +
			" WHERE " + strings.Join(matches, " AND ")
		var affected int64
		if err := tx.QueryRowContext(ctx, query).Scan(&affected); err != nil {
			return err
		}
		if affected > 0 {
			return phrase.Errorf("a foreign key of %s would also delete or change %d of its rows; "+
				"replace that table in the same load, or delete those rows in the load's function", c.table, affected)
		}
	}
	return nil
}
