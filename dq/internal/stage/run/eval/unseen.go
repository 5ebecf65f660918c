package eval

import (
	"maps"
	"slices"
	"sync"

	"github.com/assay/assay/dq/internal/base/expr"
)

// Unseen is the keys and paths that rules read, and that no row has had yet. It is safe for concurrent use.
type Unseen struct {
	mu     sync.Mutex
	isSeen map[string]bool
}

// List returns them, sorted.
func (u *Unseen) List() (names []string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(u.isSeen)) {
		if !u.isSeen[name] {
			names = append(names, name)
		}
	}
	return names
}

// add does nothing for a name that another scan has seen.
func (u *Unseen) add(name string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.isSeen == nil {
		u.isSeen = map[string]bool{}
	}
	if _, known := u.isSeen[name]; !known {
		u.isSeen[name] = false
	}
}

func (u *Unseen) remove(name string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if _, known := u.isSeen[name]; known {
		u.isSeen[name] = true
	}
}

// trackUnseen adds the keys that the scan's tasks need, and some paths, until a row has them.
func (sc *scan) trackUnseen(paths []*expr.Expr) {
	unseen := &sc.Data.Unseen
	for _, t := range sc.tasks {
		for _, u := range t.slots {
			if sc.data.element != nil && !u.isOptional {
				unseen.add(u.name)
			}
		}
	}
	for _, path := range paths {
		unseen.add(path.Text)
		sc.add(func() func() {
			isPresent, isSeen := sc.condition(path.Origin.Present), false
			return func() {
				if !isSeen && isPresent.get() == yes {
					isSeen = true
					unseen.remove(path.Text)
				}
			}
		})
	}
}
