package expect

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/exact"
	"github.com/assay/assay/internal/forecast"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/phrase"
)

// magnitude returns v as a number. For a time, this is the number of seconds since 1970.
func (j *judge) magnitude(v Value) *big.Rat {
	if t, ok := v.Time(j.BusinessTime.Location()); ok {
		seconds := big.NewRat(int64(t.Nanosecond()), int64(time.Second))
		return seconds.Add(seconds, big.NewRat(t.Unix(), 1))
	}
	return v.Rat()
}

// baseline returns the value that the recorded values of b give, or nil if there are none.
// It also returns the number of digits that are reliable, or 0 if the value is exact.
func (j *judge) baseline(metric string, b Baseline) (value *big.Rat, digits int64) {
	var values []*big.Rat
	for _, p := range slices.Backward(j.line.among(j.Past[metric], b)) {
		m := j.magnitude(p.Value)
		if m == nil {
			continue
		}
		values = append(values, m)
		if d := exact.Decimal(m); d.Exponent() <= -10 && d.NumDigits() >= exact.QuotientDigits {
			digits = exact.QuotientDigits - 2 // history stores a quotient with limited precision
		}
		if b.unit == lastRun {
			break
		}
	}
	if len(values) == 0 {
		return nil, 0
	}
	if b.average == median { // It is the mean of the one or two values in the middle.
		slices.SortFunc(values, (*big.Rat).Cmp)
		values = values[(len(values)-1)/2 : len(values)/2+1]
	}
	sum := new(big.Rat)
	for _, v := range values {
		sum.Add(sum, v)
	}
	return sum.Quo(sum, big.NewRat(int64(len(values)), 1)), digits
}

// fluctuation judges a change or a delta.
func (j *judge) fluctuation(c Condition, metric string, value Value) (Outcome, error) {
	isChange := c.term.Function == FuncChange
	now := j.magnitude(value)
	isTime := value.Rat() == nil
	if now == nil || (isTime && isChange) {
		return "", phrase.Errorf("a %s has no %s", value.typ.word(), c.term.Function)
	}
	deltaType := value.typ
	if isTime {
		deltaType = TypeDuration
	}
	shown := j.comparison(metric, c.term.Baseline)
	unchanged := func() (Outcome, error) {
		return c.holds(func(b Value) (int, error) { return compare(ValueOf(0), b, time.UTC, 0) })
	}

	base, digits := j.baseline(metric, c.term.Baseline)
	if base == nil {
		if outcome := j.missing(reason.NoBaseline, about(metric, c.term.Baseline)); outcome != "" {
			return outcome, nil
		}
		return unchanged()
	}
	delta := new(big.Rat).Sub(now, base)
	shown.Value, shown.Delta = rounded(deltaType, base), rounded(deltaType, delta)
	if isTime {
		micros, _ := new(big.Rat).Mul(base, big.NewRat(1e6, 1)).Float64()
		shown.Value = instant(time.UnixMicro(int64(micros)).In(j.BusinessTime.Location()))
	}

	unit := big.NewRat(1, 1) // how far the value moves for a bound of 1
	switch {
	case !isChange:
	case base.Sign() == 0 && now.Sign() != 0 && j.Options.Zero == ZeroFail:
		j.noteZero(metric, c.term.Baseline, ZeroFail)
		return OutcomeUnusable, nil
	case base.Sign() == 0:
		j.noteZero(metric, c.term.Baseline, ZeroUnchanged)
		shown.Change = ValueOf(0)
		return unchanged()
	default:
		unit.Abs(base)
		if j.Options.Signed {
			unit.Set(base)
		}
		shown.Change = rounded(TypeNumber, new(big.Rat).Quo(delta, unit))
	}
	if value.typ == TypeFloat {
		digits = floatDigits(value)
	}
	// Compare the value with the value that the bound allows, so that nothing is divided or rounded.
	return c.holds(func(bound Value) (int, error) {
		subject := shown.Delta
		if isChange {
			subject = shown.Change
		}
		if err := sameUnit(subject, bound); err != nil {
			return 0, err
		}
		allowed := new(big.Rat).Mul(bound.Rat(), unit)
		return order(now, allowed.Add(allowed, base), digits) * unit.Sign(), nil
	})
}

func rounded(typ Type, r *big.Rat) Value { return Value{typ, exact.Decimal(r).String()} }

// comparison finds or adds the verdict's entry for a metric and baseline.
func (j *judge) comparison(metric string, b Baseline) *Comparison {
	list := &j.verdict.Comparisons
	i := slices.IndexFunc(*list, func(c Comparison) bool { return c.Metric == metric && c.Baseline == b })
	if i < 0 {
		i = len(*list)
		*list = append(*list, Comparison{Metric: metric, Baseline: b})
	}
	return &(*list)[i]
}

// about returns the details for a note about a metric's baseline.
func about(metric string, b Baseline) map[string]Value {
	return map[string]Value{"metric": ValueOf(metric), "baseline": ValueOf(b.String())}
}

func (j *judge) noteZero(metric string, b Baseline, option Zero) {
	details := about(metric, b)
	details["option"] = ValueOf(option)
	j.note(reason.ZeroBaseline, details)
}

// missing adds a note and returns the outcome of a test without history. It returns "" if the change counts as 0.
func (j *judge) missing(code reason.Code, details map[string]Value) Outcome {
	details["option"] = ValueOf(cmp.Or(j.Options.Missing, MissingUnknown))
	j.note(code, details)
	switch j.Options.Missing {
	case MissingZero:
		return ""
	case MissingFail:
		return OutcomeUnusable
	}
	return OutcomeUnknown
}

// forecast tests both ends of the band, or the one end that op compares with.
func (j *judge) forecast(metric string, value Value, op operator) (Outcome, error) {
	if value.Rat() == nil {
		return "", phrase.Errorf("a %s cannot be forecast", value.typ.word())
	}
	in := j.line.toForecast()
	in.Sensitivity = string(j.Options.Sensitivity)
	in.Rate = IsRate(metric)
	for _, p := range j.Past[metric] {
		if f, err := strconv.ParseFloat(p.Value.text, 64); err == nil && p.Time.Before(in.At) {
			in.Past = append(in.Past, forecast.Point{Time: p.Time.In(in.At.Location()), Value: f})
		}
	}
	predicted, ok := forecast.Predict(in)
	if !ok {
		if outcome := j.missing(reason.NoForecast, map[string]Value{"metric": ValueOf(metric)}); outcome != "" {
			return outcome, nil
		}
		return OutcomeTrue, nil
	}
	if share, ok := j.Options.Tolerance.Float64(); ok {
		width := share * math.Abs(predicted.Expected)
		predicted.Lower = min(predicted.Lower, predicted.Expected-width)
		predicted.Upper = max(predicted.Upper, predicted.Expected+width)
		if in.Rate {
			predicted.Lower = max(predicted.Lower, 0)
			predicted.Upper = min(predicted.Upper, 1)
		}
	}
	edge := func(f float64) Value {
		v := ValueOf(f)
		if value.typ == TypeDuration && v.typ == TypeNumber {
			v.typ = TypeDuration
		}
		return v
	}
	if j.verdict.Forecast == nil {
		why := predicted.Reason
		j.verdict.Forecast = &Band{
			metric, edge(predicted.Lower), edge(predicted.Expected), edge(predicted.Upper), why.String(),
		}
		hidden.Set(&j.verdict, phrase.Book{why})
	}
	now, _ := value.Rat().Float64()
	return truth((now >= predicted.Lower || op == opAtMost) && (now <= predicted.Upper || op == opAtLeast)), nil
}
