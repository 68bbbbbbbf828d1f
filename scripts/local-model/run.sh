#!/bin/sh
# Starts a small real model on this machine, and scores doneyet with and without it.
#
#   scripts/local-model/run.sh [ARGUMENTS FOR "doneyet eval"]
#
# Run it from the repository's root. It needs Go, Python 3, curl and micromamba,
# and keeps what it downloads in .cache/local-model.
#
#   POLICIES  the policies to score (default: all four)
#   GGUF      a model file to serve in place of SmolLM2-1.7B-Instruct
set -eu

cache=$PWD/.cache/local-model
model=${GGUF:-$cache/model.gguf}
[ $# -gt 0 ] || set -- testdata/cases/rules.jsonl
mkdir -p "$cache"

if [ ! -x "$cache/llama/bin/llama-server" ]; then
	micromamba create -y -q -p "$cache/llama" -c conda-forge 'llama.cpp=*=cpu*'
fi
if [ -z "${GGUF:-}" ] && [ ! -f "$model" ]; then
	python3 -m venv "$cache/python"
	"$cache/python/bin/pip" install -q huggingface_hub gguf ml_dtypes safetensors
	HF_HOME=$cache/hub "$cache/python/bin/hf" download HuggingFaceTB/SmolLM2-1.7B-Instruct \
		model.safetensors config.json tokenizer.json tokenizer_config.json --local-dir "$cache/weights"
	"$cache/python/bin/python" scripts/local-model/convert.py "$cache/weights" "$cache/bf16.gguf"
	"$cache/llama/bin/llama-quantize" "$cache/bf16.gguf" "$model.part" Q4_K_M >"$cache/quantize.log" 2>&1
	mv "$model.part" "$model"
	rm -r "$cache/weights" "$cache/bf16.gguf"
fi
go build -o "$cache/doneyet" ./cmd/doneyet

port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
# One slot, so that the instructions stay in the prompt cache from case to case.
nice -n 19 "$cache/llama/bin/llama-server" --model "$model" --host 127.0.0.1 --port "$port" \
	--ctx-size 8192 --parallel 1 --jinja >"$cache/server.log" 2>&1 &
server=$!
trap 'kill "$server" 2>/dev/null' EXIT
trap 'exit 130' INT TERM
until curl -fs --noproxy '*' "http://127.0.0.1:$port/health" >/dev/null; do
	kill -0 "$server" 2>/dev/null || { tail "$cache/server.log" >&2; exit 1; }
	sleep 1
done

for policy in ${POLICIES:-auto reminder evidence mission}; do
	for spec in off openai:local; do
		printf '\n== policy %s, model %s\n' "$policy" "$spec"
		# An empty environment keeps the user's own settings and keys out of it.
		env -i HOME="$cache/home" OPENAI_BASE_URL="http://127.0.0.1:$port/v1" \
			DONEYET_MODEL_TIMEOUT=10m DONEYET_CONTEXT_BYTES=16000 \
			"$cache/doneyet" eval --policy "$policy" --model "$spec" --jobs 1 "$@"
	done
done
