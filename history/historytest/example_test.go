package historytest_test

import (
	"testing"

	"github.com/assay/assay/history"
	"github.com/assay/assay/history/historytest"
)

// The body of a test, in which a host gives its own store in place of the one in memory.
func ExampleTestStore() {
	var t *testing.T // the test's own

	historytest.TestStore(t, func(*testing.T) history.Store { return history.NewMemory() })
}
