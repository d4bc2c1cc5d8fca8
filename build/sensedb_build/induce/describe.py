"""What the file says of a default sense besides its members: its definition, usage and links."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from sensedb.labels import EQUIVALENCE
from sensedb_build.induce.synsets import link_synsets
from sensedb_build.select.guard import load_guard
from sensedb_build.tables import UNKNOWN, EntryKey, GivenMember, GivenSense, Sheet

_BARE = GivenSense(members=(), origin="induced")


class Describer:
    """Describes a given sense by its row, and an induced one by a row that lists its word."""

    def __init__(self, sheet: Sheet, *, guard: bool = True) -> None:
        self._guard = guard
        self._given = sheet.senses
        self._listing: dict[EntryKey, list[tuple[str, GivenSense, GivenMember]]] = defaultdict(list)
        marks: dict[EntryKey, list[tuple[str, ...]]] = defaultdict(list)
        for (word, pos), senses in sheet.senses.items():
            marks[word, pos] += [sense.usage for sense in senses]
            for sense in senses:
                for member in sense.members:
                    marks[member.text, pos].append(member.usage)
                    if member.relation == EQUIVALENCE:
                        self._listing[member.text, pos].append((word, sense, member))
        # A word's usage in general is what most of its mentions are marked with.
        usages = {key: max(labels, key=labels.count) for key, labels in marks.items()}
        self._usage = {key: usage for key, usage in usages.items() if usage}

    def __call__(
        self, entries: Sequence[EntryKey], bounds: Sequence[int], members: Sequence[Sequence[str]]
    ) -> tuple[list[GivenSense], dict[int, tuple[str, ...]]]:
        """A row for each default sense, and the synsets of those that WordNet has a word for.

        Entry `e` has the senses `bounds[e]:bounds[e + 1]`, which are lists of `members`. A row's
        own members are those with a relation or a usage in the sense.
        """
        rows, guard = [_BARE] * len(members), load_guard() if self._guard else None
        for entry, (start, end) in zip(entries, pairwise(bounds), strict=True):
            if entry in self._given:
                rows[start:end] = self._given[entry]
                continue
            if entry in self._listing:
                for number, row in self._carried(*entry, members[start:end]).items():
                    rows[start + number] = row._replace(members=(), origin="induced")
            if self._usage:
                for sense in range(start, end):
                    marked = self._marked(entry[1], members[sense])
                    rows[sense] = rows[sense]._replace(members=marked)
            if guard and guard.has_rule_for(entry[0]):
                for sense in range(start, end):
                    usage = guard.usage(*entry, members[sense])
                    rows[sense] = rows[sense]._replace(usage=usage or rows[sense].usage)
        return rows, link_synsets(entries, bounds, members, rows)

    def _marked(self, pos: str, texts: Sequence[str]) -> tuple[GivenMember, ...]:
        marked = (text for text in texts if (text, pos) in self._usage)
        return tuple(GivenMember(text, UNKNOWN, self._usage[text, pos]) for text in marked)

    def _carried(
        self, word: str, pos: str, senses: Sequence[Sequence[str]]
    ) -> dict[int, GivenSense]:
        """The given senses that have `word` as a synonym, matched one to one with its own."""
        matches = []
        for source, (head, given, member) in enumerate(self._listing[word, pos]):
            listed = {m.text for m in given.members}
            # The example holds the other word, so it is not carried over.
            carried = given._replace(example=None, opposites=(), usage=member.usage)
            matches += [
                (len(listed.intersection(texts)), given.share, -number, source, carried)
                for number, texts in enumerate(senses)
                if head in texts
            ]
        chosen: dict[int, GivenSense] = {}
        used = set()
        for _, _, number, source, carried in sorted(matches, key=lambda m: m[:4], reverse=True):
            if -number not in chosen and source not in used:
                chosen[-number] = carried
                used.add(source)
        return chosen
