package measure

import (
	"context"
	"iter"
	"slices"
)

// Job is everything that one rule measures. It has a shared part and a part of its own, and either can be empty.
// The shared part is its requests, which are merged with those of other jobs into few statements.
type Job interface {
	// Requests returns the shared part.
	Requests() []Request
	// Measure takes the answers to the requests, does the job's own part, and returns the results.
	// It calls progress from time to time with the number of rows read so far.
	Measure(ctx context.Context, answers []Result, progress func(rows int64)) []Result
	// Pool combines groups of the result at an index. With no groups, it returns the numbers of no rows.
	Pool(result int, groups ...Group) Group
	// Check finds what the engines reject in the job's own part, without reading rows.
	Check(ctx context.Context) error
	// Explain returns the statements that the job's own part starts with.
	Explain() ([]Statement, error)
	// Rows streams the failing rows with the given columns, or with all columns if none are given.
	// A limit above 0 is the number of rows that the caller needs.
	Rows(ctx context.Context, columns []string, limit int) iter.Seq2[Row, error]
	// RowsSQL returns one query for the failing rows, if one query can find them.
	RowsSQL(columns []string) (string, error)
}

// SharedJob is a job that consists of requests alone, as most do.
type SharedJob struct {
	List    []Request
	Failing *RowQuery // nil if the rule has no rows to show
	Engine  Engine    // of the Failing rows
}

// Requests returns the List.
func (j SharedJob) Requests() []Request { return j.List }

// Measure returns the answers as they are.
func (SharedJob) Measure(_ context.Context, answers []Result, _ func(int64)) []Result { return answers }

// Pool combines groups of one request's answer.
func (j SharedJob) Pool(result int, groups ...Group) Group { return j.List[result].Pool(groups...) }

// Check tries a user's query for the failing rows, unless one of the requests runs the same query.
func (j SharedJob) Check(ctx context.Context) (err error) {
	q := j.Failing
	if q == nil || q.SQL == "" || slices.ContainsFunc(j.List, func(r Request) bool { return r.SQL == q.SQL }) {
		return nil
	}
	request := Request{Shape: QueryCount, Scope: q.Scope, SQL: q.SQL, Rule: q.Rule}
	j.Engine.Check(ctx, []Request{request}, func(_ int, r Result) { err = r.Err })
	return err
}

// Explain returns no statements.
func (SharedJob) Explain() ([]Statement, error) { return nil, nil }

// Rows streams the Failing rows.
func (j SharedJob) Rows(ctx context.Context, columns []string, limit int) iter.Seq2[Row, error] {
	return j.Engine.Rows(ctx, j.Failing.Showing(columns, limit))
}

// RowsSQL returns a query for the Failing rows.
func (j SharedJob) RowsSQL(columns []string) (string, error) {
	return j.Engine.RowsSQL(j.Failing.Showing(columns, 0))
}

// Showing returns the query for people to see, with other Columns and another Limit.
func (q RowQuery) Showing(columns []string, limit int) RowQuery {
	q.Columns = columns
	q.Limit = limit
	q.Numbered = true
	return q
}

// Preceded is a job whose own part is preceded by requests. Their answers follow its results.
type Preceded struct {
	Job
	List    []Request
	Engines func(source string) Engine
}

// Measure answers the requests, and then measures the job.
func (j Preceded) Measure(ctx context.Context, answers []Result, progress func(int64)) []Result {
	own := make([]Result, len(j.List))
	for i, r := range j.List {
		j.Engines(r.Scope.Table.Source).Measure(ctx, []Request{r}, func(_ int, answer Result) { own[i] = answer })
	}
	return append(j.Job.Measure(ctx, answers, progress), own...)
}
