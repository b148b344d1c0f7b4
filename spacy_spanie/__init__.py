"""Pull named fields out of long business documents with spaCy."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"
__all__ = [
    "Extractor",
    "SpanieError",
    "extract",
    "glossary",
    "read_document",
    "read_values",
    "render",
    "write",
]

# Imported on first use, so that the command and the file readers start without PyTorch.
_HOMES = {
    "Extractor": "extraction.extractor",
    "SpanieError": "errors",
    "extract": "extraction.extractor",
    "glossary": "acronyms.glossary",
    "read_document": "documents.sources",
    "read_values": "values.fields",
    "render": "review.notebook",
    "write": "extraction.batch",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
