package sqlstore

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/assay/assay/history"
)

// TakeLease implements [history.SharedStore].
func (s *Store) TakeLease(ctx context.Context, name, holder string, d time.Duration) (held bool, err error) {
	err = s.withoutTransaction(ctx, func(t tx) error {
		const columns = "assay_leases (name_digest, expires, name, holder) VALUES (?, 0, ?, ?)"
		if err := t.exec(fmt.Sprintf(t.engine.insertNew, columns), digest(name), name, ""); err != nil {
			return err
		}
		now := cmp.Or(t.engine.now, strconv.FormatInt(time.Now().UnixMicro(), 10))
		const format = "UPDATE assay_leases SET expires = %[1]s + %[2]d, holder = ? " +
			"WHERE name_digest = ? AND (holder = ? OR expires <= %[1]s)"
		changed, err := t.change(fmt.Sprintf(format, now, d.Microseconds()), holder, digest(name), holder)
		held = changed > 0
		return err
	})
	return held, failed("taking a lease", err)
}

// ReplaceNote implements [history.SharedStore].
func (s *Store) ReplaceNote(ctx context.Context, n history.Note, previous string) (added bool, err error) {
	err = s.withoutTransaction(ctx, func(t tx) (err error) {
		added, err = t.insertNote(n, fmt.Sprintf("%q %q %s", n.Topic, n.Key, previous))
		return err
	})
	return added, failed("replacing a note", err)
}
