"""From the value heads' scores to each field's values, runners-up and chance of a blank."""

from typing import Any

import numpy as np

from ..annotations import Option, Weighed
from ..decoding.decoders import Scores, require
from ..decoding.masses import Heap, Masses, Weights, heap_up, total_mass, weigh_many, weigh_one
from ..evaluation.calibration import Line, calibrate
from ..excerpt import Excerpt
from ..schema import Field, Schema
from ..values.fields import unwrap
from .clauses import Clauses
from .decoders import ValueDecoder
from .spellings import Spellings, spelling_key
from .view import View

LEAST_CHANCE = 0.01  # before calibration: a less likely value is not worth showing
EVIDENCE_SHARE = 0.25  # of the mass of a value's best place: lighter places are not shown


def weigh_places(scores: Scores, view: View, index: int, spellings: Spellings) -> Weights:
    field, excerpt = view.schema.fields[index], view.excerpt
    masses = Masses(require(scores, "places", "`places`")[:, index], excerpt.skips())
    if field.type == "text":
        rows, total = masses.likely(field.many)
        texts = [unwrap(view.text[excerpt.starts[a] : excerpt.ends[b - 1]]) for a, b in rows]
        each = masses.of(rows)
        values: list[Any] = _one_spelling_each(list(map(spellings.of, texts)), each)
    else:
        rows, values = view.candidates(field, excerpt)
        total = float((each := masses.of(rows)).sum())
    heaps = [heap for heap in heap_up(rows, each, values.__getitem__) if heap.value != ""]
    return _weigh(field, heaps, total)


def weigh_clauses(clauses: Clauses, view: View, field: Field) -> Weights:
    """A sentence's odds are its mass. Its rows are those of the whole document."""
    odds = clauses.odds[field.key]
    likely = np.flatnonzero(odds >= LEAST_CHANCE)
    texts = [unwrap(view.text[start:end]) for start, end in clauses.ranges[likely].tolist()]
    rows, _ = view.whole.locate(clauses.ranges[likely])
    heaps = heap_up(rows, odds[likely], texts.__getitem__)
    return _weigh(field, heaps, float(odds.sum()))


def weigh_choices(scores: Scores, schema: Schema, index: int) -> Weights:
    """The members' mean probabilities."""
    field, edges = schema.fields[index], np.cumsum([0, *(len(f.choices) for f in schema.fields)])
    by_member = total_mass(scores["choices"]).reshape(-1, edges[-1])
    chances, absent = dict.fromkeys(field.choices, 0.0), 0.0
    for masses in by_member[:, edges[index] : edges[index + 1]].tolist():
        heaps = [Heap(*pair, []) for pair in zip(field.choices, masses, strict=True)]
        weights = _weigh(field, heaps, sum(masses))
        absent += weights.absent / len(by_member)
        for heap, chance in weights.values:
            chances[str(heap.value)] += chance / len(by_member)
    ranked = sorted(chances.items(), key=lambda pair: -pair[1])
    return Weights([(Heap(choice, p, []), p) for choice, p in ranked], absent)


def _weigh(field: Field, heaps: list[Heap], total: float) -> Weights:
    return (weigh_many if field.many else weigh_one)(heaps, total)


def _one_spelling_each(texts: list[str], masses: np.ndarray) -> list[str]:
    """Texts that differ only in case, spacing and punctuation take their heaviest's spelling."""
    keys = list(map(spelling_key, texts))
    heaviest = {keys[i]: texts[i] for i in np.argsort(masses, kind="stable").tolist()}
    return [key and heaviest[key] for key in keys]


def choose(
    weights: Weights,
    field: Field,
    excerpt: Excerpt,
    settings: ValueDecoder,
    lines: dict[str, Line],
) -> tuple[Weighed, list[tuple[int, int, float]]]:
    """The field's verdict, and the rows and scores of its chosen values' spans.

    `lines` calibrate the probabilities of a `value` and of a `blank`.
    """
    likely = [pair for pair in weights.values if pair[1] >= LEAST_CHANCE]
    scores = calibrate([chance for _, chance in likely], lines.get("value"))
    chosen: list[Option] = []
    others: list[Option] = []
    spans: list[tuple[int, int, float]] = []
    taken: set[int] = set()
    for (heap, _), score in zip(likely, scores, strict=True):
        is_chosen = score >= settings.threshold and (field.many or not chosen)
        is_chosen &= not heap.places or taken.isdisjoint(range(*heap.places[0][:2]))
        if not (is_chosen or field.choices or len(others) < settings.alternatives):
            continue
        places = _evidence(heap.places[: settings.places or None], taken if is_chosen else set())
        value: Any = heap.value
        ranges = [[int(excerpt.starts[a]), int(excerpt.ends[b - 1])] for a, b in places]
        (chosen if is_chosen else others).append(Option(value=value, score=score, spans=ranges))
        spans += [(first, stop, score) for first, stop in places if is_chosen]
    chosen.sort(key=lambda option: option["spans"][:1])
    (absent,) = calibrate([weights.absent], lines.get("blank"))
    return Weighed(values=chosen, alternatives=others, absent=absent), spans


def _evidence(ranked: list[tuple[int, int, float]], taken: set[int]) -> list[tuple[int, int]]:
    """A value's heavier places that overlap no `taken` row, in order. They are then taken."""
    places = []
    for first, stop, mass in ranked:
        if mass >= EVIDENCE_SHARE * ranked[0][2] and taken.isdisjoint(range(first, stop)):
            taken.update(range(first, stop))
            places.append((first, stop))
    return sorted(places)
