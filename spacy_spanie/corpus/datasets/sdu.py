"""The corpus of the SDU@AAAI-21 acronym identification task, and its format for predictions."""

from dataclasses import replace
from pathlib import Path

from spacy.tokens import Doc

from ...annotations import SCORES
from ...errors import SpanieError
from ...text import require_unicode
from ..convert import Splits
from ..formats.conll import from_bio
from ..formats.json_items import read_items
from ..labelled import Labelled

FILES = {"train": "train.json", "dev": "dev.json", "test": "truth.json"}


def read_sdu(folder: Path) -> Splits:
    """Train and dev, and test if its labels are there."""
    dataset = _dataset(folder)
    paths = {split: dataset / name for split, name in FILES.items()}
    return {split: read_sentences(path) for split, path in paths.items() if path.is_file()}


def files_to_predict(source: Path) -> list[Path]:
    if source.is_file():
        return [source]
    dataset = _dataset(source)
    paths = (dataset / name for name in (FILES["dev"], FILES["test"], "test.json"))
    return [path for path in paths if path.is_file()]


def _dataset(folder: Path) -> Path:
    """The folder that holds the splits, which may lie below `folder`."""
    train = min(folder.rglob(FILES["train"]), key=lambda path: len(path.parts), default=None)
    if train is None or not train.with_name(FILES["dev"]).is_file():
        raise SpanieError(f"{folder} lacks the task's train.json and dev.json. Check the path.")
    return train.parent


def read_sentences(path: Path) -> list[Labelled]:
    """The sentences in their given tokens. They need not have labels."""
    records = []
    for where, item in read_items(path):
        try:
            tokens = item["tokens"]
            if not isinstance(tokens, list) or not all(
                token.split() == [token] for token in tokens
            ):
                raise SpanieError("a token is blank or holds whitespace. Remove or split it.")
            record = from_bio(str(item["id"]), tokens, item.get("labels") or ["O"] * len(tokens))
            require_unicode(record.text)
        except SpanieError as error:
            raise SpanieError(f"{where}: {error}") from None
        except LookupError, TypeError, AttributeError, ValueError:
            raise SpanieError(
                f"{where}: expected `id`, `tokens` and, if labelled, as many `labels`."
            ) from None
        records.append(replace(record, tokens=tokens))
    if not records:
        raise SpanieError(f"{path} holds no sentences.")
    return records


def bio_tags(doc: Doc, keys: list[str]) -> list[str]:
    """One tag a token. Of spans that overlap, the surer is kept."""
    groups = (doc.spans[key] for key in keys)
    scored = [pair for g in groups for pair in zip(g.attrs[SCORES], g, strict=True)]
    tags = ["O"] * len(doc)
    for _, span in sorted(scored, key=lambda pair: -pair[0]):
        if set(tags[span.start : span.end]) == {"O"}:
            tags[span.start : span.end] = [
                f"B-{span.label_}",
                *[f"I-{span.label_}"] * (len(span) - 1),
            ]
    return tags
