package points

import (
	"context"

	"github.com/assay/assay/history"
)

// Scan is like ScanPoints, but works with any store. If the store is not a [history.PointScanner],
// Scan reads all the points first.
func Scan(ctx context.Context, store history.Store, q history.PointQuery, visit func(history.Reading, int)) error {
	if scanner, ok := store.(history.PointScanner); ok {
		return scanner.ScanPoints(ctx, q, visit)
	}
	readings, err := store.Points(ctx, q)
	if err != nil {
		return err
	}
	order := 0
	for i, r := range readings {
		if i > 0 && r.RunID != readings[i-1].RunID {
			order++
		}
		visit(r, order)
	}
	return nil
}
