package sqlfeed

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rollcall/service/fault"
	"rollcall/service/internal/feed"
)

func configOf(url string) feed.Config {
	return feed.Config{ID: "f", URL: url, Query: "SELECT * FROM orders", Cursor: "id"}
}

func TestAURLIsRead(t *testing.T) {
	for text, want := range map[string]string{
		"mysql://ann:p%40ss%2F@db.test/shop":                                   "mysql://db.test:3306/shop ann p@ss/ optional",
		"MariaDB://ann@[2001:db8::1]:3307/shop?ssl-mode=REQUIRED":              "mariadb://[2001:db8::1]:3307/shop ann  unverified",
		"postgresql://ann@corp:a@b@db_1/shop?tls=true&channel_binding=require": "postgresql://db_1:5432/shop ann@corp a@b verified",
		"postgres://ann:b@db.test/shop?sslmode=verify-ca":                      "postgres://db.test:5432/shop ann b verified",
		"postgres://ann:b@db.test/shop?sslmode=disable":                        "postgres://db.test:5432/shop ann b none",
	} {
		made, err := New(configOf(text))
		if err != nil {
			t.Fatal(err)
		}
		a, tls := made.(*source).address, "verified"
		switch {
		case a.tls == nil:
			tls = "none"
		case a.optionalTLS:
			tls = "optional"
		case a.tls.InsecureSkipVerify:
			tls = "unverified"
		}
		if got := strings.Join([]string{made.Address(), a.User, a.Password, tls}, " "); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

var refusedURLs = map[string]string{
	"mysql://ann:hunter2@db.test/shop?allowAllFiles=true":           "allowAllFiles is refused",
	"mysql://ann:hunter2@db.test/shop?multiStatements=true":         "unknown option multiStatements",
	"mysql://ann:hunter2@db.test/shop?channel_binding=require":      "unknown option",
	"mysql://ann:hunter2@db.test/shop?tls=hunter2":                  "tls must be false, preferred, skip-verify or true",
	"mysql://ann:hunter2@db.test/shop?tls=true&sslmode=disable":     "says twice",
	"mysql://ann:hunter2@unix(/tmp/my.sock)/shop":                   "no socket",
	"mysql://ann:hunter2@tcp(db.test:3306)/shop":                    "needs a host",
	"mysql://ann:hunter2@db.test:70000/shop":                        "needs a port",
	"mysql://ann:hunter2@db.test":                                   "write the URL as",
	"mysql://db.test/shop":                                          "write the URL as",
	"mysql://ann:1/hunter2@db.test/shop":                            "malformed",
	"mysql://ann:a@b/hunter2@db.test/shop":                          "malformed",
	"mysql://ann:a@b/c?hunter2@db.test/shop":                        "malformed",
	"mysql://ann:a@b/hunter2#@db.test/shop":                         "malformed",
	"mysql://ann:hunter2%@db.test/shop":                             "malformed",
	"postgres://ann:hunter2@db.test/shop?sslrootcert=ca.pem":        "sslrootcert is refused",
	"postgres://ann:hunter2@db.test/shop?sslcert=a":                 "sslcert is refused",
	"postgres://ann:hunter2@db.test/shop?sslkey=a":                  "sslkey is refused",
	"postgres://ann:hunter2@db.test/shop?passfile=a":                "passfile is refused",
	"postgres://ann:hunter2@db.test/shop?service=a":                 "service is refused",
	"postgres://ann:hunter2@db.test/shop?servicefile=a":             "servicefile is refused",
	"postgres://ann@db.test/shop?password=hunter2":                  "unknown option password",
	"postgres://ann:hunter2@db.test/shop?options=-c%20search_path=": "unknown option options",
	"postgres://ann:hunter2@db.test/shop?host=/tmp/pg":              "unknown option host",
	"postgres://ann:hunter2@db.test/shop?ca=/tmp/ca.pem":            "no file is read",
	"postgres://ann:hunter2@/shop?host=/tmp/pg":                     "needs a host",
	"postgres://ann:hunter2@%2Ftmp%2Fpg/shop":                       "needs a host",
	"postgres://ann:hunter2@/shop":                                  "needs a host",
	"postgres://ann:hunter2@a.test,b.test/shop":                     "write the URL as",
	"postgres://ann%00options:hunter2@db.test/shop":                 "write the URL as",
}

func TestABadURLIsRefusedWithoutItsPassword(t *testing.T) {
	for text, want := range refusedURLs {
		_, err := New(configOf(text))
		if err == nil || fault.From(err).Field != "url" || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func FuzzAddress(f *testing.F) {
	for text := range refusedURLs {
		f.Add(text, "")
	}
	f.Add("postgres://ann@[::1%25lo]:1/shop?sslmode=require", "@/?#%")
	f.Fuzz(func(t *testing.T, text, password string) {
		if a, err := parseAddress(text); err == nil && (a.host == "" || strings.ContainsAny(a.host, `/\`) || a.port == 0) {
			t.Errorf("accepted %+v", a)
		}
		// However a password is typed, none of it is shown.
		for _, typed := range []string{password, url.PathEscape(password)} {
			source, err := New(configOf("mysql://ann:" + typed + "hunter2@db.test/shop"))
			if err == nil && source.Address() != "mysql://db.test:3306/shop" || strings.Contains(fmt.Sprint(err), "hunter2") {
				t.Errorf("%q gave %v, %v", typed, source, err)
			}
		}
	})
}

func TestATableNeedsItsSettings(t *testing.T) {
	for _, c := range []struct{ query, cursor, late, field string }{
		{"", "id", "", "query"},
		{"SELECT 1", "id", "5", "late"},
		{"SELECT 1", "id", "-1m", "late"},
		{"SELECT 1", "id", "721h", "late"},
	} {
		_, err := New(feed.Config{URL: "mysql://ann@db.test/shop", Query: c.query, Cursor: c.cursor, Late: c.late})
		if err == nil || fault.From(err).Field != c.field {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestAQueryIsOneStatement(t *testing.T) {
	for _, dialect := range []struct {
		syntax         syntax
		whole, refused []string
	}{
		{
			mysqlSyntax,
			[]string{`SELECT 'a\';--', "b;", ` + "`c;)`", "SELECT 1 # it's; over\n", "SELECT 1--1", "(SELECT /* ; */ 'it''s;')", "SELECT (SELECT a FROM b LIMIT 1), ' limit 2', day_limit FROM t"},
			[]string{"SELECT 1; DELETE FROM t", "SELECT 1--1; SELECT 2", "SELECT 1) a, (SELECT 2", "# nothing", ";", "SELECT * FROM t\nlimit 3"},
		},
		{
			postgresSyntax,
			[]string{`SELECT 'a\', E'\';', "b;"`, "SELECT $$;$$, $a$ $$; ) $a$, b$c$", "SELECT /* /* ; */ ; */ j #> '{a}'", "SELECT 1 --;x\n"},
			[]string{`SELECT date'\'; SELECT ''`, "SELECT 1; 'a'", "SELECT 1; # a", "/* nothing */", "SELECT * FROM t LIMIT 3", "SELECT * FROM t FETCH FIRST 3 ROWS ONLY"},
		},
	} {
		for _, query := range dialect.whole {
			for _, ending := range []string{"", ";", "; -- that's all", ";;\n/* ; */ "} {
				if got, err := oneStatement(query+ending, dialect.syntax); got != query {
					t.Errorf("%q: got %q, %v", query+ending, got, err)
				}
			}
		}
		for _, query := range dialect.refused {
			if got, err := oneStatement(query, dialect.syntax); err == nil {
				t.Errorf("%q: got %q", query, got)
			}
		}
	}
}

func TestPostgresOwesNothingToThisMachine(t *testing.T) {
	home := t.TempDir()
	if err := os.Mkdir(filepath.Join(home, ".postgresql"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{".pgpass", ".postgresql/root.crt", ".postgresql/postgresql.crt", ".postgresql/postgresql.key"} {
		if err := os.WriteFile(filepath.Join(home, name), []byte("*:*:*:*:hunter2\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("HOME", home)
	for _, name := range []string{"PGSERVICE", "PGPASSWORD", "PGOPTIONS", "PGTARGETSESSIONATTRS", "PGSSLNEGOTIATION", "PGREQUIREAUTH"} {
		t.Setenv(name, "hunter2")
	}
	config, err := parseBlankConfig()
	if err != nil || strings.Contains(fmt.Sprintf("%+v", *config), "hunter2") || os.Getenv("PGSERVICE") != "hunter2" {
		t.Errorf("got %+v, %v", config, err)
	}
}
