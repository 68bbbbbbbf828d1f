#!/usr/bin/env bash
# Lints and type-checks the recipes of docs/frameworks.md, and runs each on its real framework.
set -euo pipefail

.ci/install.sh python
tools=$PWD/.cache/python/bin
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$tools/ruff" check --no-cache --line-length 100 examples/frameworks
"$tools/ruff" format --no-cache --line-length 100 --check examples/frameworks
"$tools/mypy" --strict --cache-dir .cache/mypy --exclude test_ examples/frameworks
go build -o "$scratch/doneyet" ./cmd/doneyet
env -i HOME="$scratch" PATH="$scratch" "$tools/python" -B -W ignore -m unittest discover -s examples/frameworks
