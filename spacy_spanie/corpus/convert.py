"""Labelled documents to a corpus folder: `.spacy` splits, the schema and a report."""

from collections import Counter
from pathlib import Path
from random import Random

import spacy
from spacy.language import Language
from spacy.tokens import DocBin

from ..annotations import Mention
from ..errors import SpanieError
from ..schema import Field, Schema, key_for
from ..text import squeeze
from .formats.choose import read_labels
from .labelled import Labelled

Splits = dict[str, list[Labelled]]
SPLIT_FOLDERS = {"train": "train", "dev": "dev", "val": "dev", "test": "test"}
DEV_SHARE = 0.2
RARE = 5  # training documents


def blank(lang: str) -> Language:
    """A pipeline with the tokenizer that this language's recipe uses."""
    tokenizer = {"tokenizer": {"@tokenizers": "spacy_spanie.JapaneseTokenizer.v1"}}
    try:
        return spacy.blank(lang, config={"nlp": tokenizer} if lang == "ja" else {})
    except ImportError:
        raise SpanieError(f"spaCy has no language {lang!r}. Use a code such as ja or en.") from None


def find_splits(source: Path) -> dict[str, Path]:
    """The train, dev and test folders in or below `source`; otherwise `source` is train."""
    found = source.rglob("train") if source.is_dir() else ()
    train = min((path for path in found if path.is_dir()), key=lambda p: len(p.parts), default=None)
    if train is None:
        return {"train": source}
    return {
        s: train.parent / name
        for name, s in SPLIT_FOLDERS.items()
        if (train.parent / name).is_dir()
    }


def read_splits(
    source: Path, dev: Path | None, schema: Schema | None, documents: Path | None
) -> tuple[Splits, Schema | None]:
    splits = {}
    for name, path in (find_splits(source) | ({"dev": dev} if dev else {})).items():
        splits[name], schema = read_labels(path, schema, documents)
    return splits, schema


def hold_out(records: list[Labelled], share: float = DEV_SHARE, seed: int = 0) -> Splits:
    """Split by document. Copies of a text stay on one side."""
    texts = sorted({squeeze(record.text) for record in records})
    if len(texts) < 2:
        raise SpanieError("Training needs at least two different documents; about 80 is good.")
    dev = set(Random(seed).sample(texts, max(1, round(share * len(texts)))))
    splits: Splits = {"train": [], "dev": []}
    for record in records:
        splits["dev" if squeeze(record.text) in dev else "train"].append(record)
    return splits


def resolve_fields(splits: Splits, schema: Schema | None, ignore_unknown: bool = False) -> Schema:
    """Rename each label to its field's key. Without a schema, the labels make one."""
    records = [record for records in splits.values() for record in records]
    sources = {m.key: record.source for record in records for m in record.mentions + record.unsure}
    if not sources:
        raise SpanieError("The documents have no labelled spans. Check the export's format.")
    if schema is None:
        schema = Schema(
            tuple({key_for(name): Field(key_for(name), name) for name in sources}.values())
        )
    fields = {name: schema.find(name) or schema.find(key_for(name)) for name in sources}
    keys = {name: field.key for name, field in fields.items() if field}
    if (unknown := [name for name in sources if name not in keys]) and not ignore_unknown:
        raise SpanieError(
            f"{sources[unknown[0]]}: the schema has no field {unknown[0]!r} (all such: {unknown}). "
            "Add them to the schema, or pass --ignore-unknown."
        )

    def rename(found: list[Mention]) -> list[Mention]:
        return [mention._replace(key=keys[mention.key]) for mention in found if mention.key in keys]

    for record in records:
        record.mentions, record.unsure = rename(record.mentions), rename(record.unsure)
    return schema


def write_corpus(splits: Splits, schema: Schema, lang: str, folder: Path) -> list[str]:
    """Write the folder. Returns the lines of its report."""
    nlp = blank(lang)
    counts: dict[str, Counter] = {name: Counter() for name in splits}
    answered: Counter = Counter()
    notes = []
    bins = {name: DocBin(attrs=["ORTH"], store_user_data=True) for name in splits}
    for name, records in splits.items():
        for record in records:
            if len(record.text) > nlp.max_length:
                raise SpanieError(
                    f"{record.source} has over {nlp.max_length:,} characters. Split it."
                )
            doc = record.make_doc(nlp)
            notes += [f"{record.source}: {note}" for note in record.notes + record.annotate(doc)]
            counts[name].update({key: len(group) for key, group in doc.spans.items()})
            answered.update(key for key, group in doc.spans.items() if group and name == "train")
            bins[name].add(doc)
    folder.mkdir(parents=True, exist_ok=True)
    for name in {*SPLIT_FOLDERS.values()} - bins.keys():
        (folder / f"{name}.spacy").unlink(missing_ok=True)
    for name, doc_bin in bins.items():
        doc_bin.to_disk(folder / f"{name}.spacy")
    schema.save(folder / "schema.yml")
    report = [
        f"{name}: {len(splits[name])} documents, {counts[name].total():,} spans" for name in splits
    ]
    report.append("".join(f"{name:>9}" for name in splits) + "  field")
    for key in schema.keys:
        rare = f"  (rare: in {answered[key]} training documents)" * (answered[key] < RARE)
        report.append("".join(f"{counts[name][key]:9}" for name in splits) + f"  {key}{rare}")
    report += [
        *_duplicates(splits),
        f"{len(notes)} spans were moved or could not be placed",
        *notes,
    ]
    (folder / "report.txt").write_text("\n".join(report) + "\n", "utf-8")
    return report


def _duplicates(splits: Splits) -> list[str]:
    first: dict[str, tuple[str, str]] = {}
    lines = []
    for name, records in splits.items():
        for record in records:
            split, source = first.setdefault(squeeze(record.text), (name, record.source))
            if split != name and not name.endswith(split):  # all-test holds test
                lines.append(f"duplicate: {record.source} in {name} is {source} in {split}")
    return lines
