"""Which files have pages to draw, and how large those are."""

from contextlib import closing

import pypdfium2

from ..documents.images import SIGNATURES, frame, opened_image

Size = tuple[float, float]


def has_pages(name: str, data: bytes) -> bool:
    return name.lower().endswith(".pdf") or data.startswith(SIGNATURES)


def page_sizes(data: bytes) -> list[Size]:
    """In the units of the document's boxes. Run this in a sandbox."""
    if data.startswith(SIGNATURES):
        with opened_image(data) as file:
            count = getattr(file, "n_frames", 1) if file.format == "TIFF" else 1
            return [frame(file, number + 1).size for number in range(count)]
    with closing(pypdfium2.PdfDocument(data)) as pdf:
        return [pdf.get_page_size(index) for index in range(len(pdf))]
