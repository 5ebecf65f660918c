package dq

import (
	"cmp"
	"errors"
	"iter"
	"slices"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/glob"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// Monitor sets the standard monitors of a suite. The zero Monitor has them all.
//
// Each monitor is a weak rule that compares the table with its history, and has the tag "monitor". Its ID is
// "monitor." and its kind, followed by any column, as in monitor.drift(status). To change one, give a rule of your
// own that name. [Suite.Expand] shows them.
type Monitor struct {
	// Except lists the columns and the paths of [Suite.ReadAs] to leave out, as patterns like those of a
	// [rules.ColumnPattern]. The monitor of the schema still sees them.
	Except []string
	// Without lists the monitors to leave out.
	Without []MonitorKind
	// Sensitivity sets how small a change is reported. The default is medium.
	Sensitivity expect.Sensitivity
}

// MonitorKind names one of the standard monitors.
type MonitorKind string

// The standard monitors.
const (
	MonitorVolume    MonitorKind = "volume"    // the number of rows
	MonitorFreshness MonitorKind = "freshness" // the age of the latest row at the end of the period
	MonitorSchema    MonitorKind = "schema"    // the columns and their types
	MonitorRepeats   MonitorKind = "repeats"   // the share of rows that repeat another in every column
	MonitorNulls     MonitorKind = "nulls"     // each column's share of NULLs
	MonitorDrift     MonitorKind = "drift"     // the distribution of each number, text and boolean
)

var monitorKinds = []MonitorKind{
	MonitorVolume, MonitorFreshness, MonitorSchema, MonitorRepeats, MonitorNulls, MonitorDrift,
}

func (m *Monitor) check() error {
	if m == nil {
		return nil
	}
	errs := []error{
		cause.InField("monitor.except", glob.Check(m.Except...)),
		cause.InField("monitor.sensitivity", expect.BaselineOptions{Sensitivity: m.Sensitivity}.Validate()),
	}
	for _, kind := range m.Without {
		unknown := nearest.OneOf(phrase.Word("monitor"), cmp.Or(kind, `""`), monitorKinds...)
		errs = append(errs, cause.InField("monitor.without", unknown))
	}
	if !slices.ContainsFunc(monitorKinds, m.has) {
		errs = append(errs, cause.Mistakef("monitor.without", "every monitor is left out; remove monitor instead"))
	}
	return errors.Join(errs...)
}

func (m *Monitor) has(kind MonitorKind) bool { return !slices.Contains(m.Without, kind) }

// monitors yields the rule of each of the suite's monitors.
func (s Suite) monitors() iter.Seq2[MonitorKind, rules.Spec] {
	return func(yield func(MonitorKind, rules.Spec) bool) {
		if s.Monitor == nil || s.Monitor.check() != nil {
			return
		}
		isEmptinessWatched := false
		for _, kind := range monitorKinds {
			if !s.Monitor.has(kind) {
				continue
			}
			spec := s.monitorOf(kind).Spec()
			spec.Name = "monitor." + string(kind)
			spec.Strength = rules.Weak
			spec.Tags = []string{"monitor"}
			// One monitor reports an empty period. The others then have nothing to add.
			spec.AllowNoData = isEmptinessWatched
			isEmptinessWatched = isEmptinessWatched || kind != MonitorSchema
			if !yield(kind, spec) {
				return
			}
		}
	}
}

// Most monitors select their columns when they run.
var (
	timeTypes    = []rules.ColumnType{rules.TypeTimestamp, rules.TypeDate}
	plainTypes   = []rules.ColumnType{rules.TypeNumber, rules.TypeText, rules.TypeBoolean}
	namesOfLoads = []string{"*load*", "*ingest*", "*insert*", "*updat*", "*modif*", "*creat*", "*event*", "*time*"}
)

const keyColumns = 100 // More would exceed the limits of some engines, and would hardly tell more rows apart.

func (s Suite) monitorOf(kind MonitorKind) rules.Rule {
	m := s.Monitor
	columns := rules.ColumnPattern{Except: m.Except}
	drift := expect.BaselineOptions{Sensitivity: m.Sensitivity}
	forecast := s.forecastOptions()
	switch kind {
	case MonitorVolume:
		return rules.RowCount().Expect(expect.Forecast()).Baseline(forecast)
	case MonitorSchema:
		return rules.SchemaChange()
	case MonitorFreshness:
		length, _ := period.Parse(s.Period) // The suite reports a bad one.
		fresh := rules.FreshnessAsOfPeriod().Baseline(forecast).
			Expect(expect.Or(expect.AtMost(length.Step()/2), expect.AtMostForecast()))
		if s.TimeColumn != "" {
			return fresh.On(s.TimeColumn)
		}
		likeliest := rules.ColumnPattern{Names: namesOfLoads, Types: timeTypes, Except: m.Except, Limit: 1}
		return rules.Matching(likeliest, fresh)
	case MonitorRepeats:
		columns.Types = slices.Concat(plainTypes, timeTypes)
		columns.Limit = keyColumns
		usual := expect.Or(expect.AtMost(expect.Percent(2)), expect.AtMostForecast())
		// A load that ran twice leaves no row unique. That shows even if the share of repeats varies a lot.
		someUnique := expect.Metric("passed", expect.Or(expect.Above(0), expect.AtLeastForecast()))
		return rules.Matching(columns, rules.Unique().SurplusRate(usual).Expect(someUnique).Baseline(forecast).
			Describe(kinds.UsualRepeats).Quarantine(rules.QuarantineNotPassed))
	}
	if s.TimeColumn != "" {
		columns.Except = append(slices.Clip(m.Except), glob.Literal(s.TimeColumn))
	}
	if kind == MonitorNulls {
		nulls := rules.Drift().Of(rules.AspectNulls).Baseline(drift).Dimension(rules.Completeness)
		return rules.Matching(columns, nulls)
	}
	columns.Types = plainTypes
	return rules.Matching(columns, rules.Drift().Baseline(drift))
}

// forecastOptions makes each forecast a step less sensitive than a single one, because a table has one budget for false
// alarms. The number of rows in a whole table varies less than that in one period.
func (s Suite) forecastOptions() expect.BaselineOptions {
	o, tolerance := expect.BaselineOptions{Sensitivity: expect.SensitivityLow}, 25.0
	switch s.Monitor.Sensitivity {
	case expect.SensitivityLow:
		tolerance = 40
	case expect.SensitivityHigh:
		o.Sensitivity = expect.SensitivityMedium
		tolerance = 10
	}
	if s.TimeColumn == "" && s.Where == "" {
		tolerance /= 5
	}
	o.Tolerance = expect.Percent(tolerance)
	return o
}
