"""Packs the edition's sense sheet for the builder's models to read. Nothing is fitted."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from sensedb.labels import PARTS_OF_SPEECH
from sensedb_build.resources.known_senses import KnownSenses
from sensedb_build.sources import read_sheets
from sensedb_build.tables import Sheet

SHEET_FOLDER = Path(__file__).parents[1] / "recipes" / "senses"


def english_sheet() -> Sheet:
    return read_sheets(sorted(SHEET_FOLDER.glob("*.csv")))


def train(data: Path) -> None:
    """Needs nothing from `data`."""
    senses = [
        (word, pos, sense)
        for (word, pos), given in english_sheet().senses.items()
        for sense in given
        if not sense.is_coarse
    ]
    words = sorted(
        {text for word, _, s in senses for text in (word, *s.topics, *(m.text for m in s.members))}
    )
    id_of = {word: index for index, word in enumerate(words)}

    def key(text: str, pos: str) -> int:
        return id_of[text] * len(PARTS_OF_SPEECH) + PARTS_OF_SPEECH.index(pos)

    senses.sort(key=lambda row: key(*row[:2]))
    fits = [
        (key(text, pos), number, fit)
        for number, (word, pos, sense) in enumerate(senses)
        for text, fit in zip(
            (word, *(m.text for m in sense.members)), (1, *sense.fits()), strict=True
        )
    ]
    topics = [(n, id_of[topic], 1) for n, (*_, s) in enumerate(senses) for topic in set(s.topics)]
    KnownSenses(
        words,
        np.array([key(word, pos) for word, pos, _ in senses], np.int32),
        np.array([sense.share for *_, sense in senses], np.float32),
        _matrix(fits, (len(words) * len(PARTS_OF_SPEECH) + 1, len(senses))),
        _matrix(topics, (len(senses), len(words))),
    ).save()


def _matrix(cells: Sequence[tuple[int, int, float]], shape: tuple[int, int]) -> csr_array:
    rows, columns, values = np.array(cells).T
    return csr_array((values.astype(np.float32), (rows.astype("i4"), columns.astype("i4"))), shape)
