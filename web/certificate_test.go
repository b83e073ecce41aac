package web_test

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/labstack/echo/v4"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service/account"
	"rollcall/web"
)

// pemFiles is what the files of an authority, of a certificate and of its key hold.
type pemFiles struct{ ca, cert, key []byte }

func issueCertificate(t *testing.T) pemFiles {
	ca, cert, key := redistest.Certificates(t)
	read := func(path string) []byte {
		content, err := os.ReadFile(path)
		must(t, err)
		return content
	}
	return pemFiles{read(ca), read(cert), read(key)}
}

// mount swaps a link to a new folder, as Kubernetes does, and returns the paths that lead through the link.
func (p pemFiles) mount(t *testing.T, dir string) (cert, key string) {
	version, link := t.TempDir(), filepath.Join(dir, "live")
	must(t, os.WriteFile(filepath.Join(version, "cert.pem"), p.cert, 0o600))
	must(t, os.WriteFile(filepath.Join(version, "key.pem"), p.key, 0o600))
	must(t, os.Symlink(version, link+".new"))
	must(t, os.Rename(link+".new", link))
	return filepath.Join(link, "cert.pem"), filepath.Join(link, "key.pem")
}

// client trusts this authority alone, and makes a new connection for each request.
func (p pemFiles) client() *http.Client {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(p.ca)
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true, DisableKeepAlives: true}
	return &http.Client{Transport: transport, Timeout: time.Minute}
}

func fetchWith(t *testing.T, client *http.Client, url string) (proto, body string, err error) {
	r, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	must(t, err)
	answer, err := client.Do(r)
	if err != nil {
		return "", "", err
	}
	defer answer.Body.Close()
	content, err := io.ReadAll(answer.Body)
	return answer.Proto, string(content), err
}

// fileLog is a log that a test may read while a server writes it.
func fileLog(t *testing.T) (log *slog.Logger, read func() string) {
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	t.Cleanup(func() { _ = file.Close() })
	return slog.New(slog.NewTextHandler(file, &slog.HandlerOptions{Level: slog.LevelDebug})), func() string {
		content, err := os.ReadFile(file.Name())
		must(t, err)
		return string(content)
	}
}

func TestOnlyAWholePairReplacesACertificate(t *testing.T) {
	t.Parallel()
	old, next := issueCertificate(t), issueCertificate(t)
	cert, key := old.mount(t, t.TempDir())
	certificate, err := web.LoadCertificate(cert, key)
	must(t, err)
	first := certificate.Leaf()
	for _, step := range []struct {
		file    string
		content []byte
		want    string
	}{
		{cert, next.cert[:200], "ends in the middle"},
		{cert, []byte{}, "not a certificate and its key"},
		{cert, next.cert, "does not match"},
		{key, nil, "cannot read the certificate's key"},
		{cert, slices.Concat(next.cert, next.ca[:200]), "cannot read the certificate's key"},
		{key, next.key, "ends in the middle"},
	} {
		if must(t, os.RemoveAll(step.file)); step.content != nil {
			must(t, os.WriteFile(step.file, step.content, 0o600))
		}
		if _, err := certificate.Reload(); err == nil || !strings.Contains(err.Error(), step.want) || certificate.Leaf() != first {
			t.Errorf("got %v, want %q and the old certificate", err, step.want)
		}
		if changed, err := certificate.Reload(); changed || err != nil {
			t.Errorf("%q is said again: %v", step.want, err)
		}
	}
	must(t, os.WriteFile(cert+".new", slices.Concat(next.cert, next.ca), 0o600))
	must(t, os.Rename(cert+".new", cert))
	if _, err := certificate.Reload(); err != nil || bytes.Equal(certificate.Leaf().Raw, first.Raw) {
		t.Errorf("a whole pair is not taken: %v", err)
	}
}

func TestHTTPSFollowsItsFiles(t *testing.T) {
	t.Parallel()
	s, dir, old, next := emptySite(t), t.TempDir(), issueCertificate(t), issueCertificate(t)
	certificate, err := web.LoadCertificate(old.mount(t, dir))
	must(t, err)
	log, logged := fileLog(t)
	s.Server = web.New(web.Config{Service: s.service, Certificate: certificate, Log: log})
	s.SetCertificateInterval(5 * time.Millisecond)
	s.Get("/cut", func(c echo.Context) error {
		if err := http.NewResponseController(c.Response()).SetWriteDeadline(time.Now().Add(time.Hour)); err != nil {
			t.Errorf("a download cannot put off its deadline: %v", err)
		}
		_, _ = c.Response().Write([]byte("1\n"))
		c.Response().Flush()
		return io.ErrUnexpectedEOF
	})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	serving, stop := context.WithCancel(t.Context())
	stopped := make(chan error, 1)
	go func() { stopped <- s.Serve(serving, listener) }()
	address := listener.Addr().String()
	scrapes := func(trusted pemFiles, want string) func() bool {
		return func() bool {
			_, body, _ := fetchWith(t, trusted.client(), "https://"+address+"/metrics")
			return strings.Contains(body, want)
		}
	}

	if proto, _, err := fetchWith(t, old.client(), "https://"+address+"/cut"); proto != "HTTP/2.0" || err == nil {
		t.Errorf("a download that breaks off ends with %v in %q", err, proto)
	}
	if _, body, err := fetchWith(t, old.client(), "http://"+address+"/"); !strings.Contains(body, "HTTPS") {
		t.Errorf("a plain request gets %q, %v", body, err)
	}
	redistest.Await(t, "the failed handshake", func() bool { return strings.Contains(logged(), `level=DEBUG msg="http: TLS handshake error`) })
	if !scrapes(old, fmt.Sprint("\nrollcall_tls_expiry_timestamp_seconds ", float64(certificate.Leaf().NotAfter.Unix())))() {
		t.Error("the metrics lack the expiry")
	}

	pemFiles{cert: next.cert, key: old.key}.mount(t, dir)
	redistest.Await(t, "the old certificate to be kept", scrapes(old, "\nrollcall_tls_reload_failing 1\n"))
	next.mount(t, dir)
	redistest.Await(t, "the new certificate", scrapes(next, "\nrollcall_tls_reload_failing 0\n"))
	if !strings.Contains(logged(), `level=WARN msg="keeping the last good certificate"`) {
		t.Errorf("the log is:\n%s", logged())
	}
	stop()
	must(t, <-stopped)
}

// These requests are handed straight to the handler: their hosts are only text in a header.
func TestHTTPSMakesCookiesSecureAndIsDemandedOnItsOwnPortOnly(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Viewer)
	for _, c := range []struct {
		host        string
		tls, strict bool
	}{{"rollcall.example", true, true}, {"rollcall.example:8443", true, false}, {"localhost", true, false}, {"rollcall.example", false, false}} {
		r := request(t, http.MethodPost, "/login", strings.NewReader(credentials("viewer", goodPassword).Encode()))
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		if r.Host = c.host; c.tls {
			r.TLS = &tls.ConnectionState{}
		}
		header := s.send(r).Header()
		if strings.Contains(header.Get("Set-Cookie"), "; Secure") != c.tls || (header.Get("Strict-Transport-Security") != "") != c.strict {
			t.Errorf("%+v has the headers %v", c, header)
		}
	}
}
