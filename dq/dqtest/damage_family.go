package dqtest

import (
	"context"
	"regexp"

	"github.com/assay/assay/dialect"
)

// family is what Damage must know about a family of engines.
type family struct {
	// inspect reads the catalog. It returns an error for a table that must not be damaged.
	inspect func(context.Context, *target) (layout, error)

	checkAtOnce     string // a statement that makes deferred constraints apply before the commit
	keepGivenValues string // the clause that lets an INSERT set a column that the database numbers
	orphanText      string // a format that adds a suffix to a column
	daysEarlier     string // a format that takes a column and a number of days
	storesAnyValue  bool   // a column can hold a value of another type
	castsNumbers    bool   // some numeric types have no arithmetic of their own

	// These match the SQLSTATE or the text of an error.
	constraintError, typeError *regexp.Regexp
}

const minusDays = "%s - INTERVAL '%d' DAY"

var families = map[dialect.Family]family{
	dialect.FamilySQLite: {
		inspect:    inspectSQLite,
		orphanText: "%s || '-orphan'",
		// Only the date changes, so that the clock time keeps its form and zone.
		daysEarlier:     "date(substr(%[1]s, 1, 10), '-%[2]d days') || substr(%[1]s, 11)",
		storesAnyValue:  true,
		constraintError: regexp.MustCompile(`^([A-Z ]+ )?constraint failed`),
		typeError:       regexp.MustCompile(`^datatype mismatch`),
	},
	dialect.FamilyPostgreSQL: {
		inspect:         inspectPostgreSQL,
		checkAtOnce:     "SET CONSTRAINTS ALL IMMEDIATE",
		keepGivenValues: "OVERRIDING SYSTEM VALUE",
		orphanText:      "%s || '-orphan'",
		daysEarlier:     minusDays,
		castsNumbers:    true,
		constraintError: regexp.MustCompile(`^(23...|P0001)$`), // P0001 is a trigger's RAISE
		typeError:       regexp.MustCompile(`^22...$`),
	},
	dialect.FamilyMySQL: {
		inspect:     inspectMySQL,
		orphanText:  "concat(%s, '-orphan')",
		daysEarlier: minusDays,
		// 1526 is a row without a partition, 1644 is a trigger's SIGNAL, and 3819 is a CHECK.
		constraintError: regexp.MustCompile(`^Error (\d+ \(23...\)|(1526|1644|3819)\b)`),
		// 1265 is a value that an ENUM lacks, and 1366 is any other incorrect value.
		typeError: regexp.MustCompile(`^Error (\d+ \(22...\)|(1265|1366)\b)`),
	},
	dialect.FamilyDuckDB: {
		inspect:         inspectDuckDB,
		orphanText:      "%s || '-orphan'",
		daysEarlier:     minusDays,
		constraintError: regexp.MustCompile(`^Constraint Error`),
		typeError:       regexp.MustCompile(`^(Conversion|Out of Range) Error`),
	},
}

// rejection says why the database refused the values of a statement.
type rejection int

const (
	notRejected rejection = iota
	byConstraint
	byType
)

// rejectionOf knows only errors about values. Any other error, such as a missing privilege or a lost connection,
// must stop the test, because it does not show that the damage is prevented.
func (f family) rejectionOf(err error) rejection {
	matches := func(pattern *regexp.Regexp) bool {
		return pattern.MatchString(dialect.SQLState(err)) || pattern.MatchString(err.Error())
	}
	switch {
	case matches(f.constraintError):
		return byConstraint
	case matches(f.typeError):
		return byType
	}
	return notRejected
}
