package render

import (
	"cmp"
	"encoding/json"
	"io"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

const (
	producer         = "https://github.com/assay/assay"
	facetSpecs       = "https://openlineage.io/spec/facets/"
	assertionsName   = "DataQualityAssertionsDatasetFacet"
	assertionsSchema = facetSpecs + "1-1-0/" + assertionsName + ".json#/$defs/" + assertionsName
	metricsName      = "DataQualityMetricsInputDatasetFacet"
	metricsSchema    = facetSpecs + "1-0-3/" + metricsName + ".json#/$defs/" + metricsName
)

type facet struct {
	Producer  string `json:"_producer"`
	SchemaURL string `json:"_schemaURL"`
}

type assertionsFacet struct {
	facet
	Assertions []assertion `json:"assertions"`
}

type assertion struct {
	Assertion   rules.Kind      `json:"assertion"`
	Name        string          `json:"name"`
	Success     bool            `json:"success"`
	Severity    string          `json:"severity"`
	Column      string          `json:"column,omitzero"`
	Description string          `json:"description,omitzero"`
	Expected    string          `json:"expected,omitzero"`
	Actual      string          `json:"actual,omitzero"`
	Params      assertionParams `json:"params"`
}

type assertionParams struct {
	Status    dq.Status       `json:"status"`
	Dimension rules.Dimension `json:"dimension,omitzero"`
	Columns   []string        `json:"columns,omitempty"`
	Notes     []string        `json:"notes,omitempty"`
}

type metricsFacet struct {
	facet
	RowCount expect.Value              `json:"rowCount,omitzero"`
	Columns  map[string]map[string]any `json:"columnMetrics"`
}

// OpenLineage writes one line of JSON with the facets dataQualityAssertions and dataQualityMetrics.
// Use it as the inputFacets of the checked dataset, in a run event that your program sends.
//
// Only a rule that passed is a success, and disabled rules are left out. The metrics come from the rules
// that measured exactly the suite's rows: those without a sample, groups, a scope or conditions of their own.
// Programs read it, so its text is English whatever the language of the report.
func OpenLineage(w io.Writer, report *dq.Report) error {
	if err := checkReports([]*dq.Report{report}); err != nil {
		return err
	}
	assertions := assertionsFacet{facet{producer, assertionsSchema}, []assertion{}}
	metrics := metricsFacet{facet: facet{producer, metricsSchema}, Columns: map[string]map[string]any{}}
	if report.Language != "" {
		report = report.In(dq.English)
	}
	for _, r := range report.Results {
		if r.Status != dq.StatusDisabled {
			assertions.Assertions = append(assertions.Assertions, assertionOf(r))
		}
		if r.Sample.IsNull() && len(r.GroupBy)+len(r.Where) == 0 && r.Scope != rules.ScopeTable {
			metrics.add(r)
		}
	}
	return json.NewEncoder(w).Encode(map[string]any{"dataQualityAssertions": assertions, "dataQualityMetrics": metrics})
}

func assertionOf(r dq.Result) assertion {
	a := assertion{
		Assertion: r.Kind, Name: r.ID, Success: r.Status == dq.StatusPassed, Severity: "error",
		Description: r.Description, Expected: expectation(r, phrase.English), Actual: finding(r.Verdict),
		Params: assertionParams{r.Status, r.Dimension, r.Columns, r.Notes},
	}
	if r.Strength == rules.Weak || r.Status == dq.StatusWarned {
		a.Severity = "warn"
	}
	if len(r.Columns) == 1 {
		a.Column = r.Columns[0]
	}
	return a
}

func (m *metricsFacet) add(r dq.Result) {
	field, metric := columnMetric(r.Kind)
	if field != "" || r.Kind == rules.KindRowCount {
		m.RowCount = cmp.Or(m.RowCount, r.Metrics["rows"])
	}
	v := r.Metrics[metric]
	if field == "" || len(r.Columns) != 1 || v.Rat() == nil { // the facet has no place for a date or a NaN
		return
	}
	column := r.Columns[0]
	if m.Columns[column] == nil {
		m.Columns[column] = map[string]any{}
	}
	m.Columns[column][field] = v
	if r.Kind == rules.KindMedian {
		m.Columns[column][field] = map[string]expect.Value{"0.5": v}
	}
}

// columnMetric returns the facet's field that a kind of rule fills, and the metric that it comes from.
func columnMetric(kind rules.Kind) (field, metric string) {
	switch kind {
	case rules.KindNotNull:
		return "nullCount", "failed"
	case rules.KindUnique, rules.KindPrimaryKey:
		return "distinctCount", "distinct"
	case rules.KindDistinctCount:
		return "distinctCount", "value"
	case rules.KindCount, rules.KindSum, rules.KindMin, rules.KindMax:
		return string(kind), "value"
	case rules.KindMedian:
		return "quantiles", "value"
	}
	return "", ""
}
