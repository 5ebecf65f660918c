package profile

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/internal/sqltext"
)

// Tables lists the tables and views of a schema, or of the current one if it is empty, whose names
// match a pattern of [path.Match] in any case, such as "ods_*". The names are sorted, and qualified
// and quoted so that each can be a suite's Table.
func Tables(ctx context.Context, source dq.Source, schema, pattern string) ([]string, error) {
	pattern = strings.ToLower(pattern)
	if _, err := path.Match(pattern, ""); err != nil || pattern == "" {
		return nil, fmt.Errorf(`%q is not a pattern of names; write one such as "ods_*", or "*" for all`, pattern)
	}
	r, err := openDatabase(source)
	if err != nil {
		return nil, err
	}
	all, err := r.Conn("").List(ctx, dialect.OpTables, schema)
	if err != nil {
		return nil, fmt.Errorf("listing tables: %w", err)
	}
	slices.Sort(all)
	var tables []string
	for _, name := range all {
		if matched, _ := path.Match(pattern, strings.ToLower(name)); matched {
			tables = append(tables, strings.TrimPrefix(schema+"."+sqltext.WritePart(name), "."))
		}
	}
	return tables, nil
}

// Partitions lists the names of a table's partitions, sorted. Where they are tables, as in PostgreSQL,
// each name can be a suite's Table. For an engine that has none to list, the error matches [errors.ErrUnsupported].
func Partitions(ctx context.Context, source dq.Source, table string) ([]string, error) {
	r, err := openDatabase(source)
	if err != nil {
		return nil, err
	}
	if _, err := r.describe(ctx, table); err != nil { // or a missing table would seem to have none
		return nil, err
	}
	partitions, err := r.Conn("").List(ctx, dialect.OpPartitions, table)
	if err != nil {
		return nil, fmt.Errorf("listing the partitions of %s: %w", table, err)
	}
	slices.Sort(partitions)
	return partitions, nil
}
