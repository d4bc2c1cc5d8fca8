"""What the file says of a default sense besides its members: its definition, usage and links."""

from collections import defaultdict
from collections.abc import Sequence

from sensedb.labels import EQUIVALENCE
from sensedb_build.induce.synsets import link_synsets
from sensedb_build.select.guard import load_guard
from sensedb_build.tables import UNKNOWN, Description, EntryKey, GivenMember, GivenSense, Sheet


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

    def __call__(self, word: str, pos: str, senses: Sequence[Sequence[str]]) -> list[Description]:
        """A description for each of an entry's default `senses`, which are lists of members."""
        rows: Sequence[GivenSense] = self._given.get((word, pos), ())
        if not rows:
            carried = self._carried(word, pos, senses) if (word, pos) in self._listing else {}
            rows = [
                carried.get(number, _BARE)._replace(
                    members=self._marked(pos, texts), origin="induced"
                )
                for number, texts in enumerate(senses)
            ]
            if self._guard:
                rows = [
                    row._replace(usage=load_guard().usage(word, pos, texts) or row.usage)
                    for row, texts in zip(rows, senses, strict=True)
                ]
        links = link_synsets(word, pos, senses, rows)
        return list(map(Description, rows, links))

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


_BARE = GivenSense(members=())
