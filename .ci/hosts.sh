#!/usr/bin/env bash
# Installs real agent hosts into .cache/, and tests doneyet against them.
#
#   .ci/hosts.sh                       Claude Code, Codex and Gemini CLI
#   .ci/hosts.sh all                   every host in e2e/hosts.txt
#   .ci/hosts.sh pi qwen -run TestRun  those hosts, with flags for go test
#
# Needs Go, git, npm and tmux; and micromamba, if Node.js is too old for a host.
set -euo pipefail

cache=$PWD/.cache
bin=$cache/e2e/bin
node_release=22.22.3

hosts=()
while [ $# -gt 0 ] && [[ $1 != -* ]]; do
  hosts+=("$1")
  shift
done
case ${hosts[*]:-} in
  "") hosts=(claude codex gemini) ;;
  all) read -ra hosts <<<"$(awk '!/^#/ { printf "%s ", $1 }' e2e/hosts.txt)" ;;
esac

column() { awk -v host="$1" -v n="$2" '$1 == host { print $n }' e2e/hosts.txt; }

for host in "${hosts[@]}"; do
  oldest=$(column "$host" 3)
  [ -n "$oldest" ] || { echo "unknown host $host: see e2e/hosts.txt" >&2; exit 2; }
  if [ "$(printf '%s\n' "v$oldest" "$(node --version)" | sort -V | head -n 1)" != "v$oldest" ]; then
    [ -x "$cache/node/bin/node" ] || micromamba create -q -y -p "$cache/node" -c conda-forge "nodejs=$node_release"
    PATH=$cache/node/bin:$PATH
  fi
done

if ! command -v tmux >/dev/null; then
  [ "$(id -u)" = 0 ] || { echo "install tmux first" >&2; exit 2; }
  apt-get update -qq && apt-get install -qq -y tmux >/dev/null
fi

mkdir -p "$bin"
ln -sf "$(node -p process.execPath)" "$bin/node"
ln -sf "$(command -v tmux)" "$bin/tmux"
for host in "${hosts[@]}"; do
  package=$(column "$host" 2) folder=$cache/hosts/$host
  if ! grep -sqxF "$package" "$folder/installed"; then
    mkdir -p "$folder"
    npm install --prefix "$folder" --no-audit --no-fund --loglevel error --save-exact "$package"
    echo "$package" >"$folder/installed"
  fi
done

go build -o "$bin" ./cmd/doneyet
go test -tags e2e -count 1 -timeout 60m ./e2e "$@" -hosts "${hosts[*]}"
