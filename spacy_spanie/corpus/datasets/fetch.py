"""Downloading a public corpus."""

import hashlib
import tempfile
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

import requests

from ...documents.receipts import digest_of
from ...errors import SpanieError
from ...records.writers import drafted


def fetch(
    url: str, folder: Path, archive: Path, sha256: str = "", members: Sequence[str] = ()
) -> None:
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
            with drafted(archive) as download:
                download.write_bytes(reply.content)
        if sha256 and (found := checksum(archive, members)) != sha256.lower():
            raise SpanieError(
                f"{archive} is not the expected corpus: its checksum is {found}, not {sha256}. "
                f"Delete it to download it again. Or, to use it unchecked: {advice}"
            )
        with (
            zipfile.ZipFile(archive) as files,
            tempfile.TemporaryDirectory(dir=folder.parent) as draft,
        ):
            files.extractall(Path(draft, "corpus"))
            if folder.exists():
                folder.rmdir()  # it is empty, and Windows replaces no folder
            Path(draft, "corpus").replace(folder)
    except (OSError, zipfile.BadZipFile, zlib.error) as error:
        raise SpanieError(
            f"The corpus is missing and could not be fetched. {advice}\n({error})"
        ) from None


def checksum(archive: Path, members: Sequence[str]) -> str:
    """The archive's SHA-256, or with patterns, that of the matching files' sorted SHA-256s.

    GitHub zips a commit anew from time to time, which changes the first and not the second.
    """
    if not members:
        return digest_of(archive)
    with zipfile.ZipFile(archive) as files:
        names = (n for n in files.namelist() if any(map(PurePosixPath(n).match, members)))
        lines = sorted(hashlib.sha256(files.read(name)).hexdigest() + "\n" for name in names)
    return hashlib.sha256("".join(lines).encode()).hexdigest()
