"""How common each entry is."""

import numpy as np

from sensedb.labels import PARTS_OF_SPEECH
from sensedb_build.resources.lexicon import FUNCTION_WORDS, load_lexicon
from sensedb_build.tables import Evidence, Floats, Graph, Ints

_FUNCTION_WORD_USES = 1000  # The tagged corpus does not count them.


def entry_zipf(graph: Graph, evidence: Evidence) -> Floats:
    """How common each entry is in its own part of speech: `table` is a rare verb."""
    lexicon = load_lexicon()
    keys = list(zip(graph.entry_term.tolist(), graph.entry_pos.tolist(), strict=True))
    uses = np.array([lexicon.uses(graph.terms[t], PARTS_OF_SPEECH[pos]) + 1 for t, pos in keys])
    share = uses / np.bincount(graph.entry_term, uses)[graph.entry_term]
    frequency = evidence.zipf[graph.entry_term] + np.log10(share)
    # A compound's Zipf value says only how common its parts are. Translations say more.
    is_compound = [not graph.terms[term].isalpha() for term, _ in keys]
    by_translations = 1.5 + np.log10(1 + np.diff(evidence.forward.indptr)[graph.entry_term]) * 1.3
    capped = np.where(is_compound, np.minimum(frequency, by_translations), frequency)
    return np.asarray(capped, np.float32)


def entry_weights(graph: Graph, evidence: Evidence) -> Floats:
    """How common each entry is among its word's: corpus counts, translations, then paraphrases."""
    lexicon = load_lexicon()
    entries = zip(graph.entry_term.tolist(), graph.entry_pos.tolist(), strict=True)
    uses = [lexicon.uses(graph.terms[term], PARTS_OF_SPEECH[pos]) for term, pos in entries]
    cells = evidence.forward[graph.entry_term].tocoo()
    fits = evidence.foreign_pos[cells.col] == graph.entry_pos[cells.row]
    translations = np.bincount(cells.row[fits], minlength=len(uses))
    weights = uses + np.log1p(translations) + np.log1p(np.diff(graph.starts)) / 4
    return np.asarray(weights, np.float32)


def term_uses(terms: list[str]) -> Ints:
    """(terms, parts of speech): occurrences in WordNet's tagged corpus, and one for two senses."""
    lexicon = load_lexicon()
    uses = np.zeros((len(terms), len(PARTS_OF_SPEECH)), np.int32)
    for term, text in enumerate(terms):
        if text in lexicon or text in FUNCTION_WORDS:
            for pos in lexicon.parts_of_speech(text):
                count = lexicon.uses(text, pos) + (len(lexicon.synsets(text, pos)) + 1) // 2
                uses[term, PARTS_OF_SPEECH.index(pos)] = (
                    _FUNCTION_WORD_USES if pos == "x" else count
                )
    return uses
