"""A lean Sudachi tokenizer for Japanese of any length."""

import re
import threading
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer, registry
from spacy.vocab import Vocab

from ..text import require_unicode

# Sudachi takes 49,149 bytes, and 65,535 after normalising. ﷺ grows the most, to 33 bytes.
CHUNK_CHARS = 1900
_CHUNK = re.compile(
    "|".join(f".{{1,{CHUNK_CHARS}}}{end}" for end in (r"\Z", r"\n", r"[。\s]", "")), re.DOTALL
)


def chunks(text: str) -> Iterator[str]:
    """Pieces that Sudachi accepts, cut after a line or sentence where there is one."""
    return (match[0] for match in _CHUNK.finditer(text))


@registry.tokenizers("spacy_spanie.JapaneseTokenizer.v1")
def create_tokenizer(
    split_mode: str = "A", morphology: bool = False
) -> Callable[[Language], "JapaneseTokenizer"]:
    """With `morphology`, tokens get the tags, lemmas and readings that GiNZA needs."""
    return lambda nlp: JapaneseTokenizer(nlp.vocab, split_mode, morphology)


class JapaneseTokenizer(DummyTokenizer):
    def __init__(self, vocab: Vocab, split_mode: str = "A", morphology: bool = False):
        self.vocab = vocab
        self.split_mode = split_mode
        self.morphology = morphology
        self._per_thread = threading.local()  # a Sudachi tokenizer serves one call at a time

    def __reduce__(self) -> tuple:
        return type(self), (self.vocab, self.split_mode, self.morphology)

    def __call__(self, text: str) -> Doc:
        require_unicode(text)
        if not hasattr(self._per_thread, "sudachi"):
            self._per_thread.sudachi = self._create_sudachi()
        if self.morphology:
            return self._analyse(text)
        words: list[str] = []
        spaces: list[bool] = []
        for chunk in chunks(text):
            for morpheme in self._per_thread.sudachi.tokenize(chunk):
                surface = morpheme.raw_surface()
                if surface == " " and spaces and not spaces[-1]:
                    spaces[-1] = True
                elif surface:  # ㍿ is four morphemes, three of them empty
                    parts = [surface] if surface.isalnum() else re.findall(r"\s+|\S+", surface)
                    words += parts
                    spaces += [False] * len(parts)
        return Doc(self.vocab, words=words, spaces=spaces)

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
