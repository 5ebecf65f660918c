package dqtest

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/limit"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/base/params"
	"github.com/assay/assay/dq/internal/base/scope"
	"github.com/assay/assay/dq/internal/stage/run/session"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/period"
)

// describe finds the columns of a suite's table, query or Go values, as a run does.
// It also returns the engine that can read the rows.
func describe(ctx context.Context, source dq.Source, suite dq.Suite) (*expr.Table, measure.Engine, error) {
	limits := limit.Limits{}.OrDefaults()
	start := time.Now().UTC()
	own := &scope.Definition{Params: params.New(start, period.Daily), Start: start, MaxSQLBytes: limits.SQLBytes}
	s := session.New(own, session.Options{
		Sources: map[string]session.Source{"": hidden.Get(source)},
		Limits:  limits,
		Slots:   semaphore.NewWeighted(1),
	})
	if err := own.Locate(suite.Name, suite.Table, suite.Query); err != nil {
		return nil, nil, err
	}
	table, err := s.Table(ctx, own.Relation)
	return table, s.Engine(""), err
}
