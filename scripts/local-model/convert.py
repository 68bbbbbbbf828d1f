"""Convert SmolLM2's published weights to an 8-bit GGUF file.

    convert.py WEIGHTS_DIR OUT.gguf

llama.cpp's converter needs PyTorch, and Ollama's does not keep this model's way of splitting text.
"""

import json
import sys
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches NumPy the bfloat16 that the weights are in)
import numpy as np
from safetensors import safe_open

EIGHT_BITS = gguf.GGMLQuantizationType.Q8_0


def add_shape(out: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(out: gguf.GGUFWriter, weights: Path) -> None:
    tokenizer = json.loads((weights / "tokenizer.json").read_bytes())
    vocab = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocab, key=vocab.get)
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    out.add_add_bos_token(False)
    gguf.SpecialVocab(weights, load_merges=True).add_to_gguf(out)


def interleave(matrix: np.ndarray, heads: int) -> np.ndarray:
    """Reorder each head's rows from two halves to the pairs that llama.cpp rotates."""
    return matrix.reshape(heads, 2, -1, matrix.shape[1]).swapaxes(1, 2).reshape(matrix.shape)


def add_tensors(out: gguf.GGUFWriter, weights: Path, config: dict[str, Any]) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with safe_open(weights / "model.safetensors", framework="numpy") as tensors:
        for name in sorted(tensors.keys()):
            tensor = tensors.get_tensor(name)
            if name.endswith("q_proj.weight"):
                tensor = interleave(tensor, config["num_attention_heads"])
            elif name.endswith("k_proj.weight"):
                tensor = interleave(tensor, config["num_key_value_heads"])
            target = names.get_name(name, try_suffixes=[".weight"])
            if target is None:
                sys.exit(f"convert.py: {name} is not a tensor of a Llama-style model")
            if tensor.ndim == 1:
                out.add_tensor(target, tensor.astype(np.float32))
            else:
                out.add_tensor(
                    target,
                    gguf.quantize(tensor.astype(np.float32), EIGHT_BITS),
                    raw_dtype=EIGHT_BITS,
                )


def main() -> None:
    weights, target = map(Path, sys.argv[1:])
    config = json.loads((weights / "config.json").read_bytes())
    out = gguf.GGUFWriter(target, "llama")
    out.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    add_shape(out, config)
    add_tokenizer(out, weights)
    add_tensors(out, weights, config)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


if __name__ == "__main__":
    main()
