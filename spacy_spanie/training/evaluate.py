"""Scoring a model against labelled documents, or against their values alone."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from spacy.tokens import Doc

from ..annotations import Answers, Mention, scored_mentions, unlabelled_keys
from ..corpus.formats.json_items import read_items
from ..corpus.labelled import Labelled, read_docs
from ..corpus.sheets.reader import read_documents
from ..corpus.sheets.sheet import SHEETS, read_sheet
from ..documents.document import Document
from ..documents.sources import Source
from ..errors import SpanieError
from ..evaluation.metrics import count_spans
from ..evaluation.mistakes import Mistakes
from ..evaluation.tally import Tally
from ..evaluation.values import key_for
from ..excerpt import Excerpt
from ..extraction.extractor import Extractor
from ..pipeline.gold import gold_answers
from ..pipeline.threads import in_threads
from ..records.build import build_record, record_of
from ..records.record import Record
from ..schema import Schema

HELD_OUT = "held-out.jsonl"  # beside the model, and not in it: it holds the documents' text


class Scoring:
    """Adds up records that have been made already."""

    def __init__(self, schema: Schema, exclude: Iterable[str] = ()):
        if unknown := set(exclude) - set(schema.keys):
            raise SpanieError(f"The model has no field {sorted(unknown)} to exclude.")
        self.schema = schema
        self.keys = [key for key in schema.keys if key not in exclude]
        self.tally = Tally(self.keys)
        self.mistakes = Mistakes()
        self.notes: list[str] = []

    def add_record(
        self,
        record: Record,
        text: str,
        gold: Mapping[str, list],
        *,
        any_of: bool = False,
        is_sheet: bool = False,
    ) -> None:
        """With `any_of`, `gold` lists acceptable values. A scale's steps are all needed even so."""
        keys = {f.key: key_for(f.type, is_sheet=True) for f in self.schema.fields if is_sheet}
        lenient = [field.key for field in self.schema.fields if any_of and not field.scale]
        for key, cell in self.tally.add_values(record["fields"], gold, lenient, keys).items():
            if not cell.is_right:
                self.mistakes.add_value(
                    record["source"], text, key, record["fields"][key], gold[key]
                )

    def add_answered(self, record: Record, text: str, answers: Answers, is_sheet: bool) -> None:
        """Against all of a document's values, whether they were placed or not."""
        gold = {key: [value for value, _ in own] for key, own in answers.items()}
        self.add_record(record, text, gold, is_sheet=is_sheet)
        for field in (field for field in self.schema.fields if not field.choices):
            self.tally.unplaced[field.key] += sum(not at for _, at in answers.get(field.key, ()))

    def add_held_out(self, path: Path) -> None:
        """The file in which training left its cross-validation."""
        for line in path.read_bytes().splitlines():
            self.add_answered(**json.loads(line))


class Evaluation(Scoring):
    """Runs a model, and adds up its results."""

    def __init__(
        self, extractor: Extractor, exclude: Iterable[str] = (), cache: Path | None = None
    ):
        super().__init__(extractor.schema, exclude)
        self.extractor = extractor
        self.cache = cache  # of documents that were read

    def add_file(self, path: Path, documents: Path | None = None) -> None:
        """A `.spacy` corpus, a sheet of values, or JSONL that lists acceptable values."""
        if path.suffix == ".spacy":
            self.add_labelled(read_docs(path, self.extractor.nlp.vocab))
        elif path.suffix.lower() in SHEETS:
            self._add_sheet(path, documents or path.parent)
        else:
            self._add_listed(path, documents or path.parent)
        if not self.tally.values:
            raise SpanieError(f"{path} holds no documents.")

    def add_labelled(self, references: Iterable[Doc]) -> None:
        """A document from a sheet has no right spans, only right values."""
        nlp = self.extractor.nlp
        pairs = ((Labelled.from_doc(reference), reference) for reference in references)
        docs = nlp.pipe(((pair[0].make_doc(nlp), pair) for pair in pairs), as_tuples=True)
        for doc, (labelled, reference) in docs:
            record = record_of(labelled.source, Document(labelled.text), doc, self.schema)
            answers = gold_answers(reference, self.schema)
            if labelled.answers is not None:
                self.add_answered(record, labelled.text, answers, is_sheet=True)
                continue
            unlabelled = unlabelled_keys(reference)
            found = scored_mentions(doc, [key for key in self.keys if key not in unlabelled])
            gold = [mention for mention in labelled.mentions if mention.key in self.keys]
            self.tally.spans.append(
                count_spans(labelled.text, list(found), gold, self.keys, doc.lang_, unlabelled)
            )
            unread = self._screened_out(doc, labelled.text, gold)
            self.tally.span_outcomes += [(score, m in gold) for m, score in found.items()]
            self.tally.screened_out += len(unread)
            self.mistakes.add_spans(labelled.source, labelled.text, found, gold, unread)
            values = {key: [value for value, _ in own] for key, own in answers.items()}
            self.tally.add_values(record["fields"], values)

    def _add_sheet(self, path: Path, folder: Path) -> None:
        """A document that cannot be read gives no values, so those in its row are missed."""
        sheet = read_sheet(path, folder, self.schema)
        self.notes += sheet.notes

        def extract(pair: tuple) -> tuple[Record, str]:
            row, document = pair
            if isinstance(document, SpanieError):
                self.notes.append(f"{row.name} counts as missed: {document}")
                return build_record(row.name, Document(""), {}, self.schema), ""
            return self.extractor.record(row.name, document), document.text

        documents = read_documents(sheet.rows, self.extractor.nlp.lang, self.cache)
        pairs = zip(sheet.rows, documents, strict=True)
        for (row, _), result in in_threads(extract, pairs, self.extractor.pipe.count_threads()):
            self.add_record(*result.result(), sheet.typed_values(row), is_sheet=True)

    def _add_listed(self, path: Path, folder: Path) -> None:
        for where, item in read_items(path):
            is_valid = isinstance(item, dict) and isinstance(item.get("file"), str)
            gold = item.get("fields") if is_valid else None
            if not isinstance(gold, dict) or not all(isinstance(v, list) for v in gold.values()):
                raise SpanieError(f'{where}: expected {{"file": …, "fields": {{key: [values]}}}}.')
            file = folder / item["file"]
            if unknown := sorted(gold.keys() - set(self.schema.keys)):
                raise SpanieError(f"{file.name} has values for {unknown}, which the model lacks.")
            record, text = self.extractor.try_source(Source(file.name, file))
            if "error" in record:
                raise SpanieError(f"{file}: {record['error']}")
            self.add_record(record, text, gold, any_of=True)

    def _screened_out(self, doc: Doc, text: str, gold: list[Mention]) -> list[Mention]:
        """The gold spans of which the screen skipped any word."""
        whole, kept = Excerpt.of(doc), Excerpt.of(doc, self.extractor.pipe.reads(text))
        return [
            mention
            for mention in gold
            if mention.key not in self.extractor.pipe.unscreened
            and len(range(*kept.rows(*mention[:2]))) < len(range(*whole.rows(*mention[:2])))
        ]
