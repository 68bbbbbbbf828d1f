#!/usr/bin/env bash
# Lints all Go code, tests included, and all shell scripts.
set -euo pipefail

.ci/install.sh linters
PATH=$PWD/.cache/lint/bin:$PATH

mapfile -t scripts < <(git ls-files --cached --others --exclude-standard -- '*.sh' .ci/run ':!:*testdata/*')
shellcheck "${scripts[@]}"
golangci-lint run --allow-parallel-runners --max-issues-per-linter 0 --max-same-issues 0 ./...
