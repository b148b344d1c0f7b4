"""`spanie init`: a spaCy project for a user's own fields."""

import json
import os
import re
from importlib.resources import files
from pathlib import Path

import spacy
from thinc.api import Config

from ..corpus.convert import blank, read_splits, resolve_fields
from ..corpus.samples.files import write_sample
from ..errors import SpanieError
from ..schema import Schema, key_for

RECIPES = files("spacy_spanie") / "recipes"
SAMPLE_DOCUMENTS = 200
SAMPLE_STEPS = 600


def create_project(
    folder: Path,
    *,
    data: Path | None,
    sample: str | None,
    lang: str | None,
    dev: Path | None,
    documents: Path | None,
) -> None:
    if (data is None) == (sample is None):
        raise SpanieError("Give either --data with your labels, or --sample bidding|permit.")
    if taken := [
        n for n in ("project.yml", "config.cfg", "schema.yml", "meta.json") if (folder / n).exists()
    ]:
        raise SpanieError(f"{folder} already has {', '.join(taken)}. Choose a new folder.")
    if sample and lang not in (None, "ja"):
        raise SpanieError("The samples are Japanese. Leave --lang out.")
    if not (lang := "ja" if sample else lang):
        raise SpanieError("Give the documents' language, such as --lang en or --lang ja.")
    config = _config(lang)
    if data:
        schema = resolve_fields(*read_splits(data, dev, None, documents))
    else:
        schema, data = Schema.load(str(sample)), folder / "assets" / "synthetic.jsonl"
        write_sample(str(sample), range(SAMPLE_DOCUMENTS), data)
        config["training"] |= {"max_steps": SAMPLE_STEPS, "eval_frequency": SAMPLE_STEPS // 2}
        model = config["components"]["spanie_ner"]["model"]
        model |= {"members": 1, "projection": 0}  # in a short run, one wide member learns more
        model["context"]["hidden_width"] = 128
    folder.mkdir(parents=True, exist_ok=True)
    schema.save(folder / "schema.yml")
    config.to_disk(folder / "config.cfg", interpolate=False)
    name = re.sub("[^a-z0-9]+", "_", key_for(folder.resolve().name)).strip("_") or "fields"
    meta = {"name": name, "version": "0.1.0", "description": "", "author": "", "license": ""}
    (folder / "meta.json").write_text(json.dumps(meta, indent=2) + "\n")
    paths = {"data": data, "dev": dev, "documents": documents}
    variables = {"lang": lang} | {key: _from(folder, path) for key, path in paths.items() if path}
    options = "".join(f' --{key} "${{vars.{key}}}"' for key in ("dev", "documents") if paths[key])
    project = (RECIPES / "project.yml").read_text("utf-8").replace("%OPTIONS", options)
    lines = "\n".join(
        f"  {key}: {json.dumps(v, ensure_ascii=False)}" for key, v in variables.items()
    )
    (folder / "project.yml").write_text(project.replace("%VARIABLES", lines), "utf-8")


def _config(lang: str) -> Config:
    """The recipe with every default spelt out. Other languages get the multilingual encoder."""
    blank(lang)
    recipe = RECIPES / f"{'ja' if lang == 'ja' else 'en'}.cfg"
    config = Config().from_str(recipe.read_text("utf-8"), interpolate=False)
    if lang not in ("ja", "en"):
        config["nlp"]["lang"] = lang
        del config["components"]["spanie_ner"]["model"]["encoder"]
    return spacy.util.load_model_from_config(config, auto_fill=True).config


def _from(folder: Path, path: Path) -> str:
    return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
