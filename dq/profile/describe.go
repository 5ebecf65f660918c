package profile

import (
	"context"
	"errors"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/stage/run/database"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// Description is what a table or a view declares. What the engine does not have, or cannot tell, is empty.
//
// An engine may not enforce the keys. An index on an expression or on only some rows is not a key. Neither is the
// primary key of ClickHouse, which can repeat.
type Description struct {
	Table   string
	Comment string
	Columns []Declaration

	PrimaryKey  []string
	UniqueKeys  [][]string // without the primary key
	ForeignKeys []ForeignKey
}

// Declaration is a column as its table declares it.
type Declaration struct {
	Name string
	Type dialect.Type
	// Declared is the engine's full name for the type, such as numeric(12,2), in lower case except inside quotes.
	// If there is no catalogue to ask, it is the name that the driver or Go has for the type.
	Declared string
	NotNull  bool
	Comment  string
}

// ForeignKey says that the values of some columns exist in another table.
type ForeignKey struct {
	Columns []string
	To      rules.Target // the other table and its columns, as [rules.Reference.ToTarget] takes them
}

// Describe returns the comments and keys of a table or a view, and the columns that SELECT * returns. It reads no
// rows of a database. If the source is a [dq.Slice] or a file, it describes those rows, and table is only their name.
func Describe(ctx context.Context, source dq.Source, table string) (*Description, error) {
	d, err := describe(ctx, source, table)
	if err != nil {
		return nil, phrase.Errorf("describing %s: %w", table, err)
	}
	return d, nil
}

func describe(ctx context.Context, source dq.Source, name string) (*Description, error) {
	r, err := open(source, Options{})
	if err != nil {
		return nil, err
	}
	table, err := r.describe(ctx, name)
	if err != nil {
		return nil, err
	}
	if table.AnyColumn != nil {
		return nil, phrase.Errorf("maps have no columns until they are read; use dq.Slice with at least one map")
	}
	d := &Description{Table: name}
	d.Columns, err = declarations(ctx, table)
	if err != nil {
		return nil, err
	}
	conn := r.Conn("")
	if conn == nil {
		return d, nil
	}
	d.Comment, err = conn.Comment(ctx, table)
	if isFailure(err) {
		return nil, phrase.Errorf("reading its comment: %w", err)
	}
	keys, err := conn.Keys(ctx, table)
	if isFailure(err) {
		return nil, phrase.Errorf("reading its keys: %w", err)
	}
	d.setKeys(keys)
	return d, nil
}

// isFailure reports whether the catalogue could not be read although the dialect knows how to read it.
func isFailure(err error) bool { return err != nil && !errors.Is(err, errors.ErrUnsupported) }

// declarations describes the columns that rules can use.
func declarations(ctx context.Context, table *expr.Table) ([]Declaration, error) {
	declared, err := table.Declarations(ctx)
	if err != nil {
		return nil, err
	}
	columns := make([]Declaration, len(table.Columns))
	for i, c := range table.Columns {
		d := declared[i]
		columns[i] = Declaration{Name: d.Name, Type: c.Type, Declared: d.Type, NotNull: d.NotNull, Comment: d.Comment}
	}
	return columns, nil
}

// setKeys lists each key once, however many constraints and indexes declare it.
func (d *Description) setKeys(keys []database.Key) {
	for _, key := range keys {
		if key.Kind == database.PrimaryKey && !key.Incomplete {
			d.PrimaryKey = key.Columns
		}
	}
	for _, key := range keys {
		switch {
		case key.Incomplete:
		case key.Kind == database.UniqueKey:
			d.addUniqueKey(key.Columns)
		case key.Kind == database.ForeignKey:
			d.addForeignKey(ForeignKey{key.Columns, rules.Target{Table: key.ToTable, Columns: key.ToColumns}})
		}
	}
	// The engines' own order depends on names that they make up.
	slices.SortFunc(d.UniqueKeys, slices.Compare)
	slices.SortStableFunc(d.ForeignKeys, func(a, b ForeignKey) int { return slices.Compare(a.Columns, b.Columns) })
}

func (d *Description) addUniqueKey(columns []string) {
	isSame := func(other []string) bool {
		return slices.Equal(slices.Sorted(slices.Values(columns)), slices.Sorted(slices.Values(other)))
	}
	if !isSame(d.PrimaryKey) && !slices.ContainsFunc(d.UniqueKeys, isSame) {
		d.UniqueKeys = append(d.UniqueKeys, columns)
	}
}

func (d *Description) addForeignKey(key ForeignKey) {
	isSame := func(other ForeignKey) bool {
		return slices.Equal(key.Columns, other.Columns) &&
			key.To.Table == other.To.Table && slices.Equal(key.To.Columns, other.To.Columns)
	}
	if !slices.ContainsFunc(d.ForeignKeys, isSame) {
		d.ForeignKeys = append(d.ForeignKeys, key)
	}
}
