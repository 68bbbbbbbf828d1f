#!/usr/bin/env bash
# Lints, type-checks and tests all JavaScript in the repository. Needs git and npm.
set -euo pipefail

.ci/install.sh js
tools=$PWD/.cache/js
cp .ci/js/eslint.config.js "$tools"
PATH=$tools/node_modules/.bin:$PATH

files() { git ls-files --cached --others --exclude-standard -- "$@" ':!:*testdata/*'; }
mapfile -t all < <(files '*.js' '*.mjs' '*.cjs')
mapfile -t sources < <(files '*.js' '*.mjs' '*.cjs' ':!:*.test.*' ':!:.ci/*')
mapfile -t tests < <(files '*.test.mjs')

eslint --config "$tools/eslint.config.js" --max-warnings 0 "${all[@]}"
tsc --allowJs --checkJs --strict --noEmit --skipLibCheck --target es2023 --module preserve \
  --lib es2023,dom,dom.iterable --typeRoots "$tools/node_modules/@types" --types node "${sources[@]}"
node --test --test-reporter spec "${tests[@]}"
