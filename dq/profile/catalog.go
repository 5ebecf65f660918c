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

// Tables lists the tables and views in a schema whose names match a pattern, such as "ods_*". An empty schema means
// the current one. The pattern has the syntax of [path.Match], and ignores case.
//
// The names are sorted. They are qualified and quoted so that each can be used as a suite's Table.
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

// Partitions lists the names of a table's partitions, sorted. If partitions are tables, as in PostgreSQL, each name
// can be used as a suite's Table. If the engine cannot list partitions, the error matches [errors.ErrUnsupported].
func Partitions(ctx context.Context, source dq.Source, table string) ([]string, error) {
	r, err := openDatabase(source)
	if err != nil {
		return nil, err
	}
	if _, err := r.describe(ctx, table); err != nil { // Otherwise a missing table would seem to have no partitions.
		return nil, err
	}
	partitions, err := r.Conn("").List(ctx, dialect.OpPartitions, table)
	if err != nil {
		return nil, fmt.Errorf("listing the partitions of %s: %w", table, err)
	}
	slices.Sort(partitions)
	return partitions, nil
}
