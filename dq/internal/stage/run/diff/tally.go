package diff

import (
	"math/big"

	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/lists"
)

// tally keeps some counts for each group.
type tally struct {
	fields []field // of a group's key
	width  int
	limit  int
	groups map[string][]int64
	only   []int64 // the counts, if there are no fields
}

func (t Tables) newTally(fields []field, width int) *tally {
	return &tally{fields: fields, width: width, limit: t.MaxGroups, groups: map[string][]int64{}}
}

// of returns the counts of a record's group. The group's key starts after the first skip cells.
func (t *tally) of(r record, skip int) ([]int64, error) {
	if t.only != nil {
		return t.only, nil
	}
	key := head(r[len(head(r, skip)):], len(t.fields))
	counts, known := t.groups[string(key)]
	if !known {
		counts = make([]int64, t.width)
		t.groups[string(key)] = counts
	}
	if len(t.fields) == 0 {
		t.only = counts
	}
	return counts, checkGroups(len(t.groups), t.limit)
}

func checkGroups(n, limit int) error {
	if n > limit {
		return measure.TooManyGroups(limit)
	}
	return nil
}

func (t *tally) result(err error, notes ...expect.Cause) measure.Result {
	if err != nil {
		return measure.Result{Err: err}
	}
	result := measure.Result{Notes: notes}
	for key, counts := range t.groups {
		values := lists.Map(counts, func(n int64) expect.Value { return expect.ValueOf(n) })
		result.Groups = append(result.Groups, measure.Group{Key: valuesOf(t.fields, record(key)), Values: values})
	}
	return result
}

// pool adds up the counts of groups.
func pool(width int, groups []measure.Group) measure.Group {
	add := func(x ...*big.Rat) *big.Rat { return x[0].Add(x[0], x[1]) }
	values := make([]expect.Value, width)
	for i := range values {
		values[i] = expect.ValueOf(0)
		for _, g := range groups {
			values[i] = measure.Compute(add, values[i], g.Values[i])
		}
	}
	return measure.Group{Values: values}
}
