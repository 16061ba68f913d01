# The counters that `pgstatsim fleet` needs, for postgres_exporter's --extend.query-path.
# It takes PostgreSQL 14 or later, and the extension in the database that the exporter connects to.
# No query text is read, so a scrape loads no text file.
pgstatsim:
  master: true
  query: |
    SELECT /* pgstatsim */
      (SELECT dealloc FROM pg_stat_statements_info) AS deallocs_total,
      (SELECT sum(xact_commit + xact_rollback) FROM pg_stat_database)::float8 AS transactions_total,
      extract(epoch FROM clock_timestamp())::float8 AS clock_seconds_total,
      coalesce(sum(calls) FILTER (WHERE toplevel), 0)::float8 AS calls,
      count(*) AS entries,
      current_setting('pg_stat_statements.max')::int AS max,
      current_setting('server_version_num')::int / 10000 AS version
    FROM pg_stat_statements(false)
  metrics:
    - deallocs_total: {usage: COUNTER, description: Passes that have evicted entries}
    - transactions_total: {usage: COUNTER, description: Commits and rollbacks in all databases}
    - clock_seconds_total: {usage: COUNTER, description: The server's clock}
    - calls: {usage: GAUGE, description: Top-level calls of the entries in the view}
    - entries: {usage: GAUGE, description: Entries in the view}
    - max: {usage: GAUGE, description: The setting pg_stat_statements.max}
    - version: {usage: GAUGE, description: The major version of PostgreSQL}
