"""Transformer encoders in ONNX form: loading one, and turning texts into vectors."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from sensedb.errors import InputError
from sensedb.runtime import cached_graph, open_session
from sensedb_build.run.fingerprint import checksum
from sensedb_build.sources.encoder_files import DEFAULT_ENCODER, encoder_checksum, model_files

MAX_TOKENS = 128

Spread = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

_BATCH_TOKENS = 1024


class Encoder:
    """A model and its tokenizer, from a folder or by name from huggingface.co.

    `threads=0` uses every core. `in_integers` suits the default encoder: see `integer_graph`.
    """

    def __init__(
        self,
        name_or_folder: str | Path = DEFAULT_ENCODER,
        *,
        threads: int = 0,
        in_integers: bool = False,
    ) -> None:
        self._in_integers = in_integers
        self._files = model_file, tokenizer_file, *_ = model_files(name_or_folder)
        try:
            self.tokenizer = Tokenizer.from_file(str(tokenizer_file)).compile()
            self._session = open_session(_graph(model_file, in_integers), threads)
            self._input_names = [node.name for node in self._session.get_inputs()]
            self.dimensions: int = self._pool([self.tokenize("a").ids]).shape[1]
        except Exception as error:  # Neither library has a base class for its errors.
            raise InputError(f"{name_or_folder}: not a usable ONNX encoder ({error})") from error

    @cached_property
    def checksum(self) -> str:
        return encoder_checksum([*map(checksum, self._files), "in integers" * self._in_integers])

    def tokenize(self, text: str) -> Any:
        """The text's encoding, unpadded and cut at `MAX_TOKENS`."""
        return self.tokenizer.encode(
            text, encode_special_tokens=True, padding=None, truncation=Truncation(MAX_TOKENS)
        )

    def run(self, ids: NDArray[np.int64]) -> NDArray[np.float32]:
        """The model's first output for unpadded token ids (texts, tokens)."""
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        outputs = self._session.run(None, {name: inputs[name] for name in self._input_names})
        return np.asarray(outputs[0], dtype=np.float32)

    def encode(self, texts: Sequence[str], spread: Spread = map) -> NDArray[np.float32]:
        """One unit vector for each text: the mean of its tokens' states.

        `spread` is `map`, or its like that runs the batches on several threads.
        """
        tokens = [self.tokenize(text).ids for text in texts]
        batches = list(_batches(tokens))
        pooled = spread(self._pool, ([tokens[row] for row in batch] for batch in batches))
        vectors = np.zeros((len(texts), self.dimensions), dtype=np.float32)
        for batch, batch_vectors in zip(batches, pooled, strict=True):
            vectors[batch] = batch_vectors
        return vectors

    def _pool(self, tokens: list[list[int]]) -> NDArray[np.float32]:
        pooled: NDArray[np.float32] = self.run(np.array(tokens, dtype=np.int64)).mean(axis=1)
        pooled /= np.linalg.norm(pooled, axis=1, keepdims=True)
        return pooled


def _graph(model_file: Path, in_integers: bool) -> Path | bytes:
    if in_integers:
        return cached_graph(
            _integer_graph, Path(__file__).with_name("integer_graph.py"), model_file
        )
    if model_file.suffix == ".onnx":
        return model_file
    from sensedb_build.sources.bert_graph import bert_graph  # onnx is slow to import.

    return bert_graph(model_file)


def _integer_graph(model_file: Path) -> bytes:
    from sensedb_build.sources.integer_graph import integer_graph

    return integer_graph(model_file)


def _batches(tokens: list[list[int]]) -> Iterator[list[int]]:
    """Rows of one length. They need no padding, so a text's vector never depends on its batch."""
    by_length = defaultdict(list)
    for row, ids in enumerate(tokens):
        by_length[len(ids)].append(row)
    for length, rows in by_length.items():
        step = _BATCH_TOKENS // length
        for start in range(0, len(rows), step):
            yield rows[start : start + step]
