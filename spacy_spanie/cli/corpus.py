"""Commands that prepare labels for training."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Option, echo

from .options import CorpusFolder, Documents, Lang

Sample = Literal["bidding", "permit"]


def init(
    folder: Annotated[Path, Argument(help="The new project's folder. It names the package.")],
    data: Annotated[Path | None, Option(help="Labels, or a sheet of values.")] = None,
    sample: Annotated[Sample | None, Option(help="Start from a synthetic sample.")] = None,
    lang: Annotated[str | None, Option(help="The language, such as ja. Default: a guess.")] = None,
    dev: Annotated[Path | None, Option(help="Labels to choose the best model by.")] = None,
    documents: Documents = None,
) -> None:
    """Write a spaCy project that trains and packages a model for your own fields."""
    from ..training.project import create_project

    echo(create_project(folder, data=data, sample=sample, lang=lang, dev=dev, documents=documents))
    echo(f"Check {folder / 'schema.yml'}, then: spacy project run train {folder}")


def convert(
    source: Annotated[Path, Argument(help="Labels, a sheet of values, or a folder of workbooks.")],
    corpus: CorpusFolder,
    lang: Lang,
    schema: Annotated[str | None, Option(help="A schema file. Default: the labels' names.")] = None,
    dev: Annotated[Path | None, Option(help="Dev labels. Default: a fifth of SOURCE.")] = None,
    no_dev: Annotated[bool, Option("--no-dev", help="Hold no documents out.")] = False,
    documents: Documents = None,
    ignore_unknown: Annotated[bool, Option("--ignore-unknown", help="Drop other labels.")] = False,
    seed: Annotated[int, Option(help="For the split.")] = 0,
) -> None:
    """Convert labels to a corpus, and report counts, rare fields, duplicates and moved spans."""
    from ..corpus import convert as converter
    from ..corpus.sheets.reader import SheetReader
    from ..schema import Schema

    if dev and no_dev:
        raise BadParameter("Give either --dev or --no-dev.")
    sheets = SheetReader(lang, corpus / converter.CACHE)
    given = Schema.load(schema) if schema else None
    splits, fields = converter.read_splits(source, dev, given, documents, sheets)
    fields = converter.resolve_fields(splits, fields, ignore_unknown)
    if source.is_dir():  # workbooks, whose tags are fixed
        converter.mark_unlabelled(splits, fields)
    if "dev" not in splits and not no_dev:
        splits |= converter.hold_out(splits["train"], seed=seed)
    echo(converter.write_corpus(splits, fields, lang, corpus, sheets.notes))


def convert_cuad(
    source: Annotated[Path, Argument(help="The folder with CUAD's data.zip or its JSON files.")],
    corpus: CorpusFolder,
    subset: Annotated[Literal["small", "all"], Option(help="CUAD-small, or everything.")] = "small",
    dev: Annotated[bool, Option(help="Hold some training contracts out.")] = True,
) -> None:
    """Convert the CUAD contracts to a corpus."""
    from ..corpus.convert import write_corpus
    from ..corpus.datasets.cuad import read_cuad

    echo(write_corpus(*read_cuad(source, small=subset == "small", has_dev=dev), "en", corpus))


def convert_sdu(
    source: Annotated[Path, Argument(help="The folder with the task's train.json and dev.json.")],
    corpus: CorpusFolder,
) -> None:
    """Convert the SDU acronym task's sentences to a corpus, in their given tokens."""
    from ..corpus.convert import resolve_fields, write_corpus
    from ..corpus.datasets.sdu import read_sdu
    from ..schema import Schema

    splits = read_sdu(source)
    echo(write_corpus(splits, resolve_fields(splits, Schema.load("acronyms")), "en", corpus))


def sample(
    name: Sample,
    output: Annotated[Path, Argument(help="A .jsonl file, or a .pdf for one document.")],
    count: Annotated[int, Option(min=1, help="How many documents.")] = 100,
    seed: Annotated[int, Option(help="The first document's seed. Each next one adds 1.")] = 0,
) -> None:
    """Write synthetic labelled documents."""
    from ..corpus.samples.files import write_sample

    write_sample(name, range(seed, seed + count), output)
