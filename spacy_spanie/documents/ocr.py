"""Recognising a page's image with RapidOCR's models.

The models are opened from its wheel by name, since its own loader downloads what is missing.
"""

import os
import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import cv2
import numpy as np
import onnxruntime
import rapidocr
from PIL import Image
from rapidocr.ch_ppocr_det.utils import DBPostProcess

from ..text import UNSPACED
from .alphabet import is_written
from .document import N_GUESSES
from .lines import Line, usual_height
from .order import in_ruled_order

DETECTOR, RECOGNISER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
DETECTED_PIXELS = 750_000  # lines are found on a smaller copy of the page
MIN_DETECTED_HEIGHT = 12  # of a line in that copy; smaller print is looked at again
STRIP_HEIGHT = 48  # the recogniser's
MAX_STRIP_WIDTH = 200 * STRIP_HEIGHT
# Full-width characters are squeezed to this pitch, since time goes with a strip's width.
PITCH, MIN_SQUEEZE = 21, 0.62
NARROW = 0.75  # of a page's pitch: signs that are closer are half-width
RIVAL = 0.05  # the probability of a runner-up from which a squeezed letter is in doubt
N_PROBES = 3  # of the longest lines, whose starts tell which way up the page is
SURELY_UPRIGHT = 0.87  # their least confidence; upside down, it stays under 0.8
MIN_CONFIDENCE = 0.5  # a line below it is a smudge or a picture
MARGIN = 0.15  # of a line's height, which the detector adds above and below
MIN_RULE = 6  # of its height: a shorter stroke is no table's
WIDE_STEP = 1.15  # of its height: characters that are further apart have a space between them
# The recogniser mixes the widths of digits and letters, even within a number.
_NARROW = {code + 0xFEE0: code for code in range(128) if chr(code).isalnum()}
_RUN = re.compile(r"\d[\d,.-]*\d|[A-Za-z][^\d\x80-\U0010ffff]*[A-Za-z]")  # a number, or words
_SIGN = re.compile(r"[\dA-Za-z]")

cv2.setNumThreads(1)  # documents are spread over the cores


class Reading(NamedTuple):
    guesses: np.ndarray  # as in `Document`
    middles: np.ndarray  # of the characters, as shares of the line's length

    @property
    def text(self) -> str:
        return "".join(map(chr, self.guesses[:, 0, 0].astype(int)))

    @property
    def confidence(self) -> float:
        return float(self.guesses[:, 1, 0].mean()) if len(self.middles) else 0.0


def recognise(image: Image.Image, number: int, size: tuple[float, float]) -> list[Line] | None:
    """Its lines in reading order, with places on a page of `size`. None if it is illegible."""
    pixels = np.ascontiguousarray(np.asarray(image.convert("RGB"))[:, :, ::-1])
    quads = _detect(pixels)
    if not len(quads):
        return []
    quads, pitch = _turned_upright(pixels, quads)
    along = _direction(quads)
    straighten = np.array([along, (-along[1], along[0])]).T
    corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) * image.size @ straighten
    origin, extent = corners.min(axis=0), np.ptp(corners[:, 1])
    lines = []
    for quad in quads:
        ways = [quad]
        if _lengths(quad)[1] > 1.5 * _lengths(quad)[0]:  # a narrow digit, or text on its side
            ways += [np.roll(quad, turn, axis=0) for turn in (-1, 1)]
        readings = [(_read_squeezed(_strip(pixels, way), pitch), way) for way in ways]
        reading, way = max(readings, key=lambda pair: _weight(pair[0]))
        if reading.confidence < MIN_CONFIDENCE:
            continue
        boxes = _character_boxes(way, reading.middles) * np.tile(np.divide(size, image.size), 2)
        pages = [0 if character.isspace() else number for character in reading.text]
        shares = (quad @ straighten - origin) / extent
        (left, right), (top, bottom) = shares[[0, 1], 0], shares[:, 1].reshape(2, 2).mean(axis=1)
        margin = MARGIN * (bottom - top)
        places = np.column_stack([pages, boxes]).astype(np.float32)
        lines.append(
            Line(reading.text, places, left, top + margin, right, bottom - margin, reading.guesses)
        )
    if not lines:
        return None
    level = np.column_stack([straighten.T, -origin]) / extent
    return in_ruled_order(lines, _rules(pixels, level, usual_height(lines)))


def _rules(pixels: np.ndarray, level: np.ndarray, line_height: float) -> list[float]:
    """The heights of a table's ruled lines. `level` maps pixels to the edges of a `Line`."""
    scale = min(max(pixels.shape), 1500)
    page = cv2.warpAffine(
        cv2.erode(pixels[:, :, 1], np.ones((3, 3))),  # so that thin lines survive
        level * scale,
        (3 * scale // 2, scale),
        borderValue=255,
    )
    is_dark = cv2.adaptiveThreshold(
        page, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 15, 30
    )
    length = max(1, round(MIN_RULE * line_height * scale))
    is_rule = cv2.erode(is_dark, np.ones((1, length)), borderValue=0).max(axis=1)
    return (np.flatnonzero(is_rule[1:] > is_rule[:-1]) / scale).tolist()


@cache
def _session(name: str) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # hardly two inputs have one shape
    options.log_severity_level = 3
    # The detector has weights so small that Intel's CPUs take a slow path for them.
    options.add_session_config_entry("session.set_denormal_as_zero", "1")
    path = Path(rapidocr.__file__).with_name("models") / name
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


@cache
def _alphabet() -> np.ndarray:
    """The code point of each of the recogniser's classes. The first is CTC's blank."""
    characters = _session(RECOGNISER).get_modelmeta().custom_metadata_map["character"]
    return np.array([0, *map(ord, characters.translate(_NARROW).splitlines()), ord(" ")])


@cache
def _underrated() -> np.ndarray:
    """The classes that the recogniser seldom gives more than a third, even in clear print."""
    return np.flatnonzero(np.isin(_alphabet(), [ord("〒"), ord("※")]))


def _run(name: str, pixels: np.ndarray) -> np.ndarray:
    inputs = pixels.transpose(2, 0, 1)[None].astype(np.float32) / 127.5 - 1
    return _session(name).run(None, {"x": inputs})[0]


def _detect(pixels: np.ndarray, n_pixels: int = DETECTED_PIXELS) -> np.ndarray:
    """Each line's corners, clockwise from the top left: (lines, 4, 2)."""
    height, width = pixels.shape[:2]
    scale = min(2, (n_pixels / (height * width)) ** 0.5)
    size = [32 * max(1, round(side * scale / 32)) for side in (width, height)]
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    ink = _run(DETECTOR, cv2.resize(pixels, size, interpolation=method))
    outline = DBPostProcess(
        box_thresh=0.5, max_candidates=5000, unclip_ratio=1.6, use_dilation=True
    )
    quads = outline(ink, (height, width))[0]
    is_small = len(quads) and np.median(_lengths(quads).min(axis=1)) * scale < MIN_DETECTED_HEIGHT
    if is_small and scale < 1 and n_pixels == DETECTED_PIXELS:
        return _detect(pixels, 3 * n_pixels)
    return quads


def _lengths(quads: np.ndarray) -> np.ndarray:
    """The width and height of a quad, or of each."""
    return np.linalg.norm(quads[..., [1, 3], :] - quads[..., :1, :], axis=-1)


def _turned_upright(pixels: np.ndarray, quads: np.ndarray) -> tuple[np.ndarray, float]:
    """The quads, each from the corner where its text starts; and the page's full-width pitch, or 0.

    Vertical writing counts as a page turned clockwise, which is how the recogniser reads it.
    """
    widths, heights = _lengths(quads).T
    if heights[heights > 2 * widths].sum() > widths[widths > 2 * heights].sum():
        quads, widths = np.roll(quads, -1, axis=1), heights
    strips = [
        _strip(pixels, quad)[:, : 6 * STRIP_HEIGHT]
        for quad in quads[np.argsort(-widths)[:N_PROBES]]
    ]
    upright = list(map(_read, strips))
    if len(strips) < N_PROBES or min(reading.confidence for reading in upright) < SURELY_UPRIGHT:
        inverted = [_read(strip[::-1, ::-1]) for strip in strips]
        if sum(map(_weight, inverted)) > sum(map(_weight, upright)):
            quads, upright = np.roll(quads, 2, axis=1), inverted
    if not re.search(f"[{UNSPACED}]{{3}}", "".join(reading.text for reading in upright)):
        return quads, 0.0
    return quads, float(np.median(list(map(_pitch, upright, strips, strict=True))))


def _pitch(reading: Reading, strip: np.ndarray) -> float:
    """The usual step from one character to the next, in the strip's pixels; or 0."""
    steps = np.diff(reading.middles)
    return float(np.median(steps)) * strip.shape[1] if len(steps) else 0.0


def _weight(reading: Reading) -> float:
    """About the number of characters that were read surely."""
    return float((reading.guesses[:, 1, 0] ** 4).sum())


def _direction(quads: np.ndarray) -> np.ndarray:
    """The unit vector along the lines. Long lines show it best."""
    tops, widths = quads[:, 1] - quads[:, 0], _lengths(quads)[:, 0]
    along = np.median((tops / widths[:, None])[widths >= widths.max() / 3], axis=0)
    return along / np.linalg.norm(along)


def _strip(pixels: np.ndarray, quad: np.ndarray) -> np.ndarray:
    """A line cut out and laid level, at the recogniser's height."""
    width, height = np.maximum(_lengths(quad).round().astype(int), 1).tolist()
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    transform = cv2.getPerspectiveTransform(quad, corners)
    strip = cv2.warpPerspective(
        pixels, transform, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    size = (min(max(16, round(width * STRIP_HEIGHT / height)), MAX_STRIP_WIDTH), STRIP_HEIGHT)
    method = cv2.INTER_AREA if height > STRIP_HEIGHT else cv2.INTER_LINEAR
    return cv2.resize(strip, size, interpolation=method)


def _read_squeezed(strip: np.ndarray, pitch: float) -> Reading:
    """A line of narrow characters, or one that is in doubt, is read again as it is."""
    if pitch > PITCH:
        reading = _read(strip, max(PITCH / pitch, MIN_SQUEEZE))
        is_wide = _pitch(reading, strip) > pitch / 2
        if is_wide and not _has_rival(reading) and _narrow_runs_hold(reading, strip, pitch):
            return reading
    return _read(strip)


def _has_rival(reading: Reading) -> bool:
    """Whether a letter may be another. A Chinese twin is none: the language settles that."""
    pairs = reading.guesses[reading.guesses[:, 1, 1] > RIVAL, 0, :2].astype(int).tolist()
    spelt = ("".join(map(chr, pair)) for pair in pairs)
    return any(
        s.isalpha() and not s.isascii() and all(is_written(c, "Jpan") for c in s) for s in spelt
    )


def _narrow_runs_hold(reading: Reading, strip: np.ndarray, pitch: float) -> bool:
    """Whether half-width numbers and words read the same unsqueezed. Some lose or gain a sign."""
    text, middles = reading.text, reading.middles * strip.shape[1]
    edges = np.array([0, *middles, strip.shape[1]])
    for start, stop in (match.span() for match in _RUN.finditer(text)):
        if middles[stop - 1] - middles[start] < NARROW * pitch * (stop - 1 - start):
            # The run is read with the character on each side.
            left, right = edges[start] - pitch / 2, edges[stop + 1] + pitch / 2
            again = _read(strip[:, max(0, round(left)) : round(right)]).text
            if _SIGN.findall(again) != _SIGN.findall(text[max(0, start - 1) : stop + 1]):
                return False
    return True


def _read(strip: np.ndarray, squeeze: float = 1.0) -> Reading:
    """Greedy CTC decoding, which keeps each character's runners-up."""
    squeezed = cv2.resize(strip, None, fx=squeeze, fy=1, interpolation=cv2.INTER_AREA)
    padded = np.pad(squeezed, ((0, 0), (0, STRIP_HEIGHT // 2), (0, 0)), constant_values=127)
    frames = _run(RECOGNISER, padded)[0]
    frames[:, _underrated()] *= 10
    best = frames.argmax(axis=1)
    runs = np.split(np.arange(len(best)), np.flatnonzero(np.diff(best)) + 1)
    runs = [run for run in runs if best[run[0]]]
    inked = [i for i, run in enumerate(runs) if not chr(_alphabet()[best[run[0]]]).isspace()]
    runs = runs[inked[0] : inked[-1] + 1] if inked else []
    peaks = frames[[run[frames[run, best[run]].argmax()] for run in runs]]
    peaks[:, 0] = 0
    guesses = np.zeros((len(runs), 2, N_GUESSES), np.float32)
    rows = np.arange(len(runs))
    for rank in range(N_GUESSES):
        classes = peaks.argmax(axis=1)
        guesses[:, 0, rank], guesses[:, 1, rank] = _alphabet()[classes], peaks[rows, classes]
        peaks[rows, classes] = 0
    step = padded.shape[1] / len(frames) / squeezed.shape[1]
    middles = np.minimum([(run.mean() + 0.5) * step for run in runs], 1)
    # Mistaking a letter's case or width is no doubt about the letter.
    letters = np.char.lower(guesses[:, 0].astype(np.uint32).view("U1"))
    guesses[:, 1, 0] = np.minimum(1, (guesses[:, 1] * (letters == letters[:, :1])).sum(axis=1))
    height = STRIP_HEIGHT / strip.shape[1]
    return _spaced(_with_whole_numbers(Reading(guesses, middles), height), WIDE_STEP * height)


def _with_whole_numbers(reading: Reading, height: float) -> Reading:
    """Without the spaces that the recogniser sees between some of a line's full-width digits."""
    text, middles = reading.text, reading.middles
    pairs = [match.start() for match in re.finditer(r"\d(?=\d)", text)]
    if not pairs or (pitch := np.median(np.diff(middles)[pairs])) < height / 2:
        return reading
    spaces = (match.start() for match in re.finditer(r"(?<=[\d-])(?<![A-Za-z].) (?=[\d-])", text))
    false = [i for i in spaces if middles[i + 1] - middles[i - 1] < 1.3 * pitch]
    return Reading(np.delete(reading.guesses, false, axis=0), np.delete(middles, false))


def _spaced(reading: Reading, wide_step: float) -> Reading:
    """With the spaces that the recogniser leaves out of Japanese."""
    steps, is_letter = np.diff(reading.middles), np.array([c.isalnum() for c in reading.text])
    if not len(steps):
        return reading
    is_wide = steps > max(wide_step, 1.6 * np.median(steps))
    gaps = np.flatnonzero(is_wide & is_letter[1:] & is_letter[:-1]) + 1
    space = np.repeat([[ord(" ")], [1]], N_GUESSES, axis=1)
    return Reading(
        np.insert(reading.guesses, gaps, space, axis=0),
        np.insert(reading.middles, gaps, reading.middles[gaps] - steps[gaps - 1] / 2),
    )


def _character_boxes(quad: np.ndarray, middles: np.ndarray) -> np.ndarray:
    """Neighbours meet halfway between their middles, unless they stand far apart."""
    width, height = _lengths(quad)
    reach = 0.5 * height / width
    meetings = (middles[1:] + middles[:-1]) / 2
    starts = np.maximum(np.append(0, meetings), middles - reach)
    ends = np.minimum(np.append(meetings, 1), middles + reach)
    shares = np.stack([starts, ends], axis=1)[:, :, None]
    inset = (quad[3] - quad[0]) * MARGIN / 2
    tops = quad[0] + inset + shares * (quad[1] - quad[0])
    bottoms = quad[3] - inset + shares * (quad[2] - quad[3])
    corners = np.concatenate([tops, bottoms], axis=1)
    return np.hstack([corners.min(axis=1), corners.max(axis=1)])
