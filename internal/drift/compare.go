package drift

import (
	"math"
	"slices"

	"github.com/assay/assay/internal/forecast"
	"github.com/assay/assay/internal/lists"
)

const (
	// Window is how many periods back a comparison looks.
	Window = 84
	// Recent is how many of them form the reference.
	Recent = 28

	settled      = 3     // the periods in a row after which a change is the new normal
	fewestUsual  = 8     // the earlier distances that are needed to know the usual variation
	remembered   = 56    // the earlier distances that are used
	alarmsByLuck = 0.002 // how often chance alone may cause an alarm in a run
)

// Period is the distribution of one period, and what kind of period that is.
type Period struct {
	Distribution
	Slot  string // equal for periods at the same place in a rhythm, such as Mondays
	IsOff bool   // it is on a weekend or a holiday
}

// Options say how strictly to compare.
type Options struct {
	Sensitivity string // as for a forecast
	// Peers is how many columns are compared in one run. They share one budget for false alarms.
	Peers int
	// ForcesCategories compares categories even if the values hardly repeat.
	ForcesCategories bool
}

// Finding is the result of a comparison.
type Finding struct {
	// Distance is the largest share of the values that have moved, in any aspect.
	Distance float64
	// Surprise is a distance divided by the largest one that is normal. It is known only if IsJudged.
	Surprise float64
	IsJudged bool

	Aspect  string // the one that has moved most
	Buckets []Bucket
}

// Moves returns the buckets, with neighbouring ranges joined if both have gained or both have lost. So numbers that
// have all grown are one move, and not a small one for each range.
func (f Finding) Moves() []Bucket {
	if f.Aspect != Numbers && f.Aspect != Lengths {
		return f.Buckets
	}
	var moves []Bucket
	for _, b := range f.Buckets {
		last := len(moves) - 1
		if last < 0 || (b.Now > b.Before) != (moves[last].Now > moves[last].Before) {
			moves = append(moves, b)
			continue
		}
		low, _ := rangeEnds(moves[last].Label)
		_, high := rangeEnds(b.Label)
		moves[last] = Bucket{rangeLabel(low, high), moves[last].Before + b.Before, moves[last].Now + b.Now}
	}
	return moves
}

// Compare compares the last of some periods with those before it. It reports false if they have no aspect in common.
func Compare(periods []Period, o Options) (Finding, bool) {
	references := map[string][][]sample{} // The tests of one aspect share them.
	return compare(periods, o, func(v view, t test) (float64, bool) {
		if references[v.aspect] == nil {
			references[v.aspect] = make([][]sample, len(periods))
		}
		h := history{view: v, test: t, periods: periods, references: references[v.aspect]}
		return h.surprise(o)
	})
}

// Between compares a distribution with that of another table. Only chance can then explain a difference.
func Between(other, own Distribution, o Options) (Finding, bool) {
	return compare([]Period{{Distribution: other}, {Distribution: own}}, o, func(v view, t test) (float64, bool) {
		reference, now := v.samples[0], v.samples[1]
		return t.distance(reference, now) / max(t.floor*o.stretch(), o.chance(t, reference, now)), true
	})
}

func compare(periods []Period, o Options, surprise func(view, test) (float64, bool)) (f Finding, ok bool) {
	var most [2]float64
	for _, v := range viewsOf(lists.Map(periods, func(p Period) Distribution { return p.Distribution })) {
		last := len(v.samples) - 1
		reference, now := v.pooled(v.earlier(last, Recent, nil)), v.samples[last]
		if reference.size == 0 || (v.aspect == Categories && !o.ForcesCategories && !mostlyListed(reference)) {
			continue
		}
		for _, t := range v.tests {
			var distance float64
			if !t.isSize {
				distance = t.distance(reference, now)
			}
			own, isJudged := surprise(v, t)
			f.Distance = max(f.Distance, distance)
			f.Surprise = max(f.Surprise, own)
			f.IsJudged = f.IsJudged || isJudged
			// Of the aspects that are surprising, the first is the easiest to understand.
			if rank := [2]float64{min(own, 1), distance}; !ok || (most[0] < 1 && slices.Compare(rank[:], most[:]) > 0) {
				most = rank
				f.Aspect, f.Buckets = v.aspect, v.buckets(reference, now)
			}
			ok = true
		}
	}
	return f, ok
}

func mostlyListed(s sample) bool { return s.share(len(s.counts)-1) < 0.25 }

// earlier lists up to n of the latest periods before one that have values and, if keep is set, that it accepts.
func (v view) earlier(at, n int, keep func(int) bool) []int {
	found := make([]int, 0, n)
	for i := at - 1; i >= 0 && len(found) < n; i-- {
		if v.samples[i].size > 0 && (keep == nil || keep(i)) {
			found = append(found, i)
		}
	}
	return found
}

func (v view) pooled(periods []int) sample {
	sum := sample{counts: make([]float64, len(v.samples[len(v.samples)-1].counts))}
	for _, i := range periods {
		sum.size += v.samples[i].size
		for j, count := range v.samples[i].counts {
			sum.counts[j] += count
		}
	}
	return sum
}

func (o Options) stretch() float64 { return forecast.Stretch(o.Sensitivity) }

// chance returns the distance that the random choice of so few values hardly ever exceeds.
func (o Options) chance(t test, reference, now sample) float64 {
	rarity := math.Log(float64(max(o.Peers, 1))/alarmsByLuck) * o.stretch()
	return t.chance(reference, 1/(1/now.size+1/reference.size), rarity)
}

// history is one test of one aspect over time.
type history struct {
	view
	test
	periods    []Period
	references [][]sample // what referencesOf has returned for each period
}

// referencesOf returns what a period is compared with: first the recent periods, and then those of its own kinds.
func (h history) referencesOf(at int) []sample {
	if known := h.references[at]; known != nil {
		return known
	}
	own := &h.periods[at]
	kinds := []func(int) bool{func(i int) bool { return h.periods[i].Slot == own.Slot }}
	if own.IsOff {
		kinds = append(kinds, func(i int) bool { return h.periods[i].IsOff })
	}
	found := []sample{h.pooled(h.earlier(at, Recent, nil))}
	for _, isAlike := range kinds {
		alike := h.earlier(at, Recent/4, isAlike)
		if len(alike) < 2 { // Otherwise the first two Sundays would make a large distance seem usual on any day.
			alike = h.earlier(len(h.samples)-1, Recent/4, func(i int) bool { return i != at && isAlike(i) })
		}
		if len(alike) >= 2 {
			found = append(found, h.pooled(alike))
		}
	}
	h.references[at] = found
	return found
}

// unexplained returns the distance of a period from the nearest thing that would explain it: one of its references,
// or a new normal.
func (h history) unexplained(at int) (distance float64) {
	now := h.samples[at]
	for _, i := range h.earlier(at, settled, nil) {
		distance = max(distance, h.distance(h.samples[i], now))
	}
	for _, reference := range h.referencesOf(at) {
		distance = min(distance, h.distance(reference, now))
	}
	return distance
}

// surprise divides the distance of the last period by the largest one that is normal.
func (h history) surprise(o Options) (float64, bool) {
	last := len(h.samples) - 1
	known := h.earlier(last, remembered+settled, nil)
	if len(known) < fewestUsual+settled {
		return 0, false
	}
	distance, now := h.unexplained(last), h.samples[last]
	normal := max(h.floor*o.stretch(), h.usual(known[:len(known)-settled], o))
	surprise := distance / max(normal, o.chance(h.test, h.referencesOf(last)[0], now))
	if h.findsNew { // In a small table, only a long past shows that a few values of a new kind are no chance.
		ever := h.pooled(h.earlier(last, Window, nil))
		surprise = max(surprise, min(distance, h.distance(ever, now))/max(normal, o.chance(h.test, ever, now)))
	}
	return surprise, true
}

// usual returns the largest distance that the variation of some periods makes normal for the last one.
func (h history) usual(periods []int, o Options) float64 {
	var distances, sizes []float64
	for _, i := range periods {
		distance := h.unexplained(i)
		// A period that only continues a change is no further sign that changes are common.
		before := h.samples[h.earlier(i, 1, nil)[0]]
		distances = append(distances, min(distance, 2*h.distance(before, h.samples[i])))
		sizes = append(sizes, h.samples[i].size)
	}
	slices.Sort(distances)
	slices.Sort(sizes)
	n := len(distances)
	smaller := math.Sqrt(max(sizes[n/2]/h.samples[len(h.samples)-1].size, 1))
	unsure := 1 + 4/float64(n)
	shared := 1.3 + 0.1*math.Log(float64(max(o.Peers, 1)))
	// The largest distances may have been faults. Unless they are common, they widen the limit only a little.
	common := max(2.2*distances[n*3/4], distances[n-1-max(n/8, 2)])
	rare := min(distances[n-2], max(2*h.floor, 2*common))
	return max(rare, tail(distances, common)) * shared * unsure * smaller * o.stretch()
}

// tail follows sorted distances upwards from a common one, for as long as each is at most twice the one before.
// Natural episodes, such as rain, come in every size. A fault is far from the rest, and so is not reached.
func tail(distances []float64, common float64) float64 {
	top := common
	for _, d := range distances {
		if d <= 2*top {
			top = max(top, d)
		}
	}
	return top
}

// Turnover lists the categories of the last distribution that no earlier one has, and those that it lacks although
// most recent ones have them. It reports false if some categories were not listed, so that it cannot tell.
func Turnover(all []Distribution) (added, gone []string, ok bool) {
	now, earlier := all[len(all)-1], all[:len(all)-1]
	earlier = slices.DeleteFunc(slices.Clone(earlier), func(d Distribution) bool { return len(d.Categories) == 0 })
	isPartial := func(d Distribution) bool { return d.Others > 0 }
	if len(now.Categories) == 0 || len(earlier) == 0 || slices.ContainsFunc(all, isPartial) {
		return nil, nil, false
	}
	recent := min(len(earlier), Recent)
	ever, lately := Counts{}, Counts{}
	for i, d := range earlier {
		for label := range d.Categories {
			ever[label]++
			if i >= len(earlier)-recent {
				lately[label]++
			}
		}
	}
	added = slices.DeleteFunc(now.Categories.byFrequency(), func(label string) bool { return ever[label] > 0 })
	gone = slices.DeleteFunc(lately.byFrequency(), func(label string) bool {
		return now.Categories[label] > 0 || 10*lately[label] < 9*int64(recent)
	})
	return added, gone, true
}
