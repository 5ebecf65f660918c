package main

import (
	"bytes"
	_ "embed" // for the page of results
	"errors"
	"html/template"
	"io"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/render"
	"github.com/assay/assay/history"
)

//go:embed results.html
var resultsPage string

// newSite serves the overview, a paged list of results, and each past run.
func newSite(store history.Store) http.Handler {
	options := render.HTMLOptions{History: store, RunURL: "/runs/{id}"}
	results := template.Must(template.New("").Parse(resultsPage))

	site := http.NewServeMux()
	site.Handle("GET /{$}", page(func(w io.Writer, r *http.Request) error {
		return render.Overview(r.Context(), w, options, filterOf(r.URL.Query()))
	}))
	site.Handle("GET /runs/{id}", page(func(w io.Writer, r *http.Request) error {
		report, err := dq.FindReport(r.Context(), store, r.PathValue("id"))
		if err != nil {
			return err
		}
		return render.HTML(r.Context(), w, options, report)
	}))
	site.Handle("GET /results", page(func(w io.Writer, r *http.Request) error {
		query := r.URL.Query()
		wanted := history.Page{Cursor: query.Get("cursor"), Size: 20}
		list, err := history.ListResults(r.Context(), store, filterOf(query), wanted)
		if err != nil {
			return err
		}
		query.Set("cursor", list.Next)
		return results.Execute(w, map[string]any{"List": list, "Next": "/results?" + query.Encode()})
	}))
	return site
}

func filterOf(query url.Values) history.Filter {
	return history.Filter{
		Suites: query["suite"], Statuses: query["status"], Owner: query.Get("owner"), Tag: query.Get("tag"),
		Rule: query.Get("rule"), Column: query.Get("column"), FromDay: query.Get("from"), ToDay: query.Get("to"),
	}
}

// page sends either the whole page or an error.
type page func(io.Writer, *http.Request) error

func (write page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var body bytes.Buffer
	switch err := write(&body, r); {
	case errors.Is(err, history.ErrNoRun):
		http.Error(w, err.Error(), http.StatusNotFound)
	case errors.Is(err, history.ErrInvalidQuery):
		http.Error(w, err.Error(), http.StatusBadRequest)
	case err != nil:
		slog.Error("making a page", "path", r.URL.Path, "error", err)
		http.Error(w, "the history could not be read", http.StatusInternalServerError)
	default:
		_, _ = body.WriteTo(w) // The browser may have gone.
	}
}
