package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
)

const usage = `usage: runsuite -db URL [-source NAME=URL]... [-history URL] [-param NAME=VALUE]...
    [-at TIME | -from TIME -to TIME] [-trigger manual|scheduled|trial]
    [-format text|json|markdown|html|junit] [-diagnose] [-explain] [-annotate COPY] [-language en|zh] FILE
`

// flags is the command line.
type flags struct {
	db, history  string
	sources      map[string]string // URLs by source name
	params       map[string]any
	at, from, to string
	trigger      string
	format       string
	diagnose     bool
	explain      bool
	annotate     string
	language     dq.Language // empty if it is not given
	file         string
}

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
	set.BoolVar(&f.diagnose, "diagnose", false, "say why each result did not pass")
	set.BoolVar(&f.explain, "explain", false, "print the SQL and run nothing")
	set.StringVar(&f.annotate, "annotate", "", "only validate a workbook, and mark its mistakes in a `COPY`")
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
	case f.db == "":
		return errors.New("give the database with -db")
	case (f.from == "") != (f.to == ""):
		return errors.New("give -from and -to together")
	case f.at != "" && f.from != "":
		return errors.New("give either -at, or -from and -to")
	case !slices.Contains([]string{"manual", "scheduled", "trial"}, f.trigger):
		return fmt.Errorf("there is no trigger %q", f.trigger)
	case !slices.Contains([]string{"text", "json", "markdown", "html", "junit"}, f.format):
		return fmt.Errorf("there is no format %q", f.format)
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

// nonEmpty rejects an empty time, so that an unset shell variable does not select the last complete period.
func nonEmpty(to *string) func(string) error {
	return func(text string) error {
		*to = text
		if text == "" {
			return errors.New("the time is empty")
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
