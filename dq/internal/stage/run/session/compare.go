package session

import (
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/run/diff"
)

// SameRows returns the job that compares the rows of two tables.
func (s *Session) SameRows(asked measure.SameRows) (measure.Job, error) {
	return diff.NewSameRows(s.compared(asked.Rule, asked.Sides), asked, s.Checksums)
}

// References returns the job that looks for the keys of one source's table in another's.
func (s *Session) References(asked measure.References) (measure.Job, error) {
	return diff.NewReferences(s.compared(asked.Rule, asked.Sides), asked)
}

func (s *Session) compared(rule string, sides [2]measure.Side) diff.Tables {
	t := diff.Tables{Rule: rule, Zone: s.scope.Zone(), MaxGroups: s.Limits.Groups}
	for i, side := range sides {
		source := side.Scope.Table.Source
		t.Sides[i] = diff.Side{Side: side, Conn: s.Conn(source), Values: s.Engine(source)}
	}
	return t
}
