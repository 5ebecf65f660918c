package txgate

import (
	"context"
	"regexp"
	"strings"
	"time"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/lock"
	"github.com/assay/assay/internal/phrase"
)

type mysql struct{}

func (m mysql) fullName(ctx context.Context, q querier, of *table) (string, error) {
	row, err := firstRow(ctx, q, "SELECT "+m.schema(of)+", @@lower_case_table_names")
	if err != nil {
		return "", err
	}
	name := of.quote(row[0]) + "." + of.quote(of.lastPart())
	if row[1] != "0" {
		name = strings.ToLower(name)
	}
	return name, nil
}

func (mysql) schema(of *table) string {
	if len(of.parts) == 1 {
		return "database()"
	}
	return of.literal(of.parts[0])
}

func (mysql) server() string { return "SELECT @@hostname, @@port, @@server_id, @@datadir" }

// takeTurn takes locks of the connection. They last until the staging tables are dropped, after the transaction.
func (mysql) takeTurn(ctx context.Context, t *transaction) error {
	const forever = 365 * 24 * time.Hour // MariaDB has no value for that.
	for _, key := range t.lockKeys() {
		release, err := lock.MySQL(ctx, t.tx.conn, "assay_gate_"+key, forever)
		t.afterwards(release)
		if err != nil {
			return err
		}
	}
	return nil
}

// design uses an ordinary table, because MySQL cannot read a temporary one twice in a statement. Only SHOW CREATE
// TABLE gives every default as SQL. It has one line for each column, after the first.
func (m mysql) design(ctx context.Context, q querier, target *table, name string) (design, error) {
	name = target.beside(name)
	d := design{name: name, rowID: expr.RowID, rowIDAsText: expr.RowID, dropAfterwards: "DROP TABLE IF EXISTS " + name}
	created, err := firstRow(ctx, q, "SHOW CREATE TABLE "+target.SQL)
	if err != nil {
		return d, err
	}
	isTarget := " WHERE table_schema = " + m.schema(target) + " AND table_name = " + target.literal(target.lastPart())
	storage, err := firstRow(ctx, q, "SELECT table_collation, (SELECT transactions FROM information_schema.engines e"+
		" WHERE e.engine = t.engine) FROM information_schema.tables t"+isTarget)
	if err != nil {
		return d, err
	}
	columns, err := texts(ctx, q, expr.Limit(target.writer.Dialect,
		"SELECT column_name, generation_expression FROM information_schema.columns"+isTarget+
			" ORDER BY ordinal_position", maxMySQLColumns))
	lines := strings.Split(created[1], "\n")[1:]
	switch {
	case err != nil:
		return d, err
	case storage[1] != "YES" || len(lines) <= len(columns):
		return d, phrase.Errorf("it is a view, or a table without transactions; use a table of InnoDB")
	}
	var definitions []string
	for i, column := range columns {
		d.add(column[0], column[1] != "")
		definitions = append(definitions, unconstrained(strings.TrimSuffix(lines[i], ","), column[1] != ""))
	}
	definitions = append(definitions,
		expr.RowID+" BIGINT NOT NULL AUTO_INCREMENT INVISIBLE PRIMARY KEY",
		expr.Reasons+" LONGTEXT CHARACTER SET utf8mb4 INVISIBLE")
	d.create = []string{
		d.dropAfterwards,
		"CREATE TABLE " + name + " (" + strings.Join(definitions, ",") + ") ENGINE=InnoDB COLLATE=" + storage[0],
	}
	return d, nil
}

func (m mysql) cascades(target *table) string {
	return expr.Limit(target.writer.Dialect, "SELECT k.constraint_name, k.table_schema, k.table_name, k.column_name,"+
		" k.referenced_column_name,"+
		" k.table_schema = k.referenced_table_schema AND k.table_name = k.referenced_table_name"+
		" FROM information_schema.key_column_usage k JOIN information_schema.referential_constraints r"+
		" USING (constraint_schema, constraint_name, table_name)"+
		" WHERE @@foreign_key_checks AND r.delete_rule IN ('CASCADE', 'SET NULL', 'SET DEFAULT')"+
		" AND k.referenced_table_schema = "+m.schema(target)+
		" AND k.referenced_table_name = "+target.literal(target.lastPart())+
		" ORDER BY 2, 3, 1, k.ordinal_position", maxMySQLColumns)
}

// maxMySQLColumns is written as a limit, which overrides any sql_select_limit of the session.
const maxMySQLColumns = 4096

// quotedOrConstraint finds quoted text too, so that nothing inside it is taken for a constraint.
var quotedOrConstraint = regexp.MustCompile("`[^`]*`" + `|"[^"]*"|'(?:[^'\\]|\\.)*'` +
	`| NOT NULL| AUTO_INCREMENT| ON UPDATE \w+(?:\(\d*\))?| CHECK \(.*`)

// unconstrained returns the definition of a column without its constraints and automatic values.
func unconstrained(definition string, isGenerated bool) string {
	return quotedOrConstraint.ReplaceAllStringFunc(definition, func(found string) string {
		switch {
		case found == " NOT NULL" && !isGenerated: // A TIMESTAMP may be NOT NULL unless it says otherwise.
			return " NULL"
		case found[0] == ' ':
			return ""
		}
		return found
	})
}
