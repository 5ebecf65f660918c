package history

import (
	"cmp"
	"context"
	"crypto/sha256"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/internal/phrase"
)

// NewMemory returns a store that keeps everything in memory. It is a [ReportStore] and a [SharedStore] too.
func NewMemory() Store {
	return &memory{
		suites: map[string]map[Key]*line{}, ids: map[string]*entry{}, topics: map[string]*topic{},
		leases: map[string]lease{}, replaced: map[[sha256.Size]byte]time.Time{},
	}
}

type memory struct {
	mu     sync.RWMutex
	suites map[string]map[Key]*line
	ids    map[string]*entry
	saves  int
	topics map[string]*topic

	leases   map[string]lease
	replaced map[[sha256.Size]byte]time.Time // when each body of a note was replaced
}

var (
	_ PointScanner = (*memory)(nil)
	_ ReportStore  = (*memory)(nil)
	_ SharedStore  = (*memory)(nil)
)

func stored(t time.Time) time.Time { return t.UTC().Truncate(time.Microsecond) }

// oneOf reports whether value is in list. An empty list matches every value.
func oneOf(list []string, value string) bool { return len(list) == 0 || slices.Contains(list, value) }

func copyScore(score *float64) *float64 {
	if score == nil {
		return nil
	}
	return new(*score)
}

// withoutPoints copies a run without its points and its report, so that the store and its caller share nothing.
func (r Run) withoutPoints() Run {
	r.Score = copyScore(r.Score)
	r.Tags = slices.Clone(r.Tags)
	r.Results = slices.Clone(r.Results)
	r.Points = nil
	r.Report = nil
	for i := range r.Results {
		r.Results[i].Score = copyScore(r.Results[i].Score)
	}
	return r
}

func (m *memory) Save(ctx context.Context, run Run) error {
	if run.ID == "" {
		return phrase.Errorf("a run needs an ID to be saved")
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := ctx.Err(); err != nil || m.ids[run.ID] != nil {
		return err
	}
	if m.suites[run.Suite] == nil {
		m.suites[run.Suite] = map[Key]*line{}
	}
	lines := m.suites[run.Suite]
	lines[run.Key] = cmp.Or(lines[run.Key], new(line))
	m.ids[run.ID] = &entry{run.Key, stored(run.BusinessTime), copyReport(run.Report)}
	m.saves++
	lines[run.Key].add(run, m.saves)
	return nil
}

// lines lists the lines whose keys a query selects.
func (m *memory) lines(q RunQuery) []*line {
	suites := []string{q.Suite}
	if q.Suite == "" {
		suites = slices.Collect(maps.Keys(m.suites))
	} else if q.Series != nil && q.Period != "" {
		return []*line{m.suites[q.Suite][Key{q.Suite, *q.Series, q.Period}]}
	}
	var lines []*line
	for _, suite := range suites {
		for key, l := range m.suites[suite] {
			if (q.Series == nil || key.Series == *q.Series) && (q.Period == "" || key.Period == q.Period) {
				lines = append(lines, l)
			}
		}
	}
	return lines
}

func (m *memory) Runs(ctx context.Context, q RunQuery) ([]Run, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	var found []*keptRun
	for _, l := range m.lines(q) {
		found = append(found, l.latest(q)...)
	}
	slices.SortFunc(found, func(a, b *keptRun) int { return compareRuns(b, a) })
	if q.Limit > 0 {
		found = found[:min(len(found), q.Limit)]
	}
	var runs []Run
	for _, kept := range found {
		run := kept.Run
		if q.OmitResults {
			run.Results = nil
		}
		runs = append(runs, run.withoutPoints())
	}
	return runs, ctx.Err()
}

func (m *memory) Points(ctx context.Context, q PointQuery) ([]Reading, error) {
	var readings []Reading
	if err := m.ScanPoints(ctx, q, func(r Reading, _ int) { readings = append(readings, r) }); err != nil {
		return nil, err
	}
	return readings, nil
}

func (m *memory) ScanPoints(ctx context.Context, q PointQuery, visit func(Reading, int)) error {
	runs, labels := m.runsWithPoints(q)
	isRule, isMetric := memberOf(q.Rules), memberOf(q.Metrics)
	wanted := func(l label) bool { return isMetric(l.metric) && isRule(l.rule) }
	for order, run := range runs {
		if ctx.Err() != nil {
			break
		}
		run.eachReading(labels, wanted, func(r Reading) { visit(r, order) })
	}
	return ctx.Err()
}

// runsWithPoints returns the runs that a query selects. Neither they nor the labels change afterwards,
// so they can be read without the lock.
func (m *memory) runsWithPoints(q PointQuery) ([]*keptRun, []label) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	l := m.suites[q.Suite][q.Key]
	if l == nil {
		return nil, nil
	}
	inRange := during(l.runs, q.From, q.To)
	if len(q.Times) == 0 {
		return slices.Clone(inRange), l.labels.Values()
	}
	var runs []*keptRun
	times := slices.SortedFunc(slices.Values(q.Times), time.Time.Compare)
	for _, t := range slices.CompactFunc(times, func(a, b time.Time) bool { return stored(a).Equal(stored(b)) }) {
		runs = append(runs, inRange[firstFrom(inRange, t):firstAfter(inRange, t)]...)
	}
	return runs, l.labels.Values()
}

// memberOf is like [oneOf], but faster for a long list.
func memberOf(list []string) func(string) bool {
	members := make(map[string]bool, len(list))
	for _, member := range list {
		members[member] = true
	}
	return func(value string) bool { return len(list) == 0 || members[value] }
}

func (m *memory) AddNote(ctx context.Context, note Note) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	m.addNote(note)
	return nil
}

func (m *memory) addNote(note Note) {
	note.Time = stored(note.Time)
	m.topics[note.Topic] = cmp.Or(m.topics[note.Topic], new(topic))
	m.topics[note.Topic].add(note)
}

func (m *memory) Notes(ctx context.Context, q NoteQuery) ([]Note, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	t := m.topics[q.Topic]
	if t == nil {
		return nil, ctx.Err()
	}
	return t.list(q), ctx.Err()
}

func (m *memory) Prune(ctx context.Context, before time.Time) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	for suite, lines := range m.suites {
		for key, l := range lines {
			for _, run := range l.prune(before) {
				delete(m.ids, run.ID)
			}
			if len(l.runs) == 0 {
				delete(lines, key)
			}
		}
		if len(lines) == 0 {
			delete(m.suites, suite)
		}
	}
	maps.DeleteFunc(m.replaced, func(_ [sha256.Size]byte, at time.Time) bool { return at.Before(stored(before)) })
	for name, t := range m.topics {
		m.topics[name] = t.pruned(stored(before))
	}
	return nil
}
