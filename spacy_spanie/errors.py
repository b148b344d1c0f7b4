"""The one exception that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager


class SpanieError(ValueError):
    """Bad input or settings. The message names the cause and the remedy."""


@contextmanager
def needs_extra(name: str) -> Iterator[None]:
    """Around the import of an optional dependency."""
    try:
        yield
    except ImportError as error:
        raise SpanieError(f"{error}. Install the `{name}` extra: pip install '.[{name}]'") from None
