package dq

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/assay/assay/internal/expr"
	"github.com/assay/assay/internal/kinds"
	"github.com/assay/assay/internal/measure"
)

// sharedScan is one request as several periods make it.
type sharedScan struct {
	request measure.Request
	periods map[int]string // the key of each one's own request, by its place in the chunk
}

// scanTogether answers at one go what the periods ask alike, grouped by period. Whatever it cannot
// answer is left for each period to ask by itself.
func scanTogether(ctx context.Context, chunk []*execution) {
	if len(chunk) < 2 || chunk[0].suite.TimeColumn == "" {
		return
	}
	first, known := chunk[0], map[string]measure.Result{}
	first.begin() // its report lists the shared statements
	scans := gatherScans(ctx, chunk, known)
	var mu sync.Mutex
	es, buckets := errands{}, map[string]*expr.Expr{}
	for _, scan := range scans {
		request := scan.request
		if len(scan.periods) < len(chunk) || (request.Scope.Period != nil && !widen(&request, chunk, buckets)) {
			continue
		}
		es.add(request, func(answer measure.Result) {
			mu.Lock()
			defer mu.Unlock()
			if answer.Err == nil {
				maps.Copy(known, scan.split(answer))
			}
		})
	}
	first.dispatch(ctx, es, measure.Engine.Measure)
}

func gatherScans(ctx context.Context, chunk []*execution, known map[string]measure.Result) (scans []*sharedScan) {
	byKey := map[string]*sharedScan{}
	for i, x := range chunk {
		x.known = known
		for key, d := range chunk[0].tables {
			if d.err == nil {
				x.tables[key] = d
			}
		}
		if x.bound.Relation != chunk[0].bound.Relation || !slices.Equal(x.session, chunk[0].session) || x.lower(ctx) != nil {
			for _, x := range chunk {
				x.known = nil
			}
			return nil
		}
		var requests []measure.Request
		if count, ok := x.scopeCount(); ok {
			requests = append(requests, count)
		}
		for _, c := range x.lowered() {
			requests = append(requests, c.lowered.Requests...)
		}
		for _, r := range requests {
			timeless := r
			timeless.Scope.Period = nil
			key := fmt.Sprint(r.Scope.Period == nil, timeless.Key())
			if byKey[key] == nil {
				byKey[key] = &sharedScan{request: r, periods: map[int]string{}}
				scans = append(scans, byKey[key])
			}
			byKey[key].periods[i] = r.Key()
		}
	}
	return scans
}

// widen makes a request for one period into one for all, whose first group is the period's place.
func widen(r *measure.Request, chunk []*execution, buckets map[string]*expr.Expr) bool {
	suite, table := chunk[0].bound, r.Scope.Table
	var err error
	if buckets[table.Key()] == nil {
		var edges []kinds.Edge
		for i, x := range chunk {
			if i > 0 && !chunk[i-1].bound.End.Equal(x.bound.Start) { // the periods between are already done
				edges = append(edges, kinds.Edge{From: chunk[i-1].bound.End, Number: len(chunk)})
			}
			edges = append(edges, kinds.Edge{From: x.bound.Start, Number: i})
		}
		if buckets[table.Key()], err = suite.Bucket(table, edges); err != nil {
			return false
		}
	}
	r.Scope.Period, err = suite.During(table, suite.Start, chunk[len(chunk)-1].bound.End)
	r.Groups = slices.Concat([]*expr.Expr{buckets[table.Key()]}, r.Groups)
	return err == nil
}

// split gives each period's own request its part of the answer.
func (s *sharedScan) split(answer measure.Result) map[string]measure.Result {
	if s.request.Scope.Period == nil {
		return map[string]measure.Result{s.request.Key(): answer}
	}
	byPlace := map[string][]measure.Group{}
	for _, g := range answer.Groups {
		place := g.Key[0].String()
		g.Key = g.Key[1:]
		byPlace[place] = append(byPlace[place], g)
	}
	results := map[string]measure.Result{}
	for i, key := range s.periods {
		results[key] = measure.Result{Groups: byPlace[expr.Int(i).Text], Notes: answer.Notes}
	}
	return results
}

func (x *execution) knownAnswer(r measure.Request) (answer measure.Result, ok bool) {
	if x.known != nil {
		answer, ok = x.known[r.Key()]
	}
	return answer, ok
}
