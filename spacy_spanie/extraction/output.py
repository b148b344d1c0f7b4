"""A batch's output file, which never takes the place of a user's work."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..documents.receipts import digest_of, is_as_written, receipt_of
from ..errors import SpanieError
from ..records.writers import drafted


class Output:
    """Building one checks that the file may be written. A link stands for its target."""

    def __init__(self, path: Path):
        self.path = path
        self.suffix = path.suffix.lower()
        self.target = Path(os.path.realpath(path))
        self.journal = self.target.with_name(f".{self.target.name}.progress")
        with self._explaining():
            self._require_replaceable()
            folder = next(parent for parent in self.target.parents if parent.exists())
        if not os.access(folder, os.W_OK | os.X_OK):
            raise SpanieError(f"Cannot write {path}: the folder {folder} is read-only.")

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """A path to write to. It becomes the output, unless someone has saved that meanwhile."""
        advice = " The records are kept: the same command will go on from them."
        with self._explaining(advice), drafted(self.target) as draft:
            yield draft
            self._require_replaceable(advice)
            # The receipt comes first and covers both, so that a crash leaves either one known.
            digests = [digest_of(path) for path in (draft, self.target) if path.exists()]
            with drafted(receipt_of(self.target)) as receipt:
                receipt.write_text("\n".join(digests) + "\n")

    def _require_replaceable(self, advice: str = "") -> None:
        try:
            status = self.target.stat()
        except FileNotFoundError:
            return
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "no regular file"
            raise SpanieError(f"{self.path} is {kind}. Name a file to write.")
        if status.st_size and not is_as_written(self.target):
            why = "is not a known output (it has no receipt beside it)"
            if receipt_of(self.target).exists():
                why = "has changed since it was written"
            raise SpanieError(
                f"{self.path} {why}, so it may hold your own work and is left as it is. "
                f"Move or delete it, or write to another file.{advice}"
            )

    @contextmanager
    def _explaining(self, advice: str = "") -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = error.strerror or error
            raise SpanieError(f"Cannot write {self.path}: {cause}.{advice}") from None
