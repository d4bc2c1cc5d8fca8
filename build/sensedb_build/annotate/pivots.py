"""What paraphrase links and translations say of two texts."""

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack

from sensedb_build.annotate.overlaps import (
    Features,
    Overlaps,
    View,
    compressed,
    unit_rows,
    without_faint,
)
from sensedb_build.annotate.vocabulary import Vocabulary, incidence
from sensedb_build.resources.background import load_background
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.tables import UNKNOWN, Evidence, Floats, Ints

_FIRM_ALIGNMENT = 0.05  # Weaker cells of a bitext's table are noise that no dictionary has.


class Pivots:
    """Overlaps in the background, to which the build's own translations are added.

    It is asked about terms, by their ids, and about words, by `words_start` plus theirs.
    """

    def __init__(self, vocabulary: Vocabulary, evidence: Evidence) -> None:
        background = load_background()
        self.words_start = len(evidence.terms)
        term = vocabulary.term[: len(vocabulary.tokens.words)]
        word_ids, others = evidence.background_id[term], np.flatnonzero(term == UNKNOWN)
        word_ids[others] = background.ids([vocabulary.texts[word] for word in others])
        ids = np.concatenate([evidence.background_id, word_ids])
        # Only the background's rows for these ids are needed, and a small input needs few.
        used, places = np.unique(ids, return_inverse=True)
        self._id = np.where(ids == UNKNOWN, UNKNOWN, places).astype(np.int32)

        known, links = background.translations, background.links[used]
        translations = _strengths(known.forward[used], known.backward[used])
        degree = np.diff(background.links.indptr)
        neighbours = unit_rows(links @ diags_array(1 / np.log(2 + degree).astype(np.float32)))
        antonyms = _antonyms(used)
        opposed = np.unique(antonyms.indices)
        opposed_translations = unit_rows(
            _strengths(known.forward[opposed], known.backward[opposed])
        )
        itself = incidence(used.clip(0)[:, None].tolist(), links.shape)
        self._background = Overlaps(
            {
                "translations": View(translations, translations, known.pos),
                "linked": View(links, itself),
                "shared links": View(neighbours, neighbours),
                "linked to an antonym": View(antonyms @ background.links, itself, directed=True),
                "translated like an antonym": View(
                    antonyms[:, opposed] @ opposed_translations,
                    unit_rows(translations),
                    directed=True,
                ),
            }
        )

        width = known.forward.shape[1]
        own = _strengths(evidence.forward[:, width:], evidence.backward[:, width:])
        own = without_faint(own, _FIRM_ALIGNMENT)
        own = vstack([own, own[term] * (term != UNKNOWN)[:, None]], format="csr")
        own.eliminate_zeros()
        view = View(own, own, evidence.foreign_pos[width:])
        self._own = Overlaps({"translations": view}) if own.nnz else None

        def for_texts(values: Floats | Ints) -> Floats:
            return np.where(self._id == UNKNOWN, 0, values[self._id]).astype(np.float32)

        power = for_texts(translations.power(2).sum(axis=1)) + own.power(2).sum(axis=1)
        count = for_texts(np.diff(translations.indptr)) + np.diff(own.indptr)
        self._length = np.sqrt(power + 1e-9, dtype=np.float32)
        self._profile = {
            "log translation strength": np.log1p(power),
            "log translations": np.log1p(count, dtype=np.float32),
            "log links": np.log1p(for_texts(degree[used])),
        }

    def __call__(self, pairs: Ints, pos: Ints) -> Features:
        """Describe the (2, pairs) terms or words. The translations' product is a cosine."""
        found = self._background(self._id[pairs], pos)
        if self._own is not None:
            found["translations"] += self._own(pairs, pos)["translations"]
        found["translations"] /= self._length[pairs].prod(axis=0)
        return compressed(found) | {name: each[pairs] for name, each in self._profile.items()}


def _antonyms(ids: Ints) -> csr_array:
    """(ids, background terms): 1 for each antonym of a term of the background."""
    background, antonyms = load_background(), load_lexicon().antonyms
    texts = (antonyms(background.terms[term]) for term in ids.tolist())
    rows = [[background.id_of[text] for text in each if text in background] for each in texts]
    return incidence(rows, (len(ids), len(background.terms)))


def _strengths(forward: csr_array, backward: csr_array) -> csr_array:
    """The geometric mean of p(f | e) and p(e | f)."""
    return csr_array(forward.multiply(backward).sqrt())
