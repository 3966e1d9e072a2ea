"""DeBERTa-v3 for sentence pairs, in numpy with 8-bit weights.

The usual runtimes would add torch, or 1.7 GB of memory for the full-precision weights; this
maps 0.4 GB. It follows He et al. 2021, "DeBERTa: Decoding-enhanced BERT with Disentangled
Attention", section 3.1.
"""

import shutil
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

Array = NDArray[Any]
MAX_TOKENS = 512
_LINEAR = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "mix": "attention.output.dense",
    "up": "intermediate.dense",
    "down": "output.dense",
}
_NORMS = {"mix_norm": "attention.output.LayerNorm", "down_norm": "output.LayerNorm"}


def _normalise(x: Array, gain_and_bias: Array) -> Array:
    centred = x - x.mean(-1, keepdims=True)
    spread = np.sqrt((centred * centred).mean(-1, keepdims=True) + 1e-7)
    return np.asarray(centred / spread * gain_and_bias[0] + gain_and_bias[1])


def _gelu(x: Array) -> Array:
    """The usual approximation by tanh, since numpy has no error function."""
    return np.asarray(0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x))))


def _log_softmax(x: Array) -> Array:
    shifted = x - x.max(-1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(-1, keepdims=True)))


def pack(checkpoint: Path, target: Path, progress: Callable[[int, int], None]) -> None:
    """Write a checkpoint as a folder of arrays that can be mapped from disk."""
    target.mkdir(exist_ok=True)
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(checkpoint / name, target / name)
    layers = orjson.loads((checkpoint / "config.json").read_bytes())["num_hidden_layers"]

    def tensor(name: str) -> Array:
        with safe_open(checkpoint / "model.safetensors", framework="np") as file:
            return np.asarray(file.get_tensor(name), np.float32)

    def norm(name: str) -> Array:
        return np.stack([tensor(f"{name}.weight"), tensor(f"{name}.bias")])

    def save_linear(name: str, source: str) -> None:
        """As 8-bit integers, with a scale for each row."""
        weights = tensor(f"{source}.weight")
        scale = np.maximum(np.abs(weights).max(1), 1e-12) / 127
        np.save(target / f"{name}.npy", np.round(weights / scale[:, None]).astype(np.int8))
        np.save(target / f"{name}_affine.npy", np.stack([scale, tensor(f"{source}.bias")]))

    np.save(
        target / "words.npy", tensor("deberta.embeddings.word_embeddings.weight").astype(np.float16)
    )
    np.save(target / "words_norm.npy", norm("deberta.embeddings.LayerNorm"))
    save_linear("pooler", "pooler.dense")
    save_linear("classifier", "classifier")
    distances = tensor("deberta.encoder.rel_embeddings.weight")
    distances = _normalise(distances, norm("deberta.encoder.LayerNorm"))
    for layer in range(layers):
        prefix = f"deberta.encoder.layer.{layer}"
        for name, source in _LINEAR.items():
            save_linear(f"{layer}_{name}", f"{prefix}.{source}")
        for name, source in _NORMS.items():
            np.save(target / f"{layer}_{name}.npy", norm(f"{prefix}.{source}"))
        for name in ("query", "key"):  # the same for every input, so worked out once
            source = f"{prefix}.{_LINEAR[name]}"
            projected = distances @ tensor(f"{source}.weight").T + tensor(f"{source}.bias")
            np.save(target / f"{layer}_distance_{name}.npy", projected.astype(np.float16))
        progress(layer + 1, layers)


class Deberta:
    def __init__(self, folder: Path) -> None:
        self._config = orjson.loads((folder / "config.json").read_bytes())
        self._arrays = {
            path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in folder.glob("*.npy")
        }
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._tokenizer.encode_special_tokens = True  # a typed "[SEP]" is only text

    def classify(self, pairs: Sequence[tuple[str, str]]) -> list[dict[str, float]]:
        """For each premise and hypothesis, the log-probability of each label."""
        encoded = [self._tokenizer.encode(*pair).ids for pair in pairs]
        starts = np.cumsum([0, *map(len, encoded)])
        rows = [slice(start, end) for start, end in pairwise(starts)]
        buckets = [self._buckets(len(ids)) for ids in encoded]
        # All pairs share one matrix, so that each weight is unpacked once.
        x = self._arrays["words"][np.concatenate(encoded)].astype(np.float32)
        x = _normalise(x, self._arrays["words_norm"])
        for layer in range(self._config["num_hidden_layers"]):
            x = self._layer(layer, x, rows, buckets)
        first_tokens = x[starts[:-1]]
        logits = self._linear("classifier", _gelu(self._linear("pooler", first_tokens)))
        return [self._labelled(row) for row in _log_softmax(logits)]

    def _labelled(self, row: Array) -> dict[str, float]:
        labels = self._config["id2label"]
        return {labels[str(index)]: float(value) for index, value in enumerate(row)}

    def _layer(self, layer: int, x: Array, rows: list[slice], buckets: list[Array]) -> Array:
        """Attention within each pair's own rows, then the feed-forward step on all of them."""
        q, k, v = (self._linear(f"{layer}_{name}", x) for name in ("query", "key", "value"))
        attended = [
            self._attend(layer, q[own], k[own], v[own], bucket)
            for own, bucket in zip(rows, buckets, strict=True)
        ]
        mixed = self._linear(f"{layer}_mix", np.concatenate(attended))
        x = _normalise(x + mixed, self._arrays[f"{layer}_mix_norm"])
        fed = self._linear(f"{layer}_down", _gelu(self._linear(f"{layer}_up", x)))
        return _normalise(x + fed, self._arrays[f"{layer}_down_norm"])

    def _linear(self, name: str, x: Array) -> Array:
        scale, bias = self._arrays[f"{name}_affine"]
        return np.asarray((x @ self._arrays[name].astype(np.float32).T) * scale + bias)

    def _buckets(self, length: int) -> Array:
        """For each two positions, the row for their distance: exact if near, logarithmic if far."""
        span = self._config["position_buckets"]
        near = span // 2
        distance = np.arange(length)[:, None] - np.arange(length)
        stretch = np.log(np.maximum(np.abs(distance), near) / near) / np.log(
            (MAX_TOKENS - 1) / near
        )
        far = (np.ceil(stretch * (near - 1)) + near) * np.sign(distance)
        bucket = np.where(np.abs(distance) <= near, distance, far).astype(np.int64)
        return np.asarray(np.clip(bucket + span, 0, 2 * span - 1))

    def _attend(self, layer: int, q: Array, k: Array, v: Array, bucket: Array) -> Array:
        """Each score is a sum: word to word, word to distance, and distance to word."""

        def by_head(x: Array) -> Array:
            return x.reshape(len(x), self._config["num_attention_heads"], -1).swapaxes(0, 1)

        low, high = bucket.min(), bucket.max() + 1
        distance_q, distance_k = (
            by_head(self._arrays[f"{layer}_distance_{name}"][low:high].astype(np.float32))
            for name in ("query", "key")
        )
        length, positions = len(q), np.arange(len(q))
        q, k = by_head(q), by_head(k)
        scores = q @ k.swapaxes(1, 2)
        scores += (q @ distance_k.swapaxes(1, 2))[:, positions[:, None], bucket - low]
        scores += (k @ distance_q.swapaxes(1, 2))[:, positions[None, :], bucket - low]
        weights = np.exp(_log_softmax(scores / np.float32((3 * q.shape[-1]) ** 0.5)))
        return np.asarray((weights @ by_head(v)).swapaxes(0, 1).reshape(length, -1))
