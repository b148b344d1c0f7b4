"""`spanie init`: a spaCy project for a user's own fields."""

import json
import re
from pathlib import Path

from ..corpus.convert import CACHE, read_splits, resolve_fields, tokenizing
from ..corpus.language import guess_language
from ..corpus.report import report_on
from ..corpus.samples.files import write_sample
from ..corpus.sheets.reader import SheetReader
from ..corpus.sheets.sheet import SHEETS
from ..errors import SpanieError
from ..schema import Schema, key_for
from .recipes import RECIPES, Recipe, recipe
from .workflow import ADD_APPROVED, CONVERT, PROJECT_FILES, Workflow

SAMPLE_DOCUMENTS = 200


def create_project(
    folder: Path,
    *,
    data: Path | None,
    sample: str | None,
    lang: str | None,
    dev: Path | None,
    documents: Path | None,
) -> str:
    """Write the project. Returns what was found in the labels, and guessed from them."""
    if (data is None) == (sample is None):
        raise SpanieError("Give either --data with your labels, or --sample bidding|permit.")
    if taken := [name for name in PROJECT_FILES if (folder / name).exists()]:
        raise SpanieError(f"{folder} already has {', '.join(taken)}. Choose a new folder.")
    if sample and lang not in (None, "ja"):
        raise SpanieError("The samples are Japanese. Leave --lang out.")
    if lang:
        tokenizing(lang)  # a mistyped code stops here, before any document is read
    name: Recipe = "short"
    count = SAMPLE_DOCUMENTS
    if data:
        name = "values" if data.suffix.lower() in SHEETS else "spans"
        schema, lang, count, summary = _read_labels(folder, data, dev, documents, lang)
    else:
        schema, lang, data = Schema.load(str(sample)), "ja", folder / "assets" / "synthetic.jsonl"
        write_sample(str(sample), range(SAMPLE_DOCUMENTS), data)
        summary = f"{SAMPLE_DOCUMENTS} synthetic documents are in {data}"
    labels = {"data": data, "dev": dev, "documents": documents}
    write_project(folder, schema, lang, name, labels, count)
    return summary


def write_project(
    folder: Path,
    schema: Schema,
    lang: str,
    name: Recipe,
    labels: dict[str, Path | None],
    n_documents: int = 0,
) -> None:
    """Without `labels`, it learns only from what is approved at the review desk."""
    config, workflow = recipe(name, lang, n_documents), Workflow(folder)
    folder.mkdir(parents=True, exist_ok=True)
    schema.save(folder / "schema.yml")
    config.to_disk(folder / "config.cfg", interpolate=False)
    package = re.sub("[^a-z0-9]+", "_", key_for(folder.resolve().name)).strip("_") or "fields"
    meta = {"name": package, "version": "0.1.0", "description": "", "author": "", "license": ""}
    (folder / "meta.json").write_text(json.dumps(meta, indent=2) + "\n")
    paths = {key: workflow.path_to(path) for key, path in labels.items() if path}
    options = "".join(f' --{key} "${{vars.{key}}}"' for key in ("dev", "documents") if key in paths)
    project = (RECIPES / "project.yml").read_text("utf-8")
    if name == "values" and "dev" not in paths:  # that recipe cross-validates
        options += " --no-dev"
        project = project.replace(", corpus/dev.spacy", "")
    project = (
        project.replace("%OPTIONS", options)
        if paths
        else CONVERT.sub(rf"\1{ADD_APPROVED}", project)
    )
    variables = {"lang": lang} | paths
    lines = "\n".join(
        f"  {key}: {json.dumps(v, ensure_ascii=False)}" for key, v in variables.items()
    )
    workflow.path.write_text(project.replace("%VARIABLES", lines), "utf-8")


def _read_labels(
    folder: Path, data: Path, dev: Path | None, documents: Path | None, lang: str | None
) -> tuple[Schema, str, int, str]:
    """The schema, the language, the training documents' number and the short report."""
    sheets = SheetReader(lang, folder / "corpus" / CACHE)
    splits, schema = read_splits(data, dev, None, documents, sheets)
    schema = resolve_fields(splits, schema)
    lang = sheets.lang or guess_language([record.text for record in splits["train"][:100]])
    report = report_on(splits, schema, lang, sheets.notes, [])
    return schema, lang, len(splits["train"]), report.save(folder / "corpus")
