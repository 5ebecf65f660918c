package dqtest

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/lists"
)

// fixtureDialect is SQLite's dialect, with the knowledge of which tables came from structs. A field answers to several
// names in dq.Slice, but SQLite has no second name for a column that SELECT * would leave out. So the other names
// are errors in a fixture, and those errors need to say how to choose the name.
type fixtureDialect struct {
	dialect.Dialect
	values []*expr.Table // the tables from Rows, as dq.Slice describes them
}

var unknownColumn = regexp.MustCompile(`(?:no such column:|cannot join using column) "?(?:\w+\.)*([\pL\pN_]+)`)

func (d *fixtureDialect) Diagnose(err error) dialect.Diagnosis {
	diagnosis := d.Dialect.Diagnose(err)
	if found := unknownColumn.FindStringSubmatch(err.Error()); found != nil {
		diagnosis.Hint = cmp.Or(diagnosis.Hint, d.tagHint(found[1]))
	}
	return diagnosis
}

// tagHint says how to give a name to the column that it finds in dq.Slice. It is empty if there is no such column.
func (d *fixtureDialect) tagHint(name string) string {
	for _, table := range d.values {
		if found := table.Matches(name); len(found) == 1 && !strings.EqualFold(found[0].Text, name) {
			return fmt.Sprintf("in the fixture %s, the column is named %s; to name it %s, give its field the tag db:%q",
				table.Name, found[0].Text, name, name)
		}
	}
	return ""
}

// tagHints returns the hints for the columns that a report's rules did not find in a fixture.
func tagHints(source dq.Source, report *dq.Report) (hints []string) {
	d, ok := hidden.Get(source).Dialect.(*fixtureDialect)
	if !ok {
		return nil
	}
	for _, r := range report.Results {
		for _, c := range append([]expect.Cause{{Reason: r.Reason, Details: r.Details}}, r.NoteCauses...) {
			if c.Reason != reason.MissingColumn {
				continue
			}
			if hint := d.tagHint(c.Details["column"].String()); hint != "" {
				hints = append(hints, hint)
			}
		}
	}
	return lists.Distinct(hints)
}
