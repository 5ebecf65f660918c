package database

import (
	"context"
	"database/sql"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/plan"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
)

// skipUnique answers the requests that may be skipped because their values are mostly unique, and returns the others.
// Grouping by such values is slow, and says nothing. If the first rows cannot be read, nothing is skipped.
func (e *Engine) skipUnique(
	ctx context.Context, requests []measure.Request, done func(int, measure.Result),
) ([]measure.Request, func(int, measure.Result)) {
	var probes []measure.Request
	var probed []int
	for i, r := range requests {
		if r.SkipsUnique {
			probes = append(probes, e.Planner.Probe(r))
			probed = append(probed, i)
		}
	}
	if len(probes) == 0 {
		return requests, done
	}
	isSkipped := make([]bool, len(requests))
	e.Measure(ctx, probes, func(i int, answer measure.Result) {
		n, err := measure.Counts(probes[i].Pool(answer.Groups...).Values)
		isSkipped[probed[i]] = err == nil && measure.IsMostlyUnique(n[1], n[2])
	})
	var rest []measure.Request
	var places []int
	for i, r := range requests {
		if isSkipped[i] {
			done(i, measure.Result{})
		} else {
			rest = append(rest, r)
			places = append(places, i)
		}
	}
	return rest, func(i int, r measure.Result) { done(places[i], r) }
}

// histogram is the counts of one item in one group, as they arrive.
type histogram struct {
	measure.Group
	item     int64
	unlisted int64
}

func (e *Engine) readHistograms(rows *sql.Rows, st plan.Statement, results []measure.Result) error {
	byKey := map[string]*histogram{}
	read := 0
	err := e.scanValues(rows, st, func(values []expect.Value) error {
		read++
		if most := e.Planner.MaxBuckets(); read > most {
			return measure.TooManyGroups(most)
		}
		key, bucket := values[:st.Groups+1], values[st.Groups+1]
		n, err := measure.Counts(slices.Concat(key[st.Groups:], values[st.Groups+2:]))
		if err != nil || bucket.IsNull() {
			return err
		}
		item, count, total := n[0], n[1], n[2:]
		identity := expr.Identity(e.Zone, key...)
		h := byKey[identity]
		if h == nil {
			h = &histogram{Group: measure.Group{Key: key[:st.Groups]}, item: item}
			byKey[identity] = h
			if len(total) > 0 {
				h.unlisted = total[0]
			}
		}
		h.Values = append(h.Values, bucket, expect.ValueOf(count))
		h.unlisted -= count
		return nil
	})
	for _, h := range byKey {
		if h.item >= int64(len(results)) {
			return phrase.Errorf("the driver returned the number %d for one of %d columns", h.item, len(results))
		}
		if h.unlisted > 0 {
			h.Values = append(h.Values, expect.Value{}, expect.ValueOf(h.unlisted))
		}
		results[h.item].Groups = append(results[h.item].Groups, h.Group)
	}
	return err
}

// readEachCount reads a statement that has a row for each group, and a column for each histogram.
func (e *Engine) readEachCount(rows *sql.Rows, st plan.Statement, results []measure.Result) error {
	read := 0
	return e.scanValues(rows, st, func(values []expect.Value) error {
		key := slices.Clip(values[:st.Groups])
		read++ // Even a group without values counts, because the statement's LIMIT counts it.
		for i, slots := range st.Slots {
			pairs, err := parseCounts(values[slots[0]])
			if err != nil {
				return err
			}
			read += len(pairs) / 2
			if len(pairs) > 0 {
				results[i].Groups = append(results[i].Groups, measure.Group{Key: key, Values: pairs})
			}
		}
		if most := e.Planner.MaxBuckets(); read > most {
			return measure.TooManyGroups(most)
		}
		return nil
	})
}

// parseCounts reads the result of dialect.OpCountEach.
func parseCounts(text expect.Value) (pairs []expect.Value, err error) {
	if text.IsNull() {
		return nil, nil
	}
	for word := range strings.FieldsSeq(text.String()) {
		n, err := strconv.ParseInt(word, 10, 64)
		if err != nil {
			return nil, phrase.Errorf("reading the counts of a distribution: %w", err)
		}
		pairs = append(pairs, expect.ValueOf(n))
	}
	if len(pairs)%2 != 0 {
		return nil, phrase.Errorf("reading the counts of a distribution: a value has no count")
	}
	return pairs, nil
}
