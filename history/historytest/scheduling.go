package historytest

import (
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/assay/assay/history"
)

func checkScheduling(t *trial) {
	checkJobInstances(t)
	if shared, ok := t.store.(history.SharedStore); ok {
		checkSharing(t, shared)
	}
}

func checkJobInstances(t *trial) {
	instance := func(id, job, status string, n int) history.JobInstance {
		return history.JobInstance{
			ID: id, Job: job, Status: status, Planned: day(n), Due: day(n), Batches: []string{id},
		}
	}
	old := instance("o", "a", "failed", 1)
	first, second := instance("f", "a", "running", 2), instance("s", "a", "waiting", 2)
	other, crashed := instance("x", "A", "running", 3), instance("f", "a", "crashed", 2)
	for _, i := range []history.JobInstance{first, old, second, other, crashed, crashed} {
		t.ok("RecordJobInstance", history.RecordJobInstance(t.Context(), t.store, i))
	}
	want := func(q history.JobQuery, instances ...history.JobInstance) {
		got, err := history.JobInstances(t.Context(), t.store, q)
		t.ok("JobInstances", err)
		same(t, "JobInstances"+texts([]any{q})[0], got, instances)
	}
	want(history.JobQuery{}, other, second, crashed, old)
	want(history.JobQuery{Job: "a", Statuses: []string{"running", "waiting"}}, second)
	want(history.JobQuery{From: day(2), To: day(2), Limit: 1}, second)
	t.ok("Prune", t.store.Prune(t.Context(), day(2)))
	want(history.JobQuery{Job: "a"}, second, crashed)
}

// winners counts how many of several concurrent calls report true.
func (t *trial) winners(call string, try func(name string) (bool, error)) []int32 {
	var won atomic.Int32
	var running sync.WaitGroup
	for i := range 4 {
		running.Go(func() {
			ok, err := try(strconv.Itoa(i))
			t.ok(call, err)
			if ok {
				won.Add(1)
			}
		})
	}
	running.Wait()
	return []int32{won.Load()}
}

func checkSharing(t *trial, store history.SharedStore) {
	ctx := t.Context()
	take := func(name, holder string, d time.Duration, want bool) {
		held, err := store.TakeLease(ctx, name, holder, d)
		t.ok("TakeLease", err)
		same(t, "whether "+holder+" gets the lease "+name, []bool{held}, []bool{want})
	}
	take("a", "one", time.Hour, true)
	take("a", "two", 0, false)
	take("A", "two", time.Millisecond, true)
	take("a", "one", 0, true)
	time.Sleep(5 * time.Millisecond)
	take("a", "two", time.Hour, true)
	take("a", "one", time.Hour, false)
	for _, name := range []string{"A", "new"} { // One has expired, and the other was never taken.
		try := func(holder string) (bool, error) { return store.TakeLease(ctx, name, holder, time.Hour) }
		same(t, "how many get the lease "+name, t.winners("TakeLease", try), []int32{1})
	}
	for _, previous := range []string{"", "another"} {
		try := func(body string) (bool, error) {
			return store.ReplaceNote(ctx, history.Note{Topic: "alerts", Key: "x", Time: day(1), Body: body}, previous)
		}
		same(t, "how many replace a note", t.winners("ReplaceNote", try), []int32{1})
	}
	notes, err := store.Notes(ctx, history.NoteQuery{Topic: "alerts"})
	t.ok("Notes", err)
	same(t, "the number of notes", []int{len(notes)}, []int{2})
}
