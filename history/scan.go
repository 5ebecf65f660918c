package history

import "context"

// PointScanner is a [Store] that can hand over points one at a time. A runner then needs a few bytes
// for each point of a baseline, and not a whole [Reading]. It is optional.
type PointScanner interface {
	Store
	// ScanPoints calls visit once with each reading that Points would list, in any order. Readings of
	// one run have the same order, and those of a run that Points lists later have a higher one.
	// Calls of visit do not overlap, and visit must not use the store.
	ScanPoints(ctx context.Context, q PointQuery, visit func(r Reading, order int)) error
}
