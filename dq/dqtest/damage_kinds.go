package dqtest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// damage is one kind of fault. If the column's type rejects one of its forms, the next form is tried.
type damage struct {
	name  string
	forms []form
}

// form is a statement that corrupts some rows.
type form struct {
	sql string
	// withoutCollisions, if set, is tried after a constraint rejects sql. A unique index may have rejected
	// sql only because it gave two rows the same value, and that does not prevent the fault itself.
	withoutCollisions string
}

// damages lists the damage to try. The report of a run shows which columns refer to another table.
func (t *target) damages(good *dq.Report) []damage {
	var stored []string
	for _, c := range t.columns {
		if !slices.Contains(t.computed, c.name) {
			stored = append(stored, c.quoted)
		}
	}
	columns := strings.Join(stored, ", ")
	insert := fmt.Sprintf("INSERT INTO %[1]s (%[2]s) %[3]s SELECT %[2]s FROM %[1]s",
		t.table, columns, t.family.keepGivenValues)
	all := []damage{
		{"duplicates", []form{{sql: insert + t.everyNth(10, "TRUE", t.rows)}}},
		{"lost_rows", []form{{sql: "DELETE FROM " + t.table + t.everyNth(2, "TRUE", t.rows)}}},
	}
	for _, c := range t.columns {
		if !slices.Contains(t.computed, c.name) && !slices.Contains(t.numbered, c.name) {
			all = append(all, t.columnDamages(c, isForeignKey(c.name, good))...)
		}
	}
	return all
}

func (t *target) columnDamages(c targetColumn, isKey bool) (all []damage) {
	add := func(what string, forms ...form) { all = append(all, damage{what + "(" + c.name + ")", forms}) }
	update := func(n int, value string) string {
		where := t.everyNth(n, c.quoted+" IS NOT NULL", c.values)
		return "UPDATE " + t.table + " SET " + c.quoted + " = " + value + where
	}
	set := func(value string) form { return form{sql: update(10, value), withoutCollisions: update(t.rows, value)} }
	// MySQL can read the table that it updates only through a derived table.
	far := fmt.Sprintf("(SELECT far FROM (SELECT max(abs(%s)) * 1000 + 1000000 AS far FROM %s) assay_far)",
		c.number, t.table)

	add("nulls", form{sql: update(10, "NULL")})
	kind, anyValue := c.typ.Kind, t.family.storesAnyValue
	switch {
	case isKey && (kind == dialect.Integer || (kind.IsNumber() && !anyValue)):
		add("orphans", set(far), set("2147483647"), set("32767"), set("127"), set("9"))
	case isKey && c.typ.Subtype == dialect.UUID:
		add("orphans", set("'0badbad0-0bad-4bad-8bad-0badbadbad00'"))
	case isKey && (kind == dialect.Text || anyValue):
		add("orphans", set(fmt.Sprintf(t.family.orphanText, c.quoted)), set("'?'"))
	case kind.IsNumber():
		add("too_low", set("-"+far))
		add("too_high", set(far))
	case kind == dialect.Text:
		add("garbage", set("'?? ??'"), set("'?'"))
	case kind.IsTime():
		const month, decade = 30, 3653
		earlier := func(days int) string { return update(1, fmt.Sprintf(t.family.daysEarlier, c.quoted, days)) }
		add("stale", form{sql: earlier(month), withoutCollisions: earlier(decade)})
	}
	return all
}

// everyNth returns the clauses that select every nth of the suite's rows that meet condition, starting at the first.
// There are count such rows. If the rows have no identity, it selects as many of them from the start.
func (t *target) everyNth(n int, condition string, count int) string {
	where := " WHERE " + t.inScope + " AND " + condition
	if len(t.identity) == 0 {
		return fmt.Sprintf("%s LIMIT %d", where, (count+n-1)/n)
	}
	var aliases, aliased []string
	for i, column := range t.identity {
		aliases = append(aliases, fmt.Sprint("assay_id", i))
		aliased = append(aliased, column+" AS "+aliases[i])
	}
	identity := strings.Join(t.identity, ", ")
	numbered := fmt.Sprintf("SELECT %s, row_number() OVER (ORDER BY %s) AS assay_place FROM %s%s",
		strings.Join(aliased, ", "), identity, t.table, where)
	return fmt.Sprintf(" WHERE (%s) IN (SELECT %s FROM (%s) assay_rows WHERE (assay_place - 1) %% %d = 0)",
		identity, strings.Join(aliases, ", "), numbered, n)
}

var foreignKeyName = regexp.MustCompile(`.(_id|_ID|[a-z]I[dD])$`)

func isForeignKey(column string, good *dq.Report) bool {
	isColumn := func(c string) bool { return strings.EqualFold(c, column) }
	return foreignKeyName.MatchString(column) || slices.ContainsFunc(good.Results, func(r dq.Result) bool {
		return r.Kind == rules.KindReferences && slices.ContainsFunc(r.Columns, isColumn)
	})
}
