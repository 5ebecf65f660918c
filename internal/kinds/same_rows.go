package kinds

import (
	"errors"

	"github.com/assay/assay/rules"
)

func checkSameRows(s rules.Spec) error { return checkTarget(s) }

func sameRows(*lowering) (*Lowered, error) { return nil, errors.ErrUnsupported }
