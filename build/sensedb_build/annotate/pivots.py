"""What paraphrase links and translations say of two texts."""

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array, vstack

from sensedb_build.annotate.lexical import antonym_matrix
from sensedb_build.annotate.overlaps import Overlaps, View, unit_rows, without_faint
from sensedb_build.annotate.vocabulary import Vocabulary
from sensedb_build.resources.background import load_background
from sensedb_build.tables import UNKNOWN, Evidence, Floats, Ints

_FIRM_ALIGNMENT = 0.05  # Weaker cells of a bitext's table are noise that no dictionary has.


class Pivots:
    """Overlaps in the background, to which the build's own translations are added.

    It is asked about terms, by their ids, and about words, by `words_start` plus theirs.
    """

    MUTUAL = 3  # translations, a link, shared links; then the directed views, there and back

    def __init__(self, vocabulary: Vocabulary, evidence: Evidence) -> None:
        background = load_background()
        self.words_start = len(evidence.terms)
        term = vocabulary.term[: len(vocabulary.tokens.words)]
        word_ids, others = evidence.background_id[term], np.flatnonzero(term == UNKNOWN)
        word_ids[others] = background.ids([vocabulary.texts[word] for word in others])
        self._id = np.concatenate([evidence.background_id, word_ids]).astype(np.int32)

        known = background.translations
        translations = _strengths(known.forward, known.backward)
        links = background.links
        degree = np.diff(links.indptr)
        neighbours = unit_rows(links @ diags_array(1 / np.log(2 + degree).astype(np.float32)))
        antonyms = antonym_matrix({text: row for row, text in enumerate(background.terms)})
        itself = eye_array(len(degree), dtype=np.float32, format="csr")
        alike = unit_rows(translations)
        directed = [View(antonyms @ links, itself), View(antonyms @ alike, alike)]
        mutual = [
            View(translations, translations, known.pos),
            View(links, itself),
            View(neighbours, neighbours),
        ]
        self._background = Overlaps(mutual + directed + [view.reversed() for view in directed])

        width = known.forward.shape[1]
        own = _strengths(evidence.forward[:, width:], evidence.backward[:, width:])
        own = without_faint(own, _FIRM_ALIGNMENT)
        own = vstack([own, own[term] * (term != UNKNOWN)[:, None]], format="csr")
        own.eliminate_zeros()
        self._own = Overlaps([View(own, own, evidence.foreign_pos[width:])]) if own.nnz else None

        def for_texts(values: Floats | Ints) -> Floats:
            return np.where(self._id == UNKNOWN, 0, values[self._id]).astype(np.float32)

        power = for_texts(translations.power(2).sum(axis=1)) + own.power(2).sum(axis=1)
        count = for_texts(np.diff(translations.indptr)) + np.diff(own.indptr)
        self._length = np.sqrt(power + 1e-9, dtype=np.float32)
        profile = np.column_stack([power, count, for_texts(degree)])
        self.profile: Floats = (np.log1p(profile) / 3).astype(np.float32)

    def __call__(self, left: Ints, right: Ints, pos: Ints) -> Floats:
        """(pairs, views, 2) products and counts; the translations' product is a cosine."""
        found = self._background(self._id[left], self._id[right], pos)
        if self._own is not None:
            found[:, :1] += self._own(left, right, pos)
        found[:, 0, 0] /= self._length[left] * self._length[right]
        return found


def _strengths(forward: csr_array, backward: csr_array) -> csr_array:
    """The geometric mean of p(f | e) and p(e | f)."""
    return csr_array(forward.multiply(backward).sqrt())
