package history

import "context"

// Incident is the former name of [FailingRule].
//
// Deprecated: Use [FailingRule].
type Incident = FailingRule

// OpenIncidents is the former name of [FailingRules].
//
// Deprecated: Use [FailingRules].
func OpenIncidents(ctx context.Context, store Store, s Selection) ([]Incident, error) {
	return FailingRules(ctx, store, s)
}

// MarkIncident is the former name of [ExcludePeriod].
//
// Deprecated: Use [ExcludePeriod].
func MarkIncident(ctx context.Context, store Store, m Mark) error {
	return ExcludePeriod(ctx, store, m)
}

// ClearIncident is the former name of [IncludePeriod].
//
// Deprecated: Use [IncludePeriod].
func ClearIncident(ctx context.Context, store Store, m Mark) error {
	return IncludePeriod(ctx, store, m)
}
