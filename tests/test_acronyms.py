import csv
import json
from pathlib import Path

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_spanie import SpanieError, glossary
from spacy_spanie.acronyms.clues import ALIGNMENT_CLUES, PAPER_CLUES
from spacy_spanie.acronyms.rule import match_acronyms
from spacy_spanie.annotations import Mention
from spacy_spanie.corpus.datasets.sdu import read_sentences
from spacy_spanie.corpus.labelled import Labelled, read_docs
from spacy_spanie.evaluation.metrics import count_spans, macro_metrics
from spacy_spanie.excerpt import Excerpt

from . import toy

ROOT = Path(__file__).parents[1]
words = st.lists(
    st.sampled_from(
        ["(", ")", "-", "of", "AB", "Ab", "big", "air", "s", "İß", "ß", "𠮷", "[", "2D"]
    )
    | st.text(min_size=1, max_size=4),
    min_size=1,
    max_size=12,
)


@pytest.fixture(scope="module")
def rule():
    config = spacy.util.load_config(ROOT / "configs/sdu/rule.cfg")
    return spacy.util.load_model_from_config(config, auto_fill=True)


@pytest.mark.parametrize(
    ("text", "shorts", "longs"),
    [
        ("We use a hidden Markov model (HMM) here.", ["HMM"], ["hidden Markov model"]),
        ("An HMM (hidden Markov model) is used.", ["HMM"], ["hidden Markov model"]),
        ("the inverse\ndocument frequency (IDF)", ["IDF"], ["inverse\ndocument frequency"]),
        ("a metamodel (MM)", ["MM"], ["metamodel"]),
        ("the network (EW)", ["EW"], []),  # the first letter must start a word
        ("apple one two three banana (AB)", ["AB"], []),  # over min(n + 5, 2n) words
        ("A ResNet, GloVe, ABCDEFGHIJK and CNNs", ["CNNs"], []),
        ("", [], []),
    ],
)
def test_the_rule(rule, text, shorts, longs):
    assert [[span.text for span in rule(text).spans[k]] for k in ("short", "long")] == [
        shorts,
        longs,
    ]


def test_the_rule_in_japanese_under_other_keys():
    nlp = spacy.blank("ja", config=toy.TOKENIZER)
    nlp.add_pipe("spanie_acronym_rule", config={"short": "略語", "long": "正式名"})
    doc = nlp("𠮷田はWorld Health Organization（ＷＨＯ）に勤める。")
    assert [d[:2] for d in glossary(doc, "略語", "正式名")] == [
        ("ＷＨＯ", "World Health Organization")
    ]
    with pytest.raises(SpanieError, match="needs the field 'short'"):
        glossary(doc)


@given(words)
def test_matches_never_overlap_and_clues_stay_in_range(words):
    rows = [row for piece in match_acronyms(words) for row in range(piece.start, piece.stop)]
    assert rows == sorted(set(rows)) and set(rows) <= set(range(len(words)))
    for clue in PAPER_CLUES + ALIGNMENT_CLUES:
        categories = clue.categorise(words)
        assert len(categories) == len(words) and set(categories) <= set(range(clue.n_categories))


def test_clues_on_the_papers_example():
    sentence = ["the", "root", "mean", "square", "error", "(", "RMSE", ")", "MSE", "5G"]
    length, case, kind, digit, tags, before, _, letters, places = (
        clue.categorise(sentence) for clue in PAPER_CLUES
    )
    assert (length[3], case[5:7], kind[5:7], digit[-2:]) == (5, [3, 0], [0, 2], [0, 1])
    assert tags[:8] == [0, 3, 4, 4, 4, 0, 1, 0] and before[:2] == [0, 1]
    assert letters[:7] == [0, 1, 1, 1, 1, 0, 2] and places[:7] == [0, 1, 3, 2, 2, 0, 4]
    assert ALIGNMENT_CLUES[0].categorise(["Bag", "of", "-", "words", "or", "BW"]) == [
        1,
        2,
        2,
        3,
        0,
        4,
    ]


def test_a_glossary_pairs_by_spelling_then_by_place():
    text = "TP: true positive, FP: false positive, 世界保健機関（WHO）. A lone GPU. False Positive (FP)"
    nlp = spacy.blank("ja", config=toy.TOKENIZER)
    forms = {
        "short": ["TP", "FP", "WHO", "GPU"],
        "long": ["true positive", "false positive", "世界保健機関", "False Positive"],
    }
    found = [Mention(text.index(f), text.index(f) + len(f), k) for k in forms for f in forms[k]]
    found.append(Mention(len(text) - 3, len(text) - 1, "short"))
    Labelled("", text, found).annotate(doc := nlp.make_doc(text))
    pairs = [("TP", "true positive"), ("FP", "false positive"), ("WHO", "世界保健機関")]
    assert [d[:2] for d in glossary(doc)] == pairs
    assert [text[slice(*d.long_range)] for d in glossary(doc)] == [long for _, long in pairs]


def test_the_glossary_command(spanie, rule, model, tmp_path):
    rule.to_disk(tmp_path / "rule")
    (paper := tmp_path / "=paper.txt").write_text("A hidden\nMarkov model (HMM). The HMM again.")
    (tmp_path / "bad.pdf").write_bytes(b"not a PDF")
    code, output, _ = spanie("glossary", tmp_path / "rule", paper)
    assert code == 0 and json.loads(output)["long"] == "hidden Markov model"
    sheet = tmp_path / "glossary.csv"
    code, _, errors = spanie(
        "glossary", tmp_path / "rule", paper, tmp_path / "bad.pdf", "-o", sheet
    )
    rows = list(csv.reader(sheet.read_text("utf-8-sig").splitlines()))
    assert code == 1 and "bad.pdf" in errors and rows[1][1:] == ["HMM", "hidden Markov model"]
    assert "Use an acronym model" in spanie("glossary", model, paper)[2]


def test_the_task_format_in_and_out(spanie, rule, tmp_path):
    tokens = ["e.g.", "(a)", "peak-to", "average", "(", "PA", ")", "𠮷", "AI"]
    labels = ["O", "O", "B-long", "I-long", "O", "B-short", "O", "B-short", "O"]
    (source := tmp_path / "task" / "dataset").mkdir(parents=True)
    for name in ("train", "dev", "truth"):
        item = {"id": name, "tokens": tokens, "labels": labels}
        (source / f"{name}.json").write_text(json.dumps([item]))
    (source / "test.json").write_text(json.dumps([{"id": "TS-0", "tokens": tokens}]))
    rule.to_disk(model := tmp_path / "rule")

    assert spanie("convert-sdu", source.parent, tmp_path / "corpus")[0] == 0
    record = Labelled.from_doc(next(read_docs(tmp_path / "corpus/test.spacy", rule.vocab)))
    assert [token.text for token in record.make_doc(rule)] == tokens
    assert "SDU score: 0.7500" in spanie("evaluate", model, tmp_path / "corpus")[1]
    assert spanie("predict-sdu", model, source.parent, tmp_path / "out")[0] == 0
    assert json.loads((tmp_path / "out/test-predictions.json").read_text()) == [
        {"id": "TS-0", "predictions": [*labels[:7], "O", "B-short"]}
    ]


json_values = st.recursive(
    st.none()
    | st.integers()
    | st.sampled_from(["O", "B-short", "I-long", "", " ", "a b", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3),
)


@given(st.fixed_dictionaries({}, optional=dict.fromkeys(["id", "tokens", "labels"], json_values)))
def test_any_sentence_gives_a_record_or_a_clear_error(tmp_path_factory, rule, item):
    (path := tmp_path_factory.mktemp("sdu") / "dev.json").write_text(json.dumps([item]))
    try:
        assert len(read_sentences(path)[0].make_doc(rule)) == len(item["tokens"])
    except SpanieError as error:
        assert "record 1" in str(error)


def test_the_sdu_score_is_the_harmonic_mean_of_macro_precision_and_recall():
    gold = [Mention(0, 1, "short"), Mention(2, 3, "long"), Mention(4, 5, "long")]
    ours = [*gold[:2], Mention(1, 2, "short"), Mention(2, 3, "short"), Mention(3, 4, "short")]
    scores = macro_metrics(count_spans("abcde", ours, gold, ["short", "long"], "en"))
    assert scores["macro_f"] == pytest.approx(2 / (1 / np.mean([0.25, 1]) + 1 / np.mean([1, 0.5])))


@given(st.lists(st.sampled_from(["A", "b", ".", "。", "\n"]), max_size=30), st.integers(1, 9))
def test_sentence_passages_cover_each_word_once(rule, words, size):
    excerpt = Excerpt.of(Doc(rule.vocab, words))
    rows, passages = range(len(excerpt)), list(excerpt.sentence_passages(size))
    assert [row for outer, inner in passages for row in rows[outer][inner]] == list(rows)
    assert not any(". A" in " ".join(excerpt.words[outer]) for outer, _ in passages)
