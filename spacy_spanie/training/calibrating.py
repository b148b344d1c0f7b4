"""Fitting a pipe's calibration, on dev documents or by cross-validation."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc
from spacy.training import Example

from ..annotations import (
    WEIGHED,
    Answers,
    answers_of,
    mentions,
    scored_mentions,
    text_of,
    unsure_mentions,
)
from ..corpus.labelled import SOURCE
from ..decoding.decoders import Scores
from ..documents.document import Document
from ..evaluation.calibration import Outcomes, fit_by_field, fit_platt
from ..evaluation.values import key_for
from ..pipeline.component import SpanieNer
from ..pipeline.decoders import SpanDecoder
from ..pipeline.gold import gold_answers
from ..pipeline.spellings import Spellings, learn_spellings
from ..pipeline.view import View
from ..records.build import record_of
from ..records.record import Entry, Record
from ..schema import Field, Schema
from ..values.reading import Value


class Trial(NamedTuple):
    """A document, scored by weights and spellings that have not learned from it."""

    reference: Doc
    view: View
    scores: Scores
    spellings: dict[str, Spellings]


def on_dev(pipe: SpanieNer, examples: Iterable[Example], pipes_before: Callable) -> list[Trial]:
    views = [(example.y, pipe.view(pipes_before(example.x))) for example in examples]
    return [Trial(y, v, pipe.scores(v.excerpt), pipe.spellings) for y, v in views if len(v.excerpt)]


def across_folds(pipe: SpanieNer, examples: list[Example]) -> list[Trial]:
    """Each document in a fold, read by the one member that it was kept from."""
    folds, trials = [pipe.fold_of(text_of(example.y)) for example in examples], []
    for member in sorted({fold for fold in folds if fold is not None}):
        pairs = list(zip(examples, folds, strict=True))
        spellings = learn_spellings([e.y for e, fold in pairs if fold != member], pipe.schema)
        for example in (example for example, fold in pairs if fold == member):
            if len((view := pipe.view(example.x, [])).excerpt):
                scores = pipe.scores(view.excerpt, member=member)
                trials.append(Trial(example.y, view, scores, spellings))
    return trials


def calibrate_on(pipe: SpanieNer, trials: list[Trial], others: Sequence[Trial] = ()) -> None:
    """Against offsets, each span is right or wrong. Against a sheet, only values are.

    The `others`, such as synthetic documents, count for values and blanks alone.
    """
    pipe.cfg |= {"calibration": None, "value_calibration": {}}
    spans: Outcomes = []
    values: dict[str, Outcomes] = defaultdict(list)
    blanks: dict[str, Outcomes] = defaultdict(list)
    for i, trial in enumerate([*trials, *others]):
        entries, is_sheet = _record(pipe, trial)["fields"], answers_of(trial.reference) is not None
        answers = gold_answers(trial.reference, pipe.schema)
        for field in _known_fields(trial.reference, answers, pipe.schema):
            entry, same = entries[field.key], key_for(field.type, is_sheet=is_sheet)
            wanted = {same(answer.value) for answer in answers[field.key]}
            is_weighed = "values" in trial.view.doc.spans[field.key].attrs.get(WEIGHED, ())
            outcomes = [(p, same(value) in wanted) for value, p in _options(entry, is_weighed)]
            if "absent" in entry:
                values[field.key] += outcomes
                blanks[field.key] += [(entry["absent"], not wanted)] * (is_weighed or not outcomes)
            elif is_sheet:
                spans += outcomes
        if isinstance(pipe.decoder, SpanDecoder) and not is_sheet and i < len(trials):
            gold = set(mentions(trial.reference, pipe.schema.keys))
            found = scored_mentions(trial.view.doc, list(answers))
            spans += [(p, span in gold) for span, p in found.items()]
    pipe.cfg["calibration"] = fit_platt(spans)
    value_lines, blank_lines = fit_by_field(values), fit_by_field(blanks)
    pipe.cfg["value_calibration"] = {
        key: {"value": line, "blank": blank_lines[key]} for key, line in value_lines.items()
    }


def annotate(pipe: SpanieNer, trial: Trial) -> Doc:
    """The trial's document, with what the pipe now makes of its scores."""
    _, view, scores, spellings = trial
    pipe.set_annotations([view.doc], [pipe.decode(view, scores, spellings)])
    return view.doc


def _record(pipe: SpanieNer, trial: Trial) -> Record:
    source = trial.reference.user_data.get(SOURCE, "")
    return record_of(source, Document(trial.view.text), annotate(pipe, trial), pipe.schema)


def _known_fields(reference: Doc, answers: Answers, schema: Schema) -> list[Field]:
    """Those whose values are known, or known to be absent."""
    unsure = {m.key for m in unsure_mentions(reference, list(answers)) if not answers[m.key]}
    return [field for field in schema.fields if field.key in answers.keys() - unsure]


def _options(entry: Entry, with_alternatives: bool) -> list[tuple[Value, float]]:
    others = [(own["value"], own["score"]) for own in entry["alternatives"] if with_alternatives]
    return [*zip(entry["values"], entry["scores"], strict=True), *others]


def write_held_out(pipe: SpanieNer, trials: list[Trial], path: Path) -> None:
    """What `Scoring.add_held_out` reads."""
    with path.open("w", encoding="utf-8") as file:
        for trial in trials:
            line = {
                "record": _record(pipe, trial),
                "text": trial.view.text,
                "answers": gold_answers(trial.reference, pipe.schema),
                "is_sheet": answers_of(trial.reference) is not None,
            }
            print(json.dumps(line), file=file)
