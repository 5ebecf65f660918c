package sqlstore

import (
	"context"
	"maps"
	"slices"

	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/phrase"
)

const (
	runColumns = "id, suite, series, period_length, business_time, started, finished, " +
		"triggered_by, backfill, rolled_back, status, score, checked_table, author"
	resultColumns = "rule_id, status, strength, dimension, weight, score, message, definition_digest"
	// verdictColumns are those of resultColumns that follow the rule's ID, in a query that calls the results x.
	verdictColumns = "x.status, x.strength, x.dimension, x.weight, x.score, x.message, x.definition_digest"

	// listLength is the maximum number of keys that one statement looks up.
	listLength = 500
)

// Runs implements [history.Store].
func (s *Store) Runs(ctx context.Context, q history.RunQuery) ([]history.Run, error) {
	var runs []history.Run
	err := s.transact(ctx, reading, func(t tx) (err error) {
		runs, err = t.wholeRuns(runFilter(q), q.Limit, !q.OmitResults)
		return err
	})
	if err != nil {
		return nil, failed("reading runs", err)
	}
	return runs, nil
}

// wholeRuns reads the runs r that a filter selects, latest first, with all but their points and reports.
func (t tx) wholeRuns(f filter, limit int, withResults bool) ([]history.Run, error) {
	runs, seqs, err := t.selectRuns(f, "ORDER BY business_time DESC, started DESC, seq DESC", limit)
	if err != nil {
		return nil, err
	}
	fills := []fill{t.fillTags, t.fillDetails}
	if withResults {
		fills = append(fills, t.fillResults)
	}
	return runs, t.fillAll(runs, seqs, fills...)
}

// fill reads a part of some runs, which it finds by their sequence numbers.
type fill func(seqs []int64, runs map[int64]*history.Run) error

// fillAll applies the fills, and then reads the definitions of any results.
func (t tx) fillAll(runs []history.Run, seqs []int64, fills ...fill) error {
	bySeq := map[int64]*history.Run{}
	for i, seq := range seqs {
		bySeq[seq] = &runs[i]
	}
	for some := range slices.Chunk(seqs, listLength) {
		for _, fill := range fills {
			if err := fill(some, bySeq); err != nil {
				return err
			}
		}
	}
	var results []*history.Result
	for _, run := range runs {
		for i := range run.Results {
			results = append(results, &run.Results[i])
		}
	}
	return t.fillDefinitions(results)
}

func runFilter(q history.RunQuery) filter {
	var f filter
	switch {
	case q.Suite != "" && q.Series != nil && q.Period != "":
		key := history.Key{Suite: q.Suite, Series: *q.Series, Period: q.Period}
		f.and("r.key_hash = ? AND r.suite = ?", keyHash(key), q.Suite)
	case q.Suite != "":
		f.and("r.suite_hash = ? AND r.suite = ?", hash(q.Suite), q.Suite)
	}
	if q.Series != nil {
		f.and("r.series = ?", *q.Series)
	}
	if q.Period != "" {
		f.and("r.period_length = ?", q.Period)
	}
	if q.Tag != "" {
		f.and("EXISTS (SELECT 1 FROM assay_tags t WHERE t.run = r.seq AND t.tag = ?)", q.Tag)
	}
	f.oneOf("r.status", q.Statuses)
	f.oneOf("r.triggered_by", q.Triggers)
	f.during(q.From, q.To)
	return f
}

// selectRuns reads at most limit rows of assay_runs, and the sequence number of each.
func (t tx) selectRuns(f filter, order string, limit int) (runs []history.Run, seqs []int64, err error) {
	var r history.Run
	var seq, businessTime, started, finished int64
	into := []any{
		&seq, &r.ID, &r.Suite, &r.Series, &r.Period, &businessTime, &started, &finished,
		&r.Trigger, &r.Backfill, &r.RolledBack, &r.Status, &r.Score, &r.Table, &r.Author,
	}
	err = t.eachUpTo(limit, "SELECT seq, "+runColumns+" FROM assay_runs r"+f.where()+" "+order, f.args, into, func() {
		r.BusinessTime, r.Started, r.Finished = instant(businessTime), instant(started), instant(finished)
		runs = append(runs, r)
		seqs = append(seqs, seq)
	})
	return runs, seqs, err
}

func ofRuns(seqs []int64) string {
	return " WHERE run IN " + numbers(seqs, itself) + " ORDER BY run, ordinal"
}

func (t tx) fillTags(seqs []int64, runs map[int64]*history.Run) error {
	var seq int64
	var tag string
	return t.each("SELECT run, tag FROM assay_tags"+ofRuns(seqs), nil, []any{&seq, &tag}, func() {
		runs[seq].Tags = append(runs[seq].Tags, tag)
	})
}

func (t tx) fillDetails(seqs []int64, runs map[int64]*history.Run) error {
	var seq int64
	var zone, owner, source, batch string
	query := "SELECT run, time_zone, owner, source, batch FROM assay_summaries WHERE run IN " + numbers(seqs, itself)
	return t.each(query, nil, []any{&seq, &zone, &owner, &source, &batch}, func() {
		r := runs[seq]
		r.Zone, r.Owner, r.Source, r.Batch = zone, owner, source, batch
	})
}

// fieldsOf returns the fields in the order of resultColumns.
func fieldsOf(r *history.Result) []any {
	return []any{&r.Rule, &r.Status, &r.Strength, &r.Dimension, &r.Weight, &r.Score, &r.Message, &r.Definition}
}

// fillResults reads the results of runs. It sets each Definition to the digest of the definition.
func (t tx) fillResults(seqs []int64, runs map[int64]*history.Run) error {
	var seq int64
	var r history.Result
	into := append([]any{&seq}, fieldsOf(&r)...)
	return t.each("SELECT run, "+resultColumns+" FROM assay_results"+ofRuns(seqs), nil, into, func() {
		runs[seq].Results = append(runs[seq].Results, r)
	})
}

// fillDefinitions replaces digests by their definitions, reading each once.
func (t tx) fillDefinitions(results []*history.Result) error {
	users := map[string][]*history.Result{}
	for _, r := range results {
		users[r.Definition] = append(users[r.Definition], r)
	}
	for some := range slices.Chunk(slices.Collect(maps.Keys(users)), listLength) {
		var f filter
		f.oneOf("digest", some)
		var d, definition string
		query := "SELECT digest, definition FROM assay_definitions" + f.where()
		err := t.each(query, f.args, []any{&d, &definition}, func() {
			for _, r := range users[d] {
				r.Definition = definition
			}
			delete(users, d)
		})
		if err != nil {
			return err
		}
	}
	if len(users) > 0 {
		return phrase.Errorf("assay_definitions lacks %d of the definitions that assay_results refers to", len(users))
	}
	return nil
}
