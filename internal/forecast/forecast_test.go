package forecast

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

// after returns the input for period n of a synthetic series.
func after(n int, step time.Duration, value shape) Input {
	return Input{Past: generate(1, n, step, value), At: monday.Add(time.Duration(n) * step), Step: step}
}

func mustPredict(t *testing.T, in Input) Band {
	t.Helper()
	band, ok := Predict(in)
	if !ok {
		t.Fatalf("no band from %d points", len(in.Past))
	}
	return band
}

func checkBand(t *testing.T, band Band, inside, outside []float64) {
	t.Helper()
	for _, v := range inside {
		if !band.holds(v) {
			t.Errorf("%v is outside %+v", v, band)
		}
	}
	for _, v := range outside {
		if band.holds(v) {
			t.Errorf("%v is inside %+v", v, band)
		}
	}
}

// from is 1 before period start, and factor from then on.
func from(i, start int, factor float64) float64 {
	if i >= start {
		return factor
	}
	return 1
}

// except is usual in all periods but those listed.
func except(usual, other float64, periods ...int) shape {
	return func(_ *rand.Rand, i int) float64 {
		if slices.Contains(periods, i) {
			return other
		}
		return usual
	}
}

func sales(r *rand.Rand, i int) float64 { return 1000 * weekend(i, 0.4) * jitter(r, 0.04) }

func product(a, b shape) shape {
	return func(r *rand.Rand, i int) float64 { return a(r, i) * b(r, i) }
}

func salesTimes(factor shape) shape { return product(sales, factor) }

func TestDailyBands(t *testing.T) {
	type (
		R = *rand.Rand
		V = []float64
	)
	tripled := salesTimes(func(_ R, i int) float64 { return from(i, 63, 3) })
	quietSaturdays := func(_ R, i int) float64 {
		if i%7 == 5 {
			return float64(35 + i%4)
		}
		return float64(62 + i/12)
	}
	timetable := func(start int, factor float64) shape {
		return func(_ R, i int) float64 { return 100 * weekend(i, 0.5) * from(i, start, factor) }
	}
	cases := []struct {
		name            string
		days            int // period 70 is a Monday and 75 a Saturday
		rate            bool
		value           shape
		inside, outside V
		reason          string
	}{
		{"weekday", 70, false, sales, V{900, 1100}, V{0, 400, 700, 2000}, "level and weekly rhythm over 70 periods"},
		{"weekend", 75, false, sales, V{360, 440}, V{0, 200, 1000}, "weekly rhythm"},
		{"three weeks", 21, false, sales, V{900, 1100}, V{0, 500, 2000}, "weekly rhythm"},
		{"three weeks, no noise", 26, false, func(_ R, i int) float64 { return 100 * weekend(i, 0.2) }, V{20}, V{15, 100}, "constant"},
		{"straight line", 70, false, func(_ R, i int) float64 { return float64(1000 + 100*i) }, V{8000}, V{6000, 10000}, "rising trend"},
		{"line through zero", 70, false, func(_ R, i int) float64 { return float64(70-i)*0.1 - 0.5 }, V{-0.5}, V{0, -1}, "falling trend"},
		{"line that reaches zero", 70, false, func(_ R, i int) float64 { return float64(i-70) * 0.1 }, V{0}, V{-1, 1}, "rising trend"},
		{"second day of a fault", 71, false, salesTimes(except(1, 0.5, 70)), V{1000}, V{500}, ""},
		{"third day of a fault", 72, false, salesTimes(except(1, 0.5, 70, 71)), V{1000}, V{500}, ""},
		{"recovery from a long fault", 73, false, salesTimes(except(1, 0.5, 70, 71, 72)), V{1000}, V{0, 2000}, ""},
		{"fresh level shift", 66, false, tripled, V{3000}, V{0, 6000}, "new level"},
		{"settled level shift", 70, false, tripled, V{3000}, V{1000, 6000}, "new level"},
		{"spikes a week and a day ago", 70, false, salesTimes(except(1, 1e6, 63, 69)), V{1000}, V{600, 2000}, ""},
		{"past outages", 70, false, salesTimes(except(1, 0, 40, 63, 69)), V{1000}, V{0, 500, 2000}, ""},
		{"ten days of outage", 70, false, salesTimes(func(_ R, i int) float64 { return from(i, 60, 0) }), V{1000}, V{0}, ""},
		{"not finite", 70, false, salesTimes(except(1, math.Inf(1), 63, 69)), V{1000}, V{500, 2000}, "68 periods"},
		{"late start", 70, false, salesTimes(func(_ R, i int) float64 { return 1 - from(i, 54, 0) }), V{1000}, V{0, 500}, ""},
		{"closed day", 75, false, salesTimes(func(_ R, i int) float64 { return weekend(i, 0) }), V{0}, V{400}, "constant"},
		{"open day", 70, false, salesTimes(func(_ R, i int) float64 { return weekend(i, 0) }), V{1000}, V{0, 500}, ""},
		{"weekly batch", 70, false, salesTimes(func(_ R, i int) float64 { return from(i%7, 1, 0) }), V{1000}, V{0, 500}, ""},
		{"negative", 70, false, salesTimes(except(-1, 0)), V{-1000}, V{0, -500, -2000, 1000}, ""},
		{"constant", 28, false, except(50, 0), V{50}, V{49, 51}, "constant over 28 periods"},
		{"constant fraction", 28, false, except(0.3, 0), V{math.Nextafter(0.3, 1)}, V{0.31}, "constant"},
		{"constant zero", 28, false, except(0, 0), V{0}, V{-1, 1}, "constant"},
		{"constant with outages", 70, false, except(1000, 0, 10, 30, 50, 69), V{1000}, V{0, 500}, "steady in 66 of 70"},
		{"constant that moved", 70, false, func(_ R, i int) float64 { return 50 * from(i, 66, 2) }, V{100}, V{50}, ""},
		{"third day of a change to a timetable", 72, false, timetable(70, 2), V{100}, V{200}, "constant"},
		{"fourth day of a change to a timetable", 73, false, timetable(70, 2), V{100, 200}, V{50, 300}, "new level"},
		{"first weekend of a new timetable", 75, false, timetable(70, 2), V{100, 150}, V{25, 200}, "new level"},
		{"first weekend of a smaller timetable", 75, false, timetable(70, 0.2), V{10}, V{0}, "new level"},
		{"settled new timetable", 82, false, timetable(70, 2), V{100}, V{50, 150}, "new level"},
		{"outage of a timetable", 80, false, timetable(70, 0), V{100}, V{0}, ""},
		{"steady but for its Saturdays", 70, false, quietSaturdays, V{67}, V{0, 33, 134}, "steady"},
		{"Saturday of a steady week", 75, false, quietSaturdays, V{35, 38}, V{0, 18, 72}, ""},
		{"steady with many rises", 70, false, func(_ R, i int) float64 { return 30 * from(i%9, 7, 2) * from(i%9, 8, 1.1) }, V{30, 60}, V{0, 15}, "steady"},
		{"bad day in a new timetable", 78, false, product(timetable(70, 2), except(1, 0.5, 77)), V{200}, V{50}, "new level"},
		{"Saturday after a steady week has doubled", 75, false, product(quietSaturdays, func(_ R, i int) float64 { return from(i, 50, 2) }), V{72}, V{0}, ""},
		{"fourth day of an outage in a steady week", 73, false, func(_ R, i int) float64 { return 50 * weekend(i, 0) * from(i, 70, 0) }, V{50}, V{0}, ""},
		{"rare failures", 70, false, except(0, 1, 5, 20, 41, 60), V{0, 1, 2}, V{10}, "steady"},
		{"one past incident", 70, false, except(0, 5000, 41), V{0}, V{10, 5000}, ""},
		{"rate of 1", 28, true, except(1, 0), V{1}, V{0.99}, "constant"},
		{"rate that hugs 1", 70, true, func(r R, _ int) float64 { return 1 - 0.001*jitter(r, 0.2) }, V{0.999}, V{0.99}, ""},
		{"rate that hugs 0", 70, true, func(r R, _ int) float64 { return poisson(r, 1) / 1e4 }, V{0, 2e-4}, V{0.01}, ""},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			in := after(c.days, day, c.value)
			in.Rate = c.rate
			band := mustPredict(t, in)
			checkBand(t, band, c.inside, c.outside)
			if !strings.Contains(band.Reason.String(), c.reason) {
				t.Errorf("reason %q lacks %q", band.Reason.String(), c.reason)
			}
		})
	}
}

func TestEnoughHistory(t *testing.T) {
	for step, need := range map[time.Duration]int{15 * time.Minute: 288, time.Hour: 72, day: 21, week: 8} {
		if _, ok := Predict(after(need-1, step, sales)); ok {
			t.Errorf("step %v: a band from %d periods", step, need-1)
		}
		mustPredict(t, after(need, step, sales))
	}
	if _, ok := Predict(Input{}); ok {
		t.Error("a band from nothing")
	}
}

func TestOnlyTheWindowCounts(t *testing.T) {
	in := after(200, day, sales)
	in.At = in.Past[150].Time
	all := mustPredict(t, in)
	in.Past = in.Past[150-Window(day) : 150]
	if window := mustPredict(t, in); !reflect.DeepEqual(window, all) {
		t.Errorf("got %+v from the window and %+v from all points", window, all)
	}
}

func TestSensitivity(t *testing.T) {
	in := after(70, day, sales)
	bands := map[string]Band{}
	for _, s := range []string{"", "low", "medium", "high"} {
		in.Sensitivity = s
		bands[s] = mustPredict(t, in)
	}
	if !reflect.DeepEqual(bands[""], bands["medium"]) {
		t.Errorf("the default is not medium: %+v", bands)
	}
	checkBand(t, bands["medium"], []float64{bands["high"].Lower, bands["high"].Upper}, []float64{bands["low"].Lower, bands["low"].Upper})
	checkBand(t, bands["high"], nil, []float64{bands["medium"].Lower, bands["medium"].Upper})
}

func TestRhythmKeepsToTheWallClock(t *testing.T) {
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range []time.Time{time.Date(2025, 3, 9, 0, 0, 0, 0, zone), time.Date(2025, 11, 2, 0, 0, 0, 0, zone)} {
		r := rand.New(rand.NewPCG(1, 1))
		var past []Point
		for at := change.AddDate(0, 0, -30); at.Before(change.AddDate(0, 0, 2)); at = at.Add(time.Hour) {
			value := 100.0
			if at.Hour() == 9 {
				value = 1000
			}
			if !at.Before(change) {
				band := mustPredict(t, Input{Past: past, At: at, Step: time.Hour})
				checkBand(t, band, []float64{value}, []float64{1100 - value})
			}
			past = append(past, Point{at, value * jitter(r, 0.03)})
		}
	}
}

func TestHoursOfOutageStayOutside(t *testing.T) {
	in := after(31*24, time.Hour, func(r *rand.Rand, i int) float64 {
		return math.Round(1000 * daytime(i) * from(i, 30*24, 0) * jitter(r, 0.05))
	})
	checkBand(t, mustPredict(t, in), []float64{1000 * daytime(0)}, []float64{0})
}

func TestCalendarMonths(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	in := Input{At: time.Date(2025, 12, 1, 0, 0, 0, 0, time.UTC), Step: month}
	for age := 48; age > 0; age-- {
		p := Point{in.At.AddDate(0, -age, 0), 100 * jitter(r, 0.03)}
		if p.Time.Month() == time.December {
			p.Value *= 3
		}
		in.Past = append(in.Past, p)
	}
	checkBand(t, mustPredict(t, in), []float64{300}, []float64{100})
}

func TestBandIsAlwaysFiniteAndOrdered(t *testing.T) {
	t.Run("without a calendar", func(t *testing.T) { checkOddSeries(t, nil) })
	t.Run("with a calendar", func(t *testing.T) {
		busy := china
		busy.closed = "2025-02-20 2025-03-03 2025-03-04 2025-03-21 2025-04-14"
		checkOddSeries(t, busy.dayOf())
	})
}

func checkOddSeries(t *testing.T, dayOf func(time.Time) Day) {
	pool := []float64{0, 0, 1, 2, 0.5, 1e6, 1e300, 5e-324, math.MaxFloat64, math.NaN(), math.Inf(1), -1, -math.MaxFloat64}
	steps := []time.Duration{7 * time.Hour, 12 * time.Hour, day, day, week, month}
	r := rand.New(rand.NewPCG(1, 1))
	bands := 0
	for seed := range uint64(10000) {
		values := make([]float64, 1+r.IntN(6))
		for i := range values {
			values[i] = pool[r.IntN(len(pool))]
		}
		n, step, cyclic, noise := r.IntN(100), steps[r.IntN(len(steps))], r.IntN(2) == 0, float64(r.IntN(2))
		in := Input{At: monday.Add(time.Duration(n+r.IntN(20)) * step), Step: step, Rate: r.IntN(4) == 0}
		in.DayOf = dayOf
		in.Past = generate(seed, n, step, func(r *rand.Rand, i int) float64 {
			if !cyclic {
				i = r.IntN(7)
			}
			return values[i%7%len(values)] * jitter(r, noise)
		})
		b, ok := Predict(in)
		if !ok {
			continue
		}
		bands++
		lowest, highest := -math.MaxFloat64, math.MaxFloat64
		if in.Rate {
			lowest, highest = 0, 1
		}
		ordered := lowest <= b.Lower && b.holds(b.Expected) && b.Upper <= highest
		if !ordered || b.Reason.String() == "" {
			t.Fatalf("seed %d, values %v: %+v", seed, values, b)
		}
	}
	if bands < 5000 {
		t.Errorf("only %d inputs gave a band", bands)
	}
}

func ExamplePredict() {
	in := Input{At: time.Date(2026, 2, 2, 0, 0, 0, 0, time.UTC), Step: 24 * time.Hour}
	for age := 28; age > 0; age-- {
		in.Past = append(in.Past, Point{Time: in.At.AddDate(0, 0, -age), Value: 50})
	}
	band, ok := Predict(in)
	fmt.Printf("%v: %.0f to %.0f, %s\n", ok, band.Lower, band.Upper, band.Reason.String())
	// Output: true: 50 to 50, constant over 28 periods
}

func BenchmarkPredict(b *testing.B) {
	for _, step := range []time.Duration{day, time.Hour, 5 * time.Minute} {
		in := after(Window(step), step, sales)
		b.Run(step.String(), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Predict(in)
			}
		})
	}
}
