"""What a database holds and where it came from."""

from __future__ import annotations

from sensedb.errors import UsageError
from sensedb.records import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from sensedb.connection import Connection

ENGLISH = "en"
_LANGUAGE = "SELECT json_extract(value, '$.language') FROM metadata WHERE key = 'recipe'"


def is_english(language: str) -> bool:
    """Whether a standard language code, such as `en-GB`, names English."""
    return language.partition("-")[0] == ENGLISH


class FrozenDict(dict[str, "Any"]):
    """A JSON object that cannot be changed, so that an `Info` is a value like any other."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[type[FrozenDict], tuple[dict[str, Any]]]:
        return FrozenDict, (dict(self),)

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("this mapping cannot be changed; dict(...) gives a copy that can")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse


class SourceFile(NamedTuple):
    """An input of a build. `checksum` is its SHA-256."""

    name: str
    checksum: str | None = None
    licence: str | None = None
    credit: str | None = None


class Info(NamedTuple):
    """What a database holds and where it came from."""

    path: str
    size: int
    format_version: int
    built_with: str
    licence: str | None
    counts: FrozenDict
    predicted: FrozenDict
    sources: tuple[SourceFile, ...]
    recipe: FrozenDict
    evaluation: FrozenDict
    language: str = ENGLISH


def read_info(connection: Connection) -> Info:
    """Read the `metadata` and `sources` tables."""
    import json  # Slow to import, and a lookup does without it.

    stored = dict(connection.query("SELECT key, value FROM metadata"))
    sources = connection.query("SELECT name, checksum, licence, credit FROM sources ORDER BY rowid")
    return Info(
        path=connection.path,
        size=connection.size,
        format_version=connection.format_version,
        language=language_of(connection),
        sources=tuple(map(SourceFile._make, sources)),
        **{key: _frozen(json.loads(stored[key])) for key in Info._fields if key in stored},
    )


def language_of(connection: Connection) -> str:
    """The code of the file's language, which its recipe holds."""
    if "language" not in connection.cache:
        rows = connection.query(_LANGUAGE)
        connection.cache["language"] = (rows and rows[0][0]) or ENGLISH
    language: str = connection.cache["language"]
    return language


def require_english(connection: Connection, what: str) -> None:
    """Refuse `what`, which rests on models of English, for a file in another language."""
    if not is_english(language := language_of(connection)):
        raise UsageError(
            f"{what} works on English only, but {connection.path} has the language {language}: "
            "use synonyms or paraphrases, without a context or a style"
        )


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return FrozenDict({key: _frozen(item) for key, item in value.items()})
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
