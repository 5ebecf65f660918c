package schedule

import (
	"context"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/phrase"
)

// record stores the new status of a run in the background, after the earlier ones. The caller must hold the lock.
func (s *Scheduler) record(r *run, status Status, why error) {
	if s.config.History == nil {
		return
	}
	instance := history.JobInstance{
		ID: r.id, Job: r.Job, Status: string(status), Planned: r.Planned, Due: r.Due, Started: r.started,
		Attempt: r.Attempt, Manual: r.Manual, Backfill: r.Backfill,
	}
	if status != StatusWaiting && status != StatusRunning {
		instance.Finished = now()
	}
	if why != nil {
		instance.Error = display.Message(why.Error())
	}
	for _, b := range r.found.all() {
		instance.Batches = append(instance.Batches, b.ID)
	}
	s.unrecorded = append(s.unrecorded, instance)
	if !s.isRecording {
		s.isRecording = true
		s.busy.Go(s.recordAll)
	}
}

// recordAll writes the instances until none are left. It writes only the latest status of each, and it gives up on a
// whole round after a failure, so that a store that hangs does not delay a shutdown for long.
func (s *Scheduler) recordAll() {
	for {
		s.mu.Lock()
		round := s.unrecorded
		s.unrecorded, s.isRecording = nil, len(round) > 0
		s.mu.Unlock()
		if len(round) == 0 {
			return
		}
		last := map[string]int{}
		for i, instance := range round {
			last[instance.ID] = i
		}
		for i, instance := range round {
			if last[instance.ID] != i {
				continue
			}
			if err := s.recordOne(instance); err != nil {
				s.config.Logger.Warn("storing a job instance: "+err.Error(), "job", instance.Job)
				break
			}
		}
	}
}

func (s *Scheduler) recordOne(instance history.JobInstance) error {
	ctx, cancel := context.WithTimeout(context.Background(), storeTime)
	defer cancel()
	return history.RecordJobInstance(ctx, s.config.History, instance)
}

// markCrashed ends the instances of a job that an earlier process left waiting or running.
func (s *Scheduler) markCrashed(ctx context.Context, name string) error {
	if s.config.History == nil {
		return nil
	}
	q := history.JobQuery{Job: name, Statuses: []string{string(StatusWaiting), string(StatusRunning)}}
	instances, err := history.JobInstances(ctx, s.config.History, q)
	for i := 0; i < len(instances) && err == nil; i++ {
		instances[i].Status = string(StatusCrashed)
		err = history.RecordJobInstance(ctx, s.config.History, instances[i])
	}
	if err != nil {
		return phrase.Errorf("ending the instances of an earlier process: %w", err)
	}
	return nil
}
