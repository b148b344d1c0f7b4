"""The command's entry point."""

import gc
import re
import sys
from collections.abc import Callable
from itertools import groupby
from typing import Any

import typer
from typer.core import TyperGroup

from ..errors import SpanieError
from . import acronyms, corpus, extract, fetch, model, review

YOUNG_OBJECTS = 50_000  # between two garbage collections; Python's own setting is 700

SECTIONS: dict[str, list[Callable]] = {
    "Everyday commands": [
        corpus.init,
        extract.extract,
        review.review,
        model.evaluate,
        extract.serve,
        extract.prelabel,
        acronyms.glossary,
        corpus.sample,
    ],
    "Steps of a project's workflow": [
        corpus.convert,
        review.add_approved,
        model.train,
        model.finish,
        model.package,
    ],
    "For the public corpora": [
        fetch.fetch,
        corpus.convert_cuad,
        corpus.convert_sdu,
        acronyms.predict_sdu,
    ],
}
TAKES_OVERRIDES = {"allow_extra_args": True, "ignore_unknown_options": True}


class SectionedGroup(TyperGroup):
    """Typer shows sections only through Rich, which would take [this] in a message for markup."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        commands: Any = self.commands.values()
        for section, own in groupby(commands, lambda command: command.rich_help_panel):
            with formatter.section(section):
                formatter.write_dl([(c.name, c.get_short_help_str(200)) for c in own])


app = typer.Typer(
    help="Pull named fields out of long business documents.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    cls=SectionedGroup,
)
for section, commands in SECTIONS.items():
    for command in commands:
        settings = TAKES_OVERRIDES if command is model.train else None
        app.command(context_settings=settings, rich_help_panel=section)(command)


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
        # Python would collect several times more on its way out. Triton, which a CUDA build of
        # PyTorch loads for training, reports whatever is not collected as a leak.
        if "triton" not in sys.modules:
            gc.freeze()
