package profile

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/limit"
	"github.com/assay/assay/dq/internal/base/params"
	"github.com/assay/assay/dq/internal/base/scope"
	"github.com/assay/assay/dq/internal/stage/run/session"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// reader reads the tables of one source.
type reader struct {
	*session.Session
	rows *scope.Definition
}

// open returns a reader for a source. Times without a zone are read in o.Timezone, or else in the local zone. In
// a filter, time variables such as ${DATE} refer to the last complete day.
func open(source dq.Source, o Options) (reader, error) {
	if _, err := phrase.Language(o.Language).Match(); err != nil {
		return reader{}, phrase.Errorf("%w: %w", dq.ErrInvalid, err)
	}
	zone := time.Local
	if o.Timezone != "" {
		loaded, err := period.LoadZone(o.Timezone)
		if err != nil {
			return reader{}, phrase.Errorf("%w time zone: %w", dq.ErrInvalid, err)
		}
		zone = loaded
	}
	start := period.Daily.Previous(time.Now().In(zone))
	limits := limit.Limits{}.OrDefaults()
	rows := &scope.Definition{
		Where: o.Where, Params: params.New(start, period.Daily), Length: period.Daily, Start: start,
		MaxSQLBytes: limits.SQLBytes,
	}
	s := session.New(rows, session.Options{
		Sources: map[string]session.Source{"": hidden.Get(source)},
		Limits:  limits, Slots: semaphore.NewWeighted(session.DefaultConcurrency),
		Language: phrase.Language(o.Language),
	})
	_, err := s.Source("")
	return reader{s, rows}, err
}

func openDatabase(source dq.Source) (reader, error) {
	r, err := open(source, Options{})
	if err == nil && r.Conn("") == nil {
		err = phrase.Errorf("the source is not a database: %w", errors.ErrUnsupported)
	}
	return r, err
}

func (r reader) describe(ctx context.Context, table string) (*expr.Table, error) {
	if table == "" {
		return nil, phrase.Errorf("the table's name is empty")
	}
	if err := r.rows.Locate(table, table, ""); err != nil {
		return nil, err
	}
	return r.Table(ctx, r.rows.Relation)
}
