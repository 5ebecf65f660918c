package prestohttp_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/examples/prestohttp"
)

// The tests on a real server are in internal/enginetest.
func TestAPageThatCannotBeReadIsAnError(t *testing.T) {
	const list = `"columns": [{"name": "a", "type": "array(bigint)", "typeSignature": {"rawType": "array",
		"typeArguments": [{"rawType": "bigint"}], "arguments": [{"kind": "TYPE_SIGNATURE", "value": {}}]}}]`
	for page, want := range map[string]string{
		`{` + list + `, "data": [["[1]"]`:      "unexpected EOF",
		`{` + list + `, "data": [["[1"]]}`:     "unexpected EOF",
		`{` + list + `, "data": [[1]]}`:        "the shape of its type",
		`{` + list + `, "data": [["[1]", 2]]}`: "the shape of its type",
		`{"columns": [{"typeSignature": {"rawType": "mood", "arguments": [{"kind": "ENUM"}]}}]}`:               "unknown kind ENUM",
		`{` + list + `, "data": [["[1]"]], "warnings": [{"warningCode": {"name": "PARTIAL_RESULT_WARNING"}}]}`: "every row",
		`{"warnings": [{"warningCode": {"name": "PARTITION_NOT_READABLE"}}]}`:                                  "every row",
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, page)
		}))
		db, err := prestohttp.Open(server.URL)
		require.NoError(t, err)
		var value any
		assert.ErrorContains(t, db.QueryRowContext(t.Context(), "SELECT a").Scan(&value), want, page)
		require.NoError(t, db.Close())
		server.Close()
	}
}

func TestABadAddressDoesNotShowItsPassword(t *testing.T) {
	_, err := prestohttp.Open("https://etl:se%cret@127.0.0.1:8080")
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "cret")
}
