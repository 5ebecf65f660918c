package history_test

import (
	"testing"

	"github.com/assay/assay/history"
	"github.com/assay/assay/history/historytest"
)

func TestMemoryConforms(t *testing.T) {
	historytest.TestStore(t, func(*testing.T) history.Store { return history.NewMemory() })
}
