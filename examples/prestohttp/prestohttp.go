// Package prestohttp lets trino-go-client talk to Presto. Copy it into your program.
//
// The two protocols differ in the names of their headers, in how they describe the types of columns, and in how they
// send arrays, maps and rows. A [Transport] translates those. It also makes a query fail if Presto warns that it read
// only some of the rows. Statements with parameters are not tested.
package prestohttp

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/trinodb/trino-go-client/trino"
)

// Open returns a pool for a data source name of trino-go-client, such as
//
//	http://user@host:8080?catalog=hive&schema=sales
//
// Like [sql.Open], it does not connect yet. For certificates of your own, give trino.NewConnector a client with a
// [Transport] instead.
func Open(dsn string) (*sql.DB, error) {
	config, err := trino.ParseDSN(dsn)
	if err != nil { // The parser's error could repeat the password.
		return nil, errors.New("prestohttp: the address must look like http://user@host:port?catalog=name")
	}
	config.HTTPClient = &http.Client{Transport: Transport{Base: http.DefaultTransport}}
	connector, err := trino.NewConnector(config)
	if err != nil {
		return nil, fmt.Errorf("prestohttp: %w", err)
	}
	return sql.OpenDB(connector), nil
}

// Transport turns Trino's requests into Presto's, and Presto's responses into Trino's.
type Transport struct {
	Base http.RoundTripper // sends the requests
}

// RoundTrip implements [http.RoundTripper].
func (t Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header = renamed(request.Header, "X-Trino-", "X-Presto-")
	response, err := t.Base.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	response.Header = renamed(response.Header, "X-Presto-", "X-Trino-")
	if response.StatusCode != http.StatusOK || !strings.Contains(request.URL.Path, "/v1/statement") {
		return response, nil
	}
	defer response.Body.Close()
	page, err := translatePage(response.Body)
	if err != nil {
		return nil, fmt.Errorf("prestohttp: reading a result: %w", err)
	}
	response.Body = io.NopCloser(bytes.NewReader(page))
	response.ContentLength = int64(len(page))
	response.Header.Del("Content-Length")
	return response, nil
}

func renamed(header http.Header, from, to string) http.Header {
	result := make(http.Header, len(header))
	for name, values := range header {
		if rest, found := strings.CutPrefix(name, from); found {
			name = to + rest
		}
		result[name] = values
	}
	return result
}
