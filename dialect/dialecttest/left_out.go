package dialecttest

import (
	"maps"
	"slices"
	"testing"
)

// skip leaves a case out.
func (h *harness) skip(t *testing.T, contract, reason string) {
	t.Helper()
	t.Logf("skipped %q: %s", contract, reason)
	h.skipped[contract] = reason
}

// checkLeftOut compares the cases that a topic left out with those that the engine lists.
func (h *harness) checkLeftOut(t *testing.T, topic string) {
	t.Helper()
	if h.LeftOut == nil {
		return
	}
	listed := h.LeftOut[topic]
	for _, contract := range slices.Sorted(maps.Keys(h.skipped)) {
		if !slices.Contains(listed, contract) {
			t.Errorf("%q was left out, but LeftOut[%q] does not list it: %s", contract, topic, h.skipped[contract])
		}
	}
	for _, contract := range listed {
		if _, skipped := h.skipped[contract]; !skipped {
			t.Errorf("%q was not left out; remove it from LeftOut[%q]", contract, topic)
		}
	}
}

// checkListedTopics finds the lists that no subtest would ever check.
func (h *harness) checkListedTopics(t *testing.T, topics []topic) {
	t.Helper()
	for _, name := range slices.Sorted(maps.Keys(h.LeftOut)) {
		if !slices.ContainsFunc(topics, func(known topic) bool { return known.name == name }) {
			t.Errorf("LeftOut has the unknown topic %q; use the name of a subtest", name)
		}
	}
}
