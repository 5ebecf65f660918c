package main

import (
	"context"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/assay/assay/dq"
)

// traces is a dq.Observer that makes a span for each run, and within it one for each statement.
// It leaves out the SQL, which holds the values of parameters.
type traces struct{ tracer trace.Tracer }

func (t traces) Observe(ctx context.Context, e dq.Event) context.Context {
	span := trace.SpanFromContext(ctx)
	switch e.Kind {
	case dq.EventRunStarted:
		ctx, _ = t.tracer.Start(ctx, "check "+e.Suite, trace.WithAttributes(attribute.String("assay.run_id", e.RunID)))
	case dq.EventStatementStarted:
		rules := attribute.StringSlice("assay.rules", e.Statement.Rules)
		ctx, _ = t.tracer.Start(ctx, "statement", trace.WithSpanKind(trace.SpanKindClient), trace.WithAttributes(rules))
	case dq.EventRuleFinished:
		status := attribute.String("assay.status", string(e.Result.Status))
		span.AddEvent("rule", trace.WithAttributes(attribute.String("assay.rule", e.Rule), status))
	case dq.EventStatementFinished, dq.EventRunFinished:
		if e.Err != nil {
			span.SetStatus(codes.Error, e.Err.Error())
		}
		span.End()
	}
	return ctx
}
