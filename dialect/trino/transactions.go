package trino

import "github.com/assay/assay/dialect"

// WithoutTransactions returns d, which is [Dialect] or [Presto], changed to begin no transactions. Use it behind a
// gateway that may send the statements of one transaction to different clusters, or with a driver that has no
// transactions, such as trino-go-client before 1.0.
//
// A rule still cannot be a statement that writes, because only queries are accepted. But the server no longer knows
// that the run is read-only, so give the account only the right to read.
func WithoutTransactions(d dialect.Dialect) dialect.Dialect { return withoutTransactions{d} }

type withoutTransactions struct{ dialect.Dialect }

func (d withoutTransactions) Features() dialect.Features {
	f := d.Dialect.Features()
	f.ReadOnlyTx = false
	return f
}
