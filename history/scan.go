package history

import "context"

// PointScanner is an optional interface for a [Store] that can return points one at a time. With it, a
// runner needs only a few bytes for each point of a baseline, instead of a whole [Reading].
type PointScanner interface {
	Store
	// ScanPoints calls visit once for each reading that Points would list, in any sequence. The argument
	// order is the same for all readings of one run, and is higher for a run that Points lists later.
	// Calls to visit are never concurrent, and visit must not use the store.
	ScanPoints(ctx context.Context, q PointQuery, visit func(r Reading, order int)) error
}
