"""The review desk's commands."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from .options import CorpusFolder


def review(
    project: Annotated[Path, Argument(help="A project of `spanie init`, or a new folder.")],
    documents: Annotated[Path, Option(help="The folder of documents to review.")],
    model: Annotated[
        str | None, Option(help="A model to start from. Default: the project's, if it has one.")
    ] = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8400,
) -> None:
    """Correct values in a browser, export them, and teach the model. Needs the `serve` extra."""
    from ..errors import needs_extra

    with needs_extra("serve"):
        from ..server.desk.app import serve_desk

    serve_desk(project, documents, model, port)


def add_approved(
    project: Annotated[Path, Argument(help="The desk's project.")], corpus: CorpusFolder
) -> None:
    """Add the documents that were approved in `review` to a project's converted corpus."""
    from ..training import approved

    echo(approved.add_approved(project, approved.approved_in(project), corpus, corpus))
