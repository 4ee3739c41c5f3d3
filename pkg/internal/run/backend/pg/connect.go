package pg

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/url"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/plangate/plangate/pkg/internal/run/backend"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/support/wire"
)

var variables = map[string]string{
	"PGHOST":        "host",
	"PGPORT":        "port",
	"PGDATABASE":    "dbname",
	"PGUSER":        "user",
	"PGPASSWORD":    "password",
	"PGPASSFILE":    "passfile",
	"PGSSLCERT":     "sslcert",
	"PGSSLKEY":      "sslkey",
	"PGSSLROOTCERT": "sslrootcert",
	"PGOPTIONS":     "options",
}

// driverOptions are for the engine's driver. The server would refuse them.
var driverOptions = []string{"binary_parameters", "disable_prepared_binary_result", "fallback_application_name"}

// The parsers' own errors quote the string, password and all.
var errConnStr = errors.New("conn_str is not valid, or names a file that cannot be read")

func connect(ctx context.Context, b backend.Backend, connStr string) (*pgconn.PgConn, error) {
	// Of a repeated keyword the last counts. The engine's driver demands TLS by default, where pgx would do without.
	keywords := keyword("sslmode", cmp.Or(b.Getenv("PGSSLMODE"), "require"))
	for variable, name := range variables {
		keywords += keyword(name, b.Overrides[variable])
	}
	if strings.HasPrefix(connStr, "postgres://") || strings.HasPrefix(connStr, "postgresql://") {
		address, err := url.Parse(connStr)
		if err != nil {
			return nil, errConnStr
		}
		connStr = urlKeywords(address)
	}
	config, err := pgconn.ParseConfig(keywords + connStr)
	if err != nil {
		return nil, errConnStr
	}
	for _, driverOption := range driverOptions {
		delete(config.RuntimeParams, driverOption)
	}
	config.RuntimeParams["application_name"] = "plangate"
	// Another service's text would read as the length of a message, for which gigabytes would be set aside.
	config.BuildFrontend = func(r io.Reader, w io.Writer) *pgproto3.Frontend {
		frontend := pgproto3.NewFrontend(r, w)
		frontend.SetMaxBodyLen(wire.MaxReply)
		return frontend
	}
	return pgconn.ConnectConfig(ctx, config)
}

// firstRow gives a row as text, or nil if there is none. It names no statement, as a pooler may not keep one.
func firstRow(ctx context.Context, conn *pgconn.PgConn, query string, arguments ...string) (row []string, err error) {
	var values [][]byte
	for _, argument := range arguments {
		values = append(values, []byte(argument))
	}
	result := conn.ExecParams(ctx, query, values, nil, nil, nil).Read()
	if result.Err != nil || len(result.Rows) == 0 {
		return nil, result.Err
	}
	for _, value := range result.Rows[0] {
		row = append(row, string(value))
	}
	return row, nil
}

func identifier(name string) string {
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

func urlKeywords(address *url.URL) string {
	password, _ := address.User.Password()
	keywords := keyword("user", address.User.Username()) + keyword("password", password) +
		keyword("host", address.Hostname()) + keyword("port", address.Port()) +
		keyword("dbname", strings.TrimPrefix(address.Path, "/"))
	for name, values := range address.Query() {
		keywords += keyword(name, values[0])
	}
	return keywords
}

func keyword(name, value string) string {
	if value == "" {
		return ""
	}
	return name + "='" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(value) + "' "
}

func describe(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		if refusal.Code == "42501" {
			return "access denied; it takes USAGE on the schema and SELECT on the table"
		}
		return refusal.Message
	}
	// The wrapper repeats parts of conn_str.
	if failed, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		err = failed.Unwrap()
	}
	return prose.OneLine(err.Error())
}
