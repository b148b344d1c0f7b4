"""The recipes that `spanie init` chooses among, for any language."""

from pathlib import Path
from typing import Literal

from spacy.util import load_config, load_model_from_config
from thinc.api import Config

from ..pipeline.factory import DEFAULTS

RECIPES = Path(__file__).parents[1] / "recipes"
Recipe = Literal["values", "spans", "short"]
DEEP_FROM = 100  # documents; fewer overfit the deeper encoder


def recipe(name: Recipe, lang: str, n_documents: int = 0) -> Config:
    """The config with every default spelt out.

    `values` learns from a sheet, `spans` from offsets, and `short` is a quick form of `spans`.
    """
    base = "values" if name == "values" else "ja" if lang == "ja" else "en"
    config = load_config(RECIPES / f"{base}.cfg")
    if lang != config["nlp"]["lang"]:
        config["nlp"]["lang"] = lang
        if lang == "ja":
            config["nlp"]["tokenizer"] = load_config(RECIPES / "ja.cfg")["nlp"]["tokenizer"]
        encoder = config["components"]["spanie_ner"]["model"]["encoder"]
        for setting in ("name", "pieces_per_script", "transformer_config"):
            del encoder[setting]  # the pipe's default encoder is multilingual
    is_deep = name == "values" and lang == "en" and n_documents >= DEEP_FROM
    overlay = (
        RECIPES / "deep.cfg" if is_deep else RECIPES / "short.cfg" if name == "short" else None
    )
    config = with_defaults(config, overlay)
    return load_model_from_config(config, auto_fill=True).config


def with_defaults(config: Config, overlay: Path | None = None) -> Config:
    """Spell out the pipe's defaults, since an override can only name a section that is there.

    The settings in the partial config `overlay` take the place of the config's own.
    """
    for name, block in config.get("components", {}).items():
        if block.get("factory") == "spanie_ner":
            config["components"][name] = dict(Config(DEFAULTS).merge(block))
    return config.merge(load_config(overlay)) if overlay else config
