"""Fitting a pipe's calibration, on dev documents or by cross-validation."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc
from spacy.training import Example

from ..annotations import WEIGHED, answers_of, mentions, scored_mentions, text_of, unsure_mentions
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
    is_tagged = isinstance(pipe.decoder, SpanDecoder)
    spans: Outcomes = []
    values: dict[str, Outcomes] = defaultdict(list)
    blanks: dict[str, Outcomes] = defaultdict(list)
    for i, (reference, view, scores, spellings) in enumerate([*trials, *others]):
        pipe.set_annotations([view.doc], [pipe.decode(view, scores, spellings)])
        entries = record_of("", Document(view.text), view.doc, pipe.schema)["fields"]
        answers, is_sheet = gold_answers(reference, pipe.schema), answers_of(reference) is not None
        unsure = {m.key for m in unsure_mentions(reference, list(answers)) if not answers[m.key]}
        for field in (f for f in pipe.schema.fields if f.key in answers.keys() - unsure):
            entry, same = entries[field.key], key_for(field.type, is_sheet=is_sheet)
            wanted = {same(answer.value) for answer in answers[field.key]}
            options = list(zip(entry["values"], entry["scores"], strict=True))
            if "absent" not in entry:
                spans += [(score, same(value) in wanted) for value, score in options if is_sheet]
                continue
            is_weighed = "values" in view.doc.spans[field.key].attrs[WEIGHED]
            if is_weighed:
                options += [(own["value"], own["score"]) for own in entry["alternatives"]]
            values[field.key] += [(score, same(value) in wanted) for value, score in options]
            blanks[field.key] += [(entry["absent"], not wanted)] * (is_weighed or not options)
        if is_tagged and not is_sheet and i < len(trials):
            gold, keys = set(mentions(reference, pipe.schema.keys)), list(answers)
            spans += [(p, span in gold) for span, p in scored_mentions(view.doc, keys).items()]
    pipe.cfg["calibration"] = fit_platt(spans)
    value_lines, blank_lines = fit_by_field(values), fit_by_field(blanks)
    pipe.cfg["value_calibration"] = {
        key: {"value": line, "blank": blank_lines[key]} for key, line in value_lines.items()
    }


def write_held_out(pipe: SpanieNer, trials: list[Trial], path: Path) -> None:
    """What `Scoring.add_held_out` reads."""
    with path.open("w", encoding="utf-8") as file:
        for reference, view, scores, spellings in trials:
            pipe.set_annotations([view.doc], [pipe.decode(view, scores, spellings)])
            source = reference.user_data.get(SOURCE, "")
            line = {
                "record": record_of(source, Document(view.text), view.doc, pipe.schema),
                "text": view.text,
                "answers": gold_answers(reference, pipe.schema),
                "is_sheet": answers_of(reference) is not None,
            }
            print(json.dumps(line), file=file)
