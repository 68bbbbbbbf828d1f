#!/usr/bin/env bash
# Runs the tests that need PostgreSQL, on a throw-away server that listens only
# on a socket of its own. Arguments go to "go test".
set -euo pipefail

.ci/install.sh postgres
bin=$(dirname "$({ compgen -G '/usr/lib/postgresql/*/bin/initdb' || command -v initdb; } | sort -V | tail -n 1)")

# Not under .cache: the server's user must reach it, and a socket's path must be short.
dir=$(mktemp -d /tmp/doneyet-postgres.XXXXXX)
as_owner=
if [ "$(id -u)" = 0 ]; then # PostgreSQL refuses to run as root.
  chown nobody "$dir"
  as_owner="runuser -u nobody --"
fi
cat >"$dir/pg_ctl" <<SCRIPT
#!/bin/sh
cd "$dir" && exec $as_owner "$bin/pg_ctl" --pgdata data --log log --silent --wait --timeout 120 "\$@"
SCRIPT
chmod +x "$dir/pg_ctl"
trap '"$dir/pg_ctl" stop --mode immediate || true; rm -rf "$dir"' EXIT

"$dir/pg_ctl" initdb --options '--username=doneyet --auth=trust --encoding=UTF8 --no-locale --no-sync'
printf "listen_addresses = ''\nunix_socket_directories = '%s'\nport = 5432\n" "$dir" >>"$dir/data/postgresql.conf"
"$dir/pg_ctl" start

export DONEYET_TEST_DATABASE="postgres://doneyet@/postgres?host=$dir&port=5432" DONEYET_TEST_PG_CTL="$dir/pg_ctl"
# One package at a time, since one test crashes the server.
go test -tags e2e -count 1 -p 1 -skip TestClientExamples "$@" ./internal/store/postgres ./cmd/doneyetd
