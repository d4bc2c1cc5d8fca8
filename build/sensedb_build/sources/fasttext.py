"""fastText's own model files, which also give vectors for words that they never saw."""

import re
import shutil
import struct
from collections.abc import Iterator
from gzip import GzipFile
from io import BufferedReader
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sensedb.errors import InputError
from sensedb_build.tables import Floats

# A model starts with a magic number. An old one starts with its dimensions and its window.
FASTTEXT_START = re.compile(rb"\xba\x16\x4f\x2f|..\0\0.\0\0\0", re.DOTALL)
_MAGIC_BYTES = 8  # with the version
_HEADER = struct.Struct("<i28xi24xi")  # the dimensions, the n-grams' buckets, and the words


def fasttext_entries(
    file: BufferedReader, path: Path, wanted: set[str]
) -> Iterator[tuple[str, Floats]]:
    """The vector of each single word in `wanted`. The whole model is held in memory."""
    try:
        with TemporaryDirectory() as folder:
            plain = path.absolute()
            if isinstance(file, GzipFile):  # gensim reads wrong numbers from a gzipped model.
                with (plain := Path(folder, "model.bin")).open("wb") as unpacked:
                    shutil.copyfileobj(file, unpacked)
            model = _load(plain)
    except NotImplementedError as error:
        raise InputError(
            f"{path}: expected word vectors, but this is a fastText classifier"
        ) from error
    except (AssertionError, EOFError, OverflowError, ValueError, struct.error) as error:
        raise InputError(f"{path}: the fastText model is cut short or damaged") from error
    return ((word, model[word]) for word in sorted(wanted) if " " not in word and word in model)


def _load(path: Path) -> Any:
    from gensim.models.fasttext import load_facebook_vectors  # Slow to import.

    # gensim never returns from a file that ends inside its vocabulary.
    with path.open("rb") as file:
        start = file.read(_MAGIC_BYTES + _HEADER.size)
    is_old = start[2:4] == b"\0\0"
    dimensions, buckets, words = _HEADER.unpack_from(start, 0 if is_old else _MAGIC_BYTES)
    if path.stat().st_size < 4 * dimensions * (words + buckets):
        raise EOFError
    return load_facebook_vectors(path)
