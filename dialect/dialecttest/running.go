package dialecttest

import (
	"errors"
	"testing"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// mixed returns rules that share a statement. The engine rejects one of them.
func mixed() []check {
	return []check{
		{"a rule is judged beside one that the engine rejects", rules.NotNull("n"), "failed=1"},
		{"SQL that the engine rejects is that rule's error", rules.Satisfies("dropped > 0"), "error"},
	}
}

func (h *harness) faults(t *testing.T) {
	suite := h.on(t, plain())
	dropped := check{"a dropped column is that rule's error", rules.NotNull("dropped"), "error no column"}
	h.verify(t, suite, append(mixed(), dropped))

	suite.Rules = []rules.Rule{mixed()[1].rule}
	if err := h.runner().Validate(t.Context(), suite); !errors.Is(err, dq.ErrInvalid) {
		t.Errorf("contract broken: Validate finds SQL that the engine rejects, but it returned %v", err)
	}
	suite.Rules = []rules.Rule{rules.Satisfies("n > 0")}
	if err := h.runner().Validate(t.Context(), suite); err != nil {
		t.Errorf("contract broken: Validate accepts a valid suite, but it returned %v", err)
	}

	suite.Table = "absent"
	if _, err := h.runner().Run(t.Context(), suite); err == nil {
		t.Error("contract broken: a table that does not exist must not pass")
	}
}

func (h *harness) merging(t *testing.T) {
	checks := []check{
		{"a rule gives the same alone as with others",
			rules.Positive("n").Where("region = 'x'"), "rows=3 passed=1 failed=2"},
		{"a rule gives the same alone as with others", rules.Sum("price").Where("region = 'y'"), "rows=2 value=-1.75"},
		{"a rule gives the same alone as with others", rules.Min("born").Where("id > 5"), "rows=2 value=NULL"},
	}
	merged := h.verify(t, h.on(t, plain()), checks)
	separate := h.verify(t, h.on(t, plain()), checks, dq.WithMerging(false))
	if saved := len(separate.Statements) - len(merged.Statements); saved != len(checks)-1 {
		t.Errorf("contract broken: %d rules on one table share one statement, but merging saved %d", len(checks), saved)
	}
}

func (h *harness) handles(t *testing.T) {
	suite := h.on(t, plain())
	conn, err := h.DB.Conn(t.Context())
	if err != nil {
		t.Fatalf("taking a connection: %v", err)
	}
	defer conn.Close()
	onConn := dq.WithSource("", dq.SQL(conn, h.Dialect))
	h.verify(t, suite, []check{{"rules run on a *sql.Conn", rules.NotNull("n"), "failed=1"}}, onConn)

	if !h.Dialect.Features().Savepoints {
		h.skip(t, "rules run inside the host's transaction", "the dialect has no savepoints")
		return
	}
	tx, err := conn.BeginTx(t.Context(), nil)
	if err != nil {
		t.Fatalf("an engine with savepoints must begin a transaction: %v", err)
	}
	defer func() { _ = tx.Rollback() }() // the table must stay as it was, however this ends
	insert := func() {
		if _, err := tx.ExecContext(t.Context(), "INSERT INTO plain (id, n) VALUES (8, 1)"); err != nil {
			t.Fatalf("contract broken: a run leaves the host's transaction able to write: %v", err)
		}
	}
	insert()
	inTx := dq.WithSource("", dq.SQL(tx, h.Dialect))
	uncommitted := check{"rules see the rows of the host's transaction", rules.RowCount(), "value=8"}
	h.verify(t, suite, append(mixed(), uncommitted), inTx)
	insert()
	h.verify(t, suite, []check{{"a bad rule leaves the host's work as it was", rules.RowCount(), "value=9"}}, inTx)
}
