"""Downloading a public corpus."""

import tempfile
import zipfile
from pathlib import Path

import requests

from ...errors import SpanieError


def fetch(url: str, folder: Path, archive: Path) -> None:
    """See that `folder` holds the corpus. Only the folder beside `archive` is ever filled."""
    if folder.is_dir() and any(folder.iterdir()):
        return
    advice = f"Unzip {url} yourself, and pass its folder: --vars.{archive.stem}_dir FOLDER"
    if folder.resolve() != archive.with_suffix("").resolve():
        raise SpanieError(f"There is no corpus in {folder}. Check the path. {advice}")
    folder.parent.mkdir(parents=True, exist_ok=True)
    try:
        if not zipfile.is_zipfile(archive):
            reply = requests.get(url, timeout=30)
            reply.raise_for_status()
            archive.write_bytes(reply.content)
        with (
            zipfile.ZipFile(archive) as files,
            tempfile.TemporaryDirectory(dir=folder.parent) as draft,
        ):
            files.extractall(Path(draft, "corpus"))
            Path(draft, "corpus").replace(folder)
    except (OSError, zipfile.BadZipFile) as error:
        raise SpanieError(
            f"The corpus is missing and could not be fetched. {advice}\n({error})"
        ) from None
