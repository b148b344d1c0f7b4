"""The spaCy components: `spanie_ner`, its screen and scorer, and the tokenizer."""
