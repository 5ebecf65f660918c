package historytest_test

import (
	"testing"

	"github.com/assay/assay/history"
	"github.com/assay/assay/history/historytest"
)

// This is the body of a test. Replace the memory store with your own.
func ExampleTestStore() {
	var t *testing.T // the test's own

	historytest.TestStore(t, func(*testing.T) history.Store { return history.NewMemory() })
}
