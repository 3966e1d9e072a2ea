"""The encoder's tokenizer, in a small part of the usual memory.

`tokenizers` keeps a vocabulary as a tree, which for 128,000 pieces takes 110 MB. A text can only
be cut into pieces that occur in it, so a tree of those alone gives the same tokens.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson
from tokenizers import Encoding, Tokenizer
from tokenizers.models import Unigram


class Tokens(NamedTuple):
    ids: list[int]  # in the whole vocabulary
    sides: list[int | None]  # 0 or 1 for the text that each is from; None for a separator
    ends: list[int]  # where each ends in its text


class PieceTokenizer:
    def __init__(self, file: Path) -> None:
        described = orjson.loads(file.read_bytes())
        vocabulary = described["model"]["vocab"]
        self._unknown = described["model"]["unk_id"]
        separators = vocabulary[: self._unknown + 1]
        for separator in separators:  # no word holds a space, so a typed "[SEP]" is only text
            separator[0] += " "
        # A piece is known by its 64-bit hash, since the strings would take ten times the memory.
        self._hashes = np.array([hash(piece) for piece, _ in vocabulary])
        self._by_hash = self._hashes.argsort()
        self._scores = np.array([score for _, score in vocabulary])
        self._longest = max(len(piece) for piece, _ in vocabulary)

        # The separators keep their numbers, since they come first. An unknown character is
        # scored from the rarest piece, so that is always there too.
        always = [*range(len(separators)), int(self._scores.argmin())]
        self._always = {vocabulary[number][0]: number for number in always}
        described["model"]["vocab"] = separators
        described["added_tokens"] = []
        self._tokenizer = Tokenizer.from_str(orjson.dumps(described).decode())
        self._tokenizer.no_padding()

    def pair(self, first: str, second: str, most: int | None = None) -> Tokens:
        """Two texts side by side. With `most`, the longer is cut short to fit so many tokens."""
        pieces = self._always | self._within(first) | self._within(second)
        ids = list(pieces.values())
        scored = list(zip(pieces, self._scores[ids].tolist(), strict=True))
        self._tokenizer.model = Unigram(scored, self._unknown)
        if most is None:
            self._tokenizer.no_truncation()
        else:
            self._tokenizer.enable_truncation(most)

        encoded: Encoding = self._tokenizer.encode(first, second)
        ends = [end for _, end in encoded.offsets]
        return Tokens([ids[own] for own in encoded.ids], encoded.sequence_ids, ends)

    def _within(self, text: str) -> dict[str, int]:
        """The pieces that occur in a text, each with its number."""
        normalised = self._tokenizer.normalizer.normalize_str(text)
        stretches = []
        for word, _ in self._tokenizer.pre_tokenizer.pre_tokenize_str(normalised):
            for start in range(len(word)):
                for end in range(start + 1, min(start + self._longest, len(word)) + 1):
                    stretches.append(word[start:end])

        sought = np.array([hash(stretch) for stretch in stretches], self._hashes.dtype)
        places = self._hashes.searchsorted(sought, sorter=self._by_hash)
        nearest = self._by_hash.take(places, mode="clip")
        found = np.flatnonzero(self._hashes[nearest] == sought)
        return {stretches[at]: int(nearest[at]) for at in found}
