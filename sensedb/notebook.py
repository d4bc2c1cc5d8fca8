"""Senses and trees as HTML tables, which a notebook shows in place of their reprs."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from sensedb.values import Sense, Tree


def sense_table(sense: Sense) -> str:
    """A row for each member."""
    rows = [
        (member.text, f"{member.membership:.2f}", f"{member.score:.2f}", member.relation or "")
        for member in sense.members
    ]
    return _table(sense, ("member", "membership", "score", "relation"), rows)


def tree_table(tree: Tree) -> str:
    """A row for each sense, indented under the one that holds it."""
    return _table(tree.sense, ("sense", "weight", "members"), _tree_rows(tree, 0))


def _tree_rows(tree: Tree, depth: int) -> Iterator[tuple[str, ...]]:
    sense, branches = tree.sense, tree.branches
    words = sense.label if branches else ", ".join(member.text for member in sense.members)
    yield "\N{EM SPACE}" * depth + sense.id, f"{sense.weight:.0%}", words
    for branch in branches:
        yield from _tree_rows(branch, depth + 1)


def _table(sense: Sense, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    body = "".join(_row("td", row) for row in rows)
    return (
        # The classes keep MathJax from reading a word's dollar signs as mathematics.
        '<table class="tex2jax_ignore mathjax_ignore">'
        f"<caption>{escape(f'{sense.id}: {sense.label}')}</caption>"
        f"<thead>{_row('th', header)}</thead><tbody>{body}</tbody></table>"
    )


def _row(tag: str, cells: Sequence[str]) -> str:
    inner = "".join(f'<{tag} style="text-align: left">{escape(cell)}</{tag}>' for cell in cells)
    return f"<tr>{inner}</tr>"
