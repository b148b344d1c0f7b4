"""Labelled documents to a corpus folder: `.spacy` splits, the schema and a report."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import spacy
from spacy.language import Language
from spacy.tokens import DocBin
from spacy.vocab import create_vocab

from ..annotations import Mention
from ..errors import SpanieError
from ..pipeline.tokenizer import FineTokenizer
from ..schema import Field, Schema, key_for
from ..text import squeeze
from .formats.choose import read_labels
from .labelled import Labelled
from .report import Splits, report_on
from .sheets.reader import SheetReader

SPLIT_FOLDERS = {"train": "train", "dev": "dev", "val": "dev", "test": "test"}
JAPANESE = {"@tokenizers": "spacy_spanie.JapaneseTokenizer.v1", "suffixes": "長"}
DEV_SHARE = 0.2
CACHE = "documents"  # in a corpus folder: the text of the files that a sheet names


def blank(lang: str) -> Language:
    """A pipeline with the tokenizer that this language's recipe uses."""
    return spacy.blank(lang, config={"nlp": {"tokenizer": JAPANESE}} if lang == "ja" else {})


def tokenizing(lang: str) -> Language:
    """As `blank`, but it can only make docs: a whole pipeline takes seconds to import plug-ins."""
    try:
        cls = spacy.util.get_lang_class(lang)
    except ImportError:
        raise SpanieError(f"spaCy has no language {lang!r}. Use a code such as ja or en.") from None
    nlp = cls.__new__(cls)
    nlp.vocab, nlp.max_length = create_vocab(cls.lang, cls.Defaults), 10**6
    settings = JAPANESE if lang == "ja" else cls.default_config["nlp"]["tokenizer"]
    try:
        nlp.tokenizer = spacy.registry.resolve({"tokenizer": settings})["tokenizer"](nlp)
    except ImportError as error:
        raise SpanieError(f"{error}\nOr use the multilingual tokenizer: --lang xx") from None
    return nlp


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
    source: Path,
    dev: Path | None,
    schema: Schema | None,
    documents: Path | None,
    sheets: SheetReader,
) -> tuple[Splits, Schema | None]:
    splits = {}
    for name, path in (find_splits(source) | ({"dev": dev} if dev else {})).items():
        splits[name], schema = read_labels(path, schema, documents, sheets)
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
    sources |= {key: record.source for record in records for key in record.answers or ()}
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


def mark_unlabelled(splits: Splits, schema: Schema) -> None:
    """A field that no document has was not looked for, so its absence teaches nothing.

    Nor does that of a required field, at the place of the next step: labellers tend to tag a
    moment once, though it may be both, as when bids are opened as they are handed in.
    """
    records = [record for records in splits.values() for record in records]
    labelled = {mention.key for record in records for mention in record.mentions}
    required = {(field.key, field.type) for field in schema.fields if field.required}
    earlier = {f.key: f.not_before for f in schema.fields if (f.not_before, f.type) in required}
    for record in records:
        record.unsure += [Mention(0, len(record.text), k) for k in schema.keys if k not in labelled]
        found = {mention.key for mention in record.mentions}
        record.unsure += [
            mention._replace(key=key)
            for mention in record.mentions
            if (key := earlier.get(mention.key)) and key not in found
        ]


def write_corpus(
    splits: Splits, schema: Schema, lang: str, folder: Path, warnings: Sequence[str] = ()
) -> str:
    """Write the folder. Returns the short form of its report."""
    nlp = tokenizing(lang)
    moved = []
    bins = {name: DocBin(attrs=["ORTH"], store_user_data=True) for name in splits}
    for name, records in splits.items():
        for record in records:
            if len(record.text) > nlp.max_length:
                raise SpanieError(
                    f"{record.source} has over {nlp.max_length:,} characters. Split it."
                )
            is_fine = record.answers is not None and lang != "ja"  # as in the recipe for sheets
            doc = FineTokenizer(nlp.vocab)(record.text) if is_fine else record.make_doc(nlp)
            moved += [f"{record.source}: {note}" for note in record.annotate(doc)]
            bins[name].add(doc)
    folder.mkdir(parents=True, exist_ok=True)
    for name in {*SPLIT_FOLDERS.values()} - bins.keys():
        (folder / f"{name}.spacy").unlink(missing_ok=True)
    for name, doc_bin in bins.items():
        doc_bin.to_disk(folder / f"{name}.spacy")
    schema.save(folder / "schema.yml")
    return report_on(splits, schema, lang, list(warnings), moved).save(folder)
