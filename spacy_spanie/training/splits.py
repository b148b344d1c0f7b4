"""What `spanie evaluate` scores: a file, a corpus's dev and test, or a cross-validation."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import SpanieError
from ..extraction.extractor import Extractor
from ..schema import Schema
from .evaluate import HELD_OUT, Evaluation, Scoring


def score_splits(
    model: str,
    data: Path,
    exclude: Iterable[str],
    screen: bool,
    documents: Path | None,
    cache: Path | None,
    gpu_id: int,
) -> Iterator[tuple[str, Scoring]]:
    files = [data / "dev.spacy", *sorted(data.glob("*test.spacy"))] if data.is_dir() else [data]
    if not files[0].is_file():
        held_out = Path(model).parent / HELD_OUT
        if not (data.is_dir() and held_out.is_file()):
            raise SpanieError(f"There is no {files[0]}. Make a corpus with `spanie convert`.")
        if not screen:
            raise SpanieError("The cross-validation was screened. Give a sheet to score instead.")
        scoring = Scoring(Schema.load(data / "schema.yml"), exclude)
        scoring.add_held_out(held_out)
        yield "cross-validation", scoring
        del files[0]
    if files:
        extractor = Extractor(model, gpu_id=gpu_id)
        if hasattr(extractor.pipe, "screen"):
            extractor.pipe.screen.enabled &= screen
    for file in files:
        evaluation = Evaluation(extractor, exclude, cache)
        evaluation.add_file(file, documents)
        yield file.stem, evaluation
