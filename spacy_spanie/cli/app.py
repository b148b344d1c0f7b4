"""The command's entry point."""

import gc
import re
import sys

import typer

from ..errors import SpanieError
from . import acronyms, corpus, extract, fetch, model, review

YOUNG_OBJECTS = 50_000  # between two garbage collections; Python's own setting is 700

app = typer.Typer(
    help="Pull named fields out of long business documents.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(extract.extract)
app.command()(extract.serve)
app.command()(review.review)
app.command()(review.add_approved)
app.command()(corpus.init)
app.command()(corpus.convert)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(
    model.train
)
app.command()(model.finish)
app.command()(model.evaluate)
app.command()(model.package)
app.command()(extract.prelabel)
app.command()(acronyms.glossary)
app.command()(corpus.sample)
app.command()(fetch.fetch)
app.command()(corpus.convert_cuad)
app.command()(corpus.convert_sdu)
app.command()(acronyms.predict_sdu)


def _with_ray_address(args: list[str]) -> list[str]:
    """Typer has no optional values, so a bare --ray is given one."""
    return [
        "--ray=local" if arg == "--ray" and not re.fullmatch(r"auto|local|\S+:\d+", after) else arg
        for arg, after in zip(args, [*args[1:], ""], strict=False)
    ]


def _unquoted(args: list[str]) -> list[str]:
    """On Windows, `spacy project run` leaves the quotes around an argument.

    Those of a config override such as `--vars.name '"1"'` are its own.
    """
    return [
        arg[1:-1] if re.fullmatch(r'"[^"]*"', arg) and not re.match(r"--\w+\.", before) else arg
        for before, arg in zip(["", *args], args, strict=False)
    ]


def main() -> None:
    for stream in (sys.stdout, sys.stderr):  # Japanese in a terminal that cannot show it
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # The libraries make a million objects that last, and a full collection visits them all.
    gc.set_threshold(YOUNG_OBJECTS)
    try:
        app(_with_ray_address(_unquoted(sys.argv[1:])), prog_name="spanie")
    except (SpanieError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(2)
    finally:
        gc.freeze()  # Python would collect several times more on its way out
