"""The synonyms file of Solr, Elasticsearch and OpenSearch."""

import re
from collections.abc import Iterable, Sequence
from typing import TextIO

_SPECIAL = re.compile(r"[\\,=#]")


def write_solr(rules: Iterable[tuple[str, Sequence[str]]], notice: str, stream: TextIO) -> None:
    """Write `notice` as comments, and then `term => term, expansion, ...` for each rule.

    A rule replaces its left side, so the term stands on the right as well. The other kind of line,
    a plain list, would make every word in it expand to every other.
    """
    stream.writelines(f"# {line}".rstrip() + "\n" for line in notice.splitlines())
    for term, expansions in rules:
        stream.write(f"{_escaped(term)} => {', '.join(map(_escaped, (term, *expansions)))}\n")


def _escaped(term: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", term)
