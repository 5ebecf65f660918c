// Package trino has the dialects of Trino and Presto. Give [Dialect] or [Presto] to dq.SQL, together with a database.
// The package imports no driver. It is tested with trino-go-client, which stops a cancelled query on the server.
package trino

import (
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/internal/nested"
	"github.com/assay/assay/internal/phrase"
)

// Dialect returns the dialect of Trino.
func Dialect() dialect.Dialect { return trino{} }

type trino struct{ dialect.Standard }

func (trino) Features() dialect.Features {
	return dialect.Features{
		Name:              "Trino",
		CrossJoins:        true,
		Regexp:            dialect.Regexp{End: `\z`, CodePoint: `\x{%X}`},
		MaxStatementBytes: 512 << 10, // by default, a server accepts a million characters
		ReadOnlyTx:        true,
		Session:           dialect.SessionConnection,
	}
}

func (tr trino) TypeOf(c dialect.Column) dialect.Type {
	t := tr.Standard.TypeOf(c)
	t.Nested = nested.Of(c, tr.TypeOf)
	switch {
	case c.TypeName == "UUID":
		t.Kind, t.Subtype = dialect.Text, dialect.UUID
	case c.TypeName == "JSON":
		t.Subtype = dialect.JSON
	case c.TypeName == "TIME" || (strings.HasPrefix(c.TypeName, "TIME(") && strings.HasSuffix(c.TypeName, ")")):
		t.Subtype = dialect.TimeOfDay
	case c.TypeName == "INTERVAL DAY TO SECOND":
		t.Subtype = dialect.Duration
	case t.Kind == dialect.Integer:
		t.Precision = 19
	case t.Kind.IsTime() && !strings.Contains(c.TypeName, "("):
		t.Precision = c.Precision
	}
	return t
}

func (trino) Diagnose(err error) dialect.Diagnosis {
	var d dialect.Diagnosis
	message := err.Error()
	temporary := []string{"server is still initializing", "No nodes available", "Too many queued queries"}
	for _, text := range temporary {
		d.Transient = d.Transient || strings.Contains(message, text)
	}
	if strings.Contains(message, "Schema must be specified") || strings.Contains(message, "Catalog must be specified") {
		d.Hint = catalogHint
	}
	if strings.Contains(message, "Unknown transaction ID") ||
		strings.Contains(message, "not support read-only transactions") {
		d.Hint = transactionHint
	}
	return d
}

const (
	catalogHint     phrase.Format = "name the table as catalog.schema.table"
	transactionHint phrase.Format = "if a gateway or the driver does not support transactions, " +
		"use trino.WithoutTransactions"
)
