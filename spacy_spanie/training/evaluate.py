"""Scoring a model against labelled documents, or against their values alone."""

from collections.abc import Iterable
from pathlib import Path

from spacy.tokens import Doc

from ..annotations import Mention, scored_mentions
from ..corpus.formats.json_items import read_items
from ..corpus.labelled import Labelled, read_docs
from ..corpus.sheets.sheet import read_sheet
from ..documents.document import Document
from ..documents.sources import Source
from ..errors import SpanieError
from ..evaluation.metrics import count_spans
from ..evaluation.mistakes import Mistakes
from ..evaluation.tally import Tally, comparable
from ..excerpt import Excerpt
from ..extraction.extractor import Extractor
from ..records.build import build_record


class Evaluation:
    def __init__(self, extractor: Extractor, exclude: Iterable[str] = ()):
        self.extractor = extractor
        if unknown := set(exclude) - set(extractor.schema.keys):
            raise SpanieError(f"The model has no field {sorted(unknown)} to exclude.")
        self.keys = [key for key in extractor.schema.keys if key not in exclude]
        self.tally = Tally(self.keys)
        self.mistakes = Mistakes()

    def add_file(self, path: Path, documents: Path | None = None) -> None:
        """A `.spacy` corpus, a sheet of values, or JSONL that lists acceptable values."""
        if path.suffix == ".spacy":
            self.add_labelled(map(Labelled.from_doc, read_docs(path, self.extractor.nlp.vocab)))
        elif path.suffix.lower() in (".csv", ".xlsx"):
            sheet = read_sheet(path, documents or path.parent, self.extractor.schema)
            for row in sheet.rows:
                self.add_values(row.document, sheet.typed_values(row), any_of=False)
        else:
            for where, item in read_items(path):
                is_valid = isinstance(item, dict) and isinstance(item.get("file"), str)
                fields = item.get("fields") if is_valid else None
                if not isinstance(fields, dict) or not all(
                    isinstance(v, list) for v in fields.values()
                ):
                    raise SpanieError(
                        f'{where}: expected {{"file": …, "fields": {{key: [values]}}}}.'
                    )
                self.add_values((documents or path.parent) / item["file"], fields, any_of=True)
        if not self.tally.values:
            raise SpanieError(f"{path} holds no documents.")

    def add_labelled(self, records: Iterable[Labelled]) -> None:
        nlp, schema = self.extractor.nlp, self.extractor.schema
        for doc, record in nlp.pipe(((r.make_doc(nlp), r) for r in records), as_tuples=True):
            found = scored_mentions(doc, self.keys)
            gold = [mention for mention in record.mentions if mention.key in self.keys]
            self.tally.spans.append(
                count_spans(record.text, list(found), gold, self.keys, doc.lang_)
            )
            self.tally.span_outcomes += [(score, m in gold) for m, score in found.items()]
            unread = self._screened_out(doc, record.text, gold)
            self.tally.screened_out += len(unread)
            self.mistakes.add_spans(record.source, record.text, found, gold, unread)
            ours, theirs = (
                build_record("", Document(record.text), side, schema)["fields"]
                for side in (found, dict.fromkeys(gold, 1.0))
            )
            self.tally.add_values(ours, {key: entry["values"] for key, entry in theirs.items()})

    def add_values(self, path: Path, gold: dict[str, list], *, any_of: bool) -> None:
        if unknown := gold.keys() - set(self.extractor.schema.keys):
            raise SpanieError(
                f"{path.name} has values for {sorted(unknown)}, which the model lacks."
            )
        record, text = self.extractor.try_source(Source(str(path), path))
        if "error" in record:
            raise SpanieError(f"{path}: {record['error']}")
        self.tally.add_values(record["fields"], gold, any_of=any_of)
        for key in (key for key in self.keys if key in gold):
            entry = record["fields"][key]
            ours, wanted = (set(map(comparable, side)) for side in (entry["values"], gold[key]))
            if ours != wanted and not (any_of and ours and ours <= wanted):
                self.mistakes.add_value(path.name, text, key, entry, gold[key])

    def _screened_out(self, doc: Doc, text: str, gold: list[Mention]) -> list[Mention]:
        """The gold spans of which the screen skipped any word."""
        whole, kept = Excerpt.of(doc), Excerpt.of(doc, self.extractor.pipe.reads(text))
        return [
            mention
            for mention in gold
            if len(range(*kept.rows(*mention[:2]))) < len(range(*whole.rows(*mention[:2])))
        ]
