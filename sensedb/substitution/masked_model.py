"""A masked language model from huggingface.co or a folder, run by ONNX Runtime."""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from sensedb.errors import InputError
from sensedb.network import Floats
from sensedb.runtime import cached_graph, fetch, open_session

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_FOLDER = f"a folder that holds {', '.join(_FILES)}"
_CACHED_WORDS = 65_536
_UNSEEN = -1e4  # An attention logit that leaves a token no weight.


class MaskedModel:
    """A name is downloaded once; after that no network is used."""

    def __init__(self, name_or_folder: str) -> None:
        config_file, tokenizer_file, weights_file = model_files(name_or_folder)
        try:
            code = Path(__file__).with_name("onnx_graph.py")
            self._session = open_session(cached_graph(_graph, code, config_file, weights_file))
            self._tokenizer = Tokenizer.from_file(str(tokenizer_file)).compile()
            self.first, self.last = self._tokenizer.encode("", padding=None).ids
            self.width = self.run([self.first], [0], np.ones((1, 1), bool), [0], [0])[0].shape[1]
            masks = (self._tokenizer.token_to_id(token) for token in ("<mask>", "[MASK]"))
            (self.mask,) = (mask for mask in masks if mask is not None)
        except ModuleNotFoundError:
            raise
        except Exception as error:  # None of these libraries has a base class for its errors.
            raise InputError(
                f"{name_or_folder}: expected a BERT, DistilBERT or RoBERTa masked language model "
                f"({type(error).__name__}: {error})"
            ) from error
        self.word_tokens = lru_cache(_CACHED_WORDS)(lambda word: self.tokens(f" {word}"))

    def tokens(self, text: str) -> list[int]:
        """The ids of a text, in which the names of special tokens are only text."""
        encoding = self._tokenizer.encode(
            text,
            add_special_tokens=False,
            encode_special_tokens=True,
            padding=None,
            truncation=None,
        )
        return list(encoding.ids)

    def run(
        self,
        ids: Sequence[int],
        positions: Sequence[int],
        sees: NDArray[np.bool_],
        rows: Sequence[int],
        words: Sequence[int],
    ) -> tuple[Floats, Floats]:
        """The last states of the tokens at `rows`, and the logits of `words` in their places.

        Token i attends to token j only if `sees[i, j]`.
        """
        lists = {"ids": [ids], "positions": positions, "rows": rows, "words": words}
        inputs = {name: np.array(values, np.int64) for name, values in lists.items()}
        attention = np.where(sees, 0, _UNSEEN).astype(np.float32)[None, None]
        states, logits = self._session.run(None, inputs | {"attention": attention})
        return states[0], logits[0]


def _graph(config_file: Path, weights_file: Path) -> bytes:
    from safetensors.numpy import load_file

    from sensedb.substitution.onnx_graph import FAMILIES, masked_model_graph

    config = json.loads(config_file.read_bytes())
    if config["model_type"] not in FAMILIES:
        raise ValueError(f"its type is {config['model_type']}")
    return masked_model_graph(config, load_file(weights_file))


def model_files(name_or_folder: str) -> list[Path]:
    """The configuration, the tokenizer and the weights, downloaded if need be."""
    folder = Path(name_or_folder).expanduser()
    if not folder.is_dir():
        advice = f"To work offline, give the ranker as neural:FOLDER, for {_FOLDER}"
        return [fetch(name_or_folder, file, advice) for file in _FILES]
    if not all((folder / file).is_file() for file in _FILES):
        raise InputError(f"{folder}: expected {_FOLDER}")
    return [folder / file for file in _FILES]
