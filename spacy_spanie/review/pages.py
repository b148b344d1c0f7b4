"""The HTML templates. Everything that is put into them is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined

TEMPLATES = Environment(
    loader=PackageLoader("spacy_spanie.review"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def field_hue(index: int) -> int:
    """Steps of the golden angle keep neighbouring fields' colours apart."""
    return round(index * 137.5) % 360
