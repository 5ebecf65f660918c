package eval

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// sequence is a compiled measure.Sequence. During the scan it keeps a few values of each row. Afterwards it
// sorts the kept rows, and replays them to the expressions that refer to the next row.
type sequence struct {
	scan      *scan
	room      allowance
	partition func() []byte
	kept      []scalar
	places    map[string]int // of each expression in kept
	by        []int          // the places to sort by

	current, next []keptValue // during a replay; next is nil in the last row
}

// keptRow is what a sequence keeps of one row.
type keptRow struct {
	number int64
	values []keptValue
}

// keptRows has the rows of one group, by partition.
type keptRows map[string]*[]keptRow

// keptValue is a number or a time, in a third of the memory of a value. A time has its seconds in i and its
// nanoseconds in f. Of any other value, only the kind is kept.
type keptValue number

func keep(v *value) keptValue {
	if v.kind.isTime() {
		return keptValue{kind: v.kind, i: v.t.Unix(), f: float64(v.t.Nanosecond())}
	}
	return keptValue(v.number)
}

func (k *keptValue) restore(into *value) *value {
	into.number = number(*k)
	if k.kind.isTime() {
		into.t = time.Unix(k.i, int64(k.f)).UTC()
	}
	return into
}

// rank sorts the values that cannot be compared with each other. Infinities may be among numbers or times.
func (k *keptValue) rank() int {
	switch n := (*number)(k); {
	case n.isNaN() || (!k.kind.isNumber() && !k.kind.isTime()):
		return -2
	case n.isInfinite() && k.f < 0:
		return -1
	case n.isInfinite():
		return 3
	case k.kind.isNumber():
		return 1
	}
	return 2
}

func (k *keptValue) compare(l *keptValue) int {
	switch order := cmp.Compare(k.rank(), l.rank()); {
	case order == 0 && k.kind.isTime():
		return cmp.Or(cmp.Compare(k.i, l.i), cmp.Compare(k.f, l.f))
	case order == 0 && k.rank() > 0:
		return (*number)(k).compare((*number)(l))
	default:
		return order
	}
}

// sequence compiles a sequence. The expressions that compile compiles are evaluated during its replay.
func (sc *scan) sequence(order *measure.Sequence, compile func()) *sequence {
	s := &sequence{scan: sc, room: allowance{scan: sc}, places: map[string]int{}}
	s.partition = sc.countedKeyOf(order.Partition)
	s.by = lists.Map(order.By, s.place)
	sc.replayed = s
	compile()
	sc.replayed = nil
	return s
}

// place arranges to keep a value of each row, and returns its position.
func (s *sequence) place(e *expr.Expr) int {
	if e.Op == dialect.OpExact { // A Go value is its own Exact form.
		e = e.Args[0]
	}
	key := expr.Key(e)
	if _, known := s.places[key]; !known {
		replayed := s.scan.replayed
		s.scan.replayed = nil
		s.places[key] = len(s.kept)
		s.kept = append(s.kept, s.scan.scalar(e))
		s.scan.replayed = replayed
	}
	return s.places[key]
}

// scalar compiles a value of the row that is being replayed, or of the next.
func (s *sequence) scalar(e *expr.Expr) scalar {
	row := &s.current
	if e.Op == dialect.OpNext {
		row, e = &s.next, e.Args[0]
	}
	place, v := s.place(e), new(value)
	return computed(func() *value {
		if *row == nil {
			v.kind = null
			return v
		}
		return (*row)[place].restore(v)
	})
}

// add keeps the scan's current row.
func (s *sequence) add(to keptRows) {
	if !s.room.take() {
		return
	}
	key := s.partition()
	rows := to[string(key)]
	if rows == nil {
		rows = new([]keptRow)
		to[string(key)] = rows
	}
	values := lists.Map(s.kept, func(x scalar) keptValue { return keep(x.get()) })
	*rows = append(*rows, keptRow{s.scan.number, values})
}

// replay calls visit with the number of each row, while that row is the current one.
func (s *sequence) replay(partitions keptRows, visit func(number int64)) {
	for _, partition := range partitions {
		rows := *partition
		slices.SortFunc(rows, s.compare)
		for i, row := range rows {
			s.current, s.next = row.values, nil
			if i+1 < len(rows) {
				s.next = rows[i+1].values
			}
			visit(row.number)
		}
	}
}

func (s *sequence) compare(a, b keptRow) int {
	for _, place := range s.by {
		if order := a.values[place].compare(&b.values[place]); order != 0 {
			return order
		}
	}
	return cmp.Compare(a.number, b.number)
}

// sequenceTally keeps the rows of one group, and computes its aggregates after the scan.
type sequenceTally struct {
	*sequence
	rows   keptRows
	totals *gatherer // reads the replayed rows
}

// sequenceTally compiles the aggregates of a request, and returns a constructor for their tally.
func (sc *scan) sequenceTally(r measure.Request) func() tally {
	totals := &gatherer{scan: sc, Request: measure.Request{Shape: measure.Totals, Aggregates: r.Aggregates}}
	s := sc.sequence(r.Sequence, totals.compile)
	return func() tally { return &sequenceTally{s, keptRows{}, totals} }
}

func (t *sequenceTally) add() { t.sequence.add(t.rows) }

func (t *sequenceTally) values() []expect.Value {
	sums := t.totals.newGroup()
	t.totals.groups = []*group{sums}
	t.replay(t.rows, func(int64) { t.totals.gather() })
	return t.totals.answer(sums).Values[1:] // The request's own gatherer counts the rows.
}

// sequenceRows runs a separate scan to find the numbers of the rows that a query with a Sequence selects.
func (e *Engine) sequenceRows(ctx context.Context, q measure.RowQuery) (map[int64]bool, error) {
	if q.Sequence == nil {
		return nil, nil
	}
	if e.Data.consumed != nil {
		return nil, phrase.Errorf("finding the rows takes two scans, because they must be sorted first, " +
			"but an iterator can be read only once; use dq.Slice")
	}
	sc := e.newScan(ctx)
	var s *sequence
	var where condition
	rows := keptRows{}
	t := sc.add(func() func() {
		inScope := sc.condition(expr.And(q.Scope.Condition(), q.Filter))
		s = sc.sequence(q.Sequence, func() { where = sc.condition(q.Where) })
		return func() {
			if inScope.get() == yes {
				s.add(rows)
			}
		}
	})
	if err := sc.run(func() error { return t.err }); err != nil || t.err != nil {
		return nil, cmp.Or(err, t.err)
	}
	selected := map[int64]bool{}
	s.replay(rows, func(number int64) {
		if where.get() == yes {
			selected[number] = true
		}
	})
	return selected, nil
}
