"""Spelling differences that the product ignores, and bytes to text."""

import re
import unicodedata

import chardet

from .errors import SpanieError

# Scripts that are written without spaces between words, and their punctuation.
UNSPACED = "\u2e80-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U0003ffff"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jis_2004", "cp1252"]


def require_unicode(text: str) -> None:
    if surrogate := re.search("[\ud800-\udfff]", text):
        raise SpanieError(
            f"The text has a lone surrogate at character {surrogate.start()}. "
            "Decode the file with its real encoding."
        )


def fold(text: str) -> str:
    """Make full-width, half-width and compatibility spellings alike."""
    return unicodedata.normalize("NFKC", text)


def fold_in_place(text: str) -> str:
    """Fold the characters that stay one character, so that offsets still hold."""
    folded = ((character, fold(character)) for character in set(text))
    return text.translate({ord(old): new for old, new in folded if len(new) == 1})


def squeeze(text: str) -> str:
    """Fold the text and drop its whitespace."""
    return "".join(fold(text).split())


def letters_and_digits(text: str) -> str:
    """What is left of a text without case, width, spacing and punctuation. & is "and"."""
    return re.sub(r"[\W_]", "", fold(text).casefold().replace("&", "and"))


def is_numeral(character: str) -> bool:
    """Unicode also gives values to some kanji that are far more often words, such as 京 in 東京."""
    return character.isnumeric() and character not in "京洞拐鈎钩"


def heading_key(name: str) -> str:
    """What is left of a tag or column name without case, spacing and required-field stars."""
    return re.sub(r"[*_\-]", "", squeeze(name)).casefold()


def decode(data: bytes) -> str:
    """Text from bytes in any of `ENCODINGS`."""
    try:
        found = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)
        return data.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError:
        raise SpanieError(
            "the file is not text in UTF-8, UTF-16, CP932, EUC-JP or Windows-1252"
        ) from None


class SqueezedText:
    """A text folded and without whitespace, which knows where each character came from."""

    def __init__(self, original: str):
        # A character goes with the combining marks after it: ｶﾞ folds to ガ.
        clusters = list(re.finditer(r"\S[\u0300-\u036f\u3099\u309a\uff9e\uff9f]*", original))
        parts = [squeeze(cluster[0]).casefold() for cluster in clusters]
        self.text = "".join(parts)
        self._origins = [c.span() for c, part in zip(clusters, parts, strict=True) for _ in part]

    def origin(self, start: int, end: int) -> tuple[int, int]:
        """The range in the original of a range in `text`."""
        return self._origins[start][0], self._origins[end - 1][1]

    def find(self, value: str) -> list[tuple[int, int]]:
        """Each place of `value` in the original, whatever its width, case and spacing."""
        wanted = SqueezedText(value).text
        matches = re.finditer(re.escape(wanted), self.text) if wanted else ()
        return [self.origin(*match.span()) for match in matches]
