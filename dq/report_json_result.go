package dq

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

type resultJSON struct {
	ID          string            `json:"id"`
	Kind        rules.Kind        `json:"kind"`
	Columns     []string          `json:"columns"`
	Where       []string          `json:"where,omitempty"`
	Scope       rules.Scope       `json:"scope,omitzero"`
	Description string            `json:"description,omitzero"`
	Strength    rules.Strength    `json:"strength"`
	Dimension   rules.Dimension   `json:"dimension,omitzero"`
	Weight      *float64          `json:"weight"`
	Tags        []string          `json:"tags,omitempty"`
	Owner       string            `json:"owner,omitzero"`
	Runbook     string            `json:"runbook,omitzero"`
	Metadata    map[string]string `json:"metadata,omitempty"`
	Expectation string            `json:"expectation"`
	WarnIf      string            `json:"warn_if,omitzero"`
	Terms       []termJSON        `json:"terms,omitempty"`
	Sample      json.RawMessage   `json:"sample,omitzero"` // a fraction, like any rate
	verdictJSON
	Score       *float64    `json:"score"`
	GroupBy     []string    `json:"group_by,omitempty"`
	Groups      []Group     `json:"groups,omitempty"`
	Drift       *Drift      `json:"drift,omitzero"`
	Diagnosis   *Diagnosis  `json:"diagnosis,omitzero"`
	FailingRows []Row       `json:"failing_rows,omitempty"`
	Phrases     phrase.Book `json:"phrases,omitempty"`
}

// MarshalJSON writes the result in the format of the JSON report.
func (r Result) MarshalJSON() ([]byte, error) {
	j := resultJSON{
		ID: r.ID, Kind: r.Kind, Columns: neverNull(r.Columns), Where: r.Where, Scope: r.Scope,
		Description: r.Description, Strength: r.Strength, Dimension: r.Dimension, Weight: finite(&r.Weight),
		Tags: r.Tags, Owner: r.Owner, Runbook: r.Runbook, Metadata: r.Metadata,
		Expectation: r.Expectation, WarnIf: r.WarnIf,
		verdictJSON: writeVerdict(r.Verdict), Score: finite(r.Score),
		GroupBy: r.GroupBy, Groups: r.Groups, Drift: r.Drift, Diagnosis: r.Diagnosis, FailingRows: r.FailingRows,
		Phrases: hidden.Get(r),
	}
	for _, t := range r.Terms {
		j.Terms = append(j.Terms, writeTerm(t))
	}
	if share, ok := r.Sample.Decimal(); ok {
		j.Sample = json.RawMessage(share.String())
	}
	return json.Marshal(j)
}

// UnmarshalJSON reads what [Result.MarshalJSON] wrote.
func (r *Result) UnmarshalJSON(data []byte) error {
	var j resultJSON
	var values valueReader
	values.err = json.Unmarshal(data, &j)
	read := Result{
		ID: j.ID, Kind: j.Kind, Columns: nilIfEmpty(j.Columns), Where: nilIfEmpty(j.Where), Scope: j.Scope,
		Description: j.Description, Strength: j.Strength, Dimension: j.Dimension,
		Tags: nilIfEmpty(j.Tags), Owner: j.Owner, Runbook: j.Runbook, Metadata: j.Metadata,
		Expectation: j.Expectation, WarnIf: j.WarnIf,
		Verdict: values.verdict(j.verdictJSON), Score: j.Score, Drift: j.Drift, Diagnosis: j.Diagnosis,
		GroupBy: nilIfEmpty(j.GroupBy), Groups: nilIfEmpty(j.Groups), FailingRows: nilIfEmpty(j.FailingRows),
		phrases: hidden.Of(j.Phrases),
	}
	if read.Status == StatusError && read.Reason != "" {
		read.Err = cause.Mark(expect.Cause{Reason: read.Reason, Details: read.Details}, errors.New(read.Message))
	}
	for _, t := range j.Terms {
		read.Terms = append(read.Terms, values.term(t))
	}
	if j.Weight != nil {
		read.Weight = *j.Weight
	}
	if share, ok := values.read("sample", j.Sample, expect.TypeNumber).Decimal(); ok {
		read.Sample = expect.Percent(share.Shift(2))
	}
	if values.err != nil {
		return phrase.Errorf("the result %q: %w", j.ID, values.err)
	}
	*r = read
	return nil
}

// termJSON has its bounds in the text form of an expectation, because that form shows their units.
type termJSON struct {
	Metric   string          `json:"metric"`
	Function expect.Function `json:"function,omitzero"`
	Baseline expect.Baseline `json:"baseline,omitzero"`
	Bounds   []string        `json:"bounds,omitempty"`
}

func writeTerm(t expect.Term) termJSON {
	j := termJSON{Metric: t.Metric, Function: t.Function, Baseline: t.Baseline}
	for _, bound := range t.Bounds {
		j.Bounds = append(j.Bounds, bound.String())
	}
	return j
}

func (r *valueReader) term(j termJSON) expect.Term {
	t := expect.Term{Metric: j.Metric, Function: j.Function, Baseline: j.Baseline}
	for _, text := range j.Bounds {
		bound, err := expect.ParseValue(text)
		r.err = cmp.Or(r.err, err)
		t.Bounds = append(t.Bounds, bound)
	}
	return t
}

type groupJSON struct {
	Key      map[string]json.RawMessage `json:"key"`
	KeyTypes valueTypes                 `json:"key_types,omitempty"`
	verdictJSON
}

// MarshalJSON writes the group in the format of the JSON report.
func (g Group) MarshalJSON() ([]byte, error) {
	j := groupJSON{verdictJSON: writeVerdict(g.Verdict)}
	j.Key = j.KeyTypes.writeAll(g.Key)
	return json.Marshal(j)
}

// UnmarshalJSON reads what [Group.MarshalJSON] wrote.
func (g *Group) UnmarshalJSON(data []byte) error {
	var j groupJSON
	var values valueReader
	values.err = json.Unmarshal(data, &j)
	read := Group{values.readAll(j.Key, j.KeyTypes), values.verdict(j.verdictJSON)}
	if values.err == nil {
		*g = read
	}
	return values.err
}

type verdictJSON struct {
	Status Status `json:"status"`
	causeJSON
	Message         string                     `json:"message"`
	Measured        string                     `json:"measured,omitzero"`
	Notes           []string                   `json:"notes"`
	NoteCauses      []causeJSON                `json:"note_causes,omitempty"`
	Metrics         map[string]json.RawMessage `json:"metrics"`
	MetricTypes     valueTypes                 `json:"metric_types,omitempty"`
	MetricFractions map[string]string          `json:"metric_fractions,omitempty"`
	Comparisons     []comparisonJSON           `json:"comparisons,omitempty"`
	Forecast        *bandJSON                  `json:"forecast,omitzero"`
}

type causeJSON struct {
	Reason        reason.Code                `json:"reason,omitzero"`
	Details       map[string]json.RawMessage `json:"details,omitempty"`
	DetailTypes   valueTypes                 `json:"detail_types,omitempty"`
	DetailPhrases phrase.Book                `json:"detail_phrases,omitempty"`
}

func writeCause(c expect.Cause) causeJSON {
	j := causeJSON{Reason: c.Reason, DetailPhrases: hidden.Get(c)}
	j.Details = j.DetailTypes.writeAll(c.Details)
	return j
}

func (r *valueReader) cause(j causeJSON) expect.Cause {
	c := expect.Cause{Reason: j.Reason, Details: r.readAll(j.Details, j.DetailTypes)}
	hidden.Set(&c, j.DetailPhrases)
	return c
}

type comparisonJSON struct {
	Metric   string          `json:"metric"`
	Baseline expect.Baseline `json:"baseline,omitzero"`
	Value    json.RawMessage `json:"value"`
	Delta    json.RawMessage `json:"delta"`
	Change   json.RawMessage `json:"change"`
	Types    valueTypes      `json:"types,omitempty"`
}

type bandJSON struct {
	Metric   string          `json:"metric,omitzero"`
	Lower    json.RawMessage `json:"lower"`
	Expected json.RawMessage `json:"expected"`
	Upper    json.RawMessage `json:"upper"`
	Types    valueTypes      `json:"types,omitempty"`
	Reason   string          `json:"reason,omitzero"`
}

func writeVerdict(v Verdict) verdictJSON {
	j := verdictJSON{Status: v.Status, Message: v.Message, Measured: v.Measured, Notes: neverNull(v.Notes)}
	j.Metrics = j.MetricTypes.writeAll(v.Metrics)
	j.MetricFractions = endlessFractions(v.Metrics)
	j.causeJSON = writeCause(expect.Cause{Reason: v.Reason, Details: v.Details})
	for _, c := range v.NoteCauses {
		j.NoteCauses = append(j.NoteCauses, writeCause(c))
	}
	for _, c := range v.Comparisons {
		w := comparisonJSON{Metric: c.Metric, Baseline: c.Baseline}
		w.Value = w.Types.write("value", c.Value)
		w.Delta = w.Types.write("delta", c.Delta)
		w.Change = w.Types.write("change", c.Change)
		j.Comparisons = append(j.Comparisons, w)
	}
	if b := v.Forecast; b != nil {
		w := &bandJSON{Metric: b.Metric, Reason: b.Reason}
		w.Lower = w.Types.write("lower", b.Lower)
		w.Expected = w.Types.write("expected", b.Expected)
		w.Upper = w.Types.write("upper", b.Upper)
		j.Forecast = w
	}
	return j
}

func (r *valueReader) verdict(j verdictJSON) Verdict {
	v := Verdict{
		Status: j.Status, Message: j.Message, Measured: j.Measured, Notes: nilIfEmpty(j.Notes),
		Metrics: r.readAll(j.Metrics, j.MetricTypes),
	}
	restoreFractions(v.Metrics, j.MetricFractions)
	why := r.cause(j.causeJSON)
	v.Reason, v.Details = why.Reason, why.Details
	for _, c := range j.NoteCauses {
		v.NoteCauses = append(v.NoteCauses, r.cause(c))
	}
	for _, c := range j.Comparisons {
		v.Comparisons = append(v.Comparisons, expect.Comparison{
			Metric: c.Metric, Baseline: c.Baseline,
			Value:  r.read("value", c.Value, c.Types["value"]),
			Delta:  r.read("delta", c.Delta, c.Types["delta"]),
			Change: r.read("change", c.Change, c.Types["change"]),
		})
	}
	if b := j.Forecast; b != nil {
		v.Forecast = &expect.Band{
			Metric: b.Metric, Reason: b.Reason,
			Lower:    r.read("lower", b.Lower, b.Types["lower"]),
			Expected: r.read("expected", b.Expected, b.Types["expected"]),
			Upper:    r.read("upper", b.Upper, b.Types["upper"]),
		}
	}
	return v
}

// rowJSON has lists instead of an object, because a query's columns have an order and may share a name.
type rowJSON struct {
	Columns []string          `json:"columns"`
	Values  []json.RawMessage `json:"values"`
	Types   []expect.Type     `json:"types,omitempty"`

	JSONColumns []string `json:"json_columns,omitempty"`
}

// MarshalJSON writes the row in the format of the JSON report.
func (r Row) MarshalJSON() ([]byte, error) {
	j := rowJSON{Columns: neverNull(r.Columns), Values: make([]json.RawMessage, len(r.Values))}
	j.JSONColumns = r.JSONColumns
	for i, v := range r.Values {
		j.Values[i] = writeValue(v)
		j.Types = append(j.Types, writtenType(v))
	}
	return json.Marshal(j)
}

// UnmarshalJSON reads what [Row.MarshalJSON] wrote.
func (r *Row) UnmarshalJSON(data []byte) error {
	var j rowJSON
	if err := json.Unmarshal(data, &j); err != nil {
		return err
	}
	if j.Types == nil {
		j.Types = make([]expect.Type, len(j.Values))
	}
	if len(j.Values) != len(j.Columns) || len(j.Types) != len(j.Columns) {
		return phrase.Errorf("a row has %d columns, but %d values and %d types",
			len(j.Columns), len(j.Values), len(j.Types))
	}
	var values valueReader
	read := Row{Columns: nilIfEmpty(j.Columns), JSONColumns: nilIfEmpty(j.JSONColumns)}
	for i, raw := range j.Values {
		read.Values = append(read.Values, values.read(j.Columns[i], raw, j.Types[i]))
	}
	if values.err == nil {
		*r = read
	}
	return values.err
}
