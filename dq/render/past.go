package render

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/base/points"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

const (
	chartPeriods  = 60
	chartedRules  = 300  // per page
	chartedGroups = 3    // per rule
	readGroups    = 1000 // a store returns all of a rule's groups or none, so a rule with more has no chart
)

// line identifies the values of one metric over time.
type line struct{ rule, group, sample, metric string }

// past is what is known about the periods of one history key. Times are in Unix seconds.
type past struct {
	values   map[line]map[int64]dq.TrendPoint
	excluded map[int64]bool
	// results holds the page's own runs, by rule. They have their baselines and bands even if no report is stored.
	results map[string]map[int64]*ruleView
}

// chartJob is a rule that needs charts, with the start times of their periods.
type chartJob struct {
	run     *runView
	rule    *ruleView
	periods []time.Time
}

func keyOf(r *dq.Report) history.Key {
	return history.Key{Suite: r.Suite, Series: r.Series, Period: r.Period}
}

// addCharts adds charts to the rules, with a few queries for each history key. The notice says what it left out.
func addCharts(ctx context.Context, store history.Store, runs []*runView) (notice phrase.Text, err error) {
	jobs, err := chartJobs(runs)
	if err != nil {
		return phrase.Text{}, err
	}
	if len(jobs) > chartedRules {
		jobs = jobs[:chartedRules]
		notice = phrase.New("Only the worst %d results have charts.", chartedRules)
	}
	byKey := map[history.Key][]chartJob{}
	for _, j := range jobs {
		byKey[keyOf(j.run.Report)] = append(byKey[keyOf(j.run.Report)], j)
	}
	renames, err := history.Renames(ctx, store)
	if err != nil {
		return phrase.Text{}, err
	}
	for key, jobs := range byKey {
		p, err := readPast(ctx, store, renames, key, jobs)
		if err != nil {
			return phrase.Text{}, err
		}
		p.addResults(key, runs)
		for _, j := range jobs {
			j.rule.Charts = p.charts(j)
		}
	}
	return notice, nil
}

// chartJobs lists the rules that can have charts, those that need attention first.
func chartJobs(runs []*runView) ([]chartJob, error) {
	var urgent, others []chartJob
	for _, run := range runs {
		length, err := period.Parse(run.Period)
		if err != nil {
			return nil, err
		}
		periods := make([]time.Time, chartPeriods)
		for i, t := chartPeriods-1, run.BusinessTime; i >= 0; i, t = i-1, length.Previous(t) {
			periods[i] = t
		}
		for _, rule := range run.Rules {
			switch {
			case rule.Status == dq.StatusDisabled:
			case len(rule.Groups) > readGroups:
				rule.NoCharts = phrase.New("A rule with over %d groups has no chart.", readGroups)
			case needsAttention(rule.Status):
				urgent = append(urgent, chartJob{run, rule, periods})
			default:
				others = append(others, chartJob{run, rule, periods})
			}
		}
	}
	return append(urgent, others...), nil
}

// readPast reads stored reports only for the rules that are compared with a baseline or a band.
func readPast(
	ctx context.Context, store history.Store, renames []history.Rename, key history.Key, jobs []chartJob,
) (*past, error) {
	renamed := history.WithRenames(store, renames...)
	marks, err := history.Marks(ctx, renamed, key)
	if err != nil {
		return nil, err
	}
	var plain, compared []chartJob
	for _, j := range jobs {
		if slices.ContainsFunc(terms(j.rule.Result), func(t expect.Term) bool { return t.Function != "" }) {
			compared = append(compared, j)
		} else {
			plain = append(plain, j)
		}
	}
	var trend []dq.TrendPoint
	if len(compared) > 0 {
		trend, err = dq.Trend(ctx, store, queryFor(key, compared))
	}
	if len(plain) > 0 && err == nil {
		var readings []history.Reading
		readings, err = history.MetricSeries(ctx, renamed, queryFor(key, plain))
		for _, r := range readings {
			trend = append(trend, dq.TrendPoint{Reading: r})
		}
	}
	p := &past{map[line]map[int64]dq.TrendPoint{}, map[int64]bool{}, map[string]map[int64]*ruleView{}}
	for _, t := range trend {
		setAt(p.values, line{t.Rule, t.Group, t.Sample, t.Metric}, t.BusinessTime, t)
	}
	for _, m := range marks {
		p.excluded[m.BusinessTime.Unix()] = true
	}
	return p, err
}

func queryFor(key history.Key, jobs []chartJob) history.PointQuery {
	q := history.PointQuery{Key: key, From: jobs[0].periods[0], To: jobs[0].run.BusinessTime}
	for _, j := range jobs {
		q.Rules = append(q.Rules, j.rule.ID)
		q.Metrics = append(q.Metrics, testedMetrics(j.rule.Result)...)
		if j.periods[0].Before(q.From) {
			q.From = j.periods[0]
		}
		if j.run.BusinessTime.After(q.To) {
			q.To = j.run.BusinessTime
		}
	}
	q.Rules = sortedSet(q.Rules)
	q.Metrics = sortedSet(q.Metrics)
	return q
}

func (p *past) addResults(key history.Key, runs []*runView) {
	for _, run := range runs {
		if keyOf(run.Report) == key {
			for _, rule := range run.Rules {
				setAt(p.results, rule.ID, run.BusinessTime, rule)
			}
		}
	}
}

func setAt[K comparable, V any](m map[K]map[int64]V, key K, t time.Time, v V) {
	if m[key] == nil {
		m[key] = map[int64]V{}
	}
	m[key][t.Unix()] = v
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// testedMetrics lists the metrics that a rule tests, spelled as they were measured.
// For a rule without tests, it lists "value". For drift it adds "surprise", which the history always has.
func testedMetrics(r dq.Result) (names []string) {
	for _, t := range terms(r) {
		name := t.Metric
		if _, exact := r.Metrics[name]; !exact {
			for measured := range r.Metrics {
				if strings.EqualFold(measured, name) {
					name = measured
				}
			}
		}
		names = append(names, name)
	}
	if r.Kind == rules.KindDrift {
		names = append(names, "surprise")
	}
	if names == nil {
		return []string{"value"}
	}
	return sortedSet(names)
}

// charts draws each tested metric for the rule as a whole, and for its worst groups.
func (p *past) charts(j chartJob) (charts []chart) {
	r := j.rule.Result
	subjects := append([]dq.Group{{Verdict: r.Verdict}}, r.Groups[:min(len(r.Groups), chartedGroups)]...)
	for _, metric := range testedMetrics(r) {
		for _, subject := range subjects {
			title := kinds.Named(r.Kind).MetricText(metric)
			if subject.Key != nil {
				title = phrase.New("chart|%s of %s", title, display.KeyText(r.GroupBy, subject.Key))
			} else if len(r.Groups) > 0 {
				title = phrase.New("%s of all groups", title)
			}
			if c, ok := draw(metric, p.slots(j, subject, metric)); ok {
				c.Title = title
				charts = append(charts, c)
			}
		}
	}
	return charts
}

// slots collects each period of a chart. The last comes from the run itself, because the history may
// not have that run, or may have a later one for the period.
func (p *past) slots(j chartJob, subject dq.Group, metric string) []slot {
	l := line{rule: j.rule.ID, metric: metric, sample: points.Sample(j.rule.Sample)}
	if subject.Key != nil {
		l.group = points.Group(subject.Key)
	}
	zone := j.run.BusinessTime.Location()
	slots := make([]slot, len(j.periods))
	for i, start := range j.periods {
		s := slot{name: display.Period(start, j.run.Period), zone: zone, excluded: p.excluded[start.Unix()]}
		if i == len(slots)-1 {
			s.value = subject.Metrics[metric]
			s.status = subject.Status
			s.addComparisons(subject.Verdict, metric)
		} else if reading, ok := p.values[l][start.Unix()]; ok {
			s.value = points.Value(reading.Point, zone)
			if subject.Key == nil { // a reading has its rule's status, not its group's
				s.status = dq.Status(reading.Status)
			}
			compared := dq.Verdict{Comparisons: reading.Comparisons, Forecast: reading.Forecast}
			if own := p.results[l.rule][start.Unix()]; own != nil {
				compared = verdictOf(own, subject)
			}
			s.addComparisons(compared, metric)
		}
		slots[i] = s
	}
	return slots
}

// verdictOf finds, in another run's result, the verdict for the same group or for the whole rule.
func verdictOf(r *ruleView, subject dq.Group) dq.Verdict {
	if subject.Key == nil {
		return r.Verdict
	}
	if i := slices.IndexFunc(r.Groups, func(g dq.Group) bool { return maps.Equal(g.Key, subject.Key) }); i >= 0 {
		return r.Groups[i].Verdict
	}
	return dq.Verdict{}
}
