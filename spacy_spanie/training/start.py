"""A project that has fields, and no labels but those that the review desk will give it."""

import json
import re
from pathlib import Path

from ..corpus.convert import tokenizing
from ..schema import Schema, key_for
from .recipes import RECIPES, recipe
from .workflow import ADD_APPROVED, CONVERT


def write_project(folder: Path, schema: Schema, lang: str) -> None:
    tokenizing(lang)
    schema.save(folder / "schema.yml")
    recipe("values", lang).to_disk(folder / "config.cfg", interpolate=False)
    package = re.sub("[^a-z0-9]+", "_", key_for(folder.resolve().name)).strip("_") or "fields"
    meta = {"name": package, "version": "0.1.0", "description": "", "author": "", "license": ""}
    (folder / "meta.json").write_text(json.dumps(meta, indent=2) + "\n")
    project = (RECIPES / "project.yml").read_text("utf-8").replace(", corpus/dev.spacy", "")
    project = CONVERT.sub(rf"\1{ADD_APPROVED}", project)
    project = project.replace("%VARIABLES", f"  lang: {json.dumps(lang)}")
    (folder / "project.yml").write_text(project, "utf-8")
