"""The documents that were opened last, with their words' places and their pages' images."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache, partial
from pathlib import Path

from ...documents.cache import read_all
from ...documents.document import Document
from ...documents.pdf import render_pages
from ...documents.sandbox import Sandbox
from ...errors import SpanieError
from ...review.desk.case import Case
from ...review.desk.files import File, Files, digest_of
from ...review.desk.spelling import Speller
from ...review.images import Size, has_pages, page_sizes

DRAWN_AT_ONCE = 2


class Copy:
    """One version of a document. If its file is no longer that version, only its text is left."""

    def __init__(self, shelf: Shelf, file: File | None, digest: str | None, text: str):
        self.shelf, self.file, self.digest, self.text = shelf, file, digest, text

    @cached_property
    def speller(self) -> Speller:
        return Speller(self.read())

    def read(self) -> Document:
        if self.file and self.text and self._content():
            (document,) = read_all([self.file.path], self.shelf.lang, self.shelf.cache)
            if isinstance(document, Document) and document.text == self.text:
                return document
        return Document(self.text)

    @cached_property
    def sizes(self) -> list[Size]:
        data = self._content()
        try:
            is_paged = self.file and data and has_pages(self.file.path.name, data)
            return self.shelf.draw(page_sizes, data) if is_paged else []
        except SpanieError:
            return []

    def image(self, number: int) -> bytes:
        if not (1 <= number <= len(self.sizes) and (data := self._content())):
            raise SpanieError("The document has no such page.")
        return self.shelf.draw(render_pages, data, [number])[number][2]

    def _content(self) -> bytes | None:
        try:
            data = self.file.content() if self.file and not self.file.is_in_jsonl else None
        except SpanieError:
            return None
        return data if data and digest_of(data) == self.digest else None


class Shelf:
    def __init__(self, files: Files, lang: str, cache: Path):
        self.files, self.lang, self.cache = files, lang, cache
        self.sandbox = Sandbox()
        self._hands = threading.Semaphore(DRAWN_AT_ONCE)
        self._recent = lru_cache(maxsize=8)(Copy)
        self._image = lru_cache(maxsize=64)(Copy.image)

    def draw[T](self, function: Callable[..., T], *args: object) -> T:
        with self._hands:
            return self.sandbox.run(function, *args)

    def warm_up(self) -> None:
        """Start the processes that draw pages, so that the first document does not wait."""
        with ThreadPoolExecutor(DRAWN_AT_ONCE) as pool:
            pool.map(partial(self.draw, render_pages, b""), [[]] * DRAWN_AT_ONCE)

    def copy(self, case: Case) -> Copy:
        return self._recent(self, self.files.get(case.id), case.digest, case.text)

    def image(self, case: Case, number: int) -> bytes:
        return self._image(self.copy(case), number)

    def document(self, case: Case) -> Document:
        """For the model, which goes through them all, so it takes no place on the shelf."""
        return Copy(self, self.files.get(case.id), case.digest, case.text).read()
