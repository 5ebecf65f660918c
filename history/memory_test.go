package history_test

import (
	"context"
	"testing"

	"github.com/assay/assay/history"
	"github.com/assay/assay/history/historytest"
)

func TestMemoryConforms(t *testing.T) {
	historytest.TestStore(t, func(*testing.T) history.Store { return history.NewMemory() })
}

// version1Store keeps only the fields that a run had in the first release, as a store with fixed columns does.
type version1Store struct{ history.Store }

func (s version1Store) Save(ctx context.Context, run history.Run) error {
	run.Zone, run.Owner, run.Source, run.Batch, run.Report = "", "", "", "", nil
	return s.Store.Save(ctx, run)
}

func TestAStoreWrittenForVersion1Conforms(t *testing.T) {
	historytest.TestStore(t, func(*testing.T) history.Store { return version1Store{history.NewMemory()} })
}
