"""Writing synthetic documents to files."""

import json
import re
from pathlib import Path

from ...errors import SpanieError
from . import bidding, permit
from .tables import japanese_canvas

GENERATORS = {"bidding": bidding.generate, "permit": permit.generate}
LINE_CHARACTERS = 46
PAGE_LINES = 42


def write_sample(name: str, seeds: range, path: Path) -> None:
    """JSONL in the spaCy style; or the first document alone, as a PDF."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".pdf":
        record = (
            bidding.generate(seeds[0], "tender") if name == "bidding" else permit.generate(seeds[0])
        )
        write_pdf(record.text, path)
    elif path.suffix == ".jsonl":
        with path.open("w", encoding="utf-8") as file:
            for record in map(GENERATORS[name], seeds):
                item: dict[str, object] = {"source": record.source, "text": record.text}
                for key, found in (("spans", record.mentions), ("unsure", record.unsure)):
                    item[key] = [{"start": a, "end": b, "label": label} for a, b, label in found]
                item |= {"cats": record.cats} if record.cats else {}
                print(json.dumps(item, ensure_ascii=False), file=file)
    else:
        raise SpanieError(f"Cannot write {path}. End its name with .jsonl or .pdf.")


def write_pdf(text: str, path: Path) -> None:
    """A4 pages, numbered at the foot."""
    canvas = japanese_canvas(str(path))
    lines = re.findall(f".{{1,{LINE_CHARACTERS}}}", text.replace("\t", " "))
    for number, first in enumerate(range(0, len(lines), PAGE_LINES), start=1):
        for row, line in enumerate(lines[first : first + PAGE_LINES]):
            canvas.drawString(66, 750 - 16 * row, line)
        canvas.drawCentredString(297, 40, f"- {number} -")
        canvas.showPage()
    canvas.save()
