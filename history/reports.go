package history

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// ErrNoRun means that no stored run has the given ID. It may have been pruned.
var ErrNoRun = phrase.Errorf("the history has no run with that ID")

// ReportStore is an optional interface for a [Store] that keeps every field of a [Run], and finds a run by its ID.
// Its Runs method leaves out each run's Report, and its Prune method deletes a report together with its run.
type ReportStore interface {
	Store
	// FindRun returns a run with its Results and its Report, but without its Points. It returns the names that the
	// run was saved with. If there is no such run, the error matches [ErrNoRun].
	FindRun(ctx context.Context, id string) (Run, error)
	// ScanReports calls visit once for each of the runs that has a report, in any order. Calls to visit are
	// never concurrent, and visit must not use the store.
	ScanReports(ctx context.Context, ids []string, visit func(id string, report []byte)) error
	// ReplaceReport replaces the report of a run. If there is no such run, the error matches [ErrNoRun].
	ReplaceReport(ctx context.Context, id string, report []byte) error
	// PruneReports deletes the reports of the runs whose business time is before the given time. It keeps the runs,
	// with their results and points.
	PruneReports(ctx context.Context, before time.Time) error
}

// AsReportStore returns the store itself if it is a [ReportStore]. Otherwise it returns one that keeps the further
// fields of each run in the store's notes. [Store.Prune] deletes those notes with their runs. They cannot be
// deleted earlier, so PruneReports then returns an error that matches [errors.ErrUnsupported].
func AsReportStore(store Store) ReportStore {
	if own, ok := store.(ReportStore); ok {
		return own
	}
	return notedReports{Store: store}
}

// The topics are part of the stored format.
//
// Prune deletes only a note that a later one has replaced. So the notes of many runs share a key, and each has its
// run's ID as its author, and the run's business time as its time.
const (
	detailsTopic = "run details" // with a key for each suite, series and period length
	reportsTopic = "reports"     // with a key for each value of reportKey
)

// details is the body of a note with the fields that a plain store need not keep.
type details struct {
	Zone   string `json:"zone,omitzero"`
	Owner  string `json:"owner,omitzero"`
	Source string `json:"source,omitzero"`
	Batch  string `json:"batch,omitzero"`
}

// reportKey spreads the reports over 4,096 keys, so that finding one reads few others.
func reportKey(id string) string {
	sum := sha256.Sum256([]byte(id))
	return hex.EncodeToString(sum[:2])[:3]
}

func (k Key) noteKey() string { return period.ZoneNoteKey(k.Suite, k.Series, k.Period) }

// notedReports is the slower way to be a [ReportStore].
type notedReports struct {
	Store
	cache detailsByKey // if it is set, the details of each key are read only once
}

type detailsByKey map[Key]map[string]details // and then by the ID of the run

func (s notedReports) Save(ctx context.Context, run Run) error {
	report := run.Report
	run.Report = nil
	if err := s.Store.Save(ctx, run); err != nil {
		return err
	}
	if _, isRepeat, err := s.reportNote(ctx, run.ID); err != nil || isRepeat {
		return err
	}
	body, _ := json.Marshal(details{run.Zone, run.Owner, run.Source, run.Batch})
	note := Note{Topic: detailsTopic, Key: run.noteKey(), Time: run.BusinessTime, Author: run.ID, Body: string(body)}
	if err := s.AddNote(ctx, note); err != nil {
		return err
	}
	return s.addReport(ctx, run, report)
}

func (s notedReports) addReport(ctx context.Context, run Run, report []byte) error {
	empty := Note{Topic: reportsTopic, Key: reportKey(run.ID), Time: run.BusinessTime}
	note := empty
	note.Author = run.ID
	note.Body = base64.StdEncoding.EncodeToString(report)
	if err := s.AddNote(ctx, note); err != nil {
		return err
	}
	return s.AddNote(ctx, empty) // Without it, the last report of a key would outlive its run.
}

// reportNote returns the latest note with the report of a run, and reports whether there is one.
func (s notedReports) reportNote(ctx context.Context, id string) (Note, bool, error) {
	notes, err := s.Notes(ctx, NoteQuery{Topic: reportsTopic, Key: reportKey(id)})
	for _, note := range slices.Backward(notes) {
		if note.Author == id {
			return note, true, err
		}
	}
	return Note{}, false, err
}

func reportIn(note Note) ([]byte, error) {
	if note.Body == "" {
		return nil, nil
	}
	report, err := base64.StdEncoding.DecodeString(note.Body)
	if err != nil {
		return nil, phrase.Errorf("reading the report of run %q: %w", note.Author, err)
	}
	return report, nil
}

func (s notedReports) Runs(ctx context.Context, q RunQuery) ([]Run, error) {
	runs, err := s.Store.Runs(ctx, q)
	if err != nil {
		return nil, err
	}
	known := s.cache
	if known == nil {
		known = detailsByKey{}
	}
	for i := range runs {
		r := &runs[i]
		if known[r.Key] == nil {
			if known[r.Key], err = s.detailsOf(ctx, r.Key); err != nil {
				return nil, err
			}
		}
		if d, ok := known[r.Key][r.ID]; ok {
			r.Zone, r.Owner, r.Source, r.Batch = d.Zone, d.Owner, d.Source, d.Batch
		}
	}
	return runs, nil
}

func (s notedReports) detailsOf(ctx context.Context, key Key) (map[string]details, error) {
	notes, err := s.Notes(ctx, NoteQuery{Topic: detailsTopic, Key: key.noteKey()})
	if err != nil {
		return nil, err
	}
	byRun := make(map[string]details, len(notes))
	for _, note := range notes {
		var d details
		if err := json.Unmarshal([]byte(note.Body), &d); err != nil {
			return nil, phrase.Errorf("reading the details of run %q: %w", note.Author, err)
		}
		byRun[note.Author] = d
	}
	return byRun, nil
}

func (s notedReports) FindRun(ctx context.Context, id string) (Run, error) {
	note, _, err := s.reportNote(ctx, id)
	if err != nil {
		return Run{}, err
	}
	// Without a note its time is zero, and every run is searched.
	run, err := findAmong(ctx, s.Store, RunQuery{From: note.Time, To: note.Time, OmitResults: true}, id)
	if err != nil {
		return Run{}, err
	}
	q := run.query()
	q.From, q.To = run.BusinessTime, run.BusinessTime
	if run, err = findAmong(ctx, s, q, id); err != nil {
		return Run{}, err
	}
	run.Report, err = reportIn(note)
	return run, err
}

func findAmong(ctx context.Context, store Store, q RunQuery, id string) (Run, error) {
	runs, err := store.Runs(ctx, q)
	if err != nil {
		return Run{}, err
	}
	if i := slices.IndexFunc(runs, func(r Run) bool { return r.ID == id }); i >= 0 {
		return runs[i], nil
	}
	return Run{}, ErrNoRun
}

func (s notedReports) ScanReports(ctx context.Context, ids []string, visit func(string, []byte)) error {
	for _, id := range distinctNames(ids) {
		note, _, err := s.reportNote(ctx, id)
		if err != nil {
			return err
		}
		report, err := reportIn(note)
		if err != nil {
			return err
		}
		if report != nil {
			visit(id, report)
		}
	}
	return nil
}

func (s notedReports) ReplaceReport(ctx context.Context, id string, report []byte) error {
	run, err := s.FindRun(ctx, id)
	if err != nil {
		return err
	}
	return s.addReport(ctx, run, report)
}

func (notedReports) PruneReports(context.Context, time.Time) error {
	return phrase.Errorf("%w: the store is not a history.ReportStore, so it keeps each report until its run is pruned",
		errors.ErrUnsupported)
}
