"""DeBERTa-v3 for sentence pairs, with 8-bit weights: packing a checkpoint, and running it.

The layers run in ONNX Runtime (`deberta_graph.py`). The table of words is mapped from disk for each
text, which needs few of its rows.
"""

import shutil
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray
from safetensors import safe_open

from tutor.models.embedded.deberta_graph import HEADS_AT_ONCE, graph
from tutor.models.embedded.engine import cores
from tutor.models.embedded.memory import freeing_at_once
from tutor.models.embedded.pieces import PieceTokenizer

Array = NDArray[Any]
MAX_TOKENS = 512  # as it was trained. It tells only distances, so it can read somewhat more
MOST_TOKENS_OF_AN_ANSWER = 768  # with its question and one point
WORDS_AT_ONCE = 8192  # rows of their table, when it is packed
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


def _table_of_words(checkpoint: Path) -> Array:
    """Read in parts, since the engine may be running and whole it is held three times over."""
    name = "deberta.embeddings.word_embeddings.weight"
    with safe_open(checkpoint, framework="np") as file:
        table = np.empty(file.get_slice(name).get_shape(), np.float16)
    for start in range(0, len(table), WORDS_AT_ONCE):
        end = min(start + WORDS_AT_ONCE, len(table))
        with safe_open(checkpoint, framework="np") as file:  # closing it frees what was mapped
            table[start:end] = file.get_slice(name)[start:end]
    return table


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

    np.save(target / "words.npy", _table_of_words(checkpoint / "model.safetensors"))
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


def _dense(folder: Path, name: str) -> Callable[[Array], Array]:
    """One of the small layers that lie outside the graph."""
    weights = np.load(folder / f"{name}.npy")
    scale, bias = np.load(folder / f"{name}_affine.npy")
    return lambda x: np.asarray(weights @ x * scale + bias)


class Deberta:
    def __init__(self, folder: Path, read_layers: Iterable[tuple[int, int]]) -> None:
        """The layers count from 1, and end on the last. The states of each pair are averaged."""
        import onnxruntime

        self._config = orjson.loads((folder / "config.json").read_bytes())
        self._words = folder / "words.npy"
        self._pooler, self._classifier = (_dense(folder, name) for name in ("pooler", "classifier"))
        self._tokenizer = PieceTokenizer(folder / "tokenizer.json")

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = cores()
        options.enable_mem_pattern = False  # it plans for one length of text, and each differs
        # The engine is often still ending a batch, and spinning would take the time from both.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.add_session_config_entry(
            "session.model_external_initializers_file_folder_path", str(folder)
        )
        model = graph(folder, self._config, tuple(chain(*read_layers)))
        with freeing_at_once():  # the runtime copies each matrix twice, to lay it out
            self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        # Without this, the longest text's memory is held for good.
        self._each_run = onnxruntime.RunOptions()
        self._each_run.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")

    def classify(self, premise: str, hypothesis: str) -> dict[str, float]:
        """The log-probability of each label."""
        tokens = self._tokenizer.pair(premise, hypothesis, MAX_TOKENS)
        first_token = self._states(tokens.ids)[-1][0]
        logits = self._classifier(_gelu(self._pooler(first_token)))
        labels = self._config["id2label"]
        return {labels[str(at)]: float(value) for at, value in enumerate(_log_softmax(logits))}

    def impression(self, question: str, answer: str, point: str) -> Array | None:
        """At each depth, the mean state of the answer's tokens and of the point's, read together.

        None if they are too long to be read whole, or one has no tokens.
        """
        tokens = self._tokenizer.pair(f"{question} {answer}", point)
        sides, ends = np.array(tokens.sides), np.array(tokens.ends)
        of_answer, of_point = (sides == 0) & (ends > len(question)), sides == 1
        if len(tokens.ids) > MOST_TOKENS_OF_AN_ANSWER or not (of_answer.any() and of_point.any()):
            return None
        layers = self._states(tokens.ids)
        means = []
        for lower, upper in zip(layers[::2], layers[1::2], strict=True):
            states = (lower + upper) / 2
            means += [states[of_answer].mean(0), states[of_point].mean(0)]
        return np.concatenate(means)

    def _states(self, ids: list[int]) -> list[Array]:
        buckets = self._buckets(len(ids))
        low, high = buckets.min(), buckets.max()
        for_each_head = (HEADS_AT_ONCE, 1, 1)
        given = {
            "words": np.load(self._words, mmap_mode="r")[ids].astype(np.float32),
            "distances": np.arange(low, high + 1, dtype=np.int64),
            "buckets": np.tile(buckets - low, for_each_head),
            "buckets_back": np.tile(buckets.T - low, for_each_head),
        }
        return list(self._session.run(None, given, self._each_run))

    def _buckets(self, length: int) -> Array:
        """For each two positions, the row for their distance: exact if near, logarithmic if far."""
        span = self._config["position_buckets"]
        near = span // 2
        distance = np.arange(length)[:, None] - np.arange(length)
        stretch = np.log(np.maximum(np.abs(distance), near) / near) / np.log(
            (MAX_TOKENS - 1) / near
        )
        far = (np.ceil(stretch * (near - 1)) + near) * np.sign(distance)
        bucket = np.where(np.abs(distance) <= near, distance, far).astype(np.int32)
        return np.asarray(np.clip(bucket + span, 0, 2 * span - 1))
