//go:build servers

package sqltest

import (
	"database/sql"
	"fmt"
	"net/url"
	"testing"

	"github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib" // the driver "pgx"
)

// Database is an empty database on a server.
type Database struct {
	// DB may do anything, behind the back of the code under test.
	*sql.DB
	Server *Server
	Name   string
	// URL is that of an account which may do anything.
	URL string
}

// NewDatabase makes a database. options end its CREATE DATABASE.
func (s *Server) NewDatabase(t testing.TB, options string) *Database {
	t.Helper()
	s.databases++
	name := fmt.Sprint("shop", s.databases)
	admin := s.connect(t, "")
	defer admin.Close()
	_, err := admin.Exec("CREATE DATABASE " + name + " " + options)
	must(t, err)
	db := &Database{s.connect(t, name), s, name, s.url("admin", name)}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// Run runs statements, and fails the test if one does.
func (db *Database) Run(t testing.TB, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		if _, err := db.Exec(statement); err != nil {
			t.Fatalf("%.200s: %v", statement, err)
		}
	}
}

// ReaderURL is that of a new account which may only select from one table.
func (db *Database) ReaderURL(t testing.TB, table string) string {
	t.Helper()
	user := "reader_" + db.Name
	db.Run(t, "CREATE USER "+user+db.Server.Either(" IDENTIFIED BY '", " PASSWORD '")+Password+"'", "GRANT SELECT ON "+table+" TO "+user)
	return db.Server.url(user, db.Name)
}

// Either chooses the SQL of the server's engine.
func (s *Server) Either(mariaDB, postgreSQL string) string {
	if s.Engine == MariaDB {
		return mariaDB
	}
	return postgreSQL
}

func (s *Server) url(user, database string) string {
	u := url.URL{Scheme: string(s.Engine), User: url.UserPassword(user, Password), Host: "127.0.0.1:" + s.port, Path: database}
	return u.String()
}

// connect with no name is to the server's own database.
func (s *Server) connect(t testing.TB, name string) *sql.DB {
	t.Helper()
	if s.Engine == PostgreSQL {
		if name == "" {
			name = "postgres"
		}
		db, err := sql.Open("pgx", s.url("admin", name)+"?sslmode=disable&client_encoding=UTF8")
		must(t, err)
		return db
	}
	config := mysql.NewConfig()
	config.Net, config.Addr, config.User, config.Passwd, config.DBName = "tcp", "127.0.0.1:"+s.port, "admin", Password, name
	config.Logger = &mysql.NopLogger{}
	connector, err := mysql.NewConnector(config)
	must(t, err)
	return sql.OpenDB(connector)
}
