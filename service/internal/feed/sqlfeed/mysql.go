package sqlfeed

import (
	"context"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/go-sql-driver/mysql"
)

// mysqlDatabase speaks to MySQL and MariaDB.
type mysqlDatabase struct{ pool *sql.DB }

func connectMySQL(ctx context.Context, a address) (database, error) {
	// The driver gives LOAD DATA LOCAL only the files that a program has registered, and Rollcall registers none.
	config := mysql.NewConfig()
	config.Net, config.Addr = "tcp", a.Hosts[0]
	config.User, config.Passwd, config.DBName = a.User, a.Password, a.Path
	config.TLS, config.AllowFallbackToPlaintext = a.tls, a.optionalTLS
	config.Logger = &mysql.NopLogger{}
	if err := config.Apply(mysql.Charset("utf8mb4", ""), mysql.AddParam("time_zone", "'"+inUTC+"'")); err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	db := mysqlDatabase{sql.OpenDB(connector)}
	if err := db.pool.PingContext(ctx); err != nil {
		db.close()
		return nil, err
	}
	return db, nil
}

func (db mysqlDatabase) close() { _ = db.pool.Close() }

func (mysqlDatabase) quote(name string) string {
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

func (db mysqlDatabase) selection(of column) string { return db.quote(of.name) }

// parameter casts a number, which as text would be compared in floating point.
func (mysqlDatabase) parameter(of column, value string) string {
	if of.kind.isTime() {
		return "?"
	}
	_, fraction, _ := strings.Cut(value, ".")
	return fmt.Sprintf("CAST(? AS DECIMAL(65, %d))", len(fraction))
}

// earliest is within the range of the type, or MariaDB would not use the index.
func (mysqlDatabase) earliest(of column) string {
	if of.kind == instant {
		return "1970-01-01 00:00:01"
	}
	return "0001-01-01"
}

func (mysqlDatabase) blamesQuery(err error) bool {
	refusal, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && isQueryState(string(refusal.SQLState[:]))
}

// timedSelect has each server's timeout, in a comment that the other ignores.
var timedSelect = fmt.Sprintf("/*M! SET STATEMENT max_statement_time = %.0f FOR */ SELECT /*+ MAX_EXECUTION_TIME(%d) */",
	statementTimeout.Seconds(), statementTimeout.Milliseconds())

func (db mysqlDatabase) query(ctx context.Context, statement, bound string, each func([]string) error) ([]column, error) {
	tx, err := db.pool.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelReadCommitted})
	if err != nil {
		return nil, err
	}
	defer func() { _ = tx.Rollback() }()
	// Even with no parameter: only a prepared statement's rows have every digit of a FLOAT.
	prepared, err := tx.PrepareContext(ctx, timedSelect+strings.TrimPrefix(statement, "SELECT"))
	if err != nil {
		return nil, err
	}
	defer prepared.Close()
	var args []any
	if bound != "" {
		args = append(args, strings.TrimSuffix(bound, inUTC))
	}
	rows, err := prepared.QueryContext(ctx, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	columns, cells, targets := make([]column, len(types)), make([]string, len(types)), make([]any, len(types))
	for i, t := range types {
		columns[i] = column{t.Name(), mysqlKind(t.DatabaseTypeName())}
		targets[i] = mysqlCell{columns[i].kind, &cells[i]}
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		if err := each(cells); err != nil {
			return nil, err
		}
	}
	return columns, rows.Err()
}

func mysqlKind(typeName string) kind {
	switch strings.TrimPrefix(typeName, "UNSIGNED ") {
	case "TINYINT", "SMALLINT", "MEDIUMINT", "INT", "BIGINT", "DECIMAL":
		return exact
	case "DATE", "DATETIME":
		return wallTime
	case "TIMESTAMP":
		return instant
	case "FLOAT", "DOUBLE":
		return float
	case "BINARY", "VARBINARY", "TINYBLOB", "BLOB", "MEDIUMBLOB", "LONGBLOB", "GEOMETRY", "VECTOR":
		return octets
	case "BIT":
		return bits
	}
	return other
}

// mysqlCell scans a value into its text.
type mysqlCell struct {
	kind kind
	text *string
}

func (c mysqlCell) Scan(value any) error {
	switch value := value.(type) {
	case nil:
		*c.text = ""
	case int64:
		*c.text = strconv.FormatInt(value, 10)
	case float32:
		*c.text = strconv.FormatFloat(float64(value), 'f', -1, 32)
	case float64:
		*c.text = strconv.FormatFloat(value, 'f', -1, 64)
	case []byte:
		switch c.kind {
		case octets:
			*c.text = hex.EncodeToString(value)
		case bits:
			*c.text = new(big.Int).SetBytes(value).String()
		case instant:
			*c.text = string(value) + inUTC
		default:
			*c.text = string(value)
		}
	default:
		return fmt.Errorf("the driver gave a %T", value)
	}
	return nil
}
