package render

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/expect"
)

// slot is one period of a chart.
type slot struct {
	name      string
	zone      *time.Location
	value     expect.Value
	status    dq.Status
	incident  bool
	baselines []expect.Comparison
	band      *expect.Band
}

// take notes what a verdict set the metric against.
func (s *slot) take(v dq.Verdict, metric string) {
	for _, c := range v.Comparisons {
		if _, ok := s.number(c.Value); ok && c.Metric == metric {
			s.baselines = append(s.baselines, c)
		}
	}
	if b := v.Forecast; b != nil && b.Metric == metric && b.Lower.Rat() != nil && b.Upper.Rat() != nil {
		s.band = b
	}
}

// number places a value on the chart's axis.
func (s *slot) number(v expect.Value) (float64, bool) {
	if t, ok := v.Time(s.zone); ok {
		return float64(t.Unix()), true
	}
	d, ok := v.Decimal()
	f := d.InexactFloat64()
	return f, ok && !math.IsInf(f, 0)
}

func (s *slot) drawn() bool {
	_, ok := s.number(s.value)
	return ok
}

// chart is drawn 100 units square and stretched to fit, with its words outside it so that they keep their size.
type chart struct {
	Title, Low, High, First, Last string
	Line, Band, Baseline          string // SVG paths
	Incidents                     string
	Dots                          []dot
	Legend                        []fact // each named for the class that draws it
}

type dot struct{ Path, Class, Label string }

// axis runs from the least value of a chart to the greatest.
type axis struct {
	low, high           float64
	lowValue, highValue expect.Value
}

func axisOf(slots []slot) axis {
	a := axis{low: math.Inf(1), high: math.Inf(-1)}
	for _, s := range slots {
		values := []expect.Value{s.value}
		for _, c := range s.baselines {
			values = append(values, c.Value)
		}
		if s.band != nil {
			values = append(values, s.band.Lower, s.band.Upper)
		}
		for _, v := range values {
			f, ok := s.number(v)
			if ok && f < a.low {
				a.low, a.lowValue = f, v
			}
			if ok && f > a.high {
				a.high, a.highValue = f, v
			}
		}
	}
	return a
}

func (a axis) y(s slot, v expect.Value) float64 {
	f, _ := s.number(v)
	if a.high == a.low {
		return 50
	}
	return 94 - 88*(f/2-a.low/2)/(a.high/2-a.low/2) // halves, so that the span cannot overflow
}

// draw starts at the first period with a value. It gives no chart if none before the last has one.
func draw(metric string, slots []slot) (chart, bool) {
	first := slices.IndexFunc(slots, func(s slot) bool { return s.drawn() })
	if first < 0 || first == len(slots)-1 {
		return chart{}, false
	}
	slots = slots[first:]
	a, width := axisOf(slots), 100/float64(len(slots))
	c := chart{First: slots[0].name, Last: slots[len(slots)-1].name, High: display.Metric(metric, a.highValue, a.lowValue)}
	if a.low != a.high {
		c.Low = display.Metric(metric, a.lowValue, a.highValue)
	}
	var line, band, baseline, incidents strings.Builder
	for i, s := range slots {
		left := float64(i) * width
		if s.incident {
			fmt.Fprintf(&incidents, "M%.2f 0h%.2fV100H%.2[1]fz", left, width)
		}
		if s.band != nil {
			fmt.Fprintf(&band, "M%.2f %.1fH%.2fV%.1fH%.2[1]fz", left, a.y(s, s.band.Upper), left+width, a.y(s, s.band.Lower))
		}
		from := left
		if i == len(slots)-1 && baseline.Len() == 0 { // the run's baseline alone is easier to read right across
			from = 0
		}
		for _, b := range s.baselines {
			fmt.Fprintf(&baseline, "M%.2f %.1fH%.2f", from, a.y(s, b.Value), left+width)
		}
		if !s.drawn() {
			continue
		}
		at, pen := fmt.Sprintf("%.2f %.1f", left+width/2, a.y(s, s.value)), "M"
		if i > 0 && slots[i-1].drawn() { // the line breaks where a period has no value
			pen = "L"
		}
		line.WriteString(pen + at)
		c.Dots = append(c.Dots, dotOf(s, at, metric))
	}
	c.Line, c.Band, c.Baseline, c.Incidents = line.String(), band.String(), baseline.String(), incidents.String()
	c.Legend = legend(metric, slots[len(slots)-1], c.Incidents != "")
	return c, true
}

func dotOf(s slot, at, metric string) dot {
	d := dot{Path: "M" + at + "h0", Label: s.name + ": " + display.Metric(metric, s.value)}
	if s.status != "" && needsAttention(s.status) {
		d.Class, d.Label = "marked "+statusClass(s.status), d.Label+", "+statusName(s.status)
	}
	return d
}

func legend(metric string, last slot, incidents bool) []fact {
	items := []fact{{"line", "no value in this period"}}
	if last.drawn() {
		items[0].Value = "now " + display.Metric(metric, last.value)
	}
	for _, b := range last.baselines {
		items = append(items, fact{"baseline", b.Baseline.String() + " baseline " + display.Metric(metric, b.Value)})
	}
	if b := last.band; b != nil {
		text := "forecast " + display.Metric(metric, b.Lower, last.value) + " to " + display.Metric(metric, b.Upper, last.value)
		items = append(items, fact{"band", strings.TrimSuffix(text+", from "+b.Reason, ", from ")})
	}
	if incidents {
		items = append(items, fact{"incident", "marked as an incident"})
	}
	return items
}
