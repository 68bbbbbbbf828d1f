#!/usr/bin/env bash
# Lints and type-checks the Python code, and runs both client examples
# against doneyetd. Needs Python 3.10 or later with venv, and Node.js 20.
set -euo pipefail

.ci/install.sh python
tools=.cache/python

"$tools/bin/ruff" check --no-cache --line-length 100 examples/python scripts/local-model e2e/testdata
"$tools/bin/ruff" format --no-cache --line-length 100 --check examples/python scripts/local-model e2e/testdata
"$tools/bin/mypy" --strict --cache-dir .cache/mypy examples/python
"$tools/bin/mypy" --strict --ignore-missing-imports --cache-dir .cache/mypy scripts/local-model
go test -tags e2e -count 1 -run TestClientExamples ./cmd/doneyetd
