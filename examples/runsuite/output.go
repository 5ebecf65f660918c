package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/render"
	"github.com/assay/assay/history"
)

// output writes text and JSON as each run ends, and the other formats as one document at the end.
type output struct {
	w       io.Writer
	format  string
	history history.Store // for charts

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

func (o *output) plan(suite dq.Suite, p *dq.Plan) {
	switch name := cmp.Or(suite.Name, suite.Table); {
	case p == nil:
	case o.format == "json":
		line := map[string]any{"suite": name, "statements": p.Merged, "notes": append([]string{}, p.Notes...)}
		o.err = cmp.Or(o.err, json.NewEncoder(o.w).Encode(line))
	default:
		o.paragraph(fmt.Sprintf("-- suite %q\n%s", name, p))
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

func (o *output) finish(ctx context.Context) error {
	switch {
	case len(o.held) == 0:
		return o.err
	case o.format == "markdown":
		return render.Markdown(o.w, o.held...)
	case o.format == "junit":
		return render.JUnit(o.w, o.held...)
	}
	return render.HTML(ctx, o.w, render.HTMLOptions{History: o.history}, o.held...)
}
