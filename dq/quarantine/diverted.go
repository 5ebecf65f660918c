package quarantine

import (
	"context"
	"database/sql"
	"encoding/json"
	"strings"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/load"
	"github.com/assay/assay/dq/internal/lock"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// keeper lets package txgate store diverted rows in a Table.
type keeper = hidden.Field[*load.Quarantine]

// Diverted rows are stored so that no release of this package deletes them. Their period key belongs to one run
// alone, so no rerun replaces them. It starts with the time, because their dqc_saved_at never comes.
const (
	divertedRuleKey = "diverted"
	divertedLayout  = "t20060102150405"
)

var never = time.Date(9999, time.December, 31, 0, 0, 0, 0, time.UTC)

// keep implements load.Quarantine.Keep. It reads all rows before it writes any, since both may use one connection.
func (t *Table) keep(ctx context.Context, tx *sql.Tx, d load.Diverted) (n int64, err error) {
	key := d.At.UTC().Format(divertedLayout) + lock.Key(d.RunID)[len(divertedLayout):]
	ofRun := t.ofRun(d.RunID, d.Suite, d.Series, d.Trigger, d.BusinessTime, never, key)
	tuples := new(spool)
	defer tuples.discard()
	err = tuples.addAll(func(add func(string) error) error {
		for row, err := range d.Rows {
			if err != nil {
				return err
			}
			n++
			last := len(row.Values) - 1
			whole := dq.Row{Columns: row.Names[:last], Values: row.Values[:last], JSONColumns: row.JSON}
			reasons := row.Values[last].String()
			descriptions := lists.Map(ruleIDs(reasons), func(id string) string { return d.Descriptions[id] })
			ofRules := t.literals(reasons, strings.Join(descriptions, "; "), divertedRuleKey)
			if err := add(t.tuple(ofRun, ofRules, n, jsonObject(whole.Columns, whole))); err != nil {
				return err
			}
		}
		return nil
	})
	switch {
	case err != nil:
		return 0, phrase.Errorf("reading them: %w", err)
	case tx != nil:
		return n, t.insert(ctx, tx, tuples)
	}
	return n, t.transact(ctx, key, func(tx *sql.Tx) error { return t.insert(ctx, tx, tuples) })
}

// ruleIDs reads the dqc_rule_id of a diverted row.
func ruleIDs(reasons string) (ids []string) {
	if json.Unmarshal([]byte(reasons), &ids) != nil {
		return []string{reasons}
	}
	return ids
}
