package dq

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/kinds"
)

// sharedScan is one request as several periods make it.
type sharedScan struct {
	request measure.Request
	periods map[int]string // the key of each one's own request, by its place in the chunk
	next    int            // the place of the first period that it has yet to answer
	window  int            // how many periods one statement answers
}

// sharedScans answers at one go what the periods of a chunk ask alike, grouped by period. Whatever it
// cannot answer is left for each period to ask by itself.
type sharedScans struct {
	chunk []*execution
	scans []*sharedScan
}

func shareScans(ctx context.Context, chunk []*execution) *sharedScans {
	shared := &sharedScans{chunk: chunk}
	if len(chunk) < 2 || chunk[0].suite.TimeColumn == "" {
		return shared
	}
	chunk[0].begin() // its report lists the statements that describe the tables
	askedBySome := func(s *sharedScan) bool { return len(s.periods) < len(chunk) }
	shared.scans = slices.DeleteFunc(gatherScans(ctx, chunk), askedBySome)
	return shared
}

// answer runs the scans that have not reached the period at a place, whose report lists their statements.
// Periods times groups may exceed the limit on groups, so a scan that fails is tried again on half as many
// periods. The limit then bounds the memory of a backfill as it does that of a run.
func (ss *sharedScans) answer(ctx context.Context, place int) {
	for ctx.Err() == nil {
		var mu sync.Mutex
		es, buckets := errands{}, map[string]*expr.Expr{}
		for _, scan := range ss.scans {
			if scan.next > place || scan.window < 2 {
				continue
			}
			request, window := scan.request, ss.chunk[place:min(place+scan.window, len(ss.chunk))]
			if request.Scope.Period != nil && !widen(&request, window, buckets) {
				scan.window = 0
				continue
			}
			es.add(request, func(answer measure.Result) {
				mu.Lock()
				defer mu.Unlock()
				scan.take(answer, window, place)
			})
		}
		if len(es) == 0 {
			return
		}
		ss.chunk[place].begin()
		ss.chunk[place].dispatch(ctx, es, measure.Engine.Measure)
	}
}

func gatherScans(ctx context.Context, chunk []*execution) (scans []*sharedScan) {
	byKey := map[string]*sharedScan{}
	for i, x := range chunk {
		x.known = map[string]measure.Result{}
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
		if count, ok := x.unplacedCount(); ok {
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
				byKey[key] = &sharedScan{request: r, periods: map[int]string{}, window: len(chunk)}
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
	key := fmt.Sprint(len(chunk), " ", table.Key())
	var err error
	if buckets[key] == nil {
		var edges []kinds.Edge
		for i, x := range chunk {
			if i > 0 && !chunk[i-1].bound.End.Equal(x.bound.Start) { // the periods between are already done
				edges = append(edges, kinds.Edge{From: chunk[i-1].bound.End, Number: len(chunk)})
			}
			edges = append(edges, kinds.Edge{From: x.bound.Start, Number: i})
		}
		if buckets[key], err = suite.Bucket(table, edges); err != nil {
			return false
		}
	}
	r.Scope.Period, err = suite.During(table, suite.Start, chunk[len(chunk)-1].bound.End)
	r.Groups = slices.Concat([]*expr.Expr{buckets[key]}, r.Groups)
	return err == nil
}

// take gives each period of a window, which starts at a place in the chunk, its part of the answer.
func (s *sharedScan) take(answer measure.Result, window []*execution, place int) {
	switch {
	case answer.Err == nil:
		s.next = place + len(window)
	case s.request.Scope.Period == nil || errors.Is(answer.Err, ErrUnavailable):
		s.window = 0 // fewer periods would not help
		return
	default:
		s.window = (len(window) + 1) / 2
		return
	}
	if s.request.Scope.Period == nil {
		for i, x := range window {
			x.known[s.periods[place+i]] = answer
		}
		return
	}
	byPeriod := map[string][]measure.Group{}
	for _, g := range answer.Groups {
		number := g.Key[0].String()
		g.Key = g.Key[1:]
		byPeriod[number] = append(byPeriod[number], g)
	}
	for i, x := range window {
		x.known[s.periods[place+i]] = measure.Result{Groups: byPeriod[expr.Int(i).Text], Notes: answer.Notes}
	}
}

func (x *execution) knownAnswer(r measure.Request) (answer measure.Result, ok bool) {
	if x.known != nil {
		answer, ok = x.known[r.Key()]
	}
	return answer, ok
}
