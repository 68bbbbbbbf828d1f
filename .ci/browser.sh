#!/usr/bin/env bash
# Tests the audit page in Chromium and Firefox. Arguments go to the test: with
# "-screenshots DIR" (an absolute path) it saves the page in light, dark and narrow.
set -euo pipefail

.ci/install.sh chromium firefox
go test -tags e2e -count 1 ./internal/report "$@"
