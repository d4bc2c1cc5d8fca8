"""The arrays that pass from one stage of a build to the next, in the order they appear.

A term is a normalised word or phrase; its id is its index in a sorted list of terms.
Parts of speech and relations are indices into the tuples of `sensedb.labels`.
An unknown integer is `UNKNOWN`, and an unknown float is NaN.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sensedb.labels import EQUIVALENCE, FORWARD, PARTS_OF_SPEECH, RELATED, REVERSE
from sensedb.vectors import unit

Floats = NDArray[np.float32]
Ints = NDArray[np.signedinteger[Any]]
Bools = NDArray[np.bool_]

UNKNOWN = -1
# A table with more terms than this is mostly free phrases, too many to analyse one by one.
MANY_TERMS = 500_000


def converse(relations: Ints) -> Ints:
    """The relations of the same pairs turned round: only `forward` and `reverse` change."""
    turned = relations.copy()
    turned[relations == FORWARD], turned[relations == REVERSE] = REVERSE, FORWARD
    return turned


def entry_ids(terms: Ints, pos: Ints) -> Ints:
    """One number for each term with its part of speech. It sorts as entries do."""
    return terms.astype(np.int64) * len(PARTS_OF_SPEECH) + pos


def bounds_of(sizes: Ints | Bools) -> Ints:
    """Where each of consecutive runs starts, and then where the last ends."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


@dataclass
class Tally:
    """What a build read and skipped, for its report."""

    read: Counter[str] = field(default_factory=Counter)  # rows, by file name
    skipped: Counter[str] = field(default_factory=Counter)  # rows, by reason
    understood: dict[str, str] = field(default_factory=dict)  # each file's layout, in words
    matched: list[str] = field(default_factory=list)  # the files of labels that found a pair


class WordList(NamedTuple):
    """A candidate set or a cluster: one `word.pos :: a b c_d` line, spelled as given."""

    word: str
    pos: str
    words: tuple[str, ...]


EntryKey = tuple[str, str]  # a word, and the letter of its part of speech

# How well a sheet's word fits its sense: by the list that it stands in, and by its place there.
_LIST_FITS, _FIT_PER_PLACE = {EQUIVALENCE: 1.0, RELATED: 0.65, FORWARD: 0.3}, 0.93


class GivenMember(NamedTuple):
    text: str
    relation: int
    usage: tuple[str, ...] = ()


class GivenSense(NamedTuple):
    """One row of a sense sheet."""

    members: tuple[GivenMember, ...]  # its synonyms, near words and broader words, as listed
    opposites: tuple[str, ...] = ()
    share: float = 1.0  # of its entry's uses
    definition: str | None = None
    example: str | None = None
    topics: tuple[str, ...] = ()
    usage: tuple[str, ...] = ()
    origin: str = "given"  # or "induced", for a sense that no sheet gave

    @property
    def is_coarse(self) -> bool:
        return "vulgar" in self.usage or "offensive" in self.usage

    def fits(self) -> list[float]:
        """How well each member fits, from 0 to 1. It falls from each to the next."""
        fits: list[float] = []
        for member in self.members:
            most = _LIST_FITS.get(member.relation, _LIST_FITS[RELATED])
            fits.append(min(most, fits[-1] * _FIT_PER_PLACE) if fits else most)
        return fits


class Sheet(NamedTuple):
    """What sense sheets say of each entry."""

    senses: Mapping[EntryKey, tuple[GivenSense, ...]]  # the largest share first
    opposites: Mapping[EntryKey, tuple[str, ...]]  # of any of its senses, or of none
    removed: Mapping[EntryKey, frozenset[str]]


NO_SHEET = Sheet({}, {}, {})


@dataclass(frozen=True)
class Pairs:
    """Paraphrase rows as read: still inflected, perhaps untagged, perhaps repeated.

    An acronym stays in capitals here, so that folding does not take `AIDS` for a form of `aid`.
    """

    terms: list[str]
    left: Ints  # int32, the phrase
    right: Ints  # int32, its paraphrase
    pos: Ints  # int8
    score: Floats  # on PPDB 2.0's scale
    relation: Ints  # int8
    independent: Floats  # p(independent)
    probability: Floats  # p(right | left), from pivoting
    cost: Floats  # PPDB 1.0's heuristic; lower is better
    source: Ints  # int16, an index into source_names
    source_names: list[str]


@dataclass(frozen=True)
class Translations:
    """Word alignments. A column is a foreign word of one language."""

    terms: list[str]
    forward: csr_array  # (terms, foreign) float32, p(f | e); sums to 1 within each language
    backward: csr_array  # (terms, foreign) float32, p(e | f); the same cells as forward
    language: Ints  # (foreign,) int16, which input the column came from
    pos: Ints  # (foreign,) int8, where a dictionary gave one


@dataclass(frozen=True)
class Graph:
    """Entries, sorted by term and part of speech, and their paraphrases.

    Entry `e` owns rows `starts[e]:starts[e + 1]`; a row's rank is its offset there.
    Once annotated, an entry's rows run best first, with exclusions last.
    """

    terms: list[str]
    entry_term: Ints  # int32
    entry_pos: Ints  # int8
    starts: Ints  # int64
    term: Ints  # int32; this field and those down to `source` have one value a row
    score: Floats
    relation: Ints
    independent: Floats
    probability: Floats
    cost: Floats
    predicted_score: Bools
    predicted_relation: Bools
    source: Ints
    source_names: list[str]
    given_sources: list[str] = field(default_factory=list)  # the pair lists that a person wrote

    @property
    def row_entry(self) -> Ints:
        """The entry that owns each row."""
        return np.repeat(np.arange(len(self.entry_term), dtype=np.int32), np.diff(self.starts))


@dataclass(frozen=True)
class ComposedVectors:
    """Reads like a (terms, d) array of unit rows, each the sum of some rows of `table`.

    A large input has millions of phrases over a few thousand words, too many for a vector each.
    """

    table: Floats  # (keys, d)
    parts: csr_array  # (terms, keys), the weight of each key in a term

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.table.shape[1]

    def __len__(self) -> int:
        return int(self.parts.shape[0])

    def __getitem__(self, terms: Ints | slice) -> Floats:
        """The vectors (..., d) of term ids (...). A term without parts gets zeros."""
        ids = np.arange(*terms.indices(len(self))) if isinstance(terms, slice) else terms
        vectors = unit(np.asarray(self.parts[np.ravel(ids)] @ self.table, np.float32))
        return vectors.reshape(*np.shape(ids), self.shape[1])


Vectors = Floats | ComposedVectors


@dataclass(frozen=True)
class Evidence:
    """What is known of each term. Row `i` of every matrix belongs to `terms[i]`."""

    terms: list[str]
    vectors: Vectors  # (terms, d), unit rows; zero where a term has no vector
    default_encoder: bool  # whether the vectors lie in the default encoder's space
    translations: csr_array | None  # p(f | e) from the build's own alignments
    # The learned models also draw on the background that ships with the builder. Its columns
    # are not term ids, except through `background_id`.
    background_id: Ints  # (terms,) the background's id for the term, or else for its lemma
    links: csr_array  # (terms, background terms), 1 for a PPDB pair, either way round
    ties: csr_array  # by `background_id`: see `resources.ties`
    forward: csr_array  # (terms, foreign) p(f | e): the background's columns, then the build's
    backward: csr_array  # (terms, foreign) p(e | f), the same cells
    foreign_pos: Ints  # (foreign,) int8
    zipf: Floats  # (terms,) frequency in the language, or 0 if that is unknown


class Clusterings(NamedTuple):
    """One row for each stored clustering: an HGFC level, or a spectral k."""

    entry: Ints
    number: Ints  # from 0 within the entry: HGFC's levels, finest first, then spectral by k
    method: Ints  # an index into labels.METHODS
    k: Ints
    is_default: Bools  # true for one clustering of each entry


class Clusters(NamedTuple):
    """One row for each cluster of each clustering."""

    entry: Ints
    clustering: Ints
    number: Ints  # from 0, most important first
    parent: Ints  # its number in HGFC's next level; UNKNOWN at the root and for spectral
    weight: Floats  # its share of the entry; a parent's is the sum of its children's


class Memberships(NamedTuple):
    """p(cluster | paraphrase), for HGFC's finest level and for spectral clusterings."""

    entry: Ints
    clustering: Ints
    cluster: Ints
    rank: Ints  # the paraphrase's rank in its entry
    units: Ints  # positive; a paraphrase's units in a clustering sum to units.SHARE_UNITS


@dataclass(frozen=True)
class Senses:
    """The clusterings of a run of entries. Each table is sorted by its columns, left to right.

    An entry that has only exclusions has no clustering.
    """

    entries: range
    clusterings: Clusterings
    clusters: Clusters
    memberships: Memberships
    nearest: Ints  # the default sense of each graph row of the run; UNKNOWN for an exclusion
