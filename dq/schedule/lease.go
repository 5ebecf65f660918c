package schedule

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/phrase"
)

// ErrStandby marks a call that only the scheduler that holds the [Config.Lease] can serve.
var ErrStandby = phrase.Errorf("this scheduler does not hold the lease")

var errLeaseLost = stopped{phrase.Errorf("the scheduler has lost its lease")}

// IsActive reports whether the scheduler runs its jobs. With a [Config.Lease], that is while it holds the lease.
func (s *Scheduler) IsActive() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.isActive() && !s.ended
}

// isActive does not rely on a timer, because a process that was paused may do much before its timers fire. It asks both
// clocks, because the monotonic one stops while a machine sleeps. The caller must hold the lock.
func (s *Scheduler) isActive() bool {
	return s.config.Lease == "" || (!s.isStandby && time.Now().Before(s.leaseEnds) && now().Before(s.leaseEnds))
}

// tenure is one time of holding the lease.
type tenure struct {
	*Scheduler
	store  history.SharedStore
	holder string
}

// takeTurns runs the jobs whenever it can get the lease, until ctx ends.
func (s *Scheduler) takeTurns(ctx context.Context) {
	store, _ := s.config.History.(history.SharedStore) // New has checked it.
	for ctx.Err() == nil {
		t := tenure{s, store, rand.Text()}
		if t.renew(ctx) {
			t.serve(ctx)
		}
		select {
		case <-time.After(s.config.LeaseTime / 5):
		case <-ctx.Done():
		}
	}
}

// renew takes or extends the lease. It counts on only a part of the time, which leaves the rest for stopping.
func (t tenure) renew(ctx context.Context) bool {
	d, asked := t.config.LeaseTime, time.Now()
	ctx, cancel := context.WithTimeout(ctx, d/2)
	defer cancel()
	held, err := t.store.TakeLease(ctx, t.config.Lease, t.holder, d)
	if err != nil && !errors.Is(ctx.Err(), context.Canceled) {
		t.config.Logger.Warn(err.Error(), "lease", t.config.Lease)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case held && (t.isStandby || t.isActive()): // Once it has lapsed, another replica may have had it in between.
		t.leaseEnds = asked.Add(d * 3 / 4)
		return true
	case err == nil:
		t.leaseEnds = time.Time{}
	}
	return false
}

// serve runs the jobs until ctx ends or the lease is lost, and then gives the lease up.
func (t tenure) serve(ctx context.Context) {
	held, lose := context.WithCancelCause(context.WithoutCancel(ctx))
	renewing := make(chan struct{})
	go func() {
		defer close(renewing)
		t.keep(held)
		lose(errLeaseLost)
	}()
	if err := t.takeOver(ctx); err != nil {
		t.config.Logger.Warn(err.Error(), "lease", t.config.Lease)
	} else {
		t.dispatchUntil(ctx, held)
	}
	lose(nil)
	<-renewing
	release, cancel := context.WithTimeout(context.WithoutCancel(ctx), min(storeTime, t.config.LeaseTime))
	defer cancel()
	_, _ = t.store.TakeLease(release, t.config.Lease, t.holder, 0) // If this fails, the lease expires.
}

// keep renews the lease, and returns when it has lapsed or ctx has ended.
func (t tenure) keep(ctx context.Context) {
	for {
		t.mu.Lock()
		left := min(time.Until(t.leaseEnds), t.leaseEnds.Sub(now()))
		t.mu.Unlock()
		if left <= 0 {
			return
		}
		select {
		case <-time.After(min(left, t.config.LeaseTime/5)):
		case <-ctx.Done():
			return
		}
		t.mu.Lock()
		beforeLapse, cancel := context.WithDeadline(ctx, t.leaseEnds)
		t.mu.Unlock()
		if beforeLapse.Err() == nil {
			t.renew(beforeLapse)
		}
		cancel()
	}
}

// takeOver continues from the progress that the last holder stored.
func (t tenure) takeOver(ctx context.Context) error {
	t.adding.Lock()
	defer t.adding.Unlock()
	t.mu.Lock()
	jobs := slices.Collect(maps.Values(t.jobs))
	t.mu.Unlock()
	for _, j := range jobs {
		if err := cmp.Or(t.restore(ctx, j), t.markCrashed(ctx, j.name)); err != nil {
			return phrase.Errorf("taking over job %q: %w", j.name, err)
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.isStandby = false
	return nil
}
