"""Princeton's WordNet 3.0, read by NLTK. It answers what `sensedb.wordnet` cannot."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, total_ordering
from typing import Any

from sensedb.errors import WordNetError
from sensedb.values import Sense

try:
    from nltk.corpus.reader import CorpusReader, wordnet
    from nltk.corpus.util import LazyCorpusLoader
except ImportError:
    wordnet = None

_INSTALL = "pip install nltk && python -m nltk.downloader wordnet"


class NotInstalledError(WordNetError, AttributeError):
    """NLTK or its WordNet is missing. `hasattr` answers False."""


@cache
def reader() -> Any:
    """A reader of our own, since `nltk.corpus.wordnet` may have been replaced by this layer."""
    if wordnet:
        other_languages = LazyCorpusLoader("omw-2.0", CorpusReader, r".*/wn-data-.*\.tab")
        loader = LazyCorpusLoader("wordnet", wordnet.WordNetCorpusReader, other_languages)
        try:
            loader.ensure_loaded()
            return loader
        except LookupError:
            pass
    raise NotInstalledError(f"sensedb leaves this to NLTK's own WordNet: run `{_INSTALL}`")


def synset_of(sense: Sense) -> Any:
    """The synset that best matches `sense`, or else an empty one, which has no relations."""
    if sense.synsets:
        offset, pos = sense.synsets[0].split("-")
        return reader().synset_from_pos_and_offset(pos, int(offset))
    source = reader()
    empty = wordnet.Synset(source)
    # The space keeps it unequal to WordNet's synset of the same name.
    empty._name, empty._pos, empty._definition = f"{sense.id} ", sense.pos, sense.definition
    return empty


def lemma_of(sense: Sense, name: str) -> Any:
    """The lemma `name` in the first matching synset that has it, or else one without relations."""
    for id in sense.synsets:
        for lemma in synset_of(sense._replace(synsets=(id,))).lemmas():
            if lemma.name().lower() == name:
                return lemma
    synset = synset_of(sense)
    empty = wordnet.Lemma(reader(), synset, name, 0, 0, None)
    empty._key = f"{name}%"
    return empty


@total_ordering
class Answer:
    """One of WordNet's own synsets or lemmas. A synset equals the senses that it best matches."""

    def __init__(self, original: Any) -> None:
        self._original = original

    def _in_wordnet(self) -> Any:
        return self._original

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "_original":  # Before pickle has set it.
            raise AttributeError(name)
        return ask(self, name)

    def __eq__(self, other: object) -> bool:
        return bool(self._original == _unwrap(other))

    def __lt__(self, other: object) -> bool:
        return bool(self._original < _unwrap(other))

    def __hash__(self) -> int:
        """As `sensedb.wordnet` hashes what this can equal."""
        found = self._original
        if isinstance(found, wordnet.Synset) and found.offset():
            return hash(f"{found.offset():08}-{found.pos().replace('s', 'a')}")
        return hash(found.name().strip().lower())

    def __repr__(self) -> str:
        return repr(self._original).replace(" '", "'")


def ask(subject: Any, name: str) -> Any:
    """NLTK's attribute `name` of a synset, a lemma, or for None the reader."""
    attribute = getattr(reader() if subject is None else subject._in_wordnet(), name)
    if not callable(attribute):
        return attribute

    def call(*arguments: Any, **options: Any) -> Any:
        options = {key: _unwrap(value) for key, value in options.items()}
        return _wrap(attribute(*map(_unwrap, arguments), **options))

    return call


def _unwrap(value: Any) -> Any:
    if hasattr(type(value), "_in_wordnet"):
        return value._in_wordnet()
    if callable(value):  # Such as the relation that `closure` follows.
        return lambda found: [_unwrap(other) for other in value(_wrap(found))]
    return value


def _wrap(value: Any) -> Any:
    if isinstance(value, wordnet.Synset | wordnet.Lemma):
        return Answer(value)
    if type(value) in (list, tuple, set):
        return type(value)(map(_wrap, value))
    return map(_wrap, value) if isinstance(value, Iterator) else value
