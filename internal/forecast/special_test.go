package forecast

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

// dayShape returns the value of a period, or NaN for a gap. The value of base is that of an office.
type dayShape func(at time.Time, kind Day, base float64) float64

func date(t *testing.T, text string) time.Time {
	t.Helper()
	at, err := time.Parse("2006-01-02T15", (text + "T00")[:13])
	if err != nil {
		t.Fatal(err)
	}
	return at
}

// until returns the input for a period, whose past starts with 2025 and has 3% noise.
func until(at time.Time, step time.Duration, c testCalendar, value dayShape) Input {
	r := rand.New(rand.NewPCG(1, 3))
	in := Input{At: at, Step: step, DayOf: c.dayOf()}
	for start := newYear; start.Before(at); start = start.Add(step) {
		kind := in.DayOf(start)
		if v := value(start, kind, office(kind)*jitter(r, 0.03)); !math.IsNaN(v) {
			in.Past = append(in.Past, Point{start, v})
		}
	}
	return in
}

func asOffice(_ time.Time, _ Day, base float64) float64 { return base }

// on multiplies the values of some dates, or of a kind of day.
func on(days string, factor float64) dayShape {
	return func(at time.Time, kind Day, base float64) float64 {
		if days == string(kind) || strings.Contains(days, at.Format(time.DateOnly)) {
			return base * factor
		}
		return base
	}
}

func TestKindsOfDay(t *testing.T) {
	type values = []float64
	flat := func(_ time.Time, kind Day, base float64) float64 { return base / office(kind) * 10_000 }
	constant := func(time.Time, Day, float64) float64 { return 7 }
	doubled := func(at time.Time, _ Day, base float64) float64 { return base * from(at.YearDay(), 200, 2) }
	shut := testCalendar{closed: "2025-03-10 2025-03-11 2025-03-12 2025-03-13 2025-03-14 2025-04-16"}
	twoYears := testCalendar{holidays: china.holidays + " 2026-01-01 2026-05-01 2026-05-08"}
	for _, c := range []struct {
		name, at        string
		calendar        testCalendar
		value           dayShape
		inside, outside values
	}{
		{"a first holiday is like a weekend or a working day", "2025-03-12", testCalendar{holidays: "2025-03-12"},
			asOffice, values{2000, 10_000}, values{0, 1000, 20_000}},
		{"a first holiday without known weekends", "2025-03-12", testCalendar{holidays: "2025-03-12"},
			on("weekend", math.NaN()), values{3000, 10_000}, values{0, 2000}},
		{"holidays are learnt", "2025-10-01", china, asOffice, values{2000}, values{1000, 4000, 10_000}},
		{"holidays are quieter than weekends", "2025-10-01", china, on("holiday", 0.1), values{200}, values{0, 2000}},
		{"holidays do not matter", "2025-10-01", china, flat, values{10_000}, values{7000, 14_000}},
		{"holidays follow the level", "2025-10-01", china, doubled, values{4000}, values{2000, 8000}},
		{"an outage on one holiday", "2025-10-01", china, on("2025-05-31", 0), values{2000}, values{0, 400}},
		{"a holiday is like itself last year", "2026-05-01", twoYears, on("2025-05-01", 10),
			values{20_000}, values{2000, 10_000}},
		{"another holiday is not", "2026-05-08", twoYears, on("2025-05-01", 10), values{2000}, values{20_000}},
		{"a first worked weekend", "2025-01-26", china, asOffice, values{5000, 10_000}, values{2000, 20_000}},
		{"worked weekends are learnt", "2025-10-11", china, asOffice, values{10_000}, values{5000, 20_000}},
		{"month ends are learnt", "2025-07-31", china, asOffice, values{30_000}, values{10_000, 60_000}},
		{"one month end lost its batch", "2025-07-31", china, on("2025-06-30", 1.0/3), values{30_000}, values{10_000}},
		{"month ends do not matter", "2025-07-31", china, flat, values{10_000}, values{7000, 14_000}},
		{"the day after a month end", "2025-08-01", china, asOffice, values{10_000}, values{7000, 30_000}},
		{"a bridge day", "2025-03-14", testCalendar{holidays: "2025-03-13"}, asOffice, values{7200}, values{5000}},
		{"no bridge day", "2025-03-13", testCalendar{holidays: "2025-03-12"}, asOffice, values{10_000}, values{7200}},
		{"a closed day", "2025-04-16", shut, on("closed", 0), values{0}, values{20_000}},
		{"after closed days that are 0", "2025-03-17", shut, on("closed", 0), values{10_000}, values{0, 7000}},
		{"after closed days that are absent", "2025-03-17", shut, on("closed", math.NaN()),
			values{10_000}, values{0, 7000}},
		{"closed days do not matter", "2025-04-16", shut, flat, values{10_000}, values{0, 5000}},
		{"a constant on a holiday", "2025-10-01", china, constant, values{7}, values{0, 6, 8}},
		{"a constant on a first holiday", "2025-03-12", testCalendar{holidays: "2025-03-12"}, constant,
			values{7}, values{0, 6, 8}},
		{"a weekend of Friday and Saturday", "2025-03-11",
			testCalendar{holidays: "2025-03-09 2025-03-10", weekend: []time.Weekday{time.Friday, time.Saturday}},
			asOffice, values{10_000}, values{2000, 7000}},
	} {
		t.Run(c.name, func(t *testing.T) {
			checkBand(t, mustPredict(t, until(date(t, c.at), day, c.calendar, c.value)), c.inside, c.outside)
		})
	}
}

func TestHoursOfSpecialDays(t *testing.T) {
	hourly := func(at time.Time, _ Day, base float64) float64 { return base * daytime(at.Hour()) }
	for text, usual := range map[string]float64{
		"2025-10-03T15": 2000, "2025-10-09T00": 10_000, "2025-10-09T15": 10_000, "2025-10-11T09": 10_000,
		"2025-10-31T15": 30_000,
	} {
		at := date(t, text)
		v := usual * daytime(at.Hour())
		checkBand(t, mustPredict(t, until(at, time.Hour, china, hourly)), []float64{v}, []float64{v / 2, 2 * v})
	}
}

func TestARunningTotalGrowsLessOnHolidays(t *testing.T) {
	sum := 0.0
	all := until(date(t, "2025-11-15"), day, china, func(_ time.Time, _ Day, base float64) float64 {
		sum += math.Round(base)
		return sum
	})
	for i := 240; i < len(all.Past); i++ {
		p := all.Past[i]
		in := Input{Past: all.Past[:i], At: p.Time, Step: day, DayOf: all.DayOf}
		checkBand(t, mustPredict(t, in), []float64{p.Value}, []float64{0.8 * p.Value, 1.2 * p.Value})
	}
}

func TestAnAgeGrowsThroughALongHoliday(t *testing.T) {
	age := 0.0
	value := func(_ time.Time, kind Day, base float64) float64 {
		age += day.Seconds()
		if kind.worked() {
			age = 3600 * base / office(kind)
		}
		return age
	}
	eighthDay := mustPredict(t, until(date(t, "2025-10-08"), day, china, value))
	checkBand(t, eighthDay, []float64{age + day.Seconds()}, []float64{age + 3*day.Seconds()})
	workAgain := mustPredict(t, until(date(t, "2025-10-09"), day, china, value))
	checkBand(t, workAgain, []float64{3600}, []float64{day.Seconds()})
}

func TestAWeekIsSizedByItsWorkedDays(t *testing.T) {
	days := until(date(t, "2025-11-03"), day, china, asOffice)
	var weeks []Point
	for chunk := range slices.Chunk(days.Past[5:], 7) { // 6 January is a Monday.
		sum := Point{Time: chunk[0].Time}
		for _, p := range chunk {
			sum.Value += p.Value
		}
		weeks = append(weeks, sum)
	}
	for i := 20; i < len(weeks); i++ {
		p := weeks[i]
		band := mustPredict(t, Input{Past: weeks[:i], At: p.Time, Step: week, DayOf: days.DayOf})
		checkBand(t, band, []float64{p.Value}, []float64{0.6 * p.Value, 1.5 * p.Value})
	}
}

func TestAShortHistoryOfHolidaysGivesNoBand(t *testing.T) {
	in := until(date(t, "2025-02-10"), day, china, asOffice)
	in.Past = in.Past[len(in.Past)-21:]
	if band, ok := Predict(in); ok {
		t.Errorf("got %+v from 11 ordinary days", band)
	}
}

// anyInput returns a series with odd values and gaps, in a calendar that has special days at random.
func anyInput(t *testing.T, r *rand.Rand) Input {
	t.Helper()
	zone, err := time.LoadLocation([]string{"UTC", "America/Santiago", "Europe/Berlin"}[r.IntN(3)])
	if err != nil {
		t.Fatal(err)
	}
	kinds := make([]Day, 1000)
	special := r.Float64() / 2
	for i := range kinds {
		kinds[i] = working
		if r.Float64() < special {
			kinds[i] = []Day{holiday, closedDay, workedWeekend, monthEnd}[r.IntN(4)]
		} else if i%7 >= 5 {
			kinds[i] = weekendDay
		}
	}
	hours := []int{6, 24, 24, 7 * 24}[r.IntN(4)]
	in := Input{Step: time.Duration(hours) * time.Hour, Rate: r.IntN(5) == 0}
	in.DayOf = func(at time.Time) Day { return kinds[(at.Year()*365+at.YearDay())%len(kinds)] }
	start := func(i int) time.Time { return time.Date(2025, 1, 6, i*hours+1, 0, 0, 0, zone) }
	if hours >= 24 {
		start = func(i int) time.Time { return time.Date(2025, 1, 6+i*hours/24, 12, 0, 0, 0, zone) }
	}
	size := []float64{0, 1e-300, 0.5, 3, 1e4, -1e4, 1e307}[r.IntN(7)]
	noise, round, n := r.Float64(), r.IntN(2) == 0, (30+r.IntN(400))*24/hours
	for i := range n {
		v := size * jitter(r, noise) * []float64{1, 1, 1, 1, 1, 1, 1, 1, 0, math.NaN()}[r.IntN(10)]
		if round {
			v = math.Round(v)
		}
		in.Past = append(in.Past, Point{start(i), v})
	}
	in.At = start(n)
	return in
}

func TestAnyCalendarGivesAnOrderedBandFromTheListedPeriods(t *testing.T) {
	bands := 0
	for seed := range uint64(400) {
		in := anyInput(t, rand.New(rand.NewPCG(seed, 4)))
		band, ok := Predict(in)
		if !ok {
			continue
		}
		bands++
		if !(band.Lower <= band.Expected && band.Expected <= band.Upper) || math.IsInf(band.Upper, 0) {
			t.Errorf("seed %d: %+v", seed, band)
		}
		earlier := Earlier(in)
		old := max(0, len(in.Past)-Window(in.Step))
		in.Past = slices.Concat(slices.DeleteFunc(slices.Clone(in.Past[:old]), func(p Point) bool {
			return !slices.ContainsFunc(earlier, func(at time.Time) bool {
				return at.Equal(p.Time) || in.Step == day && at.YearDay() == p.Time.YearDay()
			})
		}), in.Past[old:])
		if listed, _ := Predict(in); !reflect.DeepEqual(listed, band) {
			t.Errorf("seed %d: %+v from the listed periods, but %+v from all", seed, listed, band)
		}
	}
	if bands < 300 {
		t.Errorf("only %d inputs had a band", bands)
	}
}
