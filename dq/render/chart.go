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
	"github.com/assay/assay/internal/phrase"
)

// slot is one period of a chart.
type slot struct {
	name      string
	zone      *time.Location
	value     expect.Value
	status    dq.Status
	excluded  bool
	baselines []expect.Comparison
	band      *expect.Band
}

// addComparisons records the baselines and the forecast band that a verdict compared the metric with.
func (s *slot) addComparisons(v dq.Verdict, metric string) {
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

// chart is drawn 100 units square and stretched to fit. Its labels are outside it, so that they keep their size.
type chart struct {
	Title, Low, High     phrase.Text
	First, Last          string
	Line, Band, Baseline string // SVG paths
	Excluded             string
	Dots                 []dot
	Legend               []legendItem
}

type dot struct {
	Path, Class string
	Label       phrase.Text
}

type legendItem struct {
	Class string // the one that draws it
	Label phrase.Text
}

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
				a.low = f
				a.lowValue = v
			}
			if ok && f > a.high {
				a.high = f
				a.highValue = v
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

// draw starts the chart at the first period with a value. It returns false if no period before the last has one.
func draw(metric string, slots []slot) (chart, bool) {
	first := slices.IndexFunc(slots, func(s slot) bool { return s.drawn() })
	if first < 0 || first == len(slots)-1 {
		return chart{}, false
	}
	slots = slots[first:]
	a := axisOf(slots)
	width := 100 / float64(len(slots))
	c := chart{First: slots[0].name, Last: slots[len(slots)-1].name}
	c.High = display.MetricText(metric, a.highValue, a.lowValue)
	if a.low != a.high {
		c.Low = display.MetricText(metric, a.lowValue, a.highValue)
	}
	var line, band, baseline, excluded strings.Builder
	for i, s := range slots {
		left := float64(i) * width
		if s.excluded {
			fmt.Fprintf(&excluded, "M%.2f 0h%.2fV100H%.2[1]fz", left, width)
		}
		if s.band != nil {
			top, bottom := a.y(s, s.band.Upper), a.y(s, s.band.Lower)
			fmt.Fprintf(&band, "M%.2f %.1fH%.2fV%.1fH%.2[1]fz", left, top, left+width, bottom)
		}
		from := left
		if i == len(slots)-1 && baseline.Len() == 0 { // a single baseline is easier to read at full width
			from = 0
		}
		for _, b := range s.baselines {
			fmt.Fprintf(&baseline, "M%.2f %.1fH%.2f", from, a.y(s, b.Value), left+width)
		}
		if !s.drawn() {
			continue
		}
		at := fmt.Sprintf("%.2f %.1f", left+width/2, a.y(s, s.value))
		pen := "M"
		if i > 0 && slots[i-1].drawn() { // the line breaks where a period has no value
			pen = "L"
		}
		line.WriteString(pen + at)
		c.Dots = append(c.Dots, dotOf(s, at, metric))
	}
	c.Line = line.String()
	c.Band = band.String()
	c.Baseline = baseline.String()
	c.Excluded = excluded.String()
	c.Legend = legend(metric, slots[len(slots)-1], c.Excluded != "")
	return c, true
}

func dotOf(s slot, at, metric string) dot {
	d := dot{Path: "M" + at + "h0", Label: phrase.New("%s: %s", s.name, display.MetricText(metric, s.value))}
	if s.status != "" && needsAttention(s.status) {
		d.Class = "marked " + statusClass(s.status)
		d.Label = phrase.Clauses(d.Label, statusName(s.status))
	}
	return d
}

func legend(metric string, last slot, excluded bool) []legendItem {
	show := func(v expect.Value, bounds ...expect.Value) phrase.Text {
		return display.MetricText(metric, v, bounds...)
	}
	items := []legendItem{{"line", phrase.Word("no value in this period")}}
	if last.drawn() {
		items[0].Label = phrase.New("legend|now %s", show(last.value))
	}
	for _, b := range last.baselines {
		text := phrase.New("%s baseline %s", display.Baseline(b.Baseline), show(b.Value))
		items = append(items, legendItem{"baseline", text})
	}
	if b := last.band; b != nil {
		text := phrase.New("forecast %s to %s", show(b.Lower, last.value), show(b.Upper, last.value))
		if b.Reason != "" {
			text = phrase.New("legend|%s, from %s", text, b.Reason)
		}
		items = append(items, legendItem{"band", text})
	}
	if excluded {
		items = append(items, legendItem{"excluded", phrase.Word("excluded period (not used in baselines)")})
	}
	return items
}
