"""The errors page: gold beside prediction."""

from collections import Counter
from pathlib import Path

from ..evaluation.mistakes import Mistakes
from .pages import TEMPLATES


def write_errors(path: Path, mistakes: Mistakes) -> None:
    page = TEMPLATES.get_template("errors.html").render(
        cells=mistakes.cells,
        fields=Counter(cell.key for cell in mistakes.cells),
        kinds=Counter(kind for cell in mistakes.cells for kind in cell.kinds),
    )
    path.write_text(page, "utf-8")
