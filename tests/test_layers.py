from functools import partial
from itertools import product
from unittest.mock import patch

import numpy as np
import pytest
import spacy
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import log_softmax, logsumexp
from spacy.tokens import Doc
from spacy_transformers.span_getters import configure_strided_spans
from thinc.api import Adam, PyTorchShim
from transformers import AutoModel, AutoTokenizer

from spacy_spanie.decoding.tags import Piece, Scheme
from spacy_spanie.errors import SpanieError
from spacy_spanie.excerpt import Excerpt, Gap
from spacy_spanie.model import optimizer
from spacy_spanie.model.clues import Clues
from spacy_spanie.model.context import BiLSTM, configure_bilstm
from spacy_spanie.model.crf import crf_loss
from spacy_spanie.model.head import Gold
from spacy_spanie.model.heads import Pointer, Tagger
from spacy_spanie.model.losses import (
    BoundaryWeights,
    boundary_loss,
    joint_loss,
    pointer_loss,
    tagger_loss,
)
from spacy_spanie.model.narrowing import narrow
from spacy_spanie.model.vocabulary import choose_pieces
from spacy_spanie.model.wordpieces import Windows, split_words

from .test_decoding import path_score, seeds

VOCAB = spacy.blank("en").vocab


def excerpt_of(words):
    return Excerpt.of(Doc(VOCAB, words, [False] * len(words)))


@pytest.fixture(scope="module")
def tokenizer(encoder):
    return AutoTokenizer.from_pretrained(encoder)


@pytest.fixture
def scores():
    torch.manual_seed(0)
    vectors = torch.randn(5, 6)
    tagger = Tagger(6, 2, shared=False, crf=False, crf_lr_scale=1)
    with torch.no_grad():
        return Pointer(6, 2, query_width=3)(vectors) | tagger(vectors)


def test_pointer_is_equations_2_and_3():
    pointer, vectors = Pointer(6, 2, query_width=3), torch.randn(4, 6)
    logits = pointer(vectors)["pointer"]
    for word, field, side in product(range(4), range(2), range(2)):
        expected = pointer.queries[field] @ pointer.attention[field, side] @ vectors[word]
        assert logits[word, field, side].item() == pytest.approx(expected.item(), abs=1e-5)


@pytest.mark.parametrize(("shared", "shape"), [(False, (4, 3, 5)), (True, (4, 1, 7))])
def test_tagger_normalises_over_tags(shared, shape):
    tagger, vectors = Tagger(6, 3, shared=shared, crf=False, crf_lr_scale=1), torch.randn(4, 6)
    logits = (vectors @ tagger.dense.weight.T + tagger.dense.bias).detach().numpy().reshape(shape)
    assert np.allclose(tagger(vectors)["tags"].detach(), log_softmax(logits, axis=2), atol=1e-5)


def test_losses_equal_their_definitions(scores):
    gold, scheme = Gold([Piece(3, 4, 0), Piece(0, 2, 0)], []), Scheme(2)
    tags = [[1, 3, 0, 4, 0], [0] * 5]
    tagger = -sum(scores["tags"][i, f, tags[f][i]] for f in range(2) for i in range(5)).item() / 2
    slots = log_softmax(np.concatenate([scores["no_answer"][None], scores["pointer"]]), axis=0)
    pointer = -(slots[1, 0, 0] + slots[2, 0, 1] + slots[0, 1, 0] + slots[0, 1, 1]) / 4
    assert tagger_loss(scores, gold, scheme).item() == pytest.approx(tagger)
    assert pointer_loss(scores, gold).item() == pytest.approx(pointer, rel=1e-5)
    losses = {"pointer": pointer_loss(scores, gold), "tagger": tagger_loss(scores, gold, scheme)}
    assert joint_loss(losses).item() == pytest.approx(pointer + tagger, rel=1e-5)
    weighed = joint_loss(losses, torch.tensor([0.25]))
    assert weighed.item() == pytest.approx(0.25 * pointer + 0.75 * tagger, rel=1e-5)


def test_the_span_heads_loss_is_weighted_binary_cross_entropy():
    logits = torch.randn(4, 2, 2)
    terms = -torch.log(1 - logits.sigmoid())
    for place in [(0, 0, 0), (1, 0, 1), (3, 0, 0), (3, 0, 1)]:
        terms[place] = -3 * torch.log(logits.sigmoid()[place])
    terms[:2, 1] = 0
    gold = Gold([Piece(0, 2, 0), Piece(3, 4, 0)], [Piece(0, 2, 1)])
    loss = boundary_loss({"boundaries": logits}, gold, BoundaryWeights(3, 0.5))
    assert loss.item() == pytest.approx(0.5 * terms.sum().item() / 2, rel=1e-4)


def test_unsure_ranges_cost_nothing(scores):
    gold = Gold([], [Piece(0, 5, 0), Piece(0, 5, 1)])
    losses = [pointer_loss(scores, gold).item(), tagger_loss(scores, gold, Scheme(2)).item()]
    assert losses == pytest.approx([0, 0], abs=1e-5)


@given(seeds, st.integers(1, 5))
def test_crf_likelihood_equals_brute_force(seed, length):
    rng = np.random.default_rng(seed)
    emissions, transitions = rng.normal(size=(length, 3)), rng.normal(size=(3, 3))
    gold = rng.integers(3, size=length)
    everything = [path_score(emissions, transitions, p) for p in product(range(3), repeat=length)]
    arrays = emissions[:, None], transitions, np.eye(3, dtype=bool)[gold][:, None]
    expected = logsumexp(everything) - path_score(emissions, transitions, gold)
    assert crf_loss(*map(torch.from_numpy, arrays)).item() == pytest.approx(expected)


def test_a_sentence_summary_reaches_its_first_word():
    torch.manual_seed(0)
    layer = BiLSTM(4, hidden_width=2, depth=2, sentence_width=8)
    vectors = torch.randn(200, 4)
    changed = torch.cat([vectors[:-1], 30 * torch.ones(1, 4)])
    one, many = torch.zeros(200, dtype=torch.int64), torch.arange(200)
    assert not torch.allclose(layer(vectors, one)[0], layer(changed, one)[0])
    assert torch.allclose(layer(vectors, many)[0], layer(changed, many)[0])


@given(seeds, st.lists(st.text("入札abc1", min_size=1, max_size=30), min_size=1, max_size=12))
def test_pooling_is_equation_4_and_unpooling_its_gradient(tokenizer, seed, words):
    excerpt, rng = excerpt_of(words), np.random.default_rng(seed)
    windows = Windows(tokenizer, excerpt, configure_strided_spans(8, 5), "")
    hidden = [rng.normal(size=(len(ids), 2)).astype("f") for ids in windows.inputs]
    pooled = windows.pool(hidden, 2)
    with patch("spacy_spanie.model.wordpieces.POOLED_AT_ONCE", 2):
        assert np.allclose(windows.pool(hidden, 2), pooled, atol=1e-5)
    _, first, stop = split_words(tokenizer, excerpt, "")
    assert all(first < stop) and max(map(len, windows.inputs)) <= 10
    for row in range(len(words)):
        pairs = list(zip(windows.ranges, hidden, strict=True))
        pieces = [
            np.mean([h[i - r.start + 1] for r, h in pairs if r.start <= i < r.stop], axis=0)
            for i in range(first[row], stop[row])
        ]
        assert np.allclose(pooled[row], np.mean(pieces, axis=0), atol=1e-5)
    gradient = rng.normal(size=pooled.shape).astype("f")
    through_windows = sum(
        (d * h).sum() for d, h in zip(windows.unpool(gradient), hidden, strict=True)
    )
    assert through_windows == pytest.approx((gradient * pooled).sum(), abs=1e-3)


def test_the_encoder_sees_neither_width_nor_japanese_spacing(tokenizer):
    def pieces(words, mark=""):
        return tokenizer.convert_ids_to_tokens(
            split_words(tokenizer, excerpt_of(words), mark)[0].tolist()
        )

    assert pieces(["入", " ", "札", "\r\n" * 1000, "１"]) == pieces(["入札", "1"])
    assert "¶" in pieces(["入札", "\n", "1"], "¶")


def test_an_excerpt_knows_what_lies_between_its_words():
    doc = Doc(VOCAB, ["a", "b", "\n", "c", "d", "e", "f"], [True] + [False] * 6)
    excerpt = Excerpt.of(doc, np.array([[0, 5], [6, 8]]))
    assert excerpt.words == ["a", "b", "c", "e", "f"]
    assert list(excerpt.gaps) == [Gap.EDGE, Gap.SPACE, Gap.LINE, Gap.SKIPPED, Gap.NONE, Gap.EDGE]


@given(st.integers(1, 300), st.integers(1, 100))
def test_passages_cover_each_word_once(length, size):
    rows = range(length)
    passages = excerpt_of(["a"] * length).passages(size)
    assert [row for outer, inner in passages for row in rows[outer][inner]] == list(rows)


def test_pruning_keeps_every_character_and_the_scripts_in_use():
    pieces = [("入札", -1.0), ("公告", -2.0), ("鬱", -9.0), ("привет", -1.0), ("п", -9.0)]
    assert sorted(choose_pieces(pieces, "入札する", 1)) == [0, 2, 4]


def test_a_long_memory_carries_a_word_further():
    def reach(memory):
        torch.manual_seed(0)
        vectors = torch.randn(30, 4, requires_grad=True)
        configure_bilstm(8, memory=memory)(4)(vectors, None)[-1].sum().backward()
        return vectors.grad[0].abs().sum()

    assert reach(64) > 100 * reach(0)


def test_a_narrowed_encoder_keeps_the_embeddings_main_directions(encoder, tmp_path):
    bert = AutoModel.from_pretrained(encoder)
    table = bert.get_input_embeddings().weight.data
    table.copy_(torch.randn(len(table), 16) @ torch.randn(16, 32))
    before = torch.pdist(table)
    narrow(bert, 16)
    bert.save_pretrained(tmp_path)
    bert = AutoModel.from_pretrained(tmp_path)
    assert torch.pdist(bert.get_input_embeddings().weight.data) == pytest.approx(before, abs=0.01)
    assert bert(torch.tensor([[0, 5, 2]])).last_hidden_state.shape == (1, 3, 16)
    with pytest.raises(SpanieError, match="multiple of 16"):
        narrow(bert, 8)


def test_pairs_tell_where_a_name_ends():
    words = ["Ada", "Lane", "and", "Kite", "Inc", "agree", ".", "Ada", "Lane", "Kite", "Inc"]
    after = Clues(pairs=True).extract(excerpt_of(words), {})[:, -1]
    assert after[0] == after[3] == after[7] == after[9] != after[8]


@pytest.mark.parametrize("length", [1, 32, 45, 530])
def test_padding_to_a_usual_length_changes_no_vector_or_gradient(length):
    torch.manual_seed(0)
    context = BiLSTM(6, hidden_width=4, depth=1, sentence_width=0, memory=64)
    vectors, results = torch.randn(length, 6, requires_grad=True), []
    for output in (context(vectors, None), context.layers[0](vectors[:, None])[0][:, 0]):
        gradients = torch.autograd.grad(output.square().sum(), [vectors, *context.parameters()])
        results.append(torch.cat([tensor.flatten() for tensor in (output, *gradients)]))
    assert torch.allclose(*results, atol=1e-4, rtol=1e-4)


def test_the_fused_step_is_thincs_adam():
    results = []
    for step in (
        optimizer.step,
        lambda shim, sgd, scale: shim.finish_update(partial(sgd, lr_scale=scale)),
    ):
        torch.manual_seed(0)
        shim, sgd = (
            PyTorchShim(layer := torch.nn.Linear(5, 3)),
            Adam(0.1, L2=0.1, use_averages=False),
        )
        for size in (0.1, 10, 1):  # the second is clipped
            (size * layer(torch.randn(4, 5))).square().sum().backward()
            step(shim, sgd, 0.5)
        assert not layer.weight.grad.any()
        results.append(layer.weight.detach())
    assert torch.allclose(*results, atol=2e-3)
