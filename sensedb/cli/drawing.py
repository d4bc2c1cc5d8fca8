"""Senses and trees, laid out for a terminal."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from shutil import get_terminal_size

from sensedb import Member, Sense, Tree
from sensedb.cli.output import bold, dim, printable

_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb", "x": "other"}
_LISTS = {"equivalence": "synonyms:", "related": "near:", "forward": "broader:"}
_WIDEST = 100


def sense_lines(senses: Iterable[Sense]) -> Iterator[str]:
    """A heading for each entry, and then each sense's id, weight, definition and members."""
    for (word, pos), group in groupby(senses, key=lambda sense: (sense.word, sense.pos)):
        yield _heading(word, pos)
        for sense in group:
            head = printable(f"  {sense.id} {sense.weight:4.0%}  ")
            first, *rest = _description(sense, len(head))
            yield dim(head) + first
            yield from (" " * len(head) + line for line in rest)
        yield ""


def _description(sense: Sense, margin: int) -> Iterator[str]:
    if sense.definition:
        usage = f"[{' '.join(sense.usage)}] " if sense.usage else ""
        yield from map(bold, _wrapped(printable(usage + sense.definition).split(), margin, ""))
    if sense.origin == "given":
        by_score = sorted(sense.members, key=lambda member: -member.score)
        for relation, title in _LISTS.items():
            if listed := [_marked(m) for m in by_score if m.relation == relation]:
                yield from _wrapped([dim(title) + " " + listed[0], *listed[1:]], margin)
    else:
        yield from _wrapped(_members(sense), margin)
    if sense.example:
        yield from map(dim, _wrapped(printable(f'"{sense.example}"').split(), margin, ""))


def tree_lines(tree: Tree) -> Iterator[str]:
    """A heading, and then each sense under the one that holds it. Leaves list their members."""
    yield _heading(tree.sense.word, tree.sense.pos)
    yield from _branch_lines(tree, "", "")
    yield ""


def _branch_lines(tree: Tree, lead: str, indent: str) -> Iterator[str]:
    unicode = (sys.stdout.encoding or "").lower().startswith("utf")
    tee, corner, bar = ("├─ ", "└─ ", "│  ") if unicode else ("|- ", "`- ", "|  ")
    sense, branches = _shown(tree), tree.branches
    head = printable(f"{sense.id} {sense.weight:.0%}  ")
    if branches:
        yield dim(lead + head + printable(sense.label))
    else:
        first, *rest = _wrapped(_members(sense), len(lead + head))
        yield dim(lead + head) + first
        yield from (dim(indent) + " " * len(head) + line for line in rest)
    for branch in branches:
        joint, below = (corner, "   ") if branch is branches[-1] else (tee, bar)
        yield from _branch_lines(branch, indent + joint, indent + below)


def _shown(tree: Tree) -> Sense:
    """Of the levels through which a sense stays whole, the default, whose id is the shortest."""
    senses = [tree.sense]
    while len(tree.children) == 1:
        (tree,) = tree.children
        senses.append(tree.sense)
    return min(senses, key=lambda sense: len(sense.id))


def _heading(word: str, pos: str) -> str:
    return f"{bold(printable(word))} ({_NAMES[pos]})"


def _members(sense: Sense) -> list[str]:
    """Each member, with its membership if it also stands in another sense."""
    return [
        _marked(m) + (f" ({m.membership:.0%})" if m.membership < 1 else "") for m in sense.members
    ]


def _marked(member: Member) -> str:
    return printable(f"{member.text} [{' '.join(member.usage)}]" if member.usage else member.text)


def _wrapped(items: Sequence[str], margin: int, comma: str = ",") -> list[str]:
    """`items` joined by commas, on lines that fit beside `margin` and split no item."""
    width = max(min(get_terminal_size((_WIDEST, 0)).columns, _WIDEST) - margin, 30)
    lines = [items[0]]
    for item in items[1:]:
        if len(lines[-1]) + len(f"{comma} {item}{comma}") > width:
            lines[-1] += comma
            lines.append(item)
        else:
            lines[-1] += f"{comma} {item}"
    return lines
