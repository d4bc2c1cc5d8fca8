"""The language of the words at hand. In any other than English, what knows English is switched off.

The stages do not ask for the language. Each English resource is marked `english_only`, and in
another language gives a stand-in that knows no word. Worker threads inherit the language.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from typing import ParamSpec, TypeVar

from sensedb.errors import UsageError
from sensedb.metadata import ENGLISH, is_english

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_language = ContextVar("language", default=ENGLISH)
_in_english = ContextVar("in_english", default=True)


def parse_language(code: str) -> str:
    """The standard form of a BCP 47 or ISO 639 code: `de` for `DE` and for `deu`."""
    from langcodes import standardize_tag, tag_is_valid

    if not tag_is_valid(code.strip()):
        raise UsageError(f"unknown language {code!r}: give its code, such as de, fr or pt-BR")
    return str(standardize_tag(code.strip()))


@contextmanager
def in_language(code: str) -> Iterator[None]:
    """Treat the words of this block as the language's, given by its standard code."""
    language, english = _language.set(code), _in_english.set(is_english(code))
    try:
        yield
    finally:
        _language.reset(language)
        _in_english.reset(english)


current_language = _language.get
in_english = _in_english.get


def english_only(
    otherwise: Callable[..., Result],
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """In another language, call `otherwise` in place of the function, with the same arguments."""

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(function)
        def chosen(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            return (function if in_english() else otherwise)(*args, **kwargs)

        return chosen

    return decorate


def cache_by_language(size: int) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    """`lru_cache` for a function that reads a resource: English results are kept apart."""

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        english, other = lru_cache(size)(function), lru_cache(size)(function)

        @wraps(function)
        def chosen(*args: Hashable) -> Result:
            return (english if in_english() else other)(*args)

        return chosen

    return decorate
