package run

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/assay/assay/dq/internal/base/measure"
)

// Check sets the Err of each rule that the engines reject, without reading any rows.
func (s *Suite) Check(ctx context.Context) {
	_ = s.Lower(ctx) // Each rule gets the same error.
	var mu sync.Mutex
	a := agenda{}
	for _, r := range s.measuring() {
		for _, request := range r.job().Requests() {
			a.add(request, func(answer measure.Result) {
				mu.Lock()
				defer mu.Unlock()
				r.Err = cmp.Or(r.Err, answer.Err)
			})
		}
	}
	a.send(ctx, s.Session, measure.Engine.Check)
	for _, r := range s.measuring() {
		r.Err = r.job().Check(ctx)
	}
}

// Explain returns the statements that would measure the lowered rules, or one for each request if separate is set.
// It sets the Err of each rule whose SQL cannot be written.
func (s *Suite) Explain(separate bool) (statements []measure.Statement) {
	a := agenda{}
	for _, r := range s.measuring() {
		for _, request := range r.job().Requests() {
			a.add(request, func(answer measure.Result) { r.Err = answer.Err })
		}
	}
	if request, ok := s.unplacedCount(); ok {
		a.add(request, func(measure.Result) {})
	}
	for _, source := range slices.Sorted(maps.Keys(a)) {
		list := a[source]
		statements = append(statements, s.Session.Engine(source).Explain(list.requests, separate, list.done)...)
	}
	for _, r := range s.measuring() {
		own, err := r.job().Explain()
		statements = append(statements, own...)
		r.Err = err
	}
	return statements
}
