package history

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/assay/assay/internal/lists"
)

// Labels are the parts of a rule's definition by which its results are filtered and counted.
type Labels struct {
	Owner   string   `json:"owner"`   // empty if the rule has no owner of its own
	Columns []string `json:"columns"` // as they were written
	Tags    []string `json:"tags"`    // the rule's own
}

// Labels reads the labels from the result's Definition. Neither list has a repeated or an empty entry.
func (r Result) Labels() Labels {
	var l Labels
	_ = json.Unmarshal([]byte(r.Definition), &l) // A definition that is not a rule has no labels.
	l.Columns, l.Tags = distinctNames(l.Columns), distinctNames(l.Tags)
	return l
}

func distinctNames(names ...[]string) []string {
	return slices.DeleteFunc(lists.Distinct(names...), func(name string) bool { return name == "" })
}

// labelCache parses each definition once.
type labelCache map[string]Labels

// inRun returns a result's labels together with those that it inherits from its suite.
func (c labelCache) inRun(run Run, result Result) Labels {
	l, known := c[result.Definition]
	if !known {
		l = result.Labels()
		c[result.Definition] = l
	}
	l.Owner = cmp.Or(l.Owner, run.Owner)
	l.Tags = distinctNames(run.Tags, l.Tags)
	return l
}
