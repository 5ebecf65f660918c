package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/base/scope"
)

// SharedScans answers the requests that several periods have in common with one statement, grouped by period. If it
// cannot answer a request, each period sends that request separately.
type SharedScans struct {
	periods []*Suite
	scans   []*sharedScan
}

// sharedScan is one request that several periods make.
type sharedScan struct {
	request measure.Request
	keys    map[int]string // the key of each period's own request, by the period's position
	next    int            // the position of the first period that it has not answered yet
	window  int            // how many periods one statement answers
}

// ShareScans finds the requests that all of the periods make. The periods must belong to one suite with a time
// column, and be sorted by time. The tables are described only once, for the first period.
func ShareScans(ctx context.Context, periods []*Suite) *SharedScans {
	shared := &SharedScans{periods: periods}
	first := periods[0]
	byKey := map[string]*sharedScan{}
	var scans []*sharedScan
	for i, s := range periods {
		s.Session.Adopt(first.Session)
		if s.Relation != first.Relation || !slices.Equal(s.Session.Setup, first.Session.Setup) || s.Lower(ctx) != nil {
			return shared
		}
		for _, r := range s.allRequests() {
			timeless := r
			timeless.Scope.Period = nil
			key := fmt.Sprint(r.Scope.Period == nil, timeless.Key())
			if byKey[key] == nil {
				byKey[key] = &sharedScan{request: r, keys: map[int]string{}, window: len(periods)}
				scans = append(scans, byKey[key])
			}
			byKey[key].keys[i] = r.Key()
		}
	}
	for _, s := range periods {
		s.known = map[string]measure.Result{}
	}
	shared.scans = slices.DeleteFunc(scans, func(s *sharedScan) bool { return len(s.keys) < len(periods) })
	return shared
}

func (s *Suite) allRequests() (requests []measure.Request) {
	if count, ok := s.scopeCount(); ok {
		requests = append(requests, count)
	}
	if count, ok := s.unplacedCount(); ok {
		requests = append(requests, count)
	}
	for _, r := range s.measuring() {
		requests = append(requests, r.job().Requests()...)
	}
	return requests
}

// Answer runs the scans that have not yet answered the period at the given position, in that period's session. Call
// it for each period in order.
//
// A scan returns groups for every period, so it may exceed the limit on groups. A scan that fails is therefore
// retried on half as many periods. In this way the limit bounds the memory of a backfill, as it does for a run.
func (ss *SharedScans) Answer(ctx context.Context, place int) {
	defer func() { ss.periods[place] = nil }() // The period's answers can be freed once it has run.
	for ctx.Err() == nil {
		var mu sync.Mutex
		a := agenda{}
		buckets := map[string]*expr.Expr{}
		for _, scan := range ss.scans {
			if scan.next > place || scan.window < 2 {
				continue
			}
			request := scan.request
			window := ss.periods[place:min(place+scan.window, len(ss.periods))]
			if request.Scope.Period != nil && !widen(&request, window, buckets) {
				scan.window = 0
				continue
			}
			a.add(request, func(answer measure.Result) {
				mu.Lock()
				defer mu.Unlock()
				scan.take(answer, window, place)
			})
		}
		if len(a) == 0 {
			return
		}
		a.send(ctx, ss.periods[place].Session, measure.Engine.Measure)
	}
}

// widen turns a request for one period into a request for a window of periods. The first part of each group's key
// is then the period's position in the window.
func widen(r *measure.Request, window []*Suite, buckets map[string]*expr.Expr) bool {
	first, table := window[0], r.Scope.Table
	key := fmt.Sprint(len(window), " ", table.Key())
	if buckets[key] == nil {
		var edges []scope.Edge
		for i, s := range window {
			if i > 0 && !window[i-1].End().Equal(s.Start) { // The periods between the two are already done.
				edges = append(edges, scope.Edge{From: window[i-1].End(), Number: len(window)})
			}
			edges = append(edges, scope.Edge{From: s.Start, Number: i})
		}
		bucket, err := first.Bucket(table, edges)
		if err != nil {
			return false
		}
		buckets[key] = bucket
	}
	during, err := first.During(table, first.Start, window[len(window)-1].End())
	r.Scope.Period = during
	r.Groups = slices.Concat([]*expr.Expr{buckets[key]}, r.Groups)
	return err == nil
}

// take splits an answer among the periods of a window. The window starts at the given position.
func (s *sharedScan) take(answer measure.Result, window []*Suite, place int) {
	switch {
	case answer.Err == nil:
		s.next = place + len(window)
	case s.request.Scope.Period == nil || errors.Is(answer.Err, cause.ErrUnavailable):
		s.window = 0 // Fewer periods would not help.
		return
	default:
		s.window = (len(window) + 1) / 2
		return
	}
	if s.request.Scope.Period == nil {
		for i, period := range window {
			period.known[s.keys[place+i]] = answer
		}
		return
	}
	byPeriod := map[string][]measure.Group{}
	for _, g := range answer.Groups {
		number := g.Key[0].String()
		g.Key = g.Key[1:]
		byPeriod[number] = append(byPeriod[number], g)
	}
	for i, period := range window {
		period.known[s.keys[place+i]] = measure.Result{Groups: byPeriod[strconv.Itoa(i)], Notes: answer.Notes}
	}
}
