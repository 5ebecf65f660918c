package main

import (
	"fmt"
	"io"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/mattn/go-isatty"

	"github.com/assay/assay/dq"
)

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && isatty.IsTerminal(f.Fd()) && os.Getenv("TERM") != "dumb"
}

// progress keeps one line of a terminal up to date, and clears it when the run ends.
func progress(terminal io.Writer) dq.Observer {
	const wipe, width = "\r\x1b[K", 20
	return dq.ObserverFunc(func(e dq.Event) {
		line := ""
		if e.Kind != dq.EventRunFinished {
			filled := width * e.Done / max(e.Total, 1)
			bar := strings.Repeat("#", filled)
			line = fmt.Sprintf("[%-*s] %d/%d rules of %.24q", width, bar, e.Done, e.Total, e.Suite)
		}
		if e.Kind == dq.EventProgress {
			line += fmt.Sprintf(", %d rows", e.RowsRead)
		}
		_, _ = io.WriteString(terminal, wipe+line)
	})
}

var passwordText = regexp.MustCompile(`(?i)(?:://[^:/]*:(.+)@)|(?:password|passwd|pwd|secret|token)=([^&]+)`)

// hidePasswords returns a writer that masks every password in the arguments. Drivers and the flag
// package repeat their input in their errors.
func hidePasswords(w io.Writer, args []string) io.Writer {
	var passwords []string
	for _, arg := range args {
		for _, m := range passwordText.FindAllStringSubmatch(arg, -1) {
			typed := m[1] + m[2]
			quoted := fmt.Sprintf("%q", typed)
			passwords = append(passwords, typed, quoted[1:len(quoted)-1])
			if plain, err := url.PathUnescape(typed); err == nil {
				passwords = append(passwords, plain)
			}
		}
	}
	slices.SortFunc(passwords, func(a, b string) int { return len(b) - len(a) }) // one may be a prefix of another
	var pairs []string
	for _, password := range passwords {
		pairs = append(pairs, password, "***")
	}
	return replacing{w, strings.NewReplacer(pairs...)}
}

type replacing struct {
	w        io.Writer
	replacer *strings.Replacer
}

func (r replacing) Write(message []byte) (int, error) {
	_, err := io.WriteString(r.w, r.replacer.Replace(string(message)))
	return len(message), err
}
