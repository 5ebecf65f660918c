package history

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"
)

type lease struct {
	holder  string
	expires time.Time
}

func (m *memory) TakeLease(ctx context.Context, name, holder string, d time.Duration) (bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now, current := time.Now(), m.leases[name]
	if err := ctx.Err(); err != nil || (current.holder != holder && now.Before(current.expires)) {
		return false, err
	}
	m.leases[name] = lease{holder, now.Add(d)}
	return true, nil
}

func (m *memory) ReplaceNote(ctx context.Context, note Note, previous string) (bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	replaced := sha256.Sum256(fmt.Appendf(nil, "%q %q %s", note.Topic, note.Key, previous))
	if _, done := m.replaced[replaced]; done || ctx.Err() != nil {
		return false, ctx.Err()
	}
	m.replaced[replaced] = stored(note.Time)
	m.addNote(note)
	return true, nil
}
