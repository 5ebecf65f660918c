package dq

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/phrase"
)

// WithStoredReports says whether the history keeps the whole report of each run, for [FindReport] and [Trend]. The
// default is on. Baselines, lists and totals do not need the reports. It applies to runs that have a history.
func WithStoredReports(on bool) Option { return option(func(s *settings) { s.omitsReports = !on }) }

// FindReport returns the report of a past run, by its ID. If the history has no such run, the error matches
// [history.ErrNoRun].
//
// The report has no failing rows, unless the run had [RowOptions.InHistory]. If only the run is stored and not its
// report, the report is Partial. That happens after reports have been pruned, and for a run of version 1.
func FindReport(ctx context.Context, store history.Store, id string) (*Report, error) {
	if store == nil {
		return nil, phrase.Errorf("there is no history to find the run in")
	}
	run, err := history.AsReportStore(store).FindRun(ctx, id)
	var report *Report
	switch {
	case err != nil:
	case run.Report == nil:
		report, err = partialReport(ctx, store, run)
	default:
		report, err = unpackReport(run.Report)
	}
	if err != nil {
		return nil, phrase.Errorf("run %.80q: %w", id, err)
	}
	return report, nil
}

// A stored report is the JSON report, compressed with gzip.

// compressors are reused, because making one costs more than compressing a usual report.
var compressors = sync.Pool{New: func() any {
	w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // The level is valid.
	return w
}}

// packReport writes one group at a time, because the whole text of a report with many groups is very large.
func packReport(r Report, withRows bool) ([]byte, error) {
	var packed bytes.Buffer
	w := compressors.Get().(*gzip.Writer)
	defer compressors.Put(w)
	w.Reset(&packed)
	encoder := json.NewEncoder(w)
	head := r.asJSON()
	head.Results = nil
	err := writeWithList(w, head, "results", r.Results, func(result Result) error {
		if !withRows {
			result.FailingRows = nil
		}
		groups := result.Groups
		if len(groups) == 0 {
			return encoder.Encode(result)
		}
		result.Groups = nil
		return writeWithList(w, result, "groups", groups, func(g Group) error { return encoder.Encode(g) })
	})
	if err = errors.Join(err, w.Close()); err != nil {
		return nil, err
	}
	return packed.Bytes(), nil
}

// writeWithList writes a JSON object that is not empty, and adds a list to it.
func writeWithList[T any](w io.Writer, object any, key string, items []T, write func(T) error) error {
	text, err := json.Marshal(object)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s,%q:[", bytes.TrimSuffix(text, []byte("}")), key)
	for i, item := range items {
		if i > 0 && err == nil {
			_, err = io.WriteString(w, ",")
		}
		if err == nil {
			err = write(item)
		}
	}
	if err == nil {
		_, err = io.WriteString(w, "]}")
	}
	return err
}

func decompress(packed []byte) (text []byte, err error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		text, err = io.ReadAll(r)
	}
	if err != nil {
		return nil, phrase.Errorf("the stored report is damaged: %w", err)
	}
	return text, nil
}

func unpackReport(packed []byte) (*Report, error) {
	text, err := decompress(packed)
	if err != nil {
		return nil, err
	}
	report := new(Report)
	if err := report.UnmarshalJSON(text); err != nil {
		return nil, err
	}
	for _, r := range append(slices.Clip(report.Rechecked), report) {
		zone := r.BusinessTime.Location()
		r.Started, r.Finished = r.Started.In(zone), r.Finished.In(zone)
	}
	return report, nil
}
