#!/usr/bin/env bash
# Lints all Go code, tests included, all shell scripts, and the workflow in the docs.
set -euo pipefail

.ci/install.sh linters actionlint
PATH=$PWD/.cache/lint/bin:$PWD/.cache/actionlint/bin:$PATH

mapfile -t scripts < <(git ls-files --cached --others --exclude-standard -- '*.sh' .ci/run ':!:*testdata/*')
shellcheck "${scripts[@]}"
awk '/^```/ { inside = /yaml/; next } inside' docs/run.md | actionlint -
golangci-lint run --allow-parallel-runners --max-issues-per-linter 0 --max-same-issues 0 ./...
