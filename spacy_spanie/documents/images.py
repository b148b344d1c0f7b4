"""JPEG, PNG and TIFF files. Their places are in pixels of the image as a viewer shows it."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PIL import Image, ImageOps

from ..errors import SpanieError
from . import limits
from .document import Document
from .pages import Pages

SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")


def read_image(data: bytes) -> Document:
    pages = Pages()
    with opened_image(data) as file:
        count = file.n_frames if file.format == "TIFF" else 1  # type: ignore[attr-defined]
        limits.check(count, limits.MAX_PAGES, "pages")
        for number in range(1, count + 1):
            image = frame(file, number)
            pages.add_scan(image, image.size, [])
    return pages.document()


@contextmanager
def opened_image(data: bytes) -> Iterator[Image.Image]:
    try:
        with Image.open(io.BytesIO(data), formats=("JPEG", "PNG", "TIFF")) as file:
            yield file
    except Image.DecompressionBombError:
        raise _too_large() from None
    except OSError, SyntaxError, EOFError:
        raise SpanieError("the file is damaged or is not a JPEG, PNG or TIFF image") from None


def frame(file: Image.Image, number: int) -> Image.Image:
    """A page as a viewer shows it: upright, on white, and with square pixels."""
    file.seek(number - 1)
    across, down = (float(dots) for dots in file.info.get("dpi", (1, 1)))
    if file.width * file.height > limits.MAX_PIXELS:
        raise _too_large()
    image = ImageOps.exif_transpose(file)
    if file.format == "TIFF" and 1.5 * down < across < 3 * down:  # a fax
        image = image.resize((image.width, round(image.height * across / down)))
    if image.mode.startswith(("I", "F")):  # Pillow would clip these to white
        levels = np.asarray(image, np.float32)
        image = Image.fromarray((levels * (255 / (levels.max() or 1))).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


def _too_large() -> SpanieError:
    return limits.TooLargeError(
        f"a page has more than {limits.MAX_PIXELS:,} pixels; save it at a lower resolution"
    )
