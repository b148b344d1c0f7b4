"""Tokenizers for texts of any length: a lean Sudachi one, a fine one, and spaCy's own."""

import json
import re
import threading
import warnings
from collections.abc import Callable, Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from spacy.lang.tokenizer_exceptions import URL_PATTERN
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import DummyTokenizer, registry
from spacy.vocab import Vocab

from ..text import UNSPACED, require_unicode

DICTIONARY = "sudachidict-core"
FORMAT_1_DICTIONARY = "20260723"  # the one that its release was tested with
# Sudachi takes 49,149 bytes, and 65,535 after normalising. ﷺ grows the most, to 33 bytes.
CHUNK_CHARS = 1900
_CHUNK = re.compile(
    "|".join(f".{{1,{CHUNK_CHARS}}}{end}" for end in (r"\Z", r"\n", r"[。\s]", "")), re.DOTALL
)
_END = "\ud800"  # of a morpheme; no text holds a lone surrogate
# A morpheme is split at whitespace, and one that is a space joins the word before it. Some are
# empty: ㍿ is four morphemes.
_WORD = re.compile(rf"([^\s{_END}]+|\s+)(?:{_END}+( )(?={_END}))?")

# Scripts without spaces go a character at a time.
_LETTER = rf"(?:(?![{UNSPACED}\u0e00-\u0eff])[^\W\d_]|[\u0300-\u036f\u0900-\u0963])"
_FINE = re.compile(rf"(\d+(?:[.,/]\d+)*|{_LETTER}+|_+|\S|\s+)( ?)")

# spaCy takes marks off a word one at a time, and searches all the rest each time.
_LONG_WITH_MARKS = r"(?=.{500})(?:[\W_]{8}|.*[\W_]{8}$)"
_SHORT_URL = re.compile(rf"(?!.{{1000}})(?:{URL_PATTERN})")  # its pattern is quadratic too
CACHED_WORDS = 50_000


def chunks(text: str) -> Iterator[str]:
    """Pieces that Sudachi accepts, cut after a line or sentence where there is one."""
    return (match[0] for match in _CHUNK.finditer(text))


@registry.tokenizers("spacy_spanie.JapaneseTokenizer.v1")
def create_tokenizer(
    split_mode: str = "A", morphology: bool = False, suffixes: str = ""
) -> Callable[[Language], JapaneseTokenizer]:
    """With `morphology`, tokens get the tags, lemmas and readings that GiNZA needs.

    Without it, a character in `suffixes` is split off a word's end: 市長 holds the name's last 市.
    """
    return lambda nlp: JapaneseTokenizer(nlp.vocab, split_mode, morphology, suffixes)


class JapaneseTokenizer(DummyTokenizer):
    def __init__(
        self, vocab: Vocab, split_mode: str = "A", morphology: bool = False, suffixes: str = ""
    ):
        self.vocab = vocab
        self.split_mode = split_mode
        self.morphology = morphology
        self.suffixes = suffixes
        self.dictionary = version(DICTIONARY)  # the version that the model was trained with
        self._per_thread = threading.local()  # a Sudachi tokenizer serves one call at a time

    def __reduce__(self) -> tuple:
        return (
            type(self),
            (self.vocab, self.split_mode, self.morphology, self.suffixes),
            {"dictionary": self.dictionary},
        )

    def to_bytes(self, **_: Any) -> bytes:
        return json.dumps({DICTIONARY: self.dictionary}).encode()

    def from_bytes(self, data: bytes, **_: Any) -> Self:
        """Format 1 saved nothing here."""
        self.dictionary = json.loads(data or "{}").get(DICTIONARY, FORMAT_1_DICTIONARY)
        if self.dictionary != (installed := version(DICTIONARY)):
            warnings.warn(
                f"The model was trained with {DICTIONARY} {self.dictionary}, and {installed} may "
                f"split words otherwise. Run: pip install {DICTIONARY}=={self.dictionary}",
                stacklevel=2,
            )
        return self

    def to_disk(self, path: str | Path, **_: Any) -> None:
        Path(path).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, **_: Any) -> Self:
        return self.from_bytes(Path(path).read_bytes() if Path(path).is_file() else b"")

    def __call__(self, text: str) -> Doc:
        require_unicode(text)
        if not hasattr(self._per_thread, "sudachi"):
            self._per_thread.sudachi = self._create_sudachi()
        if self.morphology:
            return self._analyse(text)
        tokenize = self._per_thread.sudachi.tokenize
        marked = _END.join([m.raw_surface() for chunk in chunks(text) for m in tokenize(chunk)])
        marked += _END
        if self.suffixes:
            marked = re.sub(
                rf"(?=[{re.escape(self.suffixes)}]{_END})(?<=[^\s{_END}])", _END, marked
            )
        return _doc_of(self.vocab, _WORD.findall(marked))

    def _create_sudachi(self) -> Any:
        if self.morphology:
            from spacy.lang.ja import JapaneseTokenizer as FullTokenizer

            return FullTokenizer(self.vocab, self.split_mode)
        return _dictionary().create(self.split_mode, fields={"surface"})

    def _analyse(self, text: str) -> Doc:
        docs = [self._per_thread.sudachi(chunk) for chunk in list(chunks(text)) or [""]]
        if len(docs) == 1:
            return docs[0]
        doc = Doc.from_docs(docs, ensure_whitespace=False, exclude=["user_data"])  # type: ignore[call-arg]
        if self.split_mode != "A":
            doc.user_data["sub_tokens"] = [s for part in docs for s in part.user_data["sub_tokens"]]
        return doc


@cache
def _dictionary() -> Any:
    from sudachipy import Dictionary

    return Dictionary()


@registry.tokenizers("spacy_spanie.FineTokenizer.v1")
def create_fine_tokenizer() -> Callable[[Language], FineTokenizer]:
    return lambda nlp: FineTokenizer(nlp.vocab)


class FineTokenizer(DummyTokenizer):
    """Runs of letters, numbers and single marks, so that `No:RM9.00` gives up its amount."""

    def __init__(self, vocab: Vocab):
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        require_unicode(text)
        return _doc_of(self.vocab, _FINE.findall(text))


def _doc_of(vocab: Vocab, pairs: list[tuple[str, str]]) -> Doc:
    """From each word and the space after it, if any."""
    return Doc(vocab, [word for word, _ in pairs], [bool(space) for _, space in pairs])


@registry.tokenizers("spacy_spanie.CachingTokenizer.v1")
def create_caching_tokenizer() -> Callable[[Language], Any]:
    """The language's own rules, but for words so long that these would take hours."""

    def create(nlp: Language) -> Any:
        own: Any = registry.resolve({"own": nlp.default_config["nlp"]["tokenizer"]})["own"](nlp)
        if not isinstance(own, Tokenizer):  # a segmenter, such as Chinese has
            return own
        match: Any = own.token_match
        whole = [match.__self__.pattern, _LONG_WITH_MARKS] if match else [_LONG_WITH_MARKS]
        affixes = own.prefix_search, own.suffix_search, own.infix_finditer
        token_match = re.compile("|".join(whole)).match
        return CachingTokenizer(nlp.vocab, own.rules, *affixes, token_match, _SHORT_URL.match)

    return create


class CachingTokenizer(Tokenizer):
    """spaCy caches no word after a text's first special case, such as a line break.

    So each new word is first shown to it alone.
    """

    def __init__(self, *args: Any):
        super().__init__(*args, max_cache_size=CACHED_WORDS)
        self._shown: set[str] = set()

    def __call__(self, text: str) -> Doc:
        if len(self._shown) < CACHED_WORDS:
            for word in dict.fromkeys(text.split()):
                if word not in self._shown and len(word) < 40:
                    self._shown.add(word)
                    super().__call__(word)
        return super().__call__(text)
