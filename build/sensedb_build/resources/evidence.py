"""Lines up what is known of a build's terms: their vectors, links and translations."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, hstack

from sensedb_build.resources.background import language_fingerprints, load_background
from sensedb_build.resources.frequencies import zipf
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.resources.ties import find_ties
from sensedb_build.tables import MANY_TERMS, UNKNOWN, Evidence, Graph, Translations, Vectors


def _selector(rows: list[int], columns: list[int], shape: tuple[int, int]) -> csr_array:
    """A matrix that averages, for each of `rows`, its `columns`."""
    cells = np.array(rows, np.int32), np.array(columns, np.int32)
    weights = 1 / np.bincount(cells[0], minlength=1)[cells[0]]
    return csr_array((weights.astype(np.float32), cells), shape)


def _own_selector(terms: list[str], aligned: list[str]) -> csr_array:
    """A bitext is inflected, so a lemma also takes the translations of its forms."""
    lexicon = load_lexicon()
    ids = {text: index for index, text in enumerate(terms)}
    rows, columns = [], []
    for column, text in enumerate(aligned):
        is_plain = " " in text or text in lexicon
        for reading in {text} if is_plain else {text, *dict(lexicon.lemmas(text))}:
            if reading in ids:
                rows.append(ids[reading])
                columns.append(column)
    return _selector(rows, columns, (len(terms), len(aligned)))


def _sorted(matrix: csr_array) -> csr_array:
    matrix.sort_indices()
    return matrix


def gather_evidence(
    terms: list[str],
    vectors: Vectors,
    default_encoder: bool,
    translations: Translations | None = None,
) -> Evidence:
    background = load_background()
    # Each phrase would take a copy of its content word's translations.
    ids = background.ids(terms, by_content=len(terms) <= MANY_TERMS)
    known = np.flatnonzero(ids >= 0)
    select = _selector(known.tolist(), ids[known].tolist(), (len(terms), len(background.terms)))
    forward = select @ background.translations.forward
    backward = select @ background.translations.backward
    foreign_pos = background.translations.pos
    own = None
    if translations is not None:
        select_own = _own_selector(terms, translations.terms)
        own = _sorted(select_own @ translations.forward)
        # A dictionary that the background has would otherwise count twice.
        is_new = ~np.isin(language_fingerprints(translations), background.fingerprints)
        new = np.flatnonzero(is_new[translations.language])
        forward = hstack([forward, own[:, new]], "csr")
        backward = hstack([backward, select_own @ translations.backward[:, new]], "csr")
        foreign_pos = np.concatenate([foreign_pos, translations.pos[new]])
    return Evidence(
        terms=terms,
        vectors=vectors,
        default_encoder=default_encoder,
        translations=own,
        background_id=ids,
        links=_sorted(select @ background.links),
        ties=find_ties(ids),
        forward=_sorted(forward),
        backward=_sorted(backward),
        foreign_pos=foreign_pos,
        zipf=zipf(terms),
    )


def with_phrases_known(evidence: Evidence, graph: Graph) -> Evidence:
    """Among very many terms, find background ids for the phrases that paraphrase known words.

    Without one, a phrase seems a little like everything, and runs its entry's senses together.
    """
    if len(graph.terms) <= MANY_TERMS:
        return evidence
    ids = evidence.background_id.copy()
    is_wanted = np.zeros(len(ids), bool)
    is_wanted[graph.term[np.repeat(ids[graph.entry_term] != UNKNOWN, np.diff(graph.starts))]] = True
    wanted = np.flatnonzero(is_wanted & (ids == UNKNOWN))
    ids[wanted] = load_background().ids([graph.terms[term] for term in wanted.tolist()])
    new_ties = find_ties(np.setdiff1d(ids[wanted], evidence.background_id))
    return replace(evidence, background_id=ids, ties=evidence.ties + new_ties)
