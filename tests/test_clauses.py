"""Sentences, and the fields whose answers are sentences."""

from itertools import pairwise
from random import Random

import pytest
import spacy
import torch
from hypothesis import given
from hypothesis import strategies as st

from spacy_spanie import Extractor
from spacy_spanie.corpus.convert import write_corpus
from spacy_spanie.corpus.samples.markup import mark, parse
from spacy_spanie.model import lexical
from spacy_spanie.model.dropout import Dropout
from spacy_spanie.pipeline.sentences import MAX_CHARS, sentences_of
from spacy_spanie.schema import Field, Schema
from spacy_spanie.training.train import train

from .test_value_recipe import RECIPE, settings

LAW, COVER, CLIENT = Field("law", many=False), Field("cover"), Field("client", many=False)
FILLER = [
    "The supplier shall keep the site clean and orderly at all times.",
    "Each notice must be in writing, and is sent to the address above.",
    "The client shall pay every invoice within thirty days of its date.",
    "No delay in using a right under this agreement is a waiver of it.",
]


def sentences(text):
    return [text[start:end] for _, start, end in sentences_of(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Acme Inc. (the U.S. Buyer) pays. It ships.", ["Acme Inc. (the U.S. Buyer) pays.", "It ships."]),
        ('It is the "Term." Then it ends', ['It is the "Term."', "Then it ends"]),
        ("It runs over\n\n\nthe page.\n\nTitle\n\nNext.", ["It runs over\n\n\nthe page.", "Title", "Next."]),
        ("4.1 (a) Bo pays 2.5 times.", ["Bo pays 2.5 times."]),
        ("7) Term of Lease    It lasts a year.", ["It lasts a year."]),
        ("NOTICE: Write to us.", ["Write to us."]),
        ("We pay as follows: A day late.", ["We pay as follows: A day late."]),
        ("甲は支払う。乙は納める。", ["甲は支払う。", "乙は納める。"]),
    ],
)  # fmt: skip
def test_a_sentence_is_parted_from_its_number_and_heading(text, expected):
    assert sentences(text) == expected


@given(st.lists(st.sampled_from([*' \n.:(a)A1。-"', "Inc.", "   ", "x" * MAX_CHARS])))
def test_sentences_cover_the_text_in_order(parts):
    found = list(sentences_of(text := "".join(parts)))
    assert "".join("".join(text[s.lead : s.end] for s in found).split()) == "".join(text.split())
    assert all(a.end <= b.lead for a, b in pairwise(found))
    for lead, start, end in found:
        assert lead <= start < end <= lead + MAX_CHARS + 1
        assert text[start:end] == text[start:end].strip()


@given(st.lists(st.integers(0, 15), min_size=1, max_size=70))
def test_cues_sum_the_words_around_a_place(words):
    cues = lexical.Cues(16, 2, Dropout())
    torch.nn.init.normal_(cues.table.weight)
    pairs = [(31 * b + 1237 * a + 7) % 16 for a, b in pairwise([0, *words])]
    each = (cues.table.weight[words] + cues.table.weight[pairs]).reshape(-1, 2, 3)
    scores = cues(torch.tensor(words)) / lexical.CUE_LR_SCALE
    for i, own in enumerate(scores):
        near, far = (each[max(0, i - n) : i].sum(0) / n**0.5 for n in (lexical.NEAR, lexical.FAR))
        after = each[i + 1 : i + 1 + lexical.AFTER].sum(0) / lexical.AFTER**0.5
        expected = torch.stack([near[:, 0] + far[:, 1], after[:, 2], torch.zeros(2)], dim=1)
        assert torch.allclose(own, expected, atol=1e-4)


def contract(seed):
    rng = Random(seed)
    state, name = rng.choice(["Ohio", "Utah", "Iowa"]), rng.choice(["Ardle", "Brook", "Carne"])
    clauses = rng.sample(FILLER, 3) + [
        mark(f"The supplier shall carry {kind} insurance of ${rng.randint(1, 9)} million.", "cover")
        for kind in rng.sample(["fire", "flood", "theft"], seed % 3)
    ]
    clauses.append(mark(f"This agreement is governed by the laws of the State of {state}.", "law"))
    rng.shuffle(clauses)
    body = " ".join(f"{number}.1 {clause}" for number, clause in enumerate(clauses, start=1))
    return parse(str(seed), f"Client: {mark(name, 'client')}\n\n{body}")


def trained(folder, fields, seeds, overrides, start_from=None):
    records = list(map(contract, seeds))
    for record in records:
        record.mentions = [m for m in record.mentions if m.key in [f.key for f in fields]]
    write_corpus({"train": records}, Schema(fields), "en", folder / "corpus")
    train(RECIPE, folder / "corpus", folder, -1, overrides, start_from=start_from)
    return Extractor(folder / "model-best")


def assert_finds_clauses(extractor):
    for record in map(contract, range(100, 106)):
        fields = extractor.extract_text(record.text)["fields"]
        for key in ("law", "cover"):
            wanted = [m[:2] for m in sorted(record.mentions) if m.key == key]
            assert [(span["start"], span["end"]) for span in fields[key]["spans"]] == wanted
            assert fields[key]["values"] == [record.text[start:end] for start, end in wanted]
            assert (fields[key]["absent"] > 0.5) == (not wanted)


def test_clauses_are_learned_saved_and_kept_when_training_goes_on(encoder, tmp_path):
    first = trained(tmp_path / "a", (CLIENT, LAW, COVER), range(24), settings(encoder, 8))
    assert first.pipe.clauses.keys == ["law", "cover"]
    assert_finds_clauses(first)
    nlp = first.nlp
    assert_finds_clauses(
        Extractor(spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes()))
    )
    assert not any(nlp(text).spans["law"] for text in ("", " \n", "x"))
    # Only clauses are left, and the one new document has no `cover`.
    steps = {"training.max_steps": 2}
    later = trained(tmp_path / "b", (COVER, LAW), [30], steps, str(tmp_path / "a" / "model-best"))
    assert_finds_clauses(later)
