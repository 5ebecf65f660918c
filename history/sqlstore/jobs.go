package sqlstore

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/assay/assay/history"
)

// SaveJobInstance implements [history.JobStore]. Call [history.RecordJobInstance] instead.
func (s *Store) SaveJobInstance(ctx context.Context, instance history.JobInstance) error {
	body, err := json.Marshal(instance)
	if err != nil {
		return err
	}
	id := digest(instance.ID)
	return failed("saving a job instance", s.withoutTransaction(ctx, func(t tx) error {
		const update = "UPDATE assay_job_instances SET status = ?, body = ? WHERE id_digest = ?"
		if changed, err := t.change(update, instance.Status, string(body), id); err != nil || changed > 0 {
			return err
		}
		const columns = "assay_job_instances (id_digest, job_id, planned, status, body) VALUES (?, ?, ?, ?, ?)"
		values := []any{id, hash(instance.Job), instance.Planned, instance.Status, string(body)}
		return t.exec(fmt.Sprintf(t.engine.insertNew, columns), values...)
	}))
}

// JobInstances implements [history.JobStore]. Call [history.JobInstances] instead.
func (s *Store) JobInstances(ctx context.Context, q history.JobQuery) ([]history.JobInstance, error) {
	var f filter
	if q.Job != "" {
		f.and("job_id = ?", hash(q.Job))
	}
	if !q.From.IsZero() {
		f.and("planned >= ?", q.From)
	}
	if !q.To.IsZero() {
		f.and("planned <= ?", q.To)
	}
	if !q.To.IsZero() && q.To.Equal(q.From) { // MySQL 9.6 reads a range of one value in the wrong order, under a LIMIT.
		f.and("planned = ?", q.To)
	}
	f.oneOf("status", q.Statuses)
	var bodies []string
	err := s.transact(ctx, reading, func(t tx) (err error) {
		query := "SELECT body FROM assay_job_instances" + f.where() + " ORDER BY planned DESC, seq DESC"
		bodies, err = column[string](t, q.Limit, query, f.args...)
		return err
	})
	instances := make([]history.JobInstance, len(bodies))
	for i := 0; i < len(bodies) && err == nil; i++ {
		err = json.Unmarshal([]byte(bodies[i]), &instances[i])
	}
	if err != nil {
		return nil, failed("reading job instances", err)
	}
	return instances, nil
}
