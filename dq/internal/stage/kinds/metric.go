package kinds

import (
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// Metric describes one of the numbers that a kind measures.
type Metric struct {
	Name string
	Unit Unit
	// OnlyPerGroup says that the metric has no value for several groups together. Any other metric of several
	// groups is computed from their combined counts, sums, minimums and maximums.
	OnlyPerGroup bool
	// Wording shows the metric in messages, with the related numbers that help a reader. In it, {metric} is its name,
	// {shown} is its value, {percent} is its share of the rows in a translation, and any other name is another metric.
	Wording phrase.Format
	// Secondary metrics have no method of their own on the kind's builder.
	Secondary bool
}

// Unit says what a metric measures, and so which bounds suit it.
type Unit string

// The units.
const (
	OfColumn Unit = "" // the unit of the column or the query, which is known only from the data
	Count    Unit = "count"
	Number   Unit = "number"
	Duration Unit = "duration"
	Rate     Unit = "rate" // a fraction of a whole
	// Fraction is shown like a Rate. But expect.IsRate does not know its name, which a user's query may have too.
	Fraction Unit = "fraction"
)

// unitWords say what a bound of each unit must be.
var unitWords = map[Unit]phrase.Format{
	Count: "a plain number", Number: "a number", Duration: "a duration, such as 2h", Rate: "a percent",
	Fraction: "a percent, or a fraction from 0 to 1",
}

func counters(names ...string) []Metric { return metricsOf(Count, names) }

func rates(names ...string) []Metric { return metricsOf(Rate, names) }

func metricsOf(unit Unit, names []string) []Metric {
	return lists.Map(names, func(name string) Metric { return Metric{Name: name, Unit: unit} })
}

// Main is the metric that an expectation tests unless it names another.
func (k *Kind) Main() string { return k.Metrics[0].Name }

// MetricNames lists the names of the kind's metrics.
func (k *Kind) MetricNames() []string {
	return lists.Map(k.Metrics, func(m Metric) string { return m.Name })
}

// Metric finds a metric of the table by its name. A metric that is named after a user's column is not there.
func (k *Kind) Metric(name string) (Metric, bool) {
	if i := slices.IndexFunc(k.Metrics, func(m Metric) bool { return m.Name == name }); i >= 0 {
		return k.Metrics[i], true
	}
	return Metric{}, false
}

func (k *Kind) hasMetric(name string) bool {
	_, ok := k.Metric(name)
	return ok
}

func (k *Kind) unitOf(name string) Unit {
	if m, ok := k.Metric(name); ok {
		return m.Unit
	}
	if k.Family == Custom {
		return OfColumn
	}
	return Count
}

// accepts reports whether a bound suits the unit. Package expect checks the bounds of rates.
func (u Unit) accepts(bound expect.Value) bool {
	switch typ := bound.Type(); {
	case u == OfColumn || u == Rate || typ == expect.TypeParam || bound == zero:
		return true
	case u == Duration || typ == expect.TypeDuration:
		return u == Duration && typ == expect.TypeDuration
	case typ == expect.TypePercent:
		return u == Number || u == Fraction
	case u == Fraction:
		return isNumberIn(bound, -1, 1)
	}
	return !isTime(bound)
}

// dropOnlyPerGroup sets the metrics that cannot be combined across groups to NULL. It keeps a NaN.
func (k *Kind) dropOnlyPerGroup(combined Metrics) {
	for _, m := range k.Metrics {
		if m.OnlyPerGroup && combined[m.Name].Rat() != nil {
			combined[m.Name] = expect.Value{}
		}
	}
}

// Spelling returns the key under which a map has a metric, ignoring case if there is no exact match.
func Spelling[V any](metrics map[string]V, name string) (string, bool) {
	if _, ok := metrics[name]; ok {
		return name, true
	}
	for _, known := range slices.Sorted(maps.Keys(metrics)) {
		if strings.EqualFold(known, name) {
			return known, true
		}
	}
	return name, false
}
