package historytest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/assay/assay/history"
)

func checkCancel(t *trial) {
	t.save(sample("a", 1))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, runsErr := t.store.Runs(ctx, history.RunQuery{})
	_, pointsErr := t.store.Points(ctx, history.PointQuery{Key: orders()})
	_, notesErr := t.store.Notes(ctx, history.NoteQuery{})
	for call, err := range map[string]error{
		"Save":    t.store.Save(ctx, sample("b", 2)),
		"AddNote": t.store.AddNote(ctx, history.Note{}),
		"Prune":   t.store.Prune(ctx, day(9)),
		"Runs":    runsErr,
		"Points":  pointsErr,
		"Notes":   notesErr,
	} {
		if !errors.Is(err, context.Canceled) {
			t.broken("%s returned %v", call, err)
		}
	}
	t.wantRuns(history.RunQuery{}, sample("a", 1))
	t.wantNotes(history.NoteQuery{})
}

func checkConcurrent(t *trial) {
	const writers, rounds = 8, 4
	var all []history.Run
	for n := range writers * rounds {
		all = append(all, sample(strconv.Itoa(n), n))
	}
	var wg sync.WaitGroup
	for w := range writers {
		wg.Go(func() {
			for round := range rounds {
				// Each run is saved by two writers. The expired one has a definition that Prune
				// may delete just when another writer is about to use it.
				expired := sample(fmt.Sprint("expired ", w, round), -10)
				expired.Results[0].Definition = "expired"
				t.save(all[round*writers+w], all[round*writers+(w+1)%writers], expired)
				t.addNotes(history.Note{Topic: "alerts", Time: day(1)})
				t.wantWholeRuns()
				t.ok("Prune", t.store.Prune(t.Context(), day(-1)))
			}
		})
	}
	wg.Wait()
	t.wantPoints(history.PointQuery{Key: orders()}, readings(all...)...)
	slices.Reverse(all)
	t.wantRuns(history.RunQuery{}, all...)
	notes := slices.Repeat([]history.Note{{Topic: "alerts", Time: day(1)}}, writers*rounds)
	t.wantNotes(history.NoteQuery{Topic: "alerts"}, notes...)
}

// wantWholeRuns checks that every visible run has all the parts of a sample.
func (t *trial) wantWholeRuns() {
	whole := sample("", 1)
	for _, r := range t.runs(history.RunQuery{}) {
		if len(r.Results) != len(whole.Results) || len(r.Tags) != len(whole.Tags) || r.Results[0].Definition == "" {
			t.broken("Runs returned an incomplete run: %+v", r)
		}
	}
	counts := map[string]int{}
	for _, r := range t.points(history.PointQuery{Key: orders()}) {
		counts[r.RunID]++
	}
	for id, n := range counts {
		if n != len(whole.Points) {
			t.broken("Points returned %d of the %d points of run %q", n, len(whole.Points), id)
		}
	}
}
