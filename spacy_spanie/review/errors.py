"""The errors page: gold beside prediction."""

from pathlib import Path

from ..evaluation.mistakes import Mistakes
from .pages import TEMPLATES


def write_errors(path: Path, mistakes: Mistakes) -> None:
    errors = {kind: rows for kind, rows in mistakes.rows.items() if rows}
    path.write_text(TEMPLATES.get_template("errors.html").render(errors=errors), "utf-8")
