package profile

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"sync"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/base/scope"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
)

const (
	sampleRows     = 1000   // rows from which formats and repeated values are guessed, before they are counted
	maxListed      = 100    // if a column has at most this many different values, all of them are counted
	maxRecurring   = 5      // how many values are counted for any other column
	maxCombination = 20_000 // the most groups in a statement that counts the values of several columns
)

// survey builds a profile in rounds of requests. The planner merges the requests, as it does for a suite.
type survey struct {
	engine  measure.Engine
	rows    *scope.Definition
	scope   measure.Scope
	profile *Profile

	requests []measure.Request
	answers  []func([]measure.Group)
}

// subject is a column that is being profiled.
type subject struct {
	*Column
	expr   *expr.Expr
	sample []expect.Value // without NULLs
}

func (s *survey) run(ctx context.Context, preview int) error {
	subjects, err := s.readSample(ctx, preview)
	if err != nil {
		return err
	}
	s.count(expr.Count(), &s.profile.Rows)
	for _, c := range subjects {
		s.askFigures(c)
	}
	if err := s.measure(ctx); err != nil {
		return err
	}
	s.askFrequencies(subjects)
	if err := s.measure(ctx); err != nil {
		return err
	}
	for _, c := range subjects {
		slices.SortFunc(c.Frequent, mostFirst)
		c.Formats = slices.DeleteFunc(c.Formats, func(f Format) bool { return 2*f.Count <= s.profile.Rows-c.Nulls })
	}
	return nil
}

func mostFirst(a, b Frequency) int {
	return cmp.Or(cmp.Compare(b.Count, a.Count), measure.Order(a.Value, b.Value))
}

func (s *survey) readSample(ctx context.Context, preview int) ([]*subject, error) {
	subjects := make([]*subject, len(s.scope.Table.Columns))
	for i, column := range s.scope.Table.Columns {
		subjects[i] = &subject{Column: &s.profile.Columns[i], expr: column}
	}
	for row, err := range s.engine.Rows(ctx, measure.RowQuery{Scope: s.scope, Limit: max(preview, sampleRows)}) {
		if err != nil {
			return nil, err
		}
		if len(s.profile.Preview) < preview {
			s.profile.Preview = append(s.profile.Preview, dq.Row{Columns: row.Names, Values: row.Values})
		}
		for i, v := range row.Values {
			if c := subjects[i]; !v.IsNull() && len(c.sample) < sampleRows {
				c.sample = append(c.sample, v)
			}
		}
	}
	for _, c := range subjects {
		c.Name, c.Type, c.neverNull = c.expr.Text, c.expr.Type, c.expr.NeverNull
		differsFromFirst := func(v expect.Value) bool { return expr.KindOf(v) != expr.KindOf(c.sample[0]) }
		if c.Type.Kind == dialect.Dynamic && len(c.sample) > 0 && !slices.ContainsFunc(c.sample, differsFromFirst) {
			c.expr = s.scope.Table.Read(c.expr, expr.KindOf(c.sample[0]))
		}
	}
	return subjects, nil
}

func (s *survey) ask(groups []*expr.Expr, answer func([]measure.Group), aggregates ...*expr.Expr) {
	s.requests = append(s.requests, measure.Request{
		Shape: measure.Totals, Scope: s.scope, Groups: groups,
		Aggregates: append([]*expr.Expr{expr.Count()}, aggregates...),
	})
	s.answers = append(s.answers, answer)
}

// total requests an aggregate, and calls set with its value. If there are no rows, set is not called.
func (s *survey) total(aggregate *expr.Expr, set func(expect.Value)) {
	s.ask(nil, func(groups []measure.Group) {
		for _, g := range groups {
			set(g.Values[1])
		}
	}, aggregate)
}

func (s *survey) count(aggregate *expr.Expr, into *int64) {
	s.total(aggregate, func(v expect.Value) { *into = whole(v) })
}

// whole reads a count or a length. An aggregate of no values is NULL, which is read as 0.
func whole(v expect.Value) int64 {
	n, _ := strconv.ParseInt(v.String(), 10, 64)
	return n
}

// measure runs the pending requests, and calls the answer function of each.
func (s *survey) measure(ctx context.Context) (err error) {
	if len(s.requests) == 0 {
		return nil
	}
	var mu sync.Mutex
	s.engine.Measure(ctx, s.requests, func(i int, r measure.Result) {
		mu.Lock()
		defer mu.Unlock()
		if r.Err == nil {
			s.answers[i](r.Groups)
		} else if err == nil {
			err = phrase.Errorf("counting: %w", r.Err)
		}
	})
	s.requests, s.answers = nil, nil
	return err
}

func (s *survey) askFigures(c *subject) {
	s.count(expr.CountIf(expr.IsNull(c.expr)), &c.Nulls)
	kind, x := c.expr.Type.Kind, expr.Exact(c.expr)
	if kind == dialect.Other {
		if !expr.HasSeconds(c.expr.Type) || !s.canWrite(expr.Seconds(x)) {
			return
		}
		kind, x = dialect.Decimal, expr.Seconds(x)
	}
	s.count(expr.CountDistinct(x), &c.Distinct)
	switch {
	case kind.IsNumber() || kind.IsTime():
		finite := expr.IsFinite(x)
		s.count(expr.CountIf(expr.And(expr.IsNotNull(c.expr), expr.Not(finite))), &c.NaN)
		if kind.IsNumber() {
			s.count(expr.CountIf(expr.And(finite, expr.Compare(x, "<", expr.Int(0)))), &c.Negative)
		}
		if !finite.Is(true) {
			x = expr.If(finite, x)
		}
		s.total(expr.Aggregate(dialect.OpMin, x), func(v expect.Value) { c.Min = c.withUnit(v) })
		s.total(expr.Aggregate(dialect.OpMax, x), func(v expect.Value) { c.Max = c.withUnit(v) })
	case kind == dialect.Text:
		text := expr.Text(c.expr)
		if c.Type.Kind == dialect.Dynamic && s.scope.Table.InMemory {
			notText := expr.Not(expr.Holds(c.expr, dialect.Text))
			s.count(expr.CountIf(expr.And(expr.IsNotNull(c.expr), notText)), &c.NaN)
		}
		s.count(expr.Aggregate(dialect.OpMin, expr.Length(text)), &c.MinLength)
		s.count(expr.Aggregate(dialect.OpMax, expr.Length(text)), &c.MaxLength)
		s.count(expr.CountIf(expr.Compare(x, "=", expr.String(""))), &c.Empty)
		guesses := guessFormats(c.Name, c.sample)
		c.Formats = make([]Format, len(guesses))
		for i, guess := range guesses {
			c.Formats[i] = guess.Format
			s.count(expr.CountIf(expr.Match(text, guess.pattern)), &c.Formats[i].Count)
		}
	}
}

// withUnit converts a number of seconds to a duration, if the column was measured in seconds.
func (c *subject) withUnit(v expect.Value) expect.Value {
	if c.Type.Kind == dialect.Other && !v.IsNull() {
		v, _ = expect.TypeDuration.Parse(v.String())
	}
	return v
}

func (s *survey) askFrequencies(subjects []*subject) {
	var together []*subject
	combinations := int64(1)
	for _, c := range subjects {
		switch {
		case c.Type.Kind == dialect.Other:
		case c.Distinct > maxListed:
			s.askRecurring(c)
		case c.Distinct > 0:
			combinations *= c.Distinct + 1
			if min(combinations, s.profile.Rows) > maxCombination {
				s.askValues(together)
				together = nil
				combinations = c.Distinct + 1
			}
			together = append(together, c)
			combinations = min(combinations, maxCombination+1)
		}
	}
	if len(together) > 0 {
		s.askValues(together)
	}
}

// askValues counts the combinations of several columns' values, and then sums the counts for each column.
func (s *survey) askValues(columns []*subject) {
	var keys []*expr.Expr
	for _, c := range columns {
		keys = append(keys, expr.Exact(c.expr))
	}
	s.ask(keys, func(groups []measure.Group) {
		for i, c := range columns {
			counts := map[expect.Value]int64{}
			for _, g := range groups {
				counts[g.Key[i]] += whole(g.Values[0])
			}
			c.Frequent = ranked(counts)
		}
	})
}

// ranked lists the counts of the values other than NULL, the highest first.
func ranked(counts map[expect.Value]int64) (list []Frequency) {
	for v, n := range counts {
		if !v.IsNull() {
			list = append(list, Frequency{v, n})
		}
	}
	slices.SortFunc(list, mostFirst)
	return list
}

func (s *survey) askRecurring(c *subject) {
	counts := map[expect.Value]int64{}
	for _, v := range c.sample {
		counts[v]++
	}
	for _, f := range ranked(counts)[:min(len(counts), maxRecurring)] {
		is, err := expr.In(c.expr, []expect.Value{f.Value}, s.rows.Zone())
		if f.Count > 1 && err == nil && s.canWrite(is) { // A float, for example, has no exact literal.
			s.total(expr.CountIf(is), func(n expect.Value) {
				if whole(n) > 0 {
					c.Frequent = append(c.Frequent, Frequency{f.Value, whole(n)})
				}
			})
		}
	}
}

// canWrite reports whether an expression, which may contain a value from the data, can be written for the engine.
func (s *survey) canWrite(e *expr.Expr) bool {
	w, err := s.rows.Writer("")
	if w != nil {
		_, err = w.SQL(e)
	}
	return err == nil
}
