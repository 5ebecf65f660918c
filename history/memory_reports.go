package history

import (
	"context"
	"time"
)

// entry says where the run with an ID is kept in memory, and holds its report.
type entry struct {
	key          Key
	businessTime time.Time
	report       []byte
}

// copyReport returns nil for an empty report.
func copyReport(report []byte) []byte { return append([]byte(nil), report...) }

func (m *memory) FindRun(ctx context.Context, id string) (Run, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if err := ctx.Err(); err != nil {
		return Run{}, err
	}
	if e := m.ids[id]; e != nil {
		for _, kept := range during(m.suites[e.key.Suite][e.key].runs, e.businessTime, e.businessTime) {
			if kept.ID == id {
				run := kept.withoutPoints()
				run.Report = copyReport(e.report)
				return run, nil
			}
		}
	}
	return Run{}, ErrNoRun
}

func (m *memory) ScanReports(ctx context.Context, ids []string, visit func(string, []byte)) error {
	for _, id := range distinctNames(ids) {
		if report := m.reportOf(id); report != nil && ctx.Err() == nil {
			visit(id, report)
		}
	}
	return ctx.Err()
}

func (m *memory) reportOf(id string) []byte {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if e := m.ids[id]; e != nil {
		return copyReport(e.report)
	}
	return nil
}

func (m *memory) ReplaceReport(ctx context.Context, id string, report []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	if m.ids[id] == nil {
		return ErrNoRun
	}
	m.ids[id].report = copyReport(report)
	return nil
}

func (m *memory) PruneReports(ctx context.Context, before time.Time) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	for _, e := range m.ids {
		if e.businessTime.Before(stored(before)) {
			e.report = nil
		}
	}
	return nil
}
