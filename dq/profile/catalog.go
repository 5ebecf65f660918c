package profile

import (
	"context"
	"slices"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/internal/glob"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
)

// Schemas lists the schemas, without the engine's own. In MySQL and ClickHouse, they are called databases.
//
// The names are sorted, and quoted so that each can be passed to [Tables]. If the source cannot list schemas, the
// error matches [errors.ErrUnsupported].
func Schemas(ctx context.Context, source dq.Source) ([]string, error) {
	r, err := openDatabase(source)
	if err != nil {
		return nil, err
	}
	schemas, err := r.Conn("").Schemas(ctx)
	if err != nil {
		return nil, phrase.Errorf("listing schemas: %w", err)
	}
	slices.Sort(schemas)
	return schemas, nil
}

// Tables lists the tables and views in a schema whose names match a pattern, such as "ods_*". An empty schema means
// the current one. The pattern has the syntax of [path.Match], and ignores case.
//
// The names are sorted. They are qualified and quoted so that each can be used as a suite's Table.
func Tables(ctx context.Context, source dq.Source, schema, pattern string) ([]string, error) {
	if err := glob.Check(pattern); err != nil {
		return nil, err
	}
	r, err := openDatabase(source)
	if err != nil {
		return nil, err
	}
	all, err := r.Conn("").List(ctx, dialect.OpTables, schema)
	if err != nil {
		return nil, phrase.Errorf("listing tables: %w", err)
	}
	slices.Sort(all)
	var tables []string
	for _, name := range all {
		if glob.Matches(name, pattern) {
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
		return nil, phrase.Errorf("listing the partitions of %s: %w", table, err)
	}
	slices.Sort(partitions)
	return partitions, nil
}
