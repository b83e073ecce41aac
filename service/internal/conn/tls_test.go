package conn

import (
	"net/url"
	"os"
	"strings"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service/fault"
)

func TestTLSMistakesAreNamed(t *testing.T) {
	t.Parallel()
	base, query, _ := strings.Cut(redistest.StartTLS(t, redistest.Alone).URL, "?")
	with := func(changes ...string) string {
		options, err := url.ParseQuery(query)
		must(t, err)
		for i := 0; i < len(changes); i += 2 {
			options.Set(changes[i], changes[i+1])
		}
		return base + "?" + options.Encode()
	}
	open(t, with("tls_server_name", redistest.ServerName))
	open(t, with("tls_ca", "", "skip_verify", "true"))
	wantRefused(t, with("tls_ca", ""), fault.Unavailable, "?tls_ca=FILE")
	wantRefused(t, with("tls_server_name", "other.test"), fault.Unavailable, "is not for other.test")
	wantRefused(t, with("tls_cert", "", "tls_key", ""), fault.Unavailable, "cannot reach Redis")
	wantRefused(t, with("tls_ca", t.TempDir()+"/"+secret), fault.InvalidInput, "tls_ca that cannot be read: no such file")
	wantRefused(t, with("tls_ca", os.DevNull), fault.InvalidInput, "holds no certificate")
	wantRefused(t, with("tls_key", ""), fault.InvalidInput, "a pair of PEM files")
	wantRefused(t, strings.Replace(with(), "rediss", "redis", 1), fault.InvalidInput, "must start with rediss")
}
