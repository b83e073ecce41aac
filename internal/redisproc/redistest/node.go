package redistest

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"rollcall/internal/redisproc"
)

// Node is one server, and a client of it.
type Node struct {
	*redis.Client

	process *redisproc.Process
}

func (r *Redis) startNode(t testing.TB, args ...string) *Node {
	t.Helper()
	defaults := []string{"--repl-diskless-sync-delay", "0"}
	if r.kvrocks() {
		defaults = kvrocksArgs
	}
	process, err := redisproc.StartProcess(t.Context(), redisproc.Options{
		Program: r.program,
		Args:    slices.Concat(defaults, r.certs.args(), args),
		TCP:     true, Cluster: r.shape == Clustered, TLS: r.certs != nil,
	})
	must(t, err)
	_, addr, _ := strings.Cut(process.URL(), "://")
	node := &Node{redis.NewClient(&redis.Options{Addr: addr, ReadTimeout: patience, TLSConfig: r.certs.client()}), process}
	t.Cleanup(func() {
		_ = node.Close()
		process.Kill() // a master would wait for its replica, and a stalled server for ever
		if err := process.Stop(); err != nil {
			t.Errorf("redistest: %v", err)
		}
	})
	return node
}

// Addr is the server's host and port.
func (n *Node) Addr() string { return n.Options().Addr }

func (n *Node) port() string { return strings.TrimPrefix(n.Addr(), "127.0.0.1:") }

// Kill crashes the server.
func (n *Node) Kill() { n.process.Kill() }

// Restart starts a killed server again. It has what its append-only file holds, if it has one.
func (n *Node) Restart(t testing.TB) {
	t.Helper()
	Await(t, "the port to be free", func() bool {
		err := n.process.Restart(t.Context())
		if err != nil && !strings.Contains(err.Error(), "Address already in use") {
			must(t, err)
		}
		return err == nil
	})
	Await(t, "the server to answer", func() bool { return n.Ping(t.Context()).Err() == nil })
}

// Signal sends the server a signal, such as SIGSTOP to stall it.
func (n *Node) Signal(t testing.TB, signal os.Signal) {
	t.Helper()
	must(t, n.process.Signal(signal))
}

func (n *Node) replication(t testing.TB, field string) string {
	return n.InfoMap(t.Context(), "replication").Item("Replication", field)
}

func (n *Node) offset(t testing.TB) int64 {
	offset, _ := strconv.ParseInt(n.replication(t, "master_repl_offset"), 10, 64)
	return offset
}
