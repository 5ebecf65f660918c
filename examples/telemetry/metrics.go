package main

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/assay/assay/dq"
)

// metrics is a dq.Observer that keeps Prometheus metrics. The rule ID is not a label, because there can be thousands.
type metrics struct {
	runs, rules *prometheus.CounterVec
	score       *prometheus.GaugeVec
	statements  *prometheus.HistogramVec
}

func newMetrics(registry prometheus.Registerer) metrics {
	factory := promauto.With(registry)
	bySuite := []string{"suite"}
	byStatus := []string{"suite", "status"}
	return metrics{
		runs: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "assay_runs_total", Help: "Finished runs.",
		}, byStatus),
		rules: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "assay_rules_total", Help: "Verdicts on rules.",
		}, byStatus),
		score: factory.NewGaugeVec(prometheus.GaugeOpts{
			Name: "assay_score", Help: "The latest run's score, from 0 to 100.",
		}, bySuite),
		statements: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "assay_statement_duration_seconds", Help: "Time in the database.",
			Buckets: prometheus.ExponentialBuckets(0.1, 10, 5),
		}, bySuite),
	}
}

func (m metrics) Observe(ctx context.Context, e dq.Event) context.Context {
	switch e.Kind {
	case dq.EventStatementFinished:
		m.statements.WithLabelValues(e.Suite).Observe(e.Statement.Duration.Seconds())
	case dq.EventRuleFinished:
		m.rules.WithLabelValues(e.Suite, string(e.Result.Status)).Inc()
	case dq.EventRunFinished:
		status := dq.StatusBlocked
		if e.Err == nil {
			status = e.Report.Status
		}
		m.runs.WithLabelValues(e.Suite, string(status)).Inc()
		if e.Report != nil && e.Report.Score != nil {
			m.score.WithLabelValues(e.Suite).Set(*e.Report.Score)
		} else {
			m.score.DeleteLabelValues(e.Suite) // an old score must not be mistaken for this run's
		}
	}
	return ctx
}
