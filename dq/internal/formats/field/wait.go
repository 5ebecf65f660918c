package field

import (
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/internal/phrase"
)

func wait() []Field[dq.Suite] {
	s := section[dq.Wait]{name: "wait", example: "{deadline: 2h}", at: func(s *dq.Suite) **dq.Wait { return &s.Wait }}
	write := func(w *dq.Wait) (*Node, error) {
		if w.Ready != nil {
			return nil, phrase.Errorf("a wait with a Go function cannot be written to a file")
		}
		return flag().write(true)
	}
	return []Field[dq.Suite]{
		s.toggle(write, "Makes a scheduled run wait until the data of its period is ready. It needs a deadline."),
		s.part(define("deadline", timeout(), func(w *dq.Wait) *time.Duration { return &w.Deadline },
			"How long after it became due a run may wait for its data, such as 2h.")),
		s.part(define("every", timeout(), func(w *dq.Wait) *time.Duration { return &w.Every },
			"The time between two looks at the data; by default, 1m.")),
		s.part(define("until", text(), func(w *dq.Wait) *string { return &w.Until },
			"An SQL condition that is true when the data is ready; by default, the period must have a row.")),
	}
}
