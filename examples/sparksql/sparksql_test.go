package sparksql_test

import (
	"context"
	"io"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/examples/sparksql"
)

// The tests against a real Spark are in internal/enginetest.

func TestOpenRefusesAMalformedAddress(t *testing.T) {
	for _, address := range []string{
		"",
		"127.0.0.1:10000",
		"http://user:secret@127.0.0.1",
		"spark://user:secret@",
		"spark://user:secret@127.0.0.1:70000",
		"spark://user:secret%zz@127.0.0.1",
		"spark://user:secret@127.0.0.1?a=%zz",
	} {
		_, err := sparksql.Open(address)
		require.ErrorContains(t, err, "must look like spark://", address)
		assert.NotContains(t, err.Error(), "secret")
	}
}

func TestConnectingEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := pingServer(ctx, t, func(client net.Conn) {
		cancel()
		_, _ = io.Copy(io.Discard, client)
	})
	require.ErrorIs(t, err, context.Canceled)
}

func TestServerThatHangsUpIsAnError(t *testing.T) {
	err := pingServer(t.Context(), t, func(net.Conn) {})
	require.ErrorContains(t, err, "sparksql: opening a session")
	assert.NotContains(t, err.Error(), "secret")
}

// pingServer pings a server that handles its one client by calling serve.
func pingServer(ctx context.Context, t *testing.T, serve func(net.Conn)) error {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	go func() {
		if client, err := listener.Accept(); err == nil {
			defer client.Close()
			serve(client)
		}
	}()
	db, err := sparksql.Open("spark://user:secret@" + listener.Addr().String())
	require.NoError(t, err)
	defer db.Close()
	return db.PingContext(ctx)
}
