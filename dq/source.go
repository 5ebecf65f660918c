package dq

import (
	"database/sql"
	"reflect"

	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/stage/run"
	"github.com/assay/assay/dq/internal/stage/run/database"
	"github.com/assay/assay/dq/internal/stage/run/session"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/phrase"
)

// Source is where data lives. Make one from a database with [SQL], or from Go values with [Slice], [Seq], [Seq2]
// or [Stream].
type Source struct {
	holder
	each func(row reflect.Value, v run.RowVerdict) error // set for a stream
}

// holder lets this module's other packages read a source, without adding to the API of Source.
type holder = hidden.Field[session.Source]

func unusable(err error) Source { return Source{holder: hidden.Of(session.Source{Err: err})} }

// SQL returns a database as a source.
//
// On a *sql.DB, statements run concurrently. On a *sql.Conn or a *sql.Tx they run one at a time. In a
// transaction each statement runs under a savepoint, so a rule with bad SQL cannot abort your own work.
func SQL[H *sql.DB | *sql.Conn | *sql.Tx](handle H, d dialect.Dialect) Source {
	if handle == nil || d == nil {
		return unusable(phrase.Errorf("dq.SQL was given a nil database or dialect"))
	}
	h := &database.Handle{Turn: semaphore.NewWeighted(1)}
	switch handle := any(handle).(type) {
	case *sql.DB:
		h.DB = handle
	case *sql.Conn:
		h.Conn = handle
	case *sql.Tx:
		h.Tx = handle
	}
	return Source{holder: hidden.Of(session.Source{Dialect: d, Handle: h})}
}
