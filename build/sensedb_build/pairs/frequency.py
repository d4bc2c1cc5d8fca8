"""How common each entry is."""

import numpy as np

from sensedb.labels import PARTS_OF_SPEECH
from sensedb_build.resources.lexicon import FUNCTION_WORDS, load_lexicon
from sensedb_build.tables import Evidence, Floats, Graph, Ints

_FUNCTION_WORD_USES = 1000  # The tagged corpus does not count them.
# The most that a compound is taken to have with no translation, and more for ten times as many.
_UNTRANSLATED_ZIPF, _ZIPF_PER_TENFOLD = 1.5, 1.3


def entry_zipf(graph: Graph, evidence: Evidence) -> Floats:
    """How common each entry is in its own part of speech: `table` is a rare verb."""
    uses = _entry_uses(graph) + 1
    share = uses / np.bincount(graph.entry_term, uses)[graph.entry_term]
    frequency = evidence.zipf[graph.entry_term] + np.log10(share)
    # A compound's Zipf value says only how common its parts are. Translations say more.
    is_compound = [not graph.terms[term].isalpha() for term in graph.entry_term.tolist()]
    translations = np.diff(evidence.forward.indptr)[graph.entry_term]
    by_translations = _UNTRANSLATED_ZIPF + _ZIPF_PER_TENFOLD * np.log10(1 + translations)
    capped = np.where(is_compound, np.minimum(frequency, by_translations), frequency)
    return np.asarray(capped, np.float32)


def entry_weights(graph: Graph, evidence: Evidence) -> Floats:
    """How common each entry is among its word's: corpus counts, translations, then paraphrases."""
    uses = _entry_uses(graph)
    cells = evidence.forward[graph.entry_term].tocoo()
    fits = evidence.foreign_pos[cells.col] == graph.entry_pos[cells.row]
    translations = np.bincount(cells.row[fits], minlength=len(uses))
    weights = uses + np.log1p(translations) + np.log1p(np.diff(graph.starts)) / 4
    return np.asarray(weights, np.float32)


def term_uses(terms: list[str]) -> Ints:
    """(terms, parts of speech): occurrences in WordNet's tagged corpus, and one for two senses."""
    lexicon = load_lexicon()
    counted, synsets = lexicon.counts(terms)
    uses = np.pad(counted + (synsets + 1) // 2, ((0, 0), (0, 1)))
    for term, text in enumerate(terms):
        if text in FUNCTION_WORDS and "x" in (own := lexicon.parts_of_speech(text)):
            uses[term] *= [pos in own for pos in PARTS_OF_SPEECH]
            uses[term, PARTS_OF_SPEECH.index("x")] = _FUNCTION_WORD_USES
    return uses


def _entry_uses(graph: Graph) -> Ints:
    uses = np.pad(load_lexicon().counts(graph.terms)[0], ((0, 0), (0, 1)))  # `x` has none.
    return np.asarray(uses[graph.entry_term, graph.entry_pos])
