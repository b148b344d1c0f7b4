"""The CUAD contracts, and the subset CUAD-small."""

import json
import re
import zipfile
from collections import Counter
from dataclasses import replace
from pathlib import Path, PurePath

from ...annotations import Mention
from ...errors import SpanieError
from ...schema import Schema
from ..convert import Splits, blank, hold_out, resolve_fields
from ..formats.json_labels import read_squad
from ..labelled import Labelled

MAX_TOKENS = 5000
ANSWERS = range(30, 201)  # a category's count in the small training contracts
DEV_SHARE = 0.15


def read_cuad(folder: Path, *, small: bool, has_dev: bool = True) -> tuple[Splits, Schema]:
    """Dev is a seeded share of train. `parties` is kept, though CUAD-small leaves it out.

    The small corpus has the split `all-test` too: every test contract, whatever its length.
    """
    test = _read(folder, "test.json")
    titles = {record.source for record in test}
    train = [record for record in _read(folder, "CUADv1.json") if record.source not in titles]
    schema = resolve_fields({"train": train, "test": test}, Schema.load("cuad"))
    for record in train:
        record.mentions = sorted({_where_defined(record.text, own) for own in record.mentions})

    def split(records: list[Labelled]) -> Splits:
        return hold_out(records, DEV_SHARE) if has_dev else {"train": records}

    if not small:
        return split(train) | {"test": test}, schema
    tokenizer = blank("en").tokenizer

    def short(records: list[Labelled]) -> list[Labelled]:
        rough = (record for record in records if len(record.text.split()) <= MAX_TOKENS)
        return [record for record in rough if len(tokenizer(record.text)) <= MAX_TOKENS]

    train = short(train)
    counts = Counter(mention.key for record in train for mention in record.mentions)
    fields = tuple(f for f in schema.fields if counts[f.key] in ANSWERS or f.key == "parties")
    splits = split(train) | {"test": short(test), "all-test": test}
    return splits, resolve_fields(splits, replace(schema, fields=fields), ignore_unknown=True)


def _where_defined(text: str, mention: Mention) -> Mention:
    """A party's short name is labelled where its letters first occur, even within its full name.

    That place cannot be learned, so training takes the one that defines it in quotation marks.
    """
    start, end, key = mention
    quoted = key == "parties" and re.search(f'["“]({re.escape(text[start:end])})[,.]?["”]', text)
    return Mention(*quoted.span(1), key) if quoted else mention


def _read(folder: Path, name: str) -> list[Labelled]:
    """From the loose file, or from `data.zip`."""
    try:
        if loose := next(folder.rglob(name), None):
            return list(read_squad(json.loads(loose.read_bytes())))
        with zipfile.ZipFile(folder / "data.zip") as archive:
            member = next(member for member in archive.namelist() if PurePath(member).name == name)
            return list(read_squad(json.loads(archive.read(member))))
    except (OSError, zipfile.BadZipFile, StopIteration, ValueError, KeyError) as error:
        raise SpanieError(
            f"{folder} has no readable {name}, loose or in data.zip: {error}"
        ) from None
