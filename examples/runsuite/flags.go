package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
)

const usage = `usage: runsuite -db URL [FLAG]... FILE
`

var formats = []string{"text", "json", "markdown", "html", "junit"}

// flags is the command line.
type flags struct {
	file      string
	selection dq.Selection

	db, history  string
	sources      map[string]string // URLs by source name
	params       map[string]any
	at, from, to string
	trigger      string

	runTimeout, ruleTimeout time.Duration

	format     string
	outFiles   []outFile
	language   dq.Language // empty if it is not given
	diagnose   bool
	rows       dq.RowOptions
	quarantine string
	webhook    string

	explain, validate bool
	annotate          string
}

type outFile struct{ format, path string }

// onlyValidates reports whether the suites are checked for mistakes, and not run.
func (f flags) onlyValidates() bool { return f.validate || f.annotate != "" }

// parseFlags parses the arguments, and prints any mistake in them to stderr.
func parseFlags(args []string, stderr io.Writer) (flags, error) {
	f := flags{sources: map[string]string{}, params: map[string]any{}}
	set := flag.NewFlagSet("runsuite", flag.ContinueOnError)
	set.SetOutput(stderr)
	set.Usage = func() {
		_, _ = fmt.Fprint(stderr, usage)
		set.PrintDefaults()
	}
	set.StringVar(&f.db, "db", "", "the `URL` of the data: "+urlForms)
	set.Func("source", "another database, as `NAME=URL`", named(func(name, url string) { f.sources[name] = url }))
	set.StringVar(&f.history, "history", "", "the `URL` of the history, whose tables are created or migrated")
	setParam := func(name, value string) { f.params[name] = paramValue(value) }
	set.Func("param", "a parameter, as `NAME=VALUE`", named(setParam))
	set.Func("at", "a `TIME` in the period to check; by default the last complete one", nonEmpty(&f.at))
	set.Func("from", "a `TIME` in the first period of a range", nonEmpty(&f.from))
	set.Func("to", "a `TIME` in the last period of a range", nonEmpty(&f.to))
	set.StringVar(&f.trigger, "trigger", "manual", "the reason for the run: manual, scheduled or trial")
	set.StringVar(&f.format, "format", "text", "the output format: text, json, markdown, html or junit")
	set.Func("out", "also write the reports to a file, as `FORMAT=PATH`", named(func(format, path string) {
		f.outFiles = append(f.outFiles, outFile{strings.ToLower(format), path})
	}))
	set.Func("suite", "run only the suites with this `NAME` or with a -tag", appendTo(&f.selection.Names))
	set.Func("tag", "run only the suites with this `TAG` or with a name in -suite", appendTo(&f.selection.Tags))
	set.DurationVar(&f.runTimeout, "run-timeout", 0, "the time limit of each suite, such as 10m")
	set.DurationVar(&f.ruleTimeout, "rule-timeout", 0, "the time limit of each statement, such as 30s")
	set.IntVar(&f.rows.Limit, "rows", 0, "show up to `N` failing rows of each rule")
	set.Func("mask", "hide the values of these `COLUMNS`, separated by commas", func(list string) error {
		for column := range strings.SplitSeq(strings.ReplaceAll(list, "，", ","), ",") {
			f.rows.Mask = append(f.rows.Mask, strings.TrimSpace(column))
		}
		return nil
	})
	set.Func("quarantine", "save all failing rows as CSV files in a `FOLDER`", nonEmpty(&f.quarantine))
	set.Func("webhook", "post alerts to a `URL`, signed with the secret in $"+webhookSecret, nonEmpty(&f.webhook))
	set.BoolVar(&f.validate, "validate", false, "only look for mistakes in FILE; with -db, also against the database")
	set.BoolVar(&f.diagnose, "diagnose", false, "say why each result did not pass")
	set.BoolVar(&f.explain, "explain", false, "print the SQL and run nothing")
	set.Func("annotate", "validate a workbook, and mark its mistakes in a `COPY`", nonEmpty(&f.annotate))
	set.Func("language", "the `LANGUAGE` of reports and mistakes: en or zh", f.setLanguage)

	var files []string
	for len(args) > 0 { // flags may follow the file too
		if err := set.Parse(args); err != nil {
			return f, err
		}
		args = set.Args()
		if len(args) > 0 {
			files = append(files, args[0])
			f.file = args[0]
			args = args[1:]
		}
	}
	f.trigger = strings.ToLower(f.trigger)
	f.format = strings.ToLower(f.format)
	err := f.check(len(files))
	if err != nil {
		_, _ = fmt.Fprintf(stderr, "%v\n%s", err, usage)
	}
	return f, err
}

func (f flags) check(files int) error {
	switch {
	case files != 1:
		return errors.New("give one file, or one directory of them")
	case f.db == "" && !f.onlyValidates():
		return errors.New("give the database with -db")
	case (f.from == "") != (f.to == ""):
		return errors.New("give -from and -to together")
	case f.at != "" && f.from != "":
		return errors.New("give either -at, or -from and -to")
	case !slices.Contains([]string{"manual", "scheduled", "trial"}, f.trigger):
		return fmt.Errorf("there is no trigger %q", f.trigger)
	case f.explain && f.onlyValidates():
		return errors.New("give either -explain, or -validate or -annotate")
	case len(f.outFiles) > 0 && (f.explain || f.onlyValidates()):
		return errors.New("-out needs a run, so it does not work with -explain, -validate or -annotate")
	}
	for _, out := range append([]outFile{{format: f.format}}, f.outFiles...) {
		if !slices.Contains(formats, out.format) {
			return fmt.Errorf("there is no format %q", out.format)
		}
	}
	return nil
}

// setLanguage also takes a locale, such as zh-CN.
func (f *flags) setLanguage(text string) error {
	base, _ := language.Make(text).Base()
	f.language = dq.Language(base.String())
	if _, err := language.Parse(text); err != nil || (f.language != dq.English && f.language != dq.Chinese) {
		return errors.New("use en or zh")
	}
	return nil
}

func appendTo(list *[]string) func(string) error {
	return func(text string) error {
		*list = append(*list, text)
		return nil
	}
}

// pick is for the few messages of this program that appear next to reports and mistakes.
func pick(l dq.Language, english, chinese string) string {
	if l == dq.Chinese {
		return chinese
	}
	return english
}

// nonEmpty rejects an empty value, so that an unset shell variable does not silently select the default.
func nonEmpty(to *string) func(string) error {
	return func(text string) error {
		*to = text
		if text == "" {
			return errors.New("it is empty")
		}
		return nil
	}
}

func named(set func(name, value string)) func(string) error {
	return func(text string) error {
		name, value, ok := strings.Cut(text, "=")
		if !ok || name == "" || strings.Contains(name, "://") {
			return errors.New("start it with a name and =")
		}
		set(name, value)
		return nil
	}
}

// paramValue returns a number only if the conversion loses nothing, so 007 and 1.10 stay text.
func paramValue(text string) any {
	if number, err := expect.TypeNumber.Parse(text); err == nil && number.String() == text {
		return number
	}
	return text
}
