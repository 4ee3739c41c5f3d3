package pg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plangate/plangate/pkg/internal/run/backend"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// holderQuery finds who has the advisory lock on a state's row, or else a creation key. An engine takes
// that in place of a row that does not exist yet, and it keeps the other workspaces out too.
const holderQuery = `
SELECT l.key < 0, coalesce(l.pid, 0), coalesce(a.usename::text, ''), coalesce(host(a.client_addr), ''),
       coalesce(a.application_name, ''), extract(epoch FROM a.backend_start)::bigint
FROM (SELECT pid, (classid::bigint << 32) | objid::bigint AS key FROM pg_catalog.pg_locks
      WHERE locktype = 'advisory' AND objsubid = 1 AND granted
        AND database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database())) l
LEFT JOIN pg_catalog.pg_stat_activity a USING (pid)
WHERE l.key IN (-1, $2::bigint, (SELECT id FROM %s WHERE name = $1))
ORDER BY l.key DESC LIMIT 1`

func read(ctx context.Context, b backend.Backend) backend.Reading {
	setting, err := b.Lookup()
	if err != nil {
		return backend.Unknown("setting up PostgreSQL access: " + err.Error())
	}
	schema := cmp.Or(setting("schema_name", "PG_SCHEMA_NAME"), defaultSchema)
	name := defaultTable
	if b.HasSetting("table_name") { // only OpenTofu has it, and heeds its variable
		name = cmp.Or(setting("table_name", "PG_TABLE_NAME"), name)
	}
	conn, err := connect(ctx, b, setting("conn_str", "PG_CONN_STR"))
	if err != nil {
		return backend.Unknown("connecting to PostgreSQL: " + describe(err))
	}
	defer conn.Close(ctx)

	table := identifier(schema) + "." + identifier(name)
	reading, err := readLock(ctx, conn, table, b.Workspace, tofuCreationKey(schema, name))
	if err != nil {
		return backend.Unknown("reading the locks of " + schema + "." + name + ": " + describe(err))
	}
	return reading.Backed(revision(ctx, conn, table, b.Workspace))
}

// revision fetches none of the state. The right to read its column is checked even where no row matches.
func revision(ctx context.Context, conn *pgconn.PgConn, table, workspace string) (string, error) {
	// The ID of the transaction that wrote the row tells of a write.
	row, err := firstRow(ctx, conn, "SELECT xmin::text, data IS NULL FROM "+table+" WHERE name = $1", workspace)
	if row != nil {
		return row[0], nil
	}
	if err == nil {
		return backend.NoState, nil
	}
	// A grant on the table's own columns leaves xmin out.
	if _, err := firstRow(ctx, conn, "SELECT data FROM "+table+" WHERE false"); err != nil {
		return "", errors.New("reading " + table + ": " + describe(err))
	}
	return "", nil
}

func readLock(ctx context.Context, conn *pgconn.PgConn, table, workspace string, creationKey int64) (backend.Reading, error) {
	standby, err := firstRow(ctx, conn, "SELECT 1 WHERE pg_is_in_recovery()")
	if standby != nil || err != nil {
		return backend.Reading{}, cmp.Or(err, errors.New("the server is a standby, which does not see the primary's locks"))
	}
	row, err := firstRow(ctx, conn, fmt.Sprintf(holderQuery, table), workspace, strconv.FormatInt(creationKey, 10))
	if row == nil || err != nil {
		return backend.InState(report.LockFree), err
	}
	holder := connection{creating: row[0] == "t", pid: row[1], user: row[2], address: row[3], application: row[4]}
	if seconds, err := strconv.ParseInt(row[5], 10, 64); err == nil {
		holder.connected = time.Unix(seconds, 0).UTC()
	}
	return holder.reading(), nil
}

// tofuCreationKey is OpenTofu's from 1.10 on. Terraform's is -1.
func tofuCreationKey(schema, table string) int64 {
	hash := fnv.New32()
	hash.Write([]byte(schema + "\x00" + table))
	return -int64(hash.Sum32())
}

// connection is a lock's holder. Only a role that may see its statistics learns the address and the time.
type connection struct {
	creating                        bool
	pid, user, address, application string
	connected                       time.Time
}

// reading has no ID, as force-unlock takes any and does nothing.
func (c connection) reading() backend.Reading {
	lock := report.Lock{State: report.LockHeld, Who: c.user, Holder: report.Alive}
	if c.address != "" {
		lock.Who += "@" + c.address
	}
	lock.Created = c.connected // an engine connects just before it locks
	lock.Evidence = "The PostgreSQL connection with process ID " + c.pid
	if c.application != "" {
		lock.Evidence += ", of " + prose.Code(c.application) + ","
	}
	lock.Evidence += " is still open"
	if c.creating {
		lock.Evidence += ", and has the lock for writing a first state, which covers every workspace"
	}
	lock.Evidence += "."
	lock.Fix = "The lock ends with its connection. " +
		"Let the process finish or stop it; if its machine is gone, run " +
		prose.Code("SELECT pg_terminate_backend("+c.pid+")") + "."
	return backend.Reading{Lock: lock}
}
