"""Which of an entry's paraphrases are candidates, and what the file says of each."""

from functools import lru_cache
from typing import Any, NamedTuple

from sensedb.connection import Connection
from sensedb.labels import OFFENSIVE_USAGES
from sensedb.queries import EntryRow, Kind, kinds_of
from sensedb.substitution import queries
from sensedb.substitution.context import context_model, decode
from sensedb.substitution.lemmas import Lemma, head_of

MOST_CANDIDATES = 30  # Later paraphrases are seldom right. A sense's given members all count.
_CACHED_WORDS = 65_536


class Selection(NamedTuple):
    """Candidate 0 is the entry's own word, which the others are compared with."""

    entry: EntryRow
    own_forms: set[str]
    senses: list[Any]  # as `queries.senses` gives them
    given: set[int]  # the ranks of the paraphrases that a sheet lists
    texts: tuple[str, ...]
    ranks: tuple[int, ...]
    kinds: tuple[Kind, ...]
    # For each candidate in turn: the three codes of `_spelled`, and its nearest sense.
    numbers: list[int]
    # Likewise: score, reverse score, reverse weight, frequency, phrase, informal, formal, marked.
    values: list[float]
    # For each member in turn: its sense, candidate, place, membership, and two marks: whether it
    # was given as a synonym, and whether it is broader.
    members: list[float]


def select(connection: Connection, own: Lemma, entry: EntryRow) -> Selection:
    """Leaves out what is offensive, and what only respells or pads the word or a better one."""
    kinds, pos = kinds_of(connection), entry.pos
    senses, members = queries.senses(connection, entry), queries.members(connection, entry)
    given = {row[0] for row in members if senses[row[1]][2] == "given"}
    limit = max(MOST_CANDIDATES, max(given, default=0) + 1)
    pairs = queries.pairs(connection, entry, limit, MOST_CANDIDATES)
    unwanted = _offensive_ranks(kinds, pairs, senses, members)
    unwanted |= set(range(MOST_CANDIDATES, limit)) - given

    own_forms = {entry.word, *own.forms.values()} - {""}
    seen = {*(_spelled(form, pos)[0] for form in own_forms), *own.words}
    kept = [(own.text, 0, kinds[pairs[0][2]])]
    numbers, values = [*_spelled(own.text, pos)[2], 0], [0.0] * 8
    for rank, (text, score, code, sense, frequency, back_score, back_weight) in enumerate(pairs):
        letters, words, codes = _spelled(text, pos)
        if rank not in unwanted and letters not in seen and own_forms.isdisjoint(words):
            seen.add(letters)
            kept.append((text, rank, kinds[code]))
            numbers += *codes, sense
            values += score, back_score, back_weight, frequency, " " in text
            usage = kinds[code].usage
            values += ("informal" in usage, "formal" in usage, 1) if usage else (0, 0, 0)
    texts, ranks, its_kinds = zip(*kept, strict=True)

    row_of, listed = dict(zip(ranks[1:], range(1, len(ranks)), strict=True)), list[float]()
    for rank, sense, place, membership, code in members:
        if rank in row_of:
            relation, _, _, is_given = kinds[code]
            marks = is_given and relation == "equivalence", relation == "forward"
            listed += sense, row_of[rank], place, membership, *marks
    return Selection(
        entry, own_forms, senses, given, texts, ranks, its_kinds, numbers, values, listed
    )


@lru_cache(_CACHED_WORDS)
def _spelled(text: str, pos: str) -> tuple[str, list[str], tuple[int, int, int]]:
    """What `take-off`, `take off` and `takeoff` have in common; its words; and three token codes.

    Those are of its head, with the vector of the whole; of its first word; and of its last.
    """
    model = context_model()
    if text.isalpha():
        return text, [text], (model.code(text),) * 3
    words, code = text.split(), model.code(head_of(text, pos))
    if len(words) > 1 and (row := model.vectors.row_of.get(text)):
        code += row - decode(code)[0] << 32
    parts = text.replace("-", " ").split()
    codes = code, model.code(words[0]), model.code(words[-1])
    return "".join(parts).replace(".", ""), parts, codes


def _offensive_ranks(
    kinds: dict[int, Kind], pairs: list[Any], senses: list[Any], members: list[Any]
) -> set[int]:
    """The paraphrases that are marked vulgar or offensive, or belong only to a sense that is."""
    uses = [(row[0], row[-1]) for row in members] + list(enumerate([row[2] for row in pairs]))
    found = {rank for rank, code in uses if not OFFENSIVE_USAGES.isdisjoint(kinds[code].usage)}
    is_marked = [not OFFENSIVE_USAGES.isdisjoint((row[-1] or "").split()) for row in senses]
    if any(is_marked):
        elsewhere = {rank for rank, sense, *_ in members if not is_marked[sense]}
        found |= {rank for rank, pair in enumerate(pairs) if is_marked[pair[3]]} - elsewhere
    return found
