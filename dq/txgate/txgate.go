// Package txgate publishes a load only if its checks pass.
//
// A load is a function of the host program that writes rows. A [Gate] waits for its turn, begins a transaction, and
// gives the load an empty staging table. It checks every staged row, and then publishes them all, or none if the run
// is blocked, which means that a strong rule did not pass. It can also divert the rows that break some rules to a
// quarantine table, and publish the rest. History and alerts are written after the transaction has ended, so they
// survive a rollback and never wait for the load's locks.
//
// In a direct load the function writes to the table itself, and the gate commits or rolls back. The engine must be
// able to roll it back. MySQL and MariaDB commit at any CREATE, ALTER or TRUNCATE. ClickHouse, Spark and Hive have no
// transactions. MyISAM and Aria tables have none either: if rows remain in such a table, the error matches
// [dq.ErrNotRolledBack].
package txgate

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/base/load"
	"github.com/assay/assay/dq/quarantine"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
)

// Gate checks loads, and publishes those that pass. It works on PostgreSQL, MySQL, MariaDB, SQLite and DuckDB, and is
// safe for concurrent use. Only Runner is required.
type Gate struct {
	Runner  *dq.Runner
	Mode    Mode
	Outside Outside

	// DivertTo receives the staged rows that break a rule for which Divert was called. They are kept whole and for
	// good, in the transaction that publishes the other rows if both tables are in one database. Without DivertTo,
	// such a rule blocks the load like any other.
	DivertTo *quarantine.Table
	// MaxDiverted is the largest share of a table's staged rows that may be diverted, as an [expect.Percent].
	// If more would be, the load is blocked. It is required with DivertTo.
	MaxDiverted expect.Value

	// Lock is the name under which gates take turns, in all processes that use the database. By default a gate waits
	// for every other gate that checks one of its tables and has no Lock. Give one name to the gates of tables that
	// refer to each other. Give different names only to loads that can never share a key.
	Lock string
}

// Mode says how a load reaches its table.
type Mode string

// The modes. The default is Append.
const (
	// Append adds the staged rows to the table.
	Append Mode = "append"
	// Replace first deletes the rows that are in the suite's scope. The suite needs a TimeColumn or a Where, so that
	// forgetting them cannot empty the table. To replace the whole table, set only Where, to "true".
	Replace Mode = "replace"
	// Direct has no staging table. The load writes to the table itself, and the rules check the suite's scope.
	Direct Mode = "direct"
)

// Outside says what happens to the rows of a load that are outside the suite's Where and period.
type Outside string

// The choices for such rows. The default is OutsideBlock.
const (
	// OutsideBlock blocks the load. To notice such rows in a [Direct] load, the gate reads the rest of the table
	// before and after the load.
	OutsideBlock Outside = "block"
	// OutsideAllow checks and publishes them with the other staged rows. In a [Direct] load, they are not checked.
	OutsideAllow Outside = "allow"
	// OutsideDivert diverts them. It needs DivertTo.
	OutsideDivert Outside = "divert"
)

// The IDs of the results that a gate adds to a report. In a staged load, the metric rows of each is the number of
// staged rows.
const (
	// OutsideID counts, as failed, the rows outside the suite's scope. It is added if the suite has a scope.
	OutsideID = load.OutsideID
	// DivertedID counts, as failed, the rows that are diverted. It is added if the gate has DivertTo.
	DivertedID = load.DivertedID
)

// Run calls fill and then runs the suite, in one transaction on the suite's source. The source must not be a
// transaction itself. The error is nil only if the load was published. An invalid suite is rejected before fill is
// called. The error matches [dq.ErrUnavailable] if the database could not be reached or the connection was lost, even
// in fill. It is in the language of [dq.WithLanguage].
//
// In a staged load, fill writes to [Tx.Staging]. Rules with WholeTable or AgainstTable, and references to the table,
// see it as it will be after publishing. Every other rule judges the staged rows that are not diverted.
//
// If fill fails or panics, nothing is measured or recorded. Otherwise the report says whether the load was rolled
// back. A run that was rolled back is never used as a baseline.
func (g Gate) Run(
	ctx context.Context, suite dq.Suite, fill func(context.Context, Tx) error, options ...dq.Option,
) (report *dq.Report, err error) {
	err = g.around(ctx, fill, func(gated dq.Option) (err error) {
		report, err = g.Runner.Run(ctx, suite, append(slices.Clip(options), gated)...)
		return err
	})
	return report, g.translate(err, options)
}

// RunAll is like [Gate.Run] for several suites, and publishes the load only if none of them is blocked. In a staged
// load each of their tables has a staging table, and they are published in the order of the suites. The first suite
// of a table defines the scope of its load. The Where of a later one picks among the staged rows.
func (g Gate) RunAll(
	ctx context.Context, suites []dq.Suite, fill func(context.Context, Tx) error, options ...dq.Option,
) (batch *dq.Batch, err error) {
	err = g.around(ctx, fill, func(gated dq.Option) (err error) {
		batch, err = g.Runner.RunAll(ctx, suites, append(slices.Clip(options), gated)...)
		return err
	})
	return batch, g.translate(err, options)
}

// Run is [Gate.Run] for a [Direct] load with [OutsideAllow]: only the rows in the suite's scope are checked, but all
// are committed. It also works on any other engine that has transactions, where gates cannot take turns.
func Run(
	ctx context.Context, runner *dq.Runner, suite dq.Suite, load func(context.Context, Tx) error, options ...dq.Option,
) (*dq.Report, error) {
	return Gate{Runner: runner, Mode: Direct, Outside: OutsideAllow}.Run(ctx, suite, load, options...)
}

// around calls run with the option for a load, and makes sure that the load's transaction ends.
func (g Gate) around(ctx context.Context, fill func(context.Context, Tx) error, run func(dq.Option) error) error {
	if fill == nil {
		return phrase.Errorf("the load is nil, which is %w", dq.ErrInvalid)
	}
	if err := g.check(); err != nil {
		return phrase.Errorf("the gate is %w: %w", dq.ErrInvalid, err)
	}
	t := &transaction{settings: g, fill: fill}
	defer func() { _ = t.End(ctx, false) }() // after a panic
	err := run(dq.WithLoad(hidden.In[dq.Load, load.Gate](t)))
	if endErr := t.End(ctx, false); errors.Is(endErr, dq.ErrNotRolledBack) { // after a failed load
		err = errors.Join(err, endErr)
	}
	if err != nil && t.isCutOff {
		return cause.Outage(err)
	}
	return err
}

func (g Gate) translate(err error, options []dq.Option) error {
	return hidden.Get(dq.Runner{}).For(g.Runner, options)(err)
}

func (g Gate) check() error {
	errs := []error{
		nearest.OneOf(phrase.Plain("Mode"), g.Mode, Append, Replace, Direct),
		nearest.OneOf(phrase.Plain("Outside"), g.Outside, OutsideBlock, OutsideAllow, OutsideDivert),
	}
	share := g.MaxDiverted.Rat()
	isShare := g.MaxDiverted.Type() == expect.TypePercent && share.Sign() >= 0 && share.Cmp(big.NewRat(1, 1)) <= 0
	switch {
	case g.DivertTo == nil && (g.Outside == OutsideDivert || !g.MaxDiverted.IsNull()):
		errs = append(errs, phrase.Errorf("diverted rows need a quarantine table; set DivertTo"))
	case g.DivertTo == nil:
	case g.Mode == Direct:
		errs = append(errs, phrase.Errorf("only staged rows can be diverted; use the mode Append or Replace"))
	case hidden.Get(g.DivertTo) == nil:
		errs = append(errs, phrase.Errorf("DivertTo must come from quarantine.NewTable"))
	case !isShare:
		errs = append(errs, phrase.Errorf("MaxDiverted must be an expect.Percent from 0%% to 100%%, not %s",
			display.Worded(g.MaxDiverted)))
	}
	return errors.Join(errs...)
}

func (g Gate) policy() load.Policy {
	return load.Policy{
		IsStaged: g.Mode != Direct, Replaces: g.Mode == Replace, MaxDiverted: g.MaxDiverted,
		BlocksOutside: cmp.Or(g.Outside, OutsideBlock) == OutsideBlock, DivertsOutside: g.Outside == OutsideDivert,
	}
}

// isPlain reports whether the gate needs nothing from the engine but a transaction.
func (g Gate) isPlain() bool { return g.Mode == Direct && g.Outside == OutsideAllow && g.Lock == "" }
