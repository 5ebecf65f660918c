package historytest

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/assay/assay/history"
)

func (t *trial) saveWhole(runs ...history.Run) {
	t.Helper()
	for _, run := range runs {
		t.ok("Save", history.AsReportStore(t.store).Save(t.Context(), run))
	}
}

func (t *trial) wantFound(want history.Run) {
	t.Helper()
	got, err := history.AsReportStore(t.store).FindRun(t.Context(), want.ID)
	t.ok("FindRun", err)
	if !slices.Equal(got.Report, want.Report) {
		const format = "FindRun(%q) returned another report, of %d bytes instead of %d"
		t.broken(format, want.ID, len(got.Report), len(want.Report))
	}
	got.Report, want.Report = nil, nil
	same(t, "FindRun", listed([]history.Run{got}), listed([]history.Run{want}))
}

func (t *trial) wantReports(ids []string, want ...string) {
	t.Helper()
	var got []string
	t.ok("ScanReports", history.AsReportStore(t.store).ScanReports(t.Context(), ids, func(id string, report []byte) {
		got = append(got, id+": "+string(report))
	}))
	slices.Sort(got)
	same(t, "ScanReports("+strings.Join(ids, ", ")+")", got, want)
}

func checkReports(t *trial) {
	store := history.AsReportStore(t.store)
	first, second, large, old := sample("a", 1), sample("b", 2), sample("large", 3), sample("old", 2)
	first.Zone, first.Owner, first.Source, first.Batch = "Asia/Shanghai", "销售", "warehouse", "nightly"
	first.Report, second.Report = []byte("\x00\xff one"), []byte("two")
	large.Report = make([]byte, 1<<19+100)
	_, _ = rand.NewChaCha8([32]byte{}).Read(large.Report)
	repeat := sample("a", 1)
	repeat.Report = []byte("another")
	t.saveWhole(first, second, large, repeat)
	t.save(old) // as a runner of version 1 saved it

	for _, run := range []history.Run{first, second, large, old} {
		t.wantFound(run)
	}
	runs, err := store.Runs(t.Context(), history.RunQuery{To: day(1)})
	t.ok("Runs", err)
	outlined := first
	outlined.Report = nil
	same(t, "Runs", listed(runs), listed([]history.Run{outlined}))
	t.wantReports([]string{"b", "absent", "old", "a", "b"}, "a: \x00\xff one", "b: two")

	second.Report = []byte("amended")
	t.ok("ReplaceReport", store.ReplaceReport(t.Context(), "b", second.Report))
	t.wantFound(second)
	t.ok("Prune", store.Prune(t.Context(), day(2)))
	t.wantReports([]string{"a", "b"}, "b: amended")
	_, findErr := store.FindRun(t.Context(), "a")
	replaceErr := store.ReplaceReport(t.Context(), "a", nil)
	for call, err := range map[string]error{"FindRun": findErr, "ReplaceReport": replaceErr} {
		if !errors.Is(err, history.ErrNoRun) {
			t.broken("%s of a pruned run returned %v", call, err)
		}
	}

	err = store.PruneReports(t.Context(), day(3))
	if _, ok := t.store.(history.ReportStore); ok || !errors.Is(err, errors.ErrUnsupported) {
		t.ok("PruneReports", err)
		second.Report = nil
	}
	t.wantFound(second)
	t.wantFound(large)
	t.wantPoints(history.PointQuery{Key: orders(), To: day(2)}, readings(second, old)...)
}
