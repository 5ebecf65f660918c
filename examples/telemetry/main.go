// Command telemetry follows a run with OpenTelemetry spans and Prometheus metrics, and prints both.
// A service would give the tracer an exporter, and serve the registry.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/common/expfmt"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

var suite = dq.Suite{
	Name:  "orders",
	Query: "SELECT 1 AS id, 7 AS customer_id UNION ALL SELECT 2, NULL",
	Rules: []rules.Rule{rules.NotNull("id"), rules.NotNull("customer_id")},
}

func main() {
	spans := tracetest.NewSpanRecorder()
	registry := prometheus.NewRegistry()
	if err := errors.Join(check(context.Background(), spans, registry), show(os.Stdout, spans, registry)); err != nil {
		log.Fatal(err)
	}
}

func check(ctx context.Context, spans sdktrace.SpanProcessor, registry prometheus.Registerer) error {
	db, err := sqlite.Open(":memory:")
	if err != nil {
		return err
	}
	defer db.Close()
	provider := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans))
	runner := dq.NewRunner(dq.SQL(db, sqlite.Dialect()),
		dq.WithObserver(traces{provider.Tracer("assay")}), dq.WithObserver(newMetrics(registry)))
	if _, err := runner.Run(ctx, suite); err != nil && !errors.Is(err, dq.ErrBlocked) {
		return err
	}
	return provider.Shutdown(ctx)
}

func show(out io.Writer, spans *tracetest.SpanRecorder, registry prometheus.Gatherer) error {
	families, err := registry.Gather()
	for _, span := range spans.Ended() {
		took := span.EndTime().Sub(span.StartTime())
		_, writeErr := fmt.Fprintf(out, "span %q took %s: %s\n", span.Name(), took, span.Status().Code)
		err = errors.Join(err, writeErr)
	}
	for _, family := range families {
		_, writeErr := expfmt.MetricFamilyToText(out, family)
		err = errors.Join(err, writeErr)
	}
	return err
}
