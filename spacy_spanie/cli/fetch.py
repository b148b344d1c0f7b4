"""The command that downloads a public corpus."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def fetch(
    url: str,
    folder: Annotated[Path, Argument(help="Where the corpus should be.")],
    archive: Annotated[Path, Argument(help="Where to keep the download.")],
    sha256: Annotated[str, Option(help="The checksum of the archive or its members.")] = "",
    member: Annotated[
        list[str] | None, Option(help="A pattern of the files to check. It may be repeated.")
    ] = None,
) -> None:
    """Download and unzip a public corpus, unless FOLDER already holds it."""
    from ..corpus.datasets.fetch import fetch as fetch_corpus

    fetch_corpus(url, folder, archive, sha256, member or ())
