"""A masked language model from huggingface.co or a folder, run by ONNX Runtime."""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from sensedb.errors import InputError
from sensedb.network import Floats
from sensedb.runtime import fetch, open_session
from sensedb.substitution.onnx_graph import FAMILIES, masked_model_graph

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_FOLDER = f"a folder that holds {', '.join(_FILES)}"
_CACHED_WORDS = 65_536


class MaskedModel:
    """A name is downloaded once; after that no network is used."""

    def __init__(self, name_or_folder: str) -> None:
        config_file, tokenizer_file, weights_file = model_files(name_or_folder)
        try:
            config = json.loads(config_file.read_bytes())
            if config["model_type"] not in FAMILIES:
                raise ValueError(f"its type is {config['model_type']}")
            self._session = open_session(masked_model_graph(config, load_file(weights_file)))
            self._tokenizer = Tokenizer.from_file(str(tokenizer_file)).compile()
            self._first, self._last = self._tokenizer.encode("", padding=None).ids
            masks = (self._tokenizer.token_to_id(token) for token in ("<mask>", "[MASK]"))
            (self.mask,) = (mask for mask in masks if mask is not None)
        except Exception as error:  # None of these libraries has a base class for its errors.
            raise InputError(
                f"{name_or_folder}: expected a masked language model of the type "
                f"{' or '.join(FAMILIES)} ({type(error).__name__}: {error})"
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

    def predict(self, before: Sequence[int], after: Sequence[int]) -> Floats:
        """The log probability of each token, in the place of the first of `after`."""
        ids = np.array([[self._first, *before, *after, self._last]], np.int64)
        position = np.array(len(before) + 1, np.int64)
        chances: Floats = self._session.run(None, {"ids": ids, "position": position})[0][0]
        return chances


def model_files(name_or_folder: str) -> list[Path]:
    """The configuration, the tokenizer and the weights, downloaded if need be."""
    folder = Path(name_or_folder).expanduser()
    if not folder.is_dir():
        advice = f"To work offline, give the ranker as neural:FOLDER, for {_FOLDER}"
        return [fetch(name_or_folder, file, advice) for file in _FILES]
    if not all((folder / file).is_file() for file in _FILES):
        raise InputError(f"{folder}: expected {_FOLDER}")
    return [folder / file for file in _FILES]
