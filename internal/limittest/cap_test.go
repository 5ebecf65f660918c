//go:build limits && linux

// Package limittest tries each limit on input at its bound, just past it and far past it. Each try has a process of
// its own, with a cap on its memory. Run it with .ci/limits.
package limittest

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	kib = 1 << 10
	mib = 1 << 20
	gib = 1 << 30

	// inChild is set in the environment of a process that makes one try.
	inChild = "ASSAY_LIMITS_CHILD"
)

// limit is one limit, with one shape of input.
type limit struct {
	name string
	// The sizes to try; 0 leaves one out. The input must be accepted at the first, and refused at the others.
	at, past, far int
	says          string // a part of the refusal
	// try gives the library an input of size n. It returns the refusal, or else checks the answer.
	try func(t *testing.T, n int) error
	cap uint64 // in bytes, if the manual says that the input needs more than 1 GiB
}

func tryAll(t *testing.T, limits []limit) {
	for _, l := range limits {
		for i, n := range []int{l.at, l.past, l.far} {
			if n == 0 {
				continue
			}
			t.Run(l.name+"/"+[]string{"at", "past", "far"}[i], func(t *testing.T) {
				capped(t, cmp.Or(l.cap, gib), func() {
					if err := l.try(t, n); i == 0 {
						require.NoError(t, err)
					} else {
						require.ErrorContains(t, err, l.says)
					}
				})
			})
		}
	}
}

// capped runs the current test again in a new process, which calls do under a cap on its memory.
func capped(t *testing.T, bytes uint64, do func()) {
	if os.Getenv(inChild) != "" {
		setCap(t, bytes)
		do()
		return
	}
	start := time.Now()
	output, peak, err := rerun(t)
	fmt.Printf("%-64s %6.1f s %6d MB\n", t.Name(), time.Since(start).Seconds(), peak/1e6)
	require.NoError(t, err, "%.1500s", output)
	// The kernel lets the one allocation through that crosses the cap, and refuses only the next.
	assert.Less(t, peak, bytes)
}

func setCap(t *testing.T, bytes uint64) {
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: bytes, Max: bytes}))
}

// rerun returns the output of the new process, and its peak resident memory in bytes.
func rerun(t *testing.T) (output string, peak uint64, err error) {
	only := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+only, "-test.timeout=2m")
	child.Env = append(os.Environ(), inChild+"=1", "GOGC=", "GOMEMLIMIT=", "TMPDIR="+t.TempDir())
	text, err := child.CombinedOutput()
	require.NotNil(t, child.ProcessState, err)
	return string(text), uint64(child.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * kib, err
}

func TestTheCapStopsAProgram(t *testing.T) {
	if os.Getenv(inChild) == "" {
		output, _, err := rerun(t)
		require.Error(t, err)
		assert.Regexp(t, "out of memory|cannot allocate memory", output)
		return
	}
	setCap(t, gib)
	held := make([][]byte, 20)
	for i := range held {
		held[i] = make([]byte, 64*mib)
	}
	runtime.KeepAlive(held)
}

// numbered joins the texts that a format gives for the numbers from 0 to n-1.
func numbered(n int, format, separator string) string {
	var text strings.Builder
	for i := range n {
		if i > 0 {
			text.WriteString(separator)
		}
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// filled returns exactly n bytes: as many items as fit between a start and an end, and then spaces.
func filled(n int, start, item, end string) string {
	room := n - len(start) - len(end)
	return start + strings.Repeat(item, room/len(item)) + strings.Repeat(" ", room%len(item)) + end
}

func nested(n int, opening, inner, closing string) string {
	return strings.Repeat(opening, n) + inner + strings.Repeat(closing, n)
}
