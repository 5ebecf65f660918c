//go:build limits && linux

package limittest

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/datafile"
	"github.com/assay/assay/dq/dqtest"
	"github.com/assay/assay/rules"
)

// saved returns the path of a new file.
func saved(t *testing.T, text string) string {
	path := t.TempDir() + "/data"
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// endless returns the path of a gzip file that has a start and then n mebibytes without a line break.
func endless(t *testing.T, start string, n int) string {
	zipped := func(text string) string {
		var out strings.Builder
		w := gzip.NewWriter(&out)
		_, err := io.WriteString(w, text)
		require.NoError(t, err)
		require.NoError(t, w.Close())
		return out.String()
	}
	return saved(t, zipped(start)+strings.Repeat(zipped(strings.Repeat("a", mib)), n))
}

// lenientTest keeps the failure that would have stopped a test.
type lenientTest struct {
	testing.TB
	err error
}

func (t *lenientTest) Fatalf(format string, args ...any) { t.err = fmt.Errorf(format, args...) }

func TestDataFiles(t *testing.T) {
	const tooLong = "limit of 32 MiB for a line"
	csvLine := func(start, item, end string) func(*testing.T, int) error {
		return func(t *testing.T, n int) error {
			path := saved(t, "a,b\r\n"+strings.Repeat(filled(n, start, item, end)+"\r\n", 2)+"x,y\r\n")
			return measures(t, datafile.CSV(path), rules.Length("b", 1, 1), "failed", 2)
		}
	}
	jsonLine := func(item string) func(*testing.T, int) error {
		return func(t *testing.T, n int) error {
			path := saved(t, filled(n, `{"a":[`, item, `{"b":-1}]}`)+"\n")
			return measures(t, datafile.JSONLines(path), rules.Positive("a[*].b"), "failed", 1)
		}
	}
	keys := func(separator string) func(*testing.T, int) error {
		return func(t *testing.T, n int) error {
			path := saved(t, "{"+numbered(n, `"c%d":-1`, separator)+"}\n")
			return measures(t, datafile.JSONLines(path), rules.Positive("c9999"), "failed", 1)
		}
	}
	tryAll(t, append([]limit{
		{name: "CSV line of one cell", at: 32 * mib, past: 32*mib + 1, says: tooLong, try: csvLine(`x,"`, `""`, `"`)},
		{name: "CSV line of separators", at: 32 * mib, try: csvLine("x", ",", "")},
		{name: "CSV cell of many lines", at: 32 * mib, try: csvLine(`x,"`, "\n", `"`)},
		{name: "CSV line without end", far: 10_000, says: tooLong, try: func(t *testing.T, n int) error {
			return measures(t, datafile.CSV(endless(t, "a\n", n)), rules.NotNull("a"), "failed", 0)
		}},
		{name: "CSV columns", at: 100_000, past: 100_001, far: 3e6, says: "limit of 100000 columns", try: func(t *testing.T, n int) error {
			path := saved(t, numbered(n, "c%d", ",")+"\n"+strings.Repeat(numbered(min(n, 100_001), "%d", ",")+"\n", 20))
			return measures(t, datafile.CSV(path), rules.Sum("c99999"), "value", 20*99_999)
		}},
		{name: "JSON line of numbers", at: 32 * mib, past: 32*mib + 1, says: tooLong, cap: 4 * gib, try: jsonLine(`0,`)},
		{name: "JSON line of objects", at: 32 * mib, cap: 4 * gib, try: jsonLine(`{"b":1},`)},
		{name: "JSON line of brackets", at: 32 * mib, try: func(t *testing.T, n int) error {
			path := saved(t, `{"a":1}`+"\n"+filled(n, `{"a":`, "[", "")+"\n")
			return measures(t, datafile.JSONLines(path), rules.NotNull("a"), "failed", 1)
		}},
		{name: "JSON keys in a line", at: 10_000, past: 10_001, far: 2_400_000, says: "limit of 10000 different keys", try: keys(",")},
		{name: "JSON keys in a file", at: 10_000, past: 10_001, far: 3e6, says: "limit of 10000 different keys", try: keys("}\n{")},
		{name: "fixture", at: 32 * mib, past: 32*mib + 1, far: 256 * mib, says: "32 MiB", try: func(t *testing.T, n int) error {
			const line = "1000,2000,3000,4000,5000,6000,7\n"
			loading := &lenientTest{TB: t}
			fixture := dqtest.Load(loading, dqtest.CSV("t", saved(t, filled(n, "a,b,c,d,e,f,g\n", line, ""))))
			if loading.err != nil {
				return loading.err
			}
			return measures(t, fixture.Source, rules.RowCount(), "value", n/len(line)-1)
		}},
	}, pathLimits(32, func(t *testing.T, object string) dq.Source { return datafile.JSONLines(saved(t, object)) })...))
}
