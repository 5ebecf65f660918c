package main

import (
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
)

func TestRunLeavesSpansAndMetrics(t *testing.T) {
	spans := tracetest.NewSpanRecorder()
	registry := prometheus.NewRegistry()
	require.NoError(t, check(t.Context(), spans, registry))

	ended := spans.Ended()
	require.Len(t, ended, len(spans.Started()))
	require.Greater(t, len(ended), 1)
	run := ended[len(ended)-1]
	assert.Equal(t, "check orders", run.Name())
	assert.Equal(t, codes.Error, run.Status().Code)
	assert.Len(t, run.Events(), 2)
	for _, statement := range ended[:len(ended)-1] {
		assert.Equal(t, run.SpanContext(), statement.Parent())
	}

	var out strings.Builder
	require.NoError(t, show(&out, spans, registry))
	for _, line := range []string{
		`assay_runs_total{status="blocked",suite="orders"} 1`, `assay_rules_total{status="failed",suite="orders"} 1`,
		`assay_score{suite="orders"} 75`, `assay_statement_duration_seconds_count{suite="orders"} 2`,
	} {
		assert.Contains(t, out.String(), line+"\n")
	}
}
