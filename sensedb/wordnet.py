"""NLTK's WordNet reader, over the default database: `from sensedb import wordnet as wn`.

Words, definitions and antonyms are sensedb's. Every other name is passed on to NLTK's own WordNet,
through the synsets that each sense is linked to.
"""

from __future__ import annotations

from functools import lru_cache, total_ordering

from sensedb import queries
from sensedb.database import CACHED_LOOKUPS, Database
from sensedb.default import default_database
from sensedb.errors import NotFoundError, WordNetError
from sensedb.ids import sense_id
from sensedb.labels import POS_OF_TAG
from sensedb.opposites import opposites
from sensedb.text import normalize
from sensedb.values import Sense

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

ADJ, ADJ_SAT, ADV, NOUN, VERB = "a", "s", "r", "n", "v"
POS_LIST = [NOUN, VERB, ADJ, ADV]
_REGULAR_ENDINGS = ("s", "es", "ies", "ves", "ed", "ing", "er", "est")


def __getattr__(name: str) -> Any:
    return _ask_nltk(None, name)


def _ask_nltk(subject: _Named | None, name: str) -> Any:
    # Pickle and notebooks probe for private names. NLTK's `information_content` reads these two.
    if name.startswith("_") and name not in ("_pos", "_offset"):
        raise AttributeError(name)
    from sensedb.princeton import ask  # Loads NLTK.

    return ask(subject, name)


@total_ordering
class _Named:
    """Compared by name, as NLTK's synsets and lemmas are."""

    __slots__ = ()

    def name(self) -> str:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        return self.name() == other.name() if isinstance(other, _Named) else NotImplemented

    def __lt__(self, other: _Named) -> bool:
        return self.name() < other.name() if isinstance(other, _Named) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.name())

    def __getattr__(self, name: str) -> Any:
        return _ask_nltk(self, name)


class Synset(_Named):
    """A word together with the members of one of its senses."""

    __slots__ = ("_lemmas", "_names", "_sense")

    def __init__(self, sense: Sense) -> None:
        self._sense = sense
        texts = "\t".join([sense.word, *[member[0] for member in sense.members]])
        self._names = texts.replace(" ", "_").split("\t")
        self._lemmas: list[Lemma] = []

    def sense(self) -> Sense:
        """The sense behind it, with its memberships and scores."""
        return self._sense

    def name(self) -> str:
        return self._sense.id

    def pos(self) -> str:
        return self._sense.pos

    def definition(self) -> str:
        """The sense's definition, or without one its label."""
        return self._sense.definition or self._sense.label

    def examples(self) -> list[str]:
        return [self._sense.example] if self._sense.example else []

    def lemma_names(self, lang: str = "eng") -> list[str]:
        """The word itself, and then the members, best first."""
        _check_language(lang)
        return self._names.copy()

    def lemmas(self, lang: str = "eng") -> list[Lemma]:
        _check_language(lang)
        if not self._lemmas:
            self._lemmas = [Lemma(self._sense, name) for name in self._names]
        return self._lemmas.copy()

    def _in_wordnet(self) -> Any:
        from sensedb.princeton import synset_of

        return synset_of(self._sense)

    def __hash__(self) -> int:
        """That of the WordNet synset that it equals, so that either is found in a set."""
        return hash(self._sense.synsets[0] if self._sense.synsets else self._sense.id)

    def __repr__(self) -> str:
        return f"Synset({self.name()!r})"


class Lemma(_Named):
    """A word as it stands in one synset."""

    __slots__ = ("_name", "_sense")

    def __init__(self, sense: Sense, name: str) -> None:
        self._sense = sense  # Holding the synset would make a cycle, which is slow to collect.
        self._name = name

    def name(self) -> str:
        return self._name

    def synset(self) -> Synset:
        return Synset(self._sense)

    def lang(self) -> str:
        return "eng"

    def antonyms(self) -> list[Lemma]:
        """The word's opposites in this sense, each in the synset that has this word opposite."""
        sense, word = self._sense, normalize(self._name)
        own = sense if word == sense.word else _sense_with(word, sense.pos, sense.word)
        return [
            _opposite_of(word, text, sense.pos).lemmas()[0]
            for text in (opposites(default_database(), own) if own else ())
        ]

    def _in_wordnet(self) -> Any:
        from sensedb.princeton import lemma_of

        return lemma_of(self._sense, self._name)

    def __repr__(self) -> str:
        return f"Lemma({f'{self._sense.id}.{self._name}'!r})"


def synsets(
    lemma: str,
    pos: str | Iterable[str] | None = None,
    lang: str = "eng",
    check_exceptions: bool = True,
) -> list[Synset]:
    """The synsets of a word, and of the lemmas that it inflects."""
    _check_language(lang)
    if not check_exceptions:
        form = normalize(lemma)
        return [found for found in synsets(lemma, pos) if _is_regular(form, found.sense().word)]
    db = default_database()
    if pos is None or (isinstance(pos, str) and (pos in POS_OF_TAG or pos.strip("nvasr"))):
        return _synsets(db, lemma, pos).copy()
    # NLTK loops over `pos`, so it also takes a list, "nv" or "".
    return [found for tag in pos for found in _synsets(db, lemma, tag)]


def synset(name: str) -> Synset:
    """The synset with a name such as `bug.n.01`."""
    stem, _, number = name.rpartition(".")
    wanted = f"{stem[:-1]}{ADJ}.{number}" if stem.endswith(f".{ADJ_SAT}") else name
    try:
        return Synset(default_database().sense(wanted))
    except NotFoundError:
        raise WordNetError(f"no synset is named {name!r}") from None


def lemmas(lemma: str, pos: str | Iterable[str] | None = None, lang: str = "eng") -> list[Lemma]:
    """A word as it stands in each of its own synsets. It is not lemmatised."""
    found = synsets(lemma, pos, lang)
    word = normalize(lemma)
    return [own.lemmas()[0] for own in found if own.sense().word == word]


def lemma(name: str, lang: str = "eng") -> Lemma:
    """The lemma with a name such as `bug.n.01.insect`."""
    import re  # Slow to import, and a lookup by word does without it.

    if parts := re.fullmatch(r"(.+?\.[nvasrx]\.[0-9]+)\.(.+)", name):
        for found in synset(parts[1]).lemmas(lang):
            if normalize(found.name()) == normalize(parts[2]):
                return found
    raise WordNetError(f"no lemma is named {name!r}")


def synonyms(word: str, lang: str = "eng") -> list[list[str]]:
    """For each of a word's synsets, its other names in alphabetical order."""
    own = {normalize(word).replace(" ", "_")}
    return [sorted(set(found.lemma_names()) - own) for found in synsets(word, lang=lang)]


def morphy(form: str, pos: str | None = None, check_exceptions: bool = True) -> str | None:
    """`form` or the lemma that it inflects, in the first part of speech that has either."""
    found = (_morphy(form, tag, check_exceptions) for tag in ([pos] if pos else POS_LIST))
    return next((lemmas[0] for lemmas in found if lemmas), None)


def _morphy(form: str, pos: str, check_exceptions: bool = True) -> list[str]:
    """Every lemma of `form`. NLTK's `WordNetLemmatizer` calls this."""
    if form != form.lower():  # NLTK's index is in lower case, so it leaves names as they are.
        return []
    entries = queries.find_entries(default_database().connection, form, pos, exact=False)
    return [
        entry.word.replace(" ", "_")
        for entry in entries
        if check_exceptions or _is_regular(normalize(form), entry.word)
    ]


def _is_regular(form: str, lemma: str) -> bool:
    stems = lemma, lemma[:-1]
    return form == lemma or any(form == stem + end for stem in stems for end in _REGULAR_ENDINGS)


def all_synsets(pos: str | None = None, lang: str = "eng") -> Iterator[Synset]:
    """Every synset, in order of its word."""
    senses = default_database().senses
    return (Synset(sense) for entry in _entries(pos, lang) for sense in senses(*entry, exact=True))


def all_lemma_names(pos: str | None = None, lang: str = "eng") -> Iterator[str]:
    """Every word that has a synset, once."""
    return iter(dict.fromkeys(word.replace(" ", "_") for word, _ in _entries(pos, lang)))


def words(lang: str = "eng") -> Iterator[str]:
    return all_lemma_names(lang=lang)


def langs() -> list[str]:
    return ["eng"]


def ensure_loaded() -> None:
    """Open the database now, and not at the first lookup."""
    default_database()


@lru_cache(CACHED_LOOKUPS)
def _synsets(db: Database, word: str, pos: str | None) -> list[Synset]:
    # WordNet has no function words, and its callers count on that.
    return [Synset(sense) for sense in db.senses(word, pos) if pos or sense.pos != "x"]


def _entries(pos: str | None, lang: str) -> Iterator[tuple[str, str]]:
    _check_language(lang)
    return (entry for entry in default_database().entries(pos) if pos or entry.pos in POS_LIST)


def _sense_with(word: str, pos: str, member: str) -> Sense | None:
    senses = default_database().senses(word, pos, exact=True)
    return next((s for s in senses if any(m.text == member for m in s.members)), None)


def _opposite_of(other: str, word: str, pos: str) -> Synset:
    """The synset of `word` that has `other` opposite, or its first. It is 00 if it has none."""
    db = default_database()
    if senses := db.senses(word, pos, exact=True):
        return Synset(next((s for s in senses if other in opposites(db, s)), senses[0]))
    return Synset(Sense(sense_id(word, pos, -1), word, pos, word, 1.0, "", None, 1, None, ()))


def _check_language(lang: str) -> None:
    if lang != "eng":
        raise WordNetError(f"the language {lang!r} is not available; use 'eng'")
