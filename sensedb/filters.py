"""The options that narrow a query: checking them, and applying them."""

from __future__ import annotations

from sensedb.errors import UsageError
from sensedb.labels import METHODS, RELATIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from sensedb.values import Paraphrase, Sense

# The field that each style reads, and the direction in which it grows.
STYLES = {
    "simple": ("complexity", -1),
    "complex": ("complexity", 1),
    "formal": ("formality", 1),
    "casual": ("formality", -1),
}


def check_choice(name: str, value: object, choices: Iterable[str]) -> None:
    """Refuse a value that is neither None nor one of `choices`."""
    if value not in (None, *choices):
        raise UsageError(f"unknown {name} {value!r}: use one of {', '.join(choices)}")


def check_style(style: str | None) -> None:
    """Refuse an unknown style."""
    check_choice("style", style, STYLES)


def check_count(name: str, value: int | None, least: int) -> None:
    """Refuse a value that is neither None nor a whole number from `least` up."""
    if value is not None and not (hasattr(value, "__index__") and value >= least):
        raise UsageError(f"{name} must be a whole number from {least} up, not {value!r}")


def check_number(name: str, value: float | None) -> None:
    """Refuse a value that is neither None nor a number."""
    if value is not None and not (hasattr(value, "__float__") and value == value):
        raise UsageError(f"{name} must be a number, not {value!r}")


def check_clustering(method: str | None, k: int | None, level: int | None) -> None:
    """Refuse options that name no clustering."""
    check_choice("method", method, METHODS)
    check_count("k", k, 1)
    check_count("level", level, 0)
    if level is not None and k is not None:
        raise UsageError("give k or level, not both")
    if level is not None and method == "spectral":
        raise UsageError("only hgfc has levels: choose a spectral clustering by k")


def relation_set(relations: str | Iterable[str] | None) -> set[str | None]:
    """The relations to keep, given one or several. By default, all but exclusion."""
    if relations is None:
        return {*RELATIONS, None} - {"exclusion"}
    wanted = [relations] if isinstance(relations, str) else list(relations)
    for relation in wanted:
        check_choice("relation", relation, RELATIONS)
    return set(wanted)


def with_members_above(
    senses: Iterable[Sense], min_membership: float | None, min_score: float | None
) -> list[Sense]:
    """`senses` without their weaker members, and without those that this empties."""
    check_number("min_membership", min_membership)
    check_number("min_score", min_score)
    least_membership = min_membership or 0
    if not 0 <= least_membership <= 1:
        raise UsageError(f"min_membership must be from 0 to 1, not {min_membership!r}")
    least_score = float("-inf") if min_score is None else min_score
    kept = []
    for sense in senses:
        strong = (m for m in sense.members if m.membership >= least_membership)
        if members := tuple(m for m in strong if m.score >= least_score):
            kept.append(sense._replace(members=members))
    return kept


def in_style(paraphrases: Sequence[Paraphrase], style: str) -> list[Paraphrase]:
    """The half of `paraphrases` that is most in `style`, the most so first."""
    field, direction = STYLES[style]
    rated = [p for p in paraphrases if getattr(p, field) is not None]
    rated.sort(key=lambda p: -direction * getattr(p, field))
    return rated[: (len(rated) + 1) // 2]
