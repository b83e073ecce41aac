package redistest

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/Shopify/toxiproxy/v2/toxics"
	"github.com/rs/zerolog"
)

// Proxy is a network between a client and a single server, which a test can break.
type Proxy struct {
	// URL is in the form that --redis takes.
	URL string

	proxy *toxiproxy.Proxy
	// marker picks the command whose reply is lost, and sent says that it has passed.
	marker atomic.Pointer[string]
	sent   atomic.Bool
	// allowed is how many more bytes reach Redis.
	allowed atomic.Int64
}

// Proxy starts a proxy on loopback, in this process.
func (r *Redis) Proxy(t testing.TB) *Proxy {
	t.Helper()
	server := toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop())
	p := &Proxy{proxy: toxiproxy.NewProxy(server, "redis", "127.0.0.1:0", r.shards[0].master.Addr())}
	p.allowed.Store(math.MaxInt64)
	for stream, pass := range map[string]func([]byte) ([]byte, bool){"upstream": p.passCommand, "downstream": p.passReply} {
		added, err := p.proxy.Toxics.AddToxicJson(strings.NewReader(fmt.Sprintf(`{"type":"gate","stream":%q}`, stream)))
		must(t, err)
		added.Toxic.(*gate).pass = pass
	}
	must(t, p.proxy.Start())
	t.Cleanup(p.proxy.Stop)
	p.URL = "redis://" + p.proxy.Listen
	return p
}

// LoseReplyTo lets the next command that contains marker reach Redis, and breaks the
// connection in place of the next reply. No other command may be under way then.
func (p *Proxy) LoseReplyTo(marker string) { p.marker.Store(&marker) }

// Cut closes every connection, and refuses new ones.
func (p *Proxy) Cut() { p.proxy.Stop() }

// StallAfter lets so many more bytes reach Redis and swallows the rest, with the connections left open.
func (p *Proxy) StallAfter(bytes int64) { p.allowed.Store(bytes) }

// Stalled reports whether anything has been swallowed.
func (p *Proxy) Stalled() bool { return p.allowed.Load() < 0 }

// Mend takes new connections after Cut or StallAfter, and closes the old ones.
func (p *Proxy) Mend(t testing.TB) {
	t.Helper()
	p.Cut()
	p.allowed.Store(math.MaxInt64)
	// A process that another test is starting holds a copy of the old listener for a moment.
	Await(t, "the proxy's port to be free", func() bool { return p.proxy.Start() == nil })
}

func (p *Proxy) passCommand(data []byte) ([]byte, bool) {
	if marker := p.marker.Load(); marker != nil && bytes.Contains(data, []byte(*marker)) {
		p.marker.Store(nil)
		p.sent.Store(true)
	}
	size := int64(len(data))
	left := p.allowed.Add(-size) + size
	return data[:max(0, min(size, left))], true
}

func (p *Proxy) passReply(data []byte) ([]byte, bool) { return data, !p.sent.Swap(false) }

// gate is a toxic that asks what passes of some data, and whether the connection stays open.
type gate struct{ pass func([]byte) ([]byte, bool) }

func init() { toxics.Register("gate", new(gate)) }

func (g *gate) Pipe(stub *toxics.ToxicStub) {
	for {
		select {
		case <-stub.Interrupt:
			return
		case chunk := <-stub.Input:
			open := chunk != nil
			if open {
				chunk.Data, open = g.pass(chunk.Data)
			}
			if !open {
				stub.Close()
				return
			}
			stub.Output <- chunk
		}
	}
}
