"""What every reader of alignments produces, and which of its two sides holds the words."""

from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sensedb.errors import InputError
from sensedb_build.resources.frequencies import word_zipf
from sensedb_build.resources.language import english_only
from sensedb_build.tables import Ints

Side = Literal[0, 1]

_SAMPLE_LINKS = 1000
_MIN_SHARE_OF_VOTES = 0.6
_MIN_LEAD = 0.6  # on the Zipf scale, where 1 is ten times as frequent
_MIN_ENGLISH_ZIPF = 2.0


class Links(NamedTuple):
    """Weighted links between the phrases of two languages, spelled as in the file."""

    path: Path  # of several files, the one that the report describes
    spellings: tuple[list[str], list[str]]
    ids: tuple[Ints, Ints]  # each link's index into each side's spellings
    weight: NDArray[np.float64]  # in proportion to how often the two are aligned
    pos: Ints
    english: Side | None = None  # where a header or a file's name says so
    given: Side | None = None  # the side that a table's probabilities were conditioned on


def _side_in_language(links: Links) -> Side:
    """The side that is not named English; else the more frequent in the language, or the first."""
    if links.english is not None:
        return 0 if links.english else 1
    first, second = _sampled_zipf(links)
    return 1 if np.nansum(second - first) > 0 else 0


@english_only(_side_in_language)
def own_side(links: Links) -> Side:
    """The side whose phrases are, link by link, the more frequent in English."""
    if links.english is not None:
        return links.english
    first, second = _sampled_zipf(links)
    differ = abs(first - second) > 0  # False where either has a digit, which shows no language.
    # Where both phrases are rare in English, their order says nothing.
    votes = (first < second)[differ & (np.maximum(first, second) >= _MIN_ENGLISH_ZIPF)]
    lead = (first - second)[differ].sum() / max(differ.sum(), 1)
    side: Side = 0 if lead > 0 else 1
    if (
        abs(lead) >= _MIN_LEAD
        and np.count_nonzero(votes == side) > _MIN_SHARE_OF_VOTES * len(votes)
        and (first, second)[side][differ].mean() >= _MIN_ENGLISH_ZIPF
    ):
        return side
    raise InputError(
        f"{links.path}: expected English on one side and another language on the other, but "
        "cannot tell which is English; head the columns `english` and `foreign`, "
        "or end the name of a bitext's English file in .en; if neither is, give --language"
    )


def _sampled_zipf(links: Links) -> list[NDArray[np.float64]]:
    """For each side, the frequencies of some links' phrases in the current language."""
    frequency = word_zipf()
    sample = np.linspace(0, len(links.weight) - 1, _SAMPLE_LINKS).astype(np.int64)
    return [
        np.array([frequency(text) if _is_wordlike(text) else np.nan for text in texts])
        for texts in (
            [spellings[index][:100] for index in ids[sample]]
            for spellings, ids in zip(links.spellings, links.ids, strict=True)
        )
    ]


def _is_wordlike(text: str) -> bool:
    return not any(map(str.isdigit, text))
