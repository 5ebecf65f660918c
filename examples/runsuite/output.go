package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/render"
	"github.com/assay/assay/history"
)

// outputs is standard output, and then the files of -out.
type outputs []*output

// openOutputs empties the files at once, so that a failure cannot leave the report of an earlier run in them.
func (j *job) openOutputs() (outputs, error) {
	all := outputs{{w: j.stdout, format: j.format}}
	taken := []string{j.file}
	for _, url := range append(slices.Collect(maps.Values(j.sources)), j.db, j.history) {
		_, path, _ := strings.Cut(url, ":")
		path, _, _ = strings.Cut(path, "?")
		taken = append(taken, path)
	}
	for _, out := range j.outFiles {
		if slices.ContainsFunc(taken, func(path string) bool { return isSameFile(path, out.path) }) {
			return all, fmt.Errorf("-out would overwrite %s, which another argument names too", out.path)
		}
		file, err := os.Create(out.path)
		if err != nil {
			return all, fmt.Errorf("-out: %w", err)
		}
		all = append(all, &output{w: file, format: out.format, file: file})
		taken = append(taken, out.path)
	}
	return all, nil
}

func (all outputs) report(r *dq.Report) {
	for _, o := range all {
		o.report(r)
	}
}

func (all outputs) finish(ctx context.Context, charts history.Store) error {
	var errs []error
	for _, o := range all {
		errs = append(errs, o.finish(ctx, charts))
		if o.file != nil {
			errs = append(errs, o.file.Close())
		}
	}
	return errors.Join(errs...)
}

// output writes text and JSON as each run ends, and the other formats as one document at the end.
type output struct {
	w      io.Writer
	format string
	file   *os.File // nil for standard output

	held    []*dq.Report
	printed bool
	err     error // from the first write that failed
}

func (o *output) report(r *dq.Report) {
	switch {
	case r == nil:
	case o.format == "text":
		o.paragraph(r.String())
	case o.format == "json":
		o.err = cmp.Or(o.err, json.NewEncoder(o.w).Encode(r))
	default:
		o.held = append(o.held, r)
	}
}

func (o *output) plan(suite dq.Suite, p *dq.Plan, l dq.Language) {
	switch name := cmp.Or(suite.Name, suite.Table); {
	case p == nil:
	case o.format == "json":
		line := map[string]any{"suite": name, "statements": p.Merged, "notes": append([]string{}, p.Notes...)}
		o.err = cmp.Or(o.err, json.NewEncoder(o.w).Encode(line))
	default:
		o.paragraph(fmt.Sprintf("-- %s %q\n%s", pick(l, "suite", "规则集"), name, p))
	}
}

func (o *output) paragraph(text string) {
	if o.printed {
		text = "\n" + text
	}
	_, err := fmt.Fprintln(o.w, text)
	o.printed = true
	o.err = cmp.Or(o.err, err)
}

func (o *output) finish(ctx context.Context, charts history.Store) error {
	switch {
	case len(o.held) == 0:
		return o.err
	case o.format == "markdown":
		return render.Markdown(o.w, o.held...)
	case o.format == "junit":
		return render.JUnit(o.w, o.held...)
	}
	return render.HTML(ctx, o.w, render.HTMLOptions{History: charts}, o.held...)
}
