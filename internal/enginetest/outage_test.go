package enginetest_test

import (
	"database/sql"
	"io"
	"net"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/internal/enginetest"
)

// outageProxy stands before a server, and can look to its clients as if that were restarting.
type outageProxy struct {
	pool      func() *sql.DB // opens another through the proxy
	mu        sync.Mutex
	downUntil time.Time
	clients   map[net.Conn]bool
}

func newOutageProxy(t *testing.T, db enginetest.Database) *outageProxy {
	address, err := url.Parse(db.DSN)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	server := address.Host
	address.Host = listener.Addr().String()

	p := &outageProxy{clients: map[net.Conn]bool{}, pool: func() *sql.DB {
		pool, err := sql.Open(db.Driver, address.String())
		require.NoError(t, err)
		t.Cleanup(func() { _ = pool.Close() })
		return pool
	}}
	var serving sync.WaitGroup
	serving.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			serving.Go(func() { p.relay(client, server) })
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		p.restart(time.Hour)
		serving.Wait()
	})
	return p
}

func (p *outageProxy) relay(client net.Conn, address string) {
	defer client.Close()
	p.mu.Lock()
	down := time.Now().Before(p.downUntil)
	p.clients[client] = true
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.clients, client)
	}()
	if down {
		return
	}
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	var both sync.WaitGroup
	for from, to := range map[net.Conn]net.Conn{client: server, server: client} {
		both.Go(func() {
			defer to.Close()
			_, _ = io.Copy(to, from)
		})
	}
	both.Wait()
}

// restart drops every connection, and hangs up on new ones for a while.
func (p *outageProxy) restart(takes time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.downUntil = time.Now().Add(takes)
	for client := range p.clients {
		_ = client.Close()
	}
}

func (p *outageProxy) connections() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.clients)
}
