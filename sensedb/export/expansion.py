"""The rules that expand a search query: from each form that people type, to its like forms."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from sensedb import Database, Member
from sensedb.default import BUNDLED
from sensedb.equivalents import equivalents
from sensedb.export.query_synonyms import meant, safe, unsafe
from sensedb.export.selection import Selection
from sensedb.labels import OFFENSIVE_USAGES, parse_pos
from sensedb.queries import EntryRow, find_entries
from sensedb.text import normalize

Term = tuple[str, list[EntryRow]]  # a spelling, and the entries that it stands for

CACHED_ENTRIES = 4096  # An entry is asked about once for each of its forms, which sort nearby.

_SLURS = frozenset(Path(__file__).with_name("slurs.txt").read_text("utf-8").splitlines())
_INFLECTIONS = """
    SELECT form, tags, variant_tags FROM entries AS e CROSS JOIN spellings ON entry = e.id
    WHERE word = ? AND pos = ?"""
_FIRST_USAGE = """
    SELECT usage FROM entries AS e CROSS JOIN default_senses ON entry = e.id AND number = 0
    WHERE word = ? AND pos = ? AND usage IS NOT NULL"""
_NEXT_FORMS = "SELECT DISTINCT form FROM spellings WHERE form > ? ORDER BY form LIMIT 1000"
_TERMS = """
    SELECT form, e.id, word, pos, level, k, uses, ? OR EXISTS (
        SELECT 1 FROM default_members AS m CROSS JOIN kinds ON kinds.id = kind
        WHERE m.entry = e.id AND sense = 0 AND relation = 'equivalence'
    )
    FROM spellings CROSS JOIN entries AS e ON e.id = entry
    WHERE form BETWEEN ? AND ? AND ? IN ('', pos) AND (NOT ? OR word = form) AND pair_count
    ORDER BY form, position"""


def search_rules(
    db: Database, words: list[str] | None, pos: str | None, exact: bool, selection: Selection
) -> Iterator[tuple[str, list[str]]]:
    """Each term that has expansions, with them: of all the terms, or of `words` and their forms."""
    if words is None:
        terms = _all_terms(db, pos, exact, any_relation=bool(selection.relations))
    else:
        terms = _terms(db, words, pos, exact)
    with Database(BUNDLED) as bundled:
        edition = None if Path(db.path).samefile(BUNDLED) else bundled
        expansions = lru_cache(CACHED_ENTRIES)(partial(_expansions, db, edition, selection))
        for term, entries in terms:
            read_as = meant(entries)
            found = [
                text
                for entry in entries
                if (lemmas := expansions(entry, entry is read_as))
                for text in _inflected(db, lemmas, term, entry)
                # A phrase that holds the term finds nothing that the term does not.
                if _is_searchable(text) and f" {term} " not in f" {text} "
            ]
            if found and _is_searchable(term):
                yield term, list(dict.fromkeys(found))[: selection.limit]


def _expansions(
    db: Database, edition: Database | None, selection: Selection, entry: EntryRow, is_meant: bool
) -> list[str]:
    """An entry's expansions, as lemmas: its synonyms, and then any other relation asked for.

    In a file other than the bundled `edition`, a precise synonym is its owner's choice. It is left
    out only if the edition has it too, and leaves it out.
    """
    senses = (is_meant or edition) and db.senses(entry.word, entry.pos, exact=True)
    if not senses or not OFFENSIVE_USAGES.isdisjoint(senses[0].usage):
        return []
    sense = senses[0]
    synonyms = equivalents(db.connection, sense)
    kept = safe(db, entry.word, entry.pos, synonyms) if is_meant else []
    if edition and kept != synonyms:
        dropped = unsafe(edition, entry.word, entry.pos).difference(kept)
        kept = [text for text in synonyms if text not in dropped]
    members = [member for text in kept for member in sense.members if member.text == text]
    if selection.relations and is_meant:
        members += [member for member in sense.members if member.relation != "equivalence"]
    polite = [member for member in members if not _is_offensive(db, member, entry.pos)]
    return [member.text for member in selection.members(db, sense, polite)] if polite else []


def _is_offensive(db: Database, member: Member, pos: str) -> bool:
    """Whether it has a listed slur, or is marked offensive here or in its own commonest sense."""
    own = " ".join(usage for (usage,) in db.connection.query(_FIRST_USAGE, (member.text, pos)))
    has_slur = not _SLURS.isdisjoint(member.text.replace("-", " ").split())
    return has_slur or not OFFENSIVE_USAGES.isdisjoint((*member.usage, *own.split()))


def _inflected(db: Database, lemmas: list[str], term: str, entry: EntryRow) -> list[str]:
    """`lemmas` in the forms that `term` is of `entry`. One that lacks the form stays as it is."""
    if term == entry.word:
        return lemmas
    own = db.connection.query(_INFLECTIONS, (entry.word, entry.pos))
    wanted = {tag for form, *tags in own if form == term for tag in " ".join(tags).split()}
    inflected = []
    for lemma in lemmas:
        forms = db.connection.query(_INFLECTIONS, (lemma, entry.pos))
        inflected += [form for form, tags, _ in forms if wanted & set(tags.split())] or [lemma]
    return inflected


def _all_terms(db: Database, pos: str | None, exact: bool, any_relation: bool) -> Iterator[Term]:
    """What `find_entries` gives for every stored spelling, read a batch at a time.

    Half of them have no equivalent in a commonest sense, and are passed over unless `any_relation`.
    """
    batch, letter = [("",)], "" if pos is None else parse_pos(pos)
    while batch := db.connection.query(_NEXT_FORMS, batch[-1]):
        rows = db.connection.query(_TERMS, (any_relation, *batch[0], *batch[-1], letter, exact))
        for form, of_form in groupby(rows, itemgetter(0)):
            entries = list(of_form)
            if any(row[-1] for row in entries):
                yield form, [EntryRow._make(row[1:-1]) for row in entries]


def _terms(db: Database, words: list[str], pos: str | None, exact: bool) -> Iterator[Term]:
    """`words` as they were typed and, unless `exact`, in their other forms."""
    forms = []
    for word in words:
        forms.append(normalize(word))
        if not exact and (entry := meant(find_entries(db.connection, word, pos, exact))):
            forms += [row[0] for row in db.connection.query(_INFLECTIONS, (entry.word, entry.pos))]
    return ((form, find_entries(db.connection, form, pos, exact)) for form in dict.fromkeys(forms))


def _is_searchable(text: str) -> bool:
    """Lucene refuses a whole file if its tokenizer finds no word in one term."""
    return text.isprintable() and any(map(str.isalnum, text))
