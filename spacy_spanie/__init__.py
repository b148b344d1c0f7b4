"""Pull named fields out of long business documents with spaCy."""

__version__ = "0.1.0"
