package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/odcs"
)

// readContract tries as a data contract a file that was refused as a suite file, since only their
// contents tell the two apart. It lists what the contract demands that will not be checked.
func readContract(path string, refusal error, stderr io.Writer) ([]dq.Suite, error) {
	contract, err := odcs.ReadFile(path, odcs.WithWarnings(printWarning[odcs.Omission](stderr)))
	if errors.Is(err, odcs.ErrNotContract) {
		return nil, refusal
	}
	for _, omission := range contract.Omissions {
		_, _ = fmt.Fprintln(stderr, omission)
	}
	return contract.Suites, err
}
