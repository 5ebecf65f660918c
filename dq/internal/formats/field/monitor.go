package field

import (
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/words"
	"github.com/assay/assay/expect"
)

func monitor() []Field[dq.Suite] {
	s := section[dq.Monitor]{
		name: "monitor", example: "{without: [drift]}",
		at: func(s *dq.Suite) **dq.Monitor { return &s.Monitor },
	}
	kind := keyword("monitor", words.Monitors,
		dq.MonitorVolume, dq.MonitorFreshness, dq.MonitorSchema, dq.MonitorRepeats, dq.MonitorNulls, dq.MonitorDrift)
	return []Field[dq.Suite]{
		s.toggle(func(*dq.Monitor) (*Node, error) { return flag().write(true) },
			"Adds the standard monitors as weak rules. The suite then needs a history, but no rules."),
		s.part(define("except", patterns(), func(m *dq.Monitor) *[]string { return &m.Except },
			"The columns that the monitors leave out, as patterns such as tmp_*.")),
		s.part(define("without", listOf(Names, kind), func(m *dq.Monitor) *[]dq.MonitorKind { return &m.Without },
			"The monitors to leave out.")),
		s.part(define("sensitivity", sensitivity(), func(m *dq.Monitor) *expect.Sensitivity { return &m.Sensitivity },
			"A higher sensitivity makes the monitors report smaller changes; medium by default.")),
	}
}
