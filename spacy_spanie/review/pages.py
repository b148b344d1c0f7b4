"""The HTML templates, and the scripts and styles in them. Whatever else is put in is escaped."""

import re
from base64 import b64encode
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

STATIC = Path(__file__).parent / "static"
_IMPORT = re.compile(r'(?<= from ")\./(\w+\.js)(?=";$)', re.MULTILINE)


def import_map(name: str) -> dict[str, dict[str, str]]:
    """A module and all that it imports, as data URLs, for a page that must be one file."""
    imports, waiting = dict[str, str](), {name}
    while waiting:
        source = (STATIC / (name := waiting.pop())).read_text("utf-8")
        encoded = b64encode(_IMPORT.sub(r"\1", source).encode()).decode()
        imports[name] = f"data:text/javascript;base64,{encoded}"
        waiting |= set(_IMPORT.findall(source)) - imports.keys()
    return {"imports": imports}


TEMPLATES = Environment(
    loader=PackageLoader("spacy_spanie.review"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "sort_keys": True}
TEMPLATES.globals |= {
    "import_map": import_map,
    "stylesheet": lambda name: Markup((STATIC / name).read_text("utf-8")),
}
