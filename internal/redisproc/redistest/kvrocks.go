package redistest

import (
	"testing"

	"rollcall/internal/redisproc"
)

// kvrocksArgs keep a server small, since many run at once.
var kvrocksArgs = []string{"--workers", "2", "--rocksdb.write_buffer_size", "8", "--rocksdb.wal_ttl_seconds", "0", "--rocksdb.wal_size_limit_mb", "0"}

// Kvrocks starts the kvrocks that is on PATH, whichever program the other tests run.
func Kvrocks(t testing.TB, args ...string) *Redis {
	t.Helper()
	return (&Redis{program: "kvrocks", shape: Alone, args: args}).start(t)
}

func (r *Redis) kvrocks() bool { return redisproc.IsKvrocks(r.program) }

// needRedis ends a test that is about what Kvrocks does not have.
func (r *Redis) needRedis(t testing.TB) {
	t.Helper()
	if r.kvrocks() {
		t.Skip("Kvrocks lacks Redis's settings, users and shapes")
	}
}
