"""Turns a SmolLM checkpoint (safetensors) into a 4-bit GGUF file, with no torch."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy the checkpoints' bfloat16)
import numpy as np
import orjson
from numpy.typing import NDArray
from safetensors import safe_open

# model_type in config.json -> llama.cpp's architecture and pre-tokenizer
FAMILIES = {
    "smollm3": (gguf.MODEL_ARCH.SMOLLM3, "smaug-bpe"),
    "llama": (gguf.MODEL_ARCH.LLAMA, "smollm"),
}
ROWS_AT_ONCE = 4096  # bounds the memory that quantising the embedding takes


def to_gguf(checkpoint: Path, target: Path, progress: Callable[[int, int], None]) -> None:
    """Write `target` from the checkpoint folder, one tensor in memory at a time."""
    config = orjson.loads((checkpoint / "config.json").read_bytes())
    architecture, pre_tokenizer = FAMILIES[config["model_type"]]
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])
    _describe(writer, config)
    _add_vocabulary(writer, checkpoint, config["vocab_size"], pre_tokenizer)

    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    tensors = list(_tensors(checkpoint))
    # Declaring every tensor first lets each be written straight to the file.
    for _, name, shape in tensors:
        kind = _kind(name, shape)
        block, block_bytes = gguf.GGML_QUANT_SIZES[kind]
        writer.add_tensor_info(
            str(names.get_name(name, try_suffixes=(".weight",))),
            shape,
            np.dtype(np.float32),
            int(np.prod(shape)) // block * block_bytes,
            raw_dtype=kind,
        )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for done, (shard, name, shape) in enumerate(tensors, 1):
        with safe_open(shard, framework="np") as file:
            weights = file.get_tensor(name)
        if name.endswith("q_proj.weight"):
            weights = _permute(weights, config["num_attention_heads"])
        elif name.endswith("k_proj.weight"):
            weights = _permute(weights, config["num_key_value_heads"])
        writer.write_tensor_data(_quantise(weights, _kind(name, shape)))
        progress(done, len(tensors))
    writer.close()


def _tensors(checkpoint: Path) -> Iterator[tuple[Path, str, list[int]]]:
    """Each tensor's file, name and shape, without loading any."""
    for shard in sorted(checkpoint.glob("*.safetensors")):
        with safe_open(shard, framework="np") as file:
            for name in list(file.keys()):
                yield shard, name, file.get_slice(name).get_shape()


def _kind(name: str, shape: list[int]) -> gguf.GGMLQuantizationType:
    """Four bits, except for the norms and the embeddings, where they would cost too much."""
    if len(shape) == 1:
        return gguf.GGMLQuantizationType.F32
    if "embed_tokens" in name or "lm_head" in name:
        return gguf.GGMLQuantizationType.Q8_0
    return gguf.GGMLQuantizationType.Q4_0


def _quantise(weights: NDArray[Any], kind: gguf.GGMLQuantizationType) -> NDArray[Any]:
    return np.concatenate(
        [
            gguf.quantize(weights[row : row + ROWS_AT_ONCE].astype(np.float32), kind)
            for row in range(0, len(weights), ROWS_AT_ONCE)
        ]
    )


def _permute(weights: NDArray[Any], heads: int) -> NDArray[Any]:
    """Interleave each head's two rotary halves, the order that llama.cpp expects."""
    halves = weights.reshape(heads, 2, len(weights) // heads // 2, -1)
    return halves.swapaxes(1, 2).reshape(weights.shape)


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_vocab_size(config["vocab_size"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)


def _add_vocabulary(writer: gguf.GGUFWriter, checkpoint: Path, size: int, pre: str) -> None:
    tokenizer = orjson.loads((checkpoint / "tokenizer.json").read_bytes())
    tokens = [f"[PAD{index}]" for index in range(size)]
    kinds = [gguf.TokenType.UNUSED] * size
    for text, index in tokenizer["model"]["vocab"].items():
        tokens[index], kinds[index] = text, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]], kinds[added["id"]] = added["content"], kind
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre)
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    gguf.SpecialVocab(checkpoint, load_merges=True).add_to_gguf(writer)
