package drift

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// The aspects of a distribution. They have the values of rules.Aspect.
const (
	Nulls      = "nulls"
	Numbers    = "numbers"
	Categories = "categories"
	Lengths    = "lengths"
	Shapes     = "shapes"
)

// Other is the label of the values that are in no listed category.
const Other phrase.Format = "(other)"

const (
	hardly = 1.0 / 50             // A reference hardly has some values if its share is at most this part of theirs.
	leap   = BucketsPerDecade / 5 // the buckets in which numbers grow by about 60%
)

// sample is one aspect of a distribution, as counts that several periods can add up.
type sample struct {
	counts []float64
	size   float64
}

func (s sample) share(i int) float64 { return s.counts[i] / s.size }

// view is one aspect of several distributions. The last sample is the one that is judged.
type view struct {
	aspect  string
	samples []sample
	tests   []test
	buckets func(before, now sample) []Bucket
}

// test is one way to tell how far a sample is from a reference.
type test struct {
	distance func(reference, now sample) float64
	// chance is how far a random sample of n values is from the reference with the probability exp(-rarity).
	chance func(reference sample, n, rarity float64) float64
	floor  float64 // the distance below which an alarm is rarely wanted
	isSize bool    // the distance is in powers of ten, and is no share of the values
	// findsNew is true if the distance is the share of values of a kind that the reference hardly has.
	findsNew bool
}

// Bucket is the share of the values that have one label, in the reference and now.
type Bucket struct {
	Label       string
	Before, Now float64
}

// viewsOf returns a view for each aspect that the last of the distributions has values for.
func viewsOf(all []Distribution) []view {
	spans := func(of func(Distribution) Spans) []Spans { return lists.Map(all, of) }
	views := []view{
		nullsView(all),
		orderedView(Numbers, spans(func(d Distribution) Spans { return d.Numbers })),
		labelledView(Categories, all, func(d Distribution) (Counts, int64) { return d.Categories, d.Others }),
		orderedView(Lengths, spans(func(d Distribution) Spans { return d.Lengths })),
		labelledView(Shapes, all, func(d Distribution) (Counts, int64) { return d.Shapes, 0 }),
	}
	return slices.DeleteFunc(views, func(v view) bool { return v.samples == nil })
}

func nullsView(all []Distribution) view {
	if now := all[len(all)-1]; now.Nulls == nil || now.Rows == 0 {
		return view{}
	}
	samples := lists.Map(all, func(d Distribution) sample {
		if d.Nulls == nil {
			return sample{}
		}
		return sample{[]float64{float64(*d.Nulls), float64(d.Rows - *d.Nulls), 0}, float64(d.Rows)}
	})
	gap := test{distance: totalVariation, floor: 0.1, chance: func(reference sample, n, rarity float64) float64 {
		return math.Sqrt(2*reference.share(0)*reference.share(1)*rarity/n) + rarity/n
	}}
	appears := test{distance: newShare, floor: 0.02, chance: newByChance, findsNew: true}
	return view{Nulls, samples, []test{gap, appears}, func(before, now sample) []Bucket {
		return []Bucket{{"NULL", before.share(0), now.share(0)}}
	}}
}

func labelledView(aspect string, all []Distribution, of func(Distribution) (Counts, int64)) view {
	if counts, others := of(all[len(all)-1]); counts.total()+others == 0 {
		return view{}
	}
	seen := map[string]bool{}
	for _, d := range all {
		counts, _ := of(d)
		for label := range counts {
			seen[label] = true
		}
	}
	labels := slices.Sorted(maps.Keys(seen))
	samples := lists.Map(all, func(d Distribution) sample {
		counts, others := of(d)
		each := lists.Map(labels, func(label string) float64 { return float64(counts[label]) })
		return sample{append(each, float64(others)), float64(counts.total() + others)}
	})
	tests := []test{
		{distance: totalVariation, floor: 0.1, chance: variationByChance},
		{distance: newShare, floor: 0.05, chance: newByChance, findsNew: true},
		{distance: goneShare, floor: 0.05, chance: goneByChance},
	}
	return view{aspect, samples, tests, labelledBuckets(append(labels, Other))}
}

// totalVariation is the share of the values that would need another label to make two samples agree.
func totalVariation(a, b sample) (distance float64) {
	for i := range a.counts {
		distance += math.Abs(a.share(i)-b.share(i)) / 2
	}
	return distance
}

func variationByChance(reference sample, n, rarity float64) float64 {
	var mean float64
	for i := range reference.counts {
		p := reference.share(i)
		mean += min(math.Sqrt(p*(1-p)/(2*math.Pi*n)), p)
	}
	return mean + math.Sqrt(rarity/(2*n))
}

// newShare is the share that has moved to labels which the reference hardly has. The last label is for the others.
func newShare(reference, now sample) (share float64) {
	for i := range len(now.counts) - 1 {
		if reference.share(i) <= hardly*now.share(i) {
			share += now.share(i) - reference.share(i)
		}
	}
	return share
}

// goneShare is the share of the reference whose labels are gone, and cannot be among the others.
func goneShare(reference, now sample) float64 {
	return max(newShare(now, reference)-now.share(len(now.counts)-1), 0)
}

// newByChance follows from the odds that every value with some label is among the n, and none in the reference.
func newByChance(reference sample, n, rarity float64) float64 {
	return rarity / math.Log1p(reference.size/n) / n
}

func goneByChance(_ sample, n, rarity float64) float64 { return rarity / n }

// labelledBuckets lists the largest buckets, and adds the rest to the others.
func labelledBuckets(labels []string) func(before, now sample) []Bucket {
	const most = 11
	return func(before, now sample) (buckets []Bucket) {
		for i, label := range labels {
			buckets = append(buckets, Bucket{label, before.share(i), now.share(i)})
		}
		others := buckets[len(buckets)-1]
		buckets = buckets[:len(buckets)-1]
		slices.SortStableFunc(buckets, func(a, b Bucket) int {
			return cmp.Compare(max(b.Before, b.Now), max(a.Before, a.Now))
		})
		for _, b := range buckets[min(most, len(buckets)):] {
			others.Before += b.Before
			others.Now += b.Now
		}
		buckets = append(buckets[:min(most, len(buckets))], others)
		return slices.DeleteFunc(buckets, func(b Bucket) bool { return b.Before+b.Now == 0 })
	}
}

// orderedView counts the values up to each of some codes, then up to the code after each, and then up to the code
// that is a leap below each.
func orderedView(aspect string, all []Spans) view {
	if all[len(all)-1].total() == 0 {
		return view{}
	}
	codes := landmarks(all)
	following := lists.Map(codes, func(code int64) int64 { return code + 1 })
	farBelow := lists.Map(codes, func(code int64) int64 { return code - leap })
	samples := lists.Map(all, func(s Spans) sample {
		return sample{slices.Concat(s.upTo(codes), s.upTo(following), s.upTo(farBelow)), float64(s.total())}
	})
	gap := test{distance: largestGap, floor: 0.1, chance: func(_ sample, n, rarity float64) float64 {
		return math.Sqrt((rarity + math.Ln2) / (2 * n))
	}}
	scale := test{distance: shiftOfScale(codes), floor: 0.8, chance: goneByChance, isSize: true}
	beyond := test{distance: shareBeyond(codes), floor: 0.1, chance: newByChance, findsNew: true}
	return view{aspect, samples, []test{gap, scale, beyond}, orderedBuckets(codes)}
}

// landmarks returns the codes at which the shares are compared: the edges of the last period's spans, and the
// quartiles of the earlier periods.
func landmarks(all []Spans) (codes []int64) {
	for _, span := range all[len(all)-1] {
		codes = append(codes, span[0]-2, span[0]+span[1])
	}
	for _, s := range all {
		if s.total() > 0 {
			codes = append(codes, s.quantile(0.25), s.quantile(0.5), s.quantile(0.75))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(codes)))
}

// largestGap is the Kolmogorov-Smirnov distance, except that values may move by one bucket. Otherwise a slow
// change would seem to be a jump whenever it crosses the edge of a bucket.
func largestGap(a, b sample) (gap float64) {
	n := len(a.counts) / 3
	for i := range n {
		gap = max(gap, a.share(i)-b.share(n+i), b.share(i)-a.share(n+i))
	}
	return gap
}

// shiftOfScale returns by how many powers of ten all three quartiles have moved. It finds a wrong unit in a column,
// such as a temperature, whose values move so much each day that the share of them says nothing.
func shiftOfScale(codes []int64) func(a, b sample) float64 {
	quantile := func(s sample, share float64) int64 {
		i, _ := slices.BinarySearch(s.counts[:len(codes)], share*s.size)
		return codes[min(i, len(codes)-1)]
	}
	return func(a, b sample) float64 {
		least := math.Inf(1)
		for _, share := range []float64{0.25, 0.5, 0.75} {
			from, to := quantile(a, share), quantile(b, share)
			if SignOf(from) != SignOf(to) {
				return 0
			}
			least = min(least, math.Abs(float64(to-from))/BucketsPerDecade)
		}
		return least
	}
}

// shareBeyond returns the share of the values that are a leap above nearly all of the reference. Like shiftOfScale,
// it is for columns that move a lot each day, but within a range.
func shareBeyond(codes []int64) func(reference, now sample) float64 {
	return func(reference, now sample) (share float64) {
		for i, code := range codes {
			above, wereNear := 1-now.share(i), 1-reference.share(2*len(codes)+i)
			if code > 0 && wereNear <= hardly*above {
				share = max(share, above-wereNear)
			}
		}
		return share
	}
}

// orderedBuckets splits the values of both samples into about ten ranges.
func orderedBuckets(codes []int64) func(before, now sample) []Bucket {
	const size = 0.1
	return func(before, now sample) (buckets []Bucket) {
		var low string
		var below Bucket
		for i, code := range codes {
			b := Bucket{Before: before.share(i) - below.Before, Now: now.share(i) - below.Now}
			if (b.Before+b.Now)/2 >= size && i < len(codes)-1 && before.share(i)+now.share(i) < 2 {
				b.Label = rangeLabel(low, numberIn(code))
				buckets = append(buckets, b)
				low = numberIn(code)
				below = Bucket{Before: before.share(i), Now: now.share(i)}
			}
		}
		return append(buckets, Bucket{rangeLabel(low, ""), 1 - below.Before, 1 - below.Now})
	}
}
