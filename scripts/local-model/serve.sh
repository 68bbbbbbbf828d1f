# shellcheck shell=sh
# Sourced by the other scripts here. It builds doneyet into $cache, and serves
# SmolLM2 as the model "smollm2" at $address until the script ends.

cache=$PWD/.cache/local-model
mkdir -p "$cache/home"

# conda-forge's llama.cpp is built without vector instructions, and its Ollama with them.
[ -x "$cache/ollama/bin/ollama" ] || micromamba create -y -q -p "$cache/ollama" -c conda-forge 'ollama=0.24.0=cpu*'
go build -o "$cache/doneyet" ./cmd/doneyet

address=127.0.0.1:$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
# An empty environment keeps the user's own models, settings and keys out of it.
apart() {
	exec env -i HOME="$cache/home" OLLAMA_HOST="$address" OPENAI_BASE_URL="http://$address/v1" "$@"
}
ollama() { (apart "$cache/ollama/bin/ollama" "$@"); }

# derive NAME: makes a model of SmolLM2 and the Modelfile lines on standard input.
derive() {
	{ printf 'FROM smollm2\nPARAMETER num_thread %d\n' "${THREADS:-0}" && cat; } >"$cache/Modelfile"
	ollama create "$1" -f "$cache/Modelfile" 2>"$cache/create.log" || { tail "$cache/create.log" >&2; exit 1; }
}

# With one slot, the instructions stay in the prompt cache from case to case.
# Flash attention reads a prompt more slowly on a CPU.
apart OLLAMA_FLASH_ATTENTION=0 OLLAMA_NO_CLOUD=1 OLLAMA_NUM_PARALLEL=1 OLLAMA_CONTEXT_LENGTH=8192 \
	nice -n 19 "$cache/ollama/bin/ollama" serve >"$cache/server.log" 2>&1 &
server=$!
trap 'kill "$server" 2>/dev/null' EXIT
trap 'exit 130' INT TERM
until ollama list >/dev/null 2>&1; do
	kill -0 "$server" 2>/dev/null || { tail "$cache/server.log" >&2; exit 1; }
	sleep 1
done

if ! ollama show smollm2 >/dev/null 2>&1; then
	python3 -m venv "$cache/python"
	"$cache/python/bin/pip" install -q huggingface_hub gguf==0.19.0 ml_dtypes safetensors
	HF_HOME=$cache/hub "$cache/python/bin/hf" download HuggingFaceTB/SmolLM2-1.7B-Instruct \
		model.safetensors config.json tokenizer.json tokenizer_config.json --local-dir "$cache/weights"
	"$cache/python/bin/python" scripts/local-model/convert.py "$cache/weights" "$cache/weights/model.gguf"
	cat >"$cache/weights/Modelfile" <<-'END'
		FROM ./model.gguf
		TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
		{{ .Content }}<|im_end|>
		{{ end }}<|im_start|>assistant
		"""
	END
	ollama create smollm2 -f "$cache/weights/Modelfile"
	rm -r "$cache/weights"
fi
