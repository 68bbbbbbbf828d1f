#!/bin/sh
# Starts a small real model on this machine, and scores doneyet with and without it.
#
#   scripts/local-model/run.sh [ARGUMENTS FOR "doneyet eval"]
#
# Run it from the repository's root. It needs Go, Python 3 and micromamba, and
# keeps what it downloads in .cache/local-model.
#
#   POLICIES  the policies to score (default: all four)
#   PROVIDER  ollama (the default), or openai for the server's compatible API
#   THREADS   the server's threads (default: its own choice); 1 is fastest on a busy machine
set -eu

[ $# -gt 0 ] || set -- testdata/cases/rules.jsonl
# shellcheck source=scripts/local-model/serve.sh
. scripts/local-model/serve.sh
derive judge </dev/null

for policy in ${POLICIES:-auto reminder evidence mission}; do
	for model in off "${PROVIDER:-ollama}:judge"; do
		printf '\n== policy %s, model %s\n' "$policy" "$model"
		(apart DONEYET_MODEL_TIMEOUT=10m DONEYET_CONTEXT_BYTES=16000 \
			"$cache/doneyet" eval --policy "$policy" --model "$model" --jobs 1 "$@")
	done
done
