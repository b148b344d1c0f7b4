"""The limits past which a file is refused."""

from ..errors import SpanieError

MAX_BYTES = 100 * 2**20
MAX_UNZIPPED_BYTES = 100 * 2**20
MAX_PAGES = 2000
MAX_PIXELS = 80_000_000  # of a page in an image file; A3 at 600 dpi has 70 million
MAX_CHARACTERS = 1_000_000  # spaCy's own `max_length`
MAX_SECONDS = 60.0  # to read one file, and again for each page that OCR reads
MAX_READER_MEMORY = 4 * 2**30


class TooLargeError(SpanieError):
    """The input is past a limit."""


def check(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise TooLargeError(f"the document has more than {limit:,} {unit}; split it into parts")
