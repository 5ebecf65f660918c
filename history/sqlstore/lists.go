package sqlstore

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/cursor"
	"github.com/assay/assay/internal/phrase"
)

// A page starts at the position of its cursor in the index on time, so a late page costs no more than an early one.

const (
	summaries   = "assay_summaries s"
	latestFirst = " ORDER BY s.business_time DESC, s.started DESC, s.run DESC"
)

// readPage reads up to one item more than the page holds, to learn whether there is a next page.
func readPage[T any](
	ctx context.Context, s *Store, p history.Page, all selection,
	read func(t tx, after *cursor.Position, limit int) ([]T, []cursor.Position, error),
) (list history.List[T], err error) {
	after, err := cursor.Parse(p.Cursor)
	if err != nil {
		return list, phrase.Errorf("%w: %w", history.ErrInvalidQuery, err)
	}
	size := max(p.Size, 1)
	err = s.transact(ctx, reading, func(t tx) error {
		items, positions, err := read(t, after, size+1)
		list = history.List[T]{Items: items[:min(len(items), size)], Count: len(items)}
		if err == nil && after == nil && len(items) > size {
			err = t.scan("SELECT COUNT(*)"+all.from(summaries), all.args, &list.Count)
		}
		if after != nil {
			list.Count = after.Count
		}
		if len(items) > size {
			positions[size-1].Count = list.Count
			list.Next = positions[size-1].String()
		}
		return err
	})
	return list, failed("reading a list", err)
}

// listedRun is what a list takes from the summary of a run.
type listedRun struct {
	position cursor.Position
	suite    string
	rules    history.Counts
}

// nextRuns reads the selected runs from a position on. comparison is "<=" to include the position's own run, or "<".
func (t tx) nextRuns(s selection, from *cursor.Position, comparison string, limit int) (runs []listedRun, err error) {
	if from != nil {
		const format = "s.business_time <= %[1]d AND " +
			"(s.business_time < %[1]d OR s.started < %[2]d OR (s.started = %[2]d AND s.run %[3]s %[4]d))"
		s = s.with(only(fmt.Sprintf(format, from.BusinessTime, from.Started, comparison, from.Sequence)))
	}
	var r listedRun
	into := append([]any{&r.position.Sequence, &r.position.BusinessTime, &r.position.Started, &r.suite},
		countsOf(&r.rules)...)
	query := "SELECT s.run, s.business_time, s.started, s.suite, " + countColumns + s.from(summaries) + latestFirst
	err = t.eachUpTo(limit, query, s.args, into, func() { runs = append(runs, r) })
	return runs, err
}

func seqOf(r listedRun) int64 { return r.position.Sequence }

// runsOf reads the listed runs without their results, by sequence number, and under their suites' current names.
func (t tx) runsOf(listed []listedRun) (map[int64]history.Run, error) {
	if len(listed) == 0 {
		return nil, nil
	}
	var f filter
	f.and("r.seq IN " + numbers(listed, seqOf))
	runs, seqs, err := t.selectRuns(f, "", allRows)
	if err == nil {
		err = t.fillAll(runs, seqs, t.fillTags, t.fillDetails)
	}
	bySeq := make(map[int64]history.Run, len(runs))
	for i, seq := range seqs {
		bySeq[seq] = runs[i]
	}
	for _, l := range listed {
		run := bySeq[seqOf(l)]
		run.Suite = l.suite
		bySeq[seqOf(l)] = run
	}
	return bySeq, err
}

// matchingRuns returns the runs that ListRuns lists.
func matchingRuns(f history.Filter) selection {
	s := selectedRuns(f, false)
	if len(f.Statuses) > 0 {
		s.join(withRuns)
		s.oneOf("r.status", f.Statuses)
	}
	f.Statuses = nil
	results, suites := selectedResults(f), selectedSuites(f)
	switch {
	case looksAtRules(f):
		s.and(inSomeResult(results), results.args...)
	case len(suites.conditions) > 0:
		const format = "((%s) OR ((s.has_owners OR s.has_tags) AND %s))"
		either := fmt.Sprintf(format, strings.Join(suites.conditions, " AND "), inSomeResult(results))
		s.and(either, slices.Concat(suites.args, results.args)...)
	}
	return s
}

// ListRuns implements [history.QueryStore]. Call [history.ListRuns] instead.
func (s *Store) ListRuns(
	ctx context.Context, f history.Filter, p history.Page,
) (history.List[history.RunSummary], error) {
	all := matchingRuns(f)
	return readPage(ctx, s, p, all, func(t tx, after *cursor.Position, limit int) (
		items []history.RunSummary, positions []cursor.Position, err error,
	) {
		listed, err := t.nextRuns(all, after, "<", limit)
		if err != nil {
			return nil, nil, err
		}
		runs, err := t.runsOf(listed)
		for _, l := range listed {
			items = append(items, history.RunSummary{Run: runs[seqOf(l)], Rules: l.rules})
			positions = append(positions, l.position)
		}
		return items, positions, err
	})
}

// ListResults implements [history.QueryStore]. Call [history.ListResults] instead.
func (s *Store) ListResults(
	ctx context.Context, f history.Filter, p history.Page,
) (history.List[history.RunResult], error) {
	results := selectedResults(f)
	all := selectedRuns(f, false)
	all.join(withResults)
	withMatches := selectedRuns(f, false)
	withMatches.and(inSomeResult(results), results.args...)
	return readPage(ctx, s, p, all.with(results), func(t tx, after *cursor.Position, limit int) (
		[]history.RunResult, []cursor.Position, error,
	) {
		// Each of these runs has an item for the page, except perhaps the cursor's own.
		listed, err := t.nextRuns(withMatches, after, "<=", limit+1)
		if err != nil || len(listed) == 0 {
			return nil, nil, err
		}
		return t.nextResults(listed, results, after, limit)
	})
}

// nextResults reads the selected results of some runs that come after a position.
func (t tx) nextResults(
	listed []listedRun, results selection, after *cursor.Position, limit int,
) (items []history.RunResult, positions []cursor.Position, err error) {
	s := selection{joins: []string{withResults, withRenamed}}.with(results)
	s.and(fmt.Sprintf("s.run IN %[1]s AND x.run IN %[1]s", numbers(listed, seqOf)))
	if after != nil {
		s.and("(x.run <> ? OR x.ordinal > ?)", after.Sequence, after.Result)
	}
	var p cursor.Position
	var r history.Result
	into := append([]any{&p.Sequence, &p.BusinessTime, &p.Started, &p.Result}, fieldsOf(&r)...)
	const columns = currentRule + ", " + verdictColumns
	query := "SELECT s.run, s.business_time, s.started, x.ordinal, " + columns + s.from(summaries) + latestFirst
	err = t.eachUpTo(limit, query+", x.ordinal", s.args, into, func() {
		items = append(items, history.RunResult{Result: r})
		positions = append(positions, p)
	})
	if err != nil {
		return nil, nil, err
	}
	last := slices.IndexFunc(listed, func(l listedRun) bool { return seqOf(l) == p.Sequence })
	runs, err := t.runsOf(listed[:last+1])
	if err != nil {
		return nil, nil, err
	}
	read := make([]*history.Result, len(items))
	for i := range items {
		items[i].Run = runs[positions[i].Sequence]
		read[i] = &items[i].Result
	}
	if err := t.fillAlerts(items, positions); err != nil {
		return nil, nil, err
	}
	return items, positions, t.fillDefinitions(read)
}
