package enginetest

import (
	"database/sql/driver"
	"errors"
	"fmt"
)

// plainStatementsOnly is the part of a driver.Conn that Hive does without.
type plainStatementsOnly struct{}

func (plainStatementsOnly) Prepare(string) (driver.Stmt, error) {
	return nil, fmt.Errorf("prepared statements: %w", errors.ErrUnsupported)
}

func (plainStatementsOnly) Begin() (driver.Tx, error) {
	return nil, fmt.Errorf("transactions: %w", errors.ErrUnsupported)
}
