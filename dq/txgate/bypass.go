package txgate

import (
	"cmp"
	"context"
	"strconv"

	"github.com/assay/assay/internal/phrase"
)

// insertCounts has the answer to design.inserted, by the name of each part of a table.
type insertCounts map[string]tablePart

// tablePart is a table or one of its partitions.
type tablePart struct {
	inserted int64
	hasRows  bool
}

// grewSince reports whether a part got rows, or a new part has any.
func (now insertCounts) grewSince(before insertCounts) bool {
	for name, part := range now {
		earlier, existed := before[name]
		if part.inserted > earlier.inserted || (!existed && part.hasRows) {
			return true
		}
	}
	return false
}

func (s *staging) countInserted(ctx context.Context, tx Tx) (insertCounts, error) {
	if s.inserted == "" {
		return nil, nil
	}
	rows, err := texts(ctx, tx, s.inserted)
	counts := insertCounts{}
	for _, row := range rows {
		inserted, notANumber := strconv.ParseInt(row[1], 10, 64)
		err = cmp.Or(err, notANumber)
		counts[row[0]] = tablePart{inserted: inserted, hasRows: row[2] != "0"}
	}
	if err != nil {
		return nil, phrase.Errorf("counting the new rows of %s: %w", s.Target.Name, err)
	}
	return counts, nil
}

func (t *transaction) countBeforeLoad(ctx context.Context) (err error) {
	for _, s := range t.stagings {
		s.beforeLoad, err = s.countInserted(ctx, t.tx)
		if err != nil {
			return err
		}
	}
	return nil
}

// checkNotBypassed returns an error if the load has inserted rows that the rules would miss.
func (s *staging) checkNotBypassed(ctx context.Context, tx Tx) error {
	counts, err := s.countInserted(ctx, tx)
	if err == nil && counts.grewSince(s.beforeLoad) {
		return phrase.Errorf("the load inserted rows into %s itself, where they would not be checked; "+
			"write them to tx.Staging(%q)", s.Target.Name, s.target.Written)
	}
	return err
}
