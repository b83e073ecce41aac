package sqlfeed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

type postgresDatabase struct{ conn *pgconn.PgConn }

var blankConfig = sync.OnceValues(parseBlankConfig)

// parseBlankConfig owes nothing to this machine's PG* variables, ~/.pgpass or ~/.postgresql. The driver takes only a Config that it has
// parsed, and no option keeps its parser from following PGSERVICE, so the variables are hidden for that moment.
func parseBlankConfig() (*pgconn.Config, error) {
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "PG") {
			_ = os.Unsetenv(name)
			defer func() { _ = os.Setenv(name, value) }()
		}
	}
	return pgconn.ParseConfig("host=none user=none password=none sslmode=disable sslrootcert='' sslcert='' sslkey=''")
}

func connectPostgres(ctx context.Context, a address) (database, error) {
	blank, err := blankConfig()
	if err != nil {
		return nil, err
	}
	config := blank.Copy()
	config.Host, config.Port, config.User, config.Password, config.Database = a.host, a.port, a.User, a.Password, a.Path
	config.TLSConfig, config.ChannelBinding = a.tls, cmp.Or(a.Options.Get(channelBinding), config.ChannelBinding)
	if a.optionalTLS {
		config.Fallbacks = []*pgconn.FallbackConfig{{Host: a.host, Port: a.port}}
	}
	config.RuntimeParams = map[string]string{"application_name": "rollcall", "client_encoding": "UTF8"}
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	return postgresDatabase{conn}, nil
}

func (db postgresDatabase) close() {
	ctx, cancel := context.WithTimeout(context.Background(), connectTimeout)
	defer cancel()
	_ = db.conn.Close(ctx)
}

func (postgresDatabase) quote(name string) string {
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// selection casts money, whose own text follows the server's locale.
func (db postgresDatabase) selection(of column) string {
	if of.kind == money {
		return db.quote(of.name) + "::numeric"
	}
	return db.quote(of.name)
}

func (postgresDatabase) parameter(column, string) string { return "$1" }

func (postgresDatabase) earliest(column) string { return "0001-01-01" }

func (postgresDatabase) blamesQuery(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && isQueryState(refusal.Code)
}

// postgresBegin sets nothing beyond the transaction, so a pooler may stand between.
var postgresBegin = fmt.Sprintf(`BEGIN ISOLATION LEVEL READ COMMITTED READ ONLY; SET LOCAL statement_timeout = %d; SET LOCAL TimeZone = 'UTC';
SET LOCAL DateStyle = 'ISO'; SET LOCAL extra_float_digits = 1; SET LOCAL bytea_output = 'hex'`, statementTimeout.Milliseconds())

func (db postgresDatabase) query(ctx context.Context, statement, bound string, each func([]string) error) ([]column, error) {
	if err := db.conn.Exec(ctx, postgresBegin).Close(); err != nil {
		return nil, err
	}
	var args [][]byte
	if bound != "" {
		args = append(args, []byte(bound))
	}
	rows := db.conn.ExecParams(ctx, statement, args, nil, nil, nil)
	var columns []column
	for _, field := range rows.FieldDescriptions() {
		columns = append(columns, column{field.Name, postgresKind(field.DataTypeOID)})
	}
	cells := make([]string, len(columns))
	for rows.NextRow() {
		for i, value := range rows.Values() {
			cells[i] = postgresText(columns[i].kind, value)
		}
		if err := each(cells); err != nil {
			return nil, err
		}
	}
	if _, err := rows.Close(); err != nil {
		return nil, err
	}
	return columns, db.conn.Exec(ctx, "ROLLBACK").Close()
}

// moneyOID is not among pgtype's constants.
const moneyOID = 790

func postgresKind(oid uint32) kind {
	switch oid {
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.NumericOID:
		return exact
	case pgtype.DateOID, pgtype.TimestampOID:
		return wallTime
	case pgtype.TimestamptzOID:
		return instant
	case pgtype.Float4OID, pgtype.Float8OID:
		return float
	case moneyOID:
		return money
	case pgtype.ByteaOID:
		return octets
	case pgtype.BoolOID:
		return boolean
	}
	return other
}

func postgresText(of kind, value []byte) string {
	text := string(value)
	switch {
	case value == nil:
	case of == octets:
		return strings.TrimPrefix(text, `\x`)
	case of == boolean:
		return strconv.FormatBool(text == "t")
	case of == instant && strings.HasSuffix(text, "+00"):
		return text + ":00"
	case of == float:
		if number, err := strconv.ParseFloat(text, 64); err == nil { // 1e+15 is no id
			return strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	return text
}
