package dq

import "github.com/assay/assay/dq/internal/base/inspect"

// door is how package profile reaches a source's engine.
type door = inspect.Door

func (s Source) withDoor() Source {
	inside := s
	s.door = inspect.NewDoor(func(timezone string) (inspect.Site, error) {
		if inside.err != nil {
			return inspect.Site{}, inside.err
		}
		suite, settings := Suite{Name: "profile", Timezone: timezone}, NewRunner(inside).base
		x, found := bind(suite, settings, suite.checker(settings.limits), nil, nil)
		if x == nil {
			return inspect.Site{}, suite.invalid(found)
		}
		return inspect.Site{Suite: x.bound, Engine: x.engine("")}, nil
	})
	return s
}
