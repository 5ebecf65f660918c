// Package inspect lets the packages beside dq measure a source without a suite, while the source
// stays opaque to hosts.
package inspect

import (
	"errors"

	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/kinds"
)

// Site is a source that is ready to be measured, with a suite that has no table yet.
type Site struct {
	*kinds.Suite
	Engine measure.Engine
}

// Door is embedded in a source. It has no exported method, so it adds nothing to the source's API.
type Door struct {
	open func(timezone string) (Site, error)
}

// NewDoor returns a door that open opens.
func NewDoor(open func(timezone string) (Site, error)) Door { return Door{open} }

func (d Door) self() Door { return d }

// Open gives the site of a source, whose zone-less times are in the named zone, or else the process's.
func Open(source interface{ self() Door }, timezone string) (Site, error) {
	if open := source.self().open; open != nil {
		return open(timezone)
	}
	return Site{}, errors.New("the source is the zero dq.Source; make one with dq.SQL or dq.Slice")
}
