"""Links senses to the WordNet 3.0 synsets that they match.

A sense is compared with each synset of its word: by the words that they share and, where the sense
has a definition, by the cosine of the two descriptions.
"""

import re
from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from sensedb.vectors import load_vectors, unit
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.tables import EntryKey, Floats, GivenSense, Ints, bounds_of

# What a shared word counts, by its distance from the synset: in it, then one and two steps up.
_STEP_WEIGHTS = (1.0, 0.5, 0.25)
_COSINE_WEIGHT, _USUAL_COSINE = 3.0, 0.25  # Unrelated senses of one word lie about this close.
_RANK_WEIGHT = 0.6  # for the two first senses, and less for each later one
_HALF_WEIGHT_RANK = 500  # A word this far down the frequency list counts half in a description.
_LEAST_MATCH, _LEAST_FURTHER_MATCH = 0.4, 1.6  # for a sense's best synset, and for its others
_MOST_LINKS = 3


def link_synsets(
    entries: Sequence[EntryKey],
    bounds: Sequence[int],
    members: Sequence[Sequence[str]],
    rows: Sequence[GivenSense],
) -> dict[int, tuple[str, ...]]:
    """Ids such as `08420278-n`, for the senses of each entry that WordNet has.

    Entry `e` has the senses `bounds[e]:bounds[e + 1]`, each with its members and row of a sheet.
    """
    lexicon = load_lexicon()
    known = [
        (word, pos, range(bounds[entry], bounds[entry + 1]), synsets)
        for entry, (word, pos) in enumerate(entries)
        if (synsets := lexicon.synsets(word, pos)) and bounds[entry] < bounds[entry + 1]
    ]
    if not known:
        return {}
    # A cell for each sense with each synset of its entry, and the two's places in the entry.
    cells = [
        (sense, synset, (sense - senses.start + 1) * place)
        for _, _, senses, synsets in known
        for sense in senses
        for place, synset in enumerate(synsets, 1)
    ]
    sense_of, synset_of, lateness = np.array(cells).T
    word_of = {sense: word for word, _, senses, _ in known for sense in senses}
    # The commonest sense is likely WordNet's first, whatever the two list.
    matches = _RANK_WEIGHT / lateness + _likeness(sense_of, synset_of, word_of, members, rows)

    links, values = {}, iter(matches.astype(np.float32).tolist())
    for _, pos, senses, synsets in known:
        table = [[next(values) for _ in synsets] for _ in senses]
        for sense, places in zip(senses, _chosen(table), strict=True):
            links[sense] = tuple([f"{lexicon.offsets.item(synsets[p]):08}-{pos}" for p in places])
    return links


def _chosen(matches: list[list[float]]) -> list[list[int]]:
    """Each sense first takes a synset of its own, and the synsets left go where they fit best."""
    best = [row.index(max(row)) for row in matches]
    own = dict(enumerate(best))
    if len(set(best)) < len(best):
        from scipy.optimize import linear_sum_assignment  # Slow to import, and seldom needed.

        own = dict(zip(*linear_sum_assignment(np.maximum(matches, 0), maximize=True), strict=True))
    chosen = []
    for sense, row in enumerate(matches):
        first = own.get(sense, best[sense])
        spare = [
            place
            for place, match in enumerate(row)
            if match >= _LEAST_FURTHER_MATCH
            and place not in own.values()
            and place != first
            and match == max(other[place] for other in matches)
        ]
        spare.sort(key=row.__getitem__, reverse=True)
        chosen.append(([first] * (row[first] >= _LEAST_MATCH) + spare)[:_MOST_LINKS])
    return chosen


def _likeness(
    senses: Ints,
    synsets: Ints,
    word_of: dict[int, str],
    members: Sequence[Sequence[str]],
    rows: Sequence[GivenSense],
) -> Floats:
    """For each sense and synset: the root of their shared words' weight, plus the scaled cosine."""
    lexicon = load_lexicon()
    distinct, place = np.unique(synsets, return_inverse=True)
    related = _related_words(distinct)
    texts = [members[sense] if sense in word_of else () for sense in range(len(members))]
    ids = lexicon.ids(chain.from_iterable(texts))
    cells = (ids >= 0).astype(np.float32), ids.clip(0), bounds_of(np.array(list(map(len, texts))))
    listed = csr_array(cells, (len(texts), len(lexicon.words))).sorted_indices()
    likeness: Floats = np.sqrt(listed[senses].multiply(related[place]).sum(axis=1))

    @cache
    def meaning(sense: int) -> Floats:
        definition = re.findall(r"\w+", str(rows[sense].definition))
        return _direction([*members[sense], *rows[sense].topics, *definition * 2], word_of[sense])

    @cache
    def gloss(row: int, word: str) -> Floats:
        words = related.indices[related.indptr[row] : related.indptr[row + 1]].tolist()
        keywords = lexicon.keywords[distinct[row]].split()
        return _direction([*(lexicon.words[each] for each in words), *keywords * 2], word)

    is_defined = np.array([bool(row.definition) for row in rows])
    for cell in np.flatnonzero(is_defined[senses]).tolist():
        sense = senses.item(cell)
        cosine = meaning(sense) @ gloss(place.item(cell), word_of[sense])
        likeness[cell] += _COSINE_WEIGHT * (cosine - _USUAL_COSINE)
    return likeness


def _related_words(synsets: Ints) -> csr_array:
    """(synsets, words): the weight of each word of a synset, and of those above or like it."""
    lexicon = load_lexicon()
    size = len(lexicon.synset_pos)
    hypernyms, words = lexicon.hypernyms.matrix(size), lexicon.membership
    near = hypernyms[synsets] + lexicon.similar.matrix(size)[synsets]
    reached = words[synsets], near @ words, near @ hypernyms @ words
    own, one_step, two_steps = (w * m.sign() for w, m in zip(_STEP_WEIGHTS, reached, strict=True))
    return csr_array(own.maximum(one_step).maximum(two_steps)).sorted_indices()


def _direction(texts: Sequence[str], word: str) -> Floats:
    """That of the sum of the texts' vectors, but for `word`. The commonest count least."""
    table = load_vectors()
    rows = table.rows(text for text in texts if text != word)
    return unit((rows / (rows + _HALF_WEIGHT_RANK) @ table.steps[rows]).astype(np.float32))
