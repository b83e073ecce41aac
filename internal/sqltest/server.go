//go:build servers

// Package sqltest gives a test real MariaDB and PostgreSQL servers of its own, on loopback and in temporary folders. It runs
// on Linux, and as nobody if the test is root.
package sqltest

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"testing"

	"rollcall/internal/redisproc/redistest"
)

// Engine is a kind of server, by the scheme of its URLs.
type Engine string

// The engines.
const (
	MariaDB    Engine = "mysql"
	PostgreSQL Engine = "postgres"
)

const (
	// Password is that of every account.
	Password = "p@ss/w0rd: #1"
	nobody   = 65534
)

// Server is a running server. Its own zone is not UTC, nor its style of dates ISO, so that a test shows what rests on them.
type Server struct {
	Engine Engine
	// Authority is the PEM of the authority that signed the server's certificate, which is for 127.0.0.1.
	Authority string

	dir, port string
	command   []string
	process   *os.Process
	exited    chan struct{}
	databases int
}

// Each runs a test on a server of each engine.
func Each(t *testing.T, test func(*testing.T, *Server)) {
	for _, engine := range []Engine{MariaDB, PostgreSQL} {
		t.Run(string(engine), func(t *testing.T) { test(t, Start(t, engine)) })
	}
}

// Start starts a server, which stops when the test ends.
func Start(t testing.TB, engine Engine) *Server {
	t.Helper()
	dir, err := os.MkdirTemp("", "sqltest") // the folders above t.TempDir are closed to nobody
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	s := &Server{Engine: engine, dir: dir, port: strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)}
	must(t, listener.Close())
	s.own(t, dir)

	authority, cert, key := redistest.Certificates(t)
	s.Authority = read(t, authority)
	cert, key = s.write(t, "cert.pem", read(t, cert)), s.write(t, "key.pem", read(t, key))
	data := filepath.Join(dir, "data")
	var install []string
	if engine == MariaDB {
		shared := []string{"--no-defaults", "--datadir=" + data, "--tmpdir=" + dir, "--innodb-log-file-size=16M", "--skip-name-resolve"}
		accounts := s.write(t, "accounts.sql", "CREATE USER IF NOT EXISTS admin IDENTIFIED BY '"+Password+"';\nGRANT ALL ON *.* TO admin WITH GRANT OPTION;\n")
		install = append(append([]string{program(t, "mariadb-install-db")}, shared...), "--skip-test-db")
		s.command = append(append([]string{program(t, "mariadbd")}, shared...), "--bind-address=127.0.0.1", "--port="+s.port,
			"--socket="+filepath.Join(dir, "socket"), "--init-file="+accounts, "--ssl-cert="+cert, "--ssl-key="+key,
			"--default-time-zone=+05:30", "--transaction-isolation=READ-UNCOMMITTED", "--innodb-flush-log-at-trx-commit=2")
	} else {
		install = []string{program(t, "initdb"), "-D", data, "-U", "admin", "--pwfile", s.write(t, "password", Password),
			"-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync"}
		s.command = []string{program(t, "postgres"), "-D", data, "-h", "127.0.0.1", "-p", s.port, "-k", "", "-F",
			"--ssl=on", "--ssl_cert_file=" + cert, "--ssl_key_file=" + key,
			"--TimeZone=Asia/Kolkata", "--DateStyle=German", "--bytea_output=escape", "--extra_float_digits=-3"}
	}
	if output, err := s.child(install).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", install[0], err, output)
	}
	t.Cleanup(s.Stop)
	s.Restart(t)
	return s
}

// program looks also where Debian puts servers, which is not on PATH.
func program(t testing.TB, name string) string {
	t.Helper()
	versions, _ := filepath.Glob("/usr/lib/postgresql/*/bin/" + name)
	for _, candidate := range append([]string{name, "/usr/sbin/" + name}, versions...) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	t.Fatalf("%s is not installed; run scripts/install-programs sql", name)
	return ""
}

func (s *Server) child(command []string) *exec.Cmd {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env = s.dir, []string{"PATH=" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return cmd
}

// Restart stops the server if it runs, and starts it with the same data and port.
func (s *Server) Restart(t testing.TB) {
	t.Helper()
	s.Stop()
	logPath := filepath.Join(s.dir, "log")
	log, err := os.Create(logPath)
	must(t, err)
	defer log.Close()
	cmd, started, exited := s.child(s.command), make(chan error), make(chan struct{})
	cmd.Stdout, cmd.Stderr = log, log
	go func() {
		runtime.LockOSThread() // Linux sends the parent-death signal when the starting thread ends
		defer close(exited)
		started <- cmd.Start()
		_ = cmd.Wait()
	}()
	must(t, <-started)
	s.process, s.exited = cmd.Process, exited

	admin := s.connect(t, "")
	defer admin.Close()
	redistest.Await(t, string(s.Engine)+" to answer", func() bool {
		select {
		case <-exited:
			t.Fatalf("%s stopped as it started:\n%s", s.command[0], read(t, logPath))
		default:
		}
		return admin.PingContext(t.Context()) == nil
	})
}

// Stop shuts the server down, without waiting for its clients.
func (s *Server) Stop() {
	if s.process == nil {
		return
	}
	signal := syscall.SIGTERM
	if s.Engine == PostgreSQL {
		signal = syscall.SIGINT
	}
	_ = s.process.Signal(signal) // it fails only if the process is gone
	<-s.exited
	s.process = nil
}

func (s *Server) write(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(s.dir, name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	s.own(t, path)
	return path
}

func (s *Server) own(t testing.TB, path string) {
	t.Helper()
	if os.Geteuid() == 0 {
		must(t, os.Chown(path, nobody, nobody))
	}
}

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("sqltest: %v", err)
	}
}
