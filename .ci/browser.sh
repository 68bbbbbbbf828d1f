#!/usr/bin/env bash
# Tests the audit page in Chromium. Arguments go to the test: with
# "-screenshots DIR" (an absolute path) it saves the page in light, dark and narrow.
set -euo pipefail

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

if ! command -v chromium >/dev/null; then
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core
fi
go test -tags e2e -count 1 ./internal/report "$@"
