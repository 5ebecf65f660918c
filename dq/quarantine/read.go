package quarantine

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"regexp"
	"strings"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/lock"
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

	Limit int    // the size of a page, up to 10,000; the default is 100
	After string // the Next of the previous page
}

// Page is some of the rows that a [Query] selects.
type Page struct {
	Entries []Entry
	Next    string // the After of the next page; empty if this is the last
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

const (
	defaultPage = 100
	largestPage = 10_000
)

// Read returns a page of the rows that q selects. The rows of one run and rule stay together, in the order in which
// they were stored. A page continues after the last row of the one before, so deleting rows skips no others.
func (t *Table) Read(ctx context.Context, q Query) (Page, error) {
	limit := cmp.Or(q.Limit, defaultPage)
	if limit < 0 || limit > largestPage {
		return Page{}, phrase.Errorf("the size of a page must be from 1 to %d, not %d", largestPage, q.Limit)
	}
	where, err := t.where(q)
	if err != nil {
		return Page{}, err
	}
	savedAt := t.sql(expr.Output(expr.Column("dqc_saved_at", dialect.Type{Kind: dialect.Timestamp})))
	query := "SELECT " + strings.Replace(columns, "dqc_saved_at", savedAt, 1) + " FROM " + t.name +
		" WHERE " + where + " ORDER BY dqc_period_key, dqc_rule_key, dqc_row_number"
	rows, err := t.db.QueryContext(ctx, expr.Limit(t.dialect, query, limit+1))
	if err != nil {
		return Page{}, phrase.Errorf("reading the quarantine table: %w", err)
	}
	defer rows.Close()
	var page Page
	var last string
	for rows.Next() {
		if len(page.Entries) == limit {
			page.Next = last
			break
		}
		entry, cursor, err := scanEntry(rows)
		if err != nil {
			return Page{}, phrase.Errorf("reading the quarantine table: %w", err)
		}
		page.Entries = append(page.Entries, entry)
		last = cursor
	}
	return page, rows.Err()
}

var cursorForm = regexp.MustCompile(`^(\w{1,32})\.(\w{1,32})\.(\d{1,18})$`)

func (t *Table) where(q Query) (string, error) {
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
	if q.After != "" {
		parts := cursorForm.FindStringSubmatch(q.After)
		if parts == nil {
			return "", phrase.Errorf("%.80q is not the Next of a page", q.After)
		}
		conditions = append(conditions, t.engine.after(t.literals(parts[1]), t.literals(parts[2]), parts[3]))
	}
	return strings.Join(conditions, " AND "), nil
}

// sql writes an expression that every engine with a family supports.
func (t *Table) sql(e *expr.Expr) string {
	sql, _ := t.writer.SQL(e)
	return sql
}

// scanEntry also returns the cursor of the row.
func scanEntry(rows *sql.Rows) (e Entry, cursor string, err error) {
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
