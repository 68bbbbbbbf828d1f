#!/usr/bin/env bash
# Installs real agent hosts into .cache/, and tests doneyet against them.
#
#   .ci/hosts.sh                       Claude Code, Codex, Gemini CLI, and agents in Python for the proxy
#   .ci/hosts.sh all                   those, and every host in e2e/hosts.txt
#   .ci/hosts.sh pi qwen -run TestRun  those hosts, with flags for go test
#
# Needs Go, git, Python and npm; and micromamba, if Node.js is too old for a host.
set -euo pipefail

cache=$PWD/.cache
bin=$cache/e2e/bin

hosts=()
while [ $# -gt 0 ] && [[ $1 != -* ]]; do
  hosts+=("$1")
  shift
done
case ${hosts[*]:-} in
  "") hosts=(claude codex gemini python) ;;
  all) read -ra hosts <<<"python $(awk '!/^#/ { printf "%s ", $1 }' e2e/hosts.txt)" ;;
esac

.ci/install.sh tmux "${hosts[@]}"
mkdir -p "$bin"
ln -sf "$(PATH=$cache/node/bin:$PATH node -p process.execPath)" "$bin/node"
ln -sf "$(command -v tmux)" "$bin/tmux"

go build -o "$bin" ./cmd/doneyet
go test -tags e2e -count 1 -timeout 60m ./e2e "$@" -hosts "${hosts[*]}"
