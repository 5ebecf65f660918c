package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/odcs"
)

// readContract reads a file as a data contract after it was rejected as a suite file, because only the
// content shows which one it is. It prints the contract's requirements that will not be checked.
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
