package main

import (
	"context"
	"html"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var titles = regexp.MustCompile(`(?m)^(2 suites|Bad data|Recovered|Could not).*`)

func TestDigestOpensAnAlertAndALaterOneClosesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Hour)
		defer cancel()
		require.NoError(t, run(ctx, &out, ":memory:", false, nil))
		assert.Equal(t, []string{
			"2 suites: BLOCKED (1 blocked, 1 warned, 0 passed)", "Bad data: customer", "Bad data: emails (weak)",
			"2 suites: WARNED (0 blocked, 1 warned, 1 passed)", "Recovered: customer",
		}, titles.FindAllString(out.String(), -1))
	})
}

func TestRestartRepeatsNoAlert(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "history.db")
		var first, second strings.Builder
		require.NoError(t, run(t.Context(), &first, file, true, nil))
		require.NoError(t, run(t.Context(), &second, file, true, nil))
		assert.Contains(t, first.String(), "Bad data: customer")
		assert.Empty(t, second.String())
	})
}

// digests receives each digest that the service prints.
type digests chan string

func (d digests) Write(text []byte) (int, error) {
	d <- string(text)
	return len(text), nil
}

func TestTheSiteServesTheOverviewAListAndAPastRun(t *testing.T) {
	site, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	ctx, stop := context.WithCancel(t.Context())
	printed, ended := make(digests, 10), make(chan error, 1)
	go func() { ended <- run(ctx, printed, ":memory:", false, site) }()
	select {
	case <-printed:
	case err := <-ended:
		t.Fatal(err)
	}
	get := func(path string, status int) string {
		response, err := http.Get("http://" + site.Addr().String() + html.UnescapeString(path))
		require.NoError(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		require.Equal(t, status, response.StatusCode, "%s", body)
		return string(body)
	}
	link := func(page, pattern string) string {
		found := regexp.MustCompile(pattern).FindStringSubmatch(page)
		require.NotNil(t, found, pattern)
		return found[1]
	}
	overview := get("/", http.StatusOK)
	assert.Equal(t, "60%", link(overview, `<b>([^<]+)</b> pass rate`))
	assert.Equal(t, "https://wiki.example.com/unknown-customers", link(get(link(overview, `href="(/runs/\w+)"`), http.StatusOK), `Runbook: <a href="([^"]+)"`))

	first := get("/results?suite=orders", http.StatusOK)
	assert.Equal(t, "21", link(first, `<h1>(\d+) results`))
	assert.Equal(t, 1, strings.Count(get(link(first, `rel="next" href="([^"]+)"`), http.StatusOK), "/runs/"))
	get("/runs/unknown", http.StatusNotFound)
	get("/results?cursor=2", http.StatusBadRequest)
	stop()
	require.NoError(t, <-ended)
}
