package history

import (
	"context"
	"time"
)

// SharedStore is an optional interface for a [Store] through which several processes coordinate. Schedulers need it to
// take a lease. Without it, if two processes change the state of one alert at the same moment, the last write wins.
//
// No method may hold a lock between two of its round trips, because the process may be paused there for long.
type SharedStore interface {
	Store
	// TakeLease gives a lease to a holder for a duration from now, if the lease is free, has expired, or is already the
	// holder's. It reports whether it did. The store's own clock decides. A duration of 0 gives the lease up.
	TakeLease(ctx context.Context, name, holder string, d time.Duration) (bool, error)
	// ReplaceNote adds a note, unless it has already added one with the same Topic and Key and the same previous text.
	// It reports whether it did. If previous is the body that a process has read, and no two bodies are the same, only
	// one of the processes that have read that body replaces it.
	ReplaceNote(ctx context.Context, note Note, previous string) (bool, error)
}
