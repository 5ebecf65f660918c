package quarantine

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/lock"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/cursor"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// Query selects rows of a [Table]. A field that is not set selects all.
type Query struct {
	RunID string
	Suite string
	Rule  string // the ID of a rule that the row broke
	// OnlyDiverted leaves out the copies of failing rows, and selects only the rows that a gate diverted.
	OnlyDiverted bool
}

// Entry is a row in quarantine.
type Entry struct {
	RunID, Suite, Series string
	BusinessTime         time.Time // the start of the period that the run checked
	SavedAt              time.Time // in UTC, to the second
	Rules                []string  // the ID of the rule that the row broke; for a diverted row, of each such rule
	Description          string    // of those rules
	Diverted             bool      // the row was not published, so this is the only copy
	Row                  json.RawMessage
}

// List returns a page of the rows that q selects, as [history.ListRuns] does for runs. The rows of one run and rule
// stay together, in the order in which they were stored. A page continues after the last row of the one before, so
// deleting rows skips no others. A mistake in the page matches [history.ErrInvalidQuery].
func (t *Table) List(ctx context.Context, q Query, p history.Page) (history.List[Entry], error) {
	size, sizeErr := cursor.PageSize(p.Size)
	after, count, cursorErr := t.after(p.Cursor)
	if err := cmp.Or(sizeErr, cursorErr); err != nil {
		return history.List[Entry]{}, phrase.Errorf("%w: %w", history.ErrInvalidQuery, err)
	}
	where := t.where(q)
	entries, last, err := t.entries(ctx, where+after, size)
	if p.Cursor == "" {
		count = len(entries)
	}
	if err == nil && p.Cursor == "" && last != "" {
		err = t.db.QueryRowContext(ctx, "SELECT COUNT(*) FROM "+t.name+" WHERE "+where).Scan(&count)
	}
	if err != nil {
		err = cause.OutageIfDown(ctx, t.db, err)
		return history.List[Entry]{}, phrase.Errorf("reading the quarantine table: %w", err)
	}
	list := history.List[Entry]{Items: entries, Count: count}
	if last != "" {
		list.Next = last + "." + strconv.Itoa(count) // So only the first page has to count the rows.
	}
	return list, nil
}

// entries reads the first n entries that meet a condition. If more follow, last is the position of the last one read.
func (t *Table) entries(ctx context.Context, where string, n int) (entries []Entry, last string, err error) {
	savedAt := t.sql(expr.Output(expr.Column("dqc_saved_at", dialect.Type{Kind: dialect.Timestamp})))
	query := "SELECT " + strings.Replace(columns, "dqc_saved_at", savedAt, 1) + " FROM " + t.name +
		" WHERE " + where + " ORDER BY dqc_period_key, dqc_rule_key, dqc_row_number"
	rows, err := t.db.QueryContext(ctx, expr.Limit(t.dialect, query, n+1))
	if err != nil {
		return nil, "", err
	}
	defer rows.Close()
	for rows.Next() {
		if len(entries) == n {
			return entries, last, nil
		}
		var entry Entry
		entry, last, err = scanEntry(rows)
		if err != nil {
			return nil, "", err
		}
		entries = append(entries, entry)
	}
	return entries, "", rows.Err()
}

var cursorForm = regexp.MustCompile(`^(\w{1,32})\.(\w{1,32})\.(\d{1,18})\.(\d{1,18})$`)

// after returns the condition to add for the rows after a cursor, and the count of the list that the cursor is from.
func (t *Table) after(next string) (and string, count int, err error) {
	if next == "" {
		return "", 0, nil
	}
	parts := cursorForm.FindStringSubmatch(next)
	if parts == nil {
		return "", 0, phrase.Errorf("the cursor is not the Next of an earlier page")
	}
	count, err = strconv.Atoi(parts[4])
	return " AND " + t.engine.after(t.literals(parts[1]), t.literals(parts[2]), parts[3]), count, err
}

func (t *Table) where(q Query) string {
	conditions := []string{"1 = 1"}
	text := func(name string) *expr.Expr { return expr.Exact(expr.Column(name, dialect.Type{Kind: dialect.Text})) }
	for column, wanted := range map[string]string{"dqc_run_id": q.RunID, "dqc_suite": q.Suite} {
		if wanted != "" {
			conditions = append(conditions, t.sql(text(column))+" = "+t.literals(wanted))
		}
	}
	isDiverted := "dqc_rule_key = " + t.literals(divertedRuleKey)
	if q.OnlyDiverted {
		conditions = append(conditions, isDiverted)
	}
	if q.Rule != "" {
		id, _ := json.Marshal(q.Rule)
		ids := text("dqc_rule_id")
		isListed := t.sql(expr.Or(expr.Contains(ids, "["+string(id)), expr.Contains(ids, ","+string(id))))
		conditions = append(conditions,
			"(dqc_rule_key = "+t.literals(lock.Key(q.Rule))+" OR ("+isDiverted+" AND "+isListed+"))")
	}
	return strings.Join(conditions, " AND ")
}

// sql writes an expression that every engine with a family supports.
func (t *Table) sql(e *expr.Expr) string {
	sql, _ := t.writer.SQL(e)
	return sql
}

// scanEntry also returns the position of the row.
func scanEntry(rows *sql.Rows) (e Entry, position string, err error) {
	var trigger, businessTime, savedAt, periodKey, ruleID, ruleKey, number, object string
	err = rows.Scan(&e.RunID, &e.Suite, &e.Series, &trigger, &businessTime, &savedAt, &periodKey,
		&ruleID, &e.Description, &ruleKey, &number, &object)
	if err != nil {
		return e, "", err
	}
	e.Row = json.RawMessage(object)
	e.Rules = []string{ruleID}
	e.SavedAt, _, _ = period.ParseTime(savedAt)
	e.Diverted = ruleKey == divertedRuleKey
	if e.Diverted {
		e.Rules = ruleIDs(ruleID)
		e.SavedAt, _ = time.Parse(divertedLayout, periodKey[:min(len(periodKey), len(divertedLayout))])
	}
	e.BusinessTime, err = time.Parse(time.RFC3339, businessTime)
	return e, periodKey + "." + ruleKey + "." + number, err
}
