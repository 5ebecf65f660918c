package main

import (
	"errors"
	"fmt"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/odcs"
)

// readContract reads a file as a data contract after it was rejected as a suite file, because only the
// content shows which one it is. It prints the contract's requirements that will not be checked.
func (j *job) readContract(path string, refusal error, validate func(dq.Suite) error) ([]dq.Suite, error) {
	contract, err := odcs.ReadFile(path,
		odcs.WithWarnings(printWarning[odcs.Omission](j)), odcs.WithLanguage(j.language))
	if errors.Is(err, odcs.ErrNotContract) {
		return nil, refusal
	}
	for _, omission := range contract.Omissions {
		_, _ = fmt.Fprintln(j.stderr, omission)
	}
	if err == nil && validate != nil {
		for _, suite := range contract.Suites {
			err = errors.Join(err, validate(suite))
		}
	}
	return contract.Suites, err
}
