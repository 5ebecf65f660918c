package main

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// catalogue returns a database in memory that has an empty table for each file that a suite's pattern names. The
// pattern then means for a folder exactly what it means for a database.
func (f folder) catalogue(ctx context.Context, suite dq.Suite) (database, error) {
	pattern := suite.Matching
	if pattern.Schema != "" {
		return database{}, errors.New("a folder has no schemas; remove the schema " + pattern.Schema + " from matching")
	}
	db, err := sqlite.Open(":memory:")
	if err != nil {
		return database{}, err
	}
	needsColumns := len(pattern.TimeColumns) > 0 || len(suite.ReadAs) > 0
	for table := range f.tables {
		if !matchesAny(table, pattern.Names) {
			continue
		}
		create := "CREATE VIEW " + quoted(table) + " AS SELECT * FROM assay_unknown" // It is listed, but unreadable.
		if needsColumns && !matchesAny(table, pattern.Except) {
			if columns := f.columns(ctx, table); len(columns) > 0 {
				create = "CREATE TABLE " + quoted(table) + " (" + strings.Join(columns, ", ") + ")"
			}
		}
		if _, err := db.ExecContext(ctx, create); err != nil {
			const format = "matching cannot select %s; leave it out, and give it a suite of its own: %w"
			return database{}, errors.Join(fmt.Errorf(format, table, err), db.Close())
		}
	}
	return database{DB: db, dialect: sqlite.Dialect()}, nil
}

func matchesAny(table string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(strings.ToLower(pattern), table) // The suite's reader has checked the pattern.
		return matched
	})
}

func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// columns declares each column of a file as a time or as text. If the file cannot be read, its run reports that.
func (f folder) columns(ctx context.Context, table string) (declared []string) {
	times := rules.ColumnPattern{Types: []rules.ColumnType{rules.TypeTimestamp, rules.TypeDate}}
	probe := dq.Suite{Name: table, Rules: []rules.Rule{rules.Matching(times, rules.NotNull())}}
	covered, err := dq.NewRunner(f.table(table)).Coverage(ctx, []dq.Suite{probe})
	if err != nil {
		return nil
	}
	for _, column := range covered[0].Columns {
		kind := " TEXT"
		if len(column.Rules) > 0 {
			kind = " TIMESTAMP"
		}
		declared = append(declared, quoted(column.Name)+kind)
	}
	return declared
}
