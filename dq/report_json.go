package dq

import (
	"encoding/json"
	"math"
	"time"

	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// reportVersion changes only if a reader of the older version would misread a report. Adding a field does not change
// it.
const reportVersion = 1

type reportJSON struct {
	Version      int                          `json:"version"`
	ID           string                       `json:"id,omitzero"`
	Suite        string                       `json:"suite"`
	Series       string                       `json:"series,omitzero"`
	Description  string                       `json:"description,omitzero"`
	Owner        string                       `json:"owner,omitzero"`
	Tags         []string                     `json:"tags,omitempty"`
	Source       string                       `json:"source,omitzero"`
	Table        string                       `json:"table,omitzero"`
	Period       string                       `json:"period,omitzero"`
	BusinessTime time.Time                    `json:"business_time"`
	Timezone     string                       `json:"timezone,omitzero"`
	Started      time.Time                    `json:"started,omitzero"`
	Finished     time.Time                    `json:"finished,omitzero"`
	Trigger      Trigger                      `json:"trigger,omitzero"`
	Backfill     bool                         `json:"backfill,omitzero"`
	RolledBack   bool                         `json:"rolled_back,omitzero"`
	Batch        string                       `json:"batch,omitzero"`
	HoldsUp      []string                     `json:"holds_up,omitempty"`
	Partial      bool                         `json:"partial,omitzero"`
	Language     Language                     `json:"language,omitzero"`
	Status       Status                       `json:"status"`
	Score        *float64                     `json:"score"`
	Scores       map[rules.Dimension]*float64 `json:"scores,omitempty"`
	Problems     []string                     `json:"problems"`
	Results      []Result                     `json:"results,omitzero"`
	Rechecked    []*Report                    `json:"rechecked,omitempty"`
	Statements   []Statement                  `json:"statements,omitempty"`
	Phrases      phrase.Book                  `json:"phrases,omitempty"`
}

// MarshalJSON writes the JSON report, version 1. Numbers are not rounded, rates are fractions, durations are in
// seconds, and undefined values are null.
func (r Report) MarshalJSON() ([]byte, error) { return json.Marshal(r.asJSON()) }

func (r Report) asJSON() reportJSON {
	j := reportJSON{
		Version: reportVersion, ID: r.ID, Suite: r.Suite, Series: r.Series, Description: r.Description, Owner: r.Owner,
		Tags: r.Tags, Source: r.Source, Table: r.Table,
		Period: r.Period, BusinessTime: r.BusinessTime, Started: r.Started, Finished: r.Finished,
		Trigger: r.Trigger, Backfill: r.Backfill, RolledBack: r.RolledBack, Batch: r.Batch,
		HoldsUp: r.HoldsUp, Partial: r.Partial,
		Status: r.Status, Score: finite(r.Score), Scores: map[rules.Dimension]*float64{},
		Problems: neverNull(r.Problems), Results: neverNull(r.Results), Rechecked: r.Rechecked,
		Statements: r.Statements, Language: r.Language, Phrases: hidden.Get(r),
	}
	if zone := r.BusinessTime.Location().String(); zone != "Local" { // "Local" may be another zone for the reader.
		j.Timezone = zone
	}
	for dimension, score := range r.Scores {
		j.Scores[dimension] = finite(&score)
	}
	return j
}

// UnmarshalJSON reads what [Report.MarshalJSON] wrote. It ignores unknown fields, and returns an error for a newer
// version. After an error the report is unchanged.
func (r *Report) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	if err := checkReportVersion(data); err != nil {
		return err
	}
	var j reportJSON
	if err := json.Unmarshal(data, &j); err != nil {
		return phrase.Errorf("reading the report: %w", err)
	}
	*r = Report{
		ID: j.ID, Suite: j.Suite, Series: j.Series, Description: j.Description, Owner: j.Owner,
		Tags: nilIfEmpty(j.Tags), Source: j.Source, Table: j.Table,
		Period: j.Period, BusinessTime: inNamedZone(j.BusinessTime, j.Timezone),
		Started: j.Started, Finished: j.Finished,
		Trigger: j.Trigger, Backfill: j.Backfill, RolledBack: j.RolledBack, Status: j.Status, Score: j.Score,
		Problems: nilIfEmpty(j.Problems), Results: nilIfEmpty(j.Results), Statements: nilIfEmpty(j.Statements),
		Rechecked: nilIfEmpty(j.Rechecked), Batch: j.Batch, HoldsUp: nilIfEmpty(j.HoldsUp), Partial: j.Partial,
		Language: j.Language, phrases: hidden.Of(j.Phrases),
	}
	for dimension, score := range j.Scores {
		if score != nil {
			put(&r.Scores, dimension, *score)
		}
	}
	return nil
}

// checkReportVersion reads only the version, because a newer version may change the type of any other field.
func checkReportVersion(data []byte) error {
	var header struct {
		Version int `json:"version"`
	}
	switch err := json.Unmarshal(data, &header); {
	case err != nil:
		return phrase.Errorf("reading the report's version: %w", err)
	case header.Version < 1:
		return phrase.Errorf(`this is not a report: it has no "version" of 1 or more`)
	case header.Version > reportVersion:
		return phrase.Errorf("the report has version %d, and this release of Assay reads up to version %d; "+
			"upgrade Assay", header.Version, reportVersion)
	}
	return nil
}

// inNamedZone returns t in the named zone, if this machine knows the zone and it has the same offset as t.
func inNamedZone(t time.Time, name string) time.Time {
	if name == "" {
		return t
	}
	if zone, err := period.LoadZone(name); err == nil && period.Wall(t.In(zone)).Equal(period.Wall(t)) {
		return t.In(zone)
	}
	return t
}

type statementJSON struct {
	Source  string   `json:"source,omitzero"`
	SQL     string   `json:"sql"`
	Rules   []string `json:"rules"`
	Seconds float64  `json:"duration"`
	Error   string   `json:"error,omitzero"`
}

// MarshalJSON writes the statement in the format of the JSON report.
func (s Statement) MarshalJSON() ([]byte, error) {
	seconds := float64(s.Duration) / float64(time.Second)
	return json.Marshal(statementJSON{s.Source, s.SQL, neverNull(s.Rules), seconds, s.Error})
}

// UnmarshalJSON reads what [Statement.MarshalJSON] wrote.
func (s *Statement) UnmarshalJSON(data []byte) error {
	var j statementJSON
	if err := json.Unmarshal(data, &j); err != nil {
		return err
	}
	duration := time.Duration(math.Round(j.Seconds * float64(time.Second)))
	*s = Statement{j.Source, j.SQL, nilIfEmpty(j.Rules), duration, j.Error}
	return nil
}

// finite returns nil for NaN and the infinities, which JSON cannot represent.
func finite(f *float64) *float64 {
	if f == nil || math.IsNaN(*f) || math.IsInf(*f, 0) {
		return nil
	}
	return f
}

func neverNull[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func nilIfEmpty[T any](list []T) []T {
	if len(list) == 0 {
		return nil
	}
	return list
}

// put sets an entry of a map, and first creates the map if it is nil.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
