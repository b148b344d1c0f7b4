from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import log_softmax, logit

from spacy_spanie.decoding import decoders
from spacy_spanie.decoding.decoders import (
    decode_aggregated,
    decode_averaged,
    decode_pointer,
    decode_tagger,
    decode_weighed,
)
from spacy_spanie.decoding.pairing import FLOOR, pair_boundaries
from spacy_spanie.decoding.tags import Piece, Scheme
from spacy_spanie.decoding.viterbi import viterbi, viterbi_bilou
from spacy_spanie.decoding.voting import vote_on_labels
from spacy_spanie.errors import SpanieError

seeds = st.integers(0, 10**6)
schemes = st.sampled_from([Scheme(2), Scheme(2, shared=True)])


def path_score(emissions, transitions, path):
    moves = sum(transitions[a, b] for a, b in pairwise([0, *path, 0]))
    return moves + sum(emissions[i, tag] for i, tag in enumerate(path))


def best_path(emissions, transitions):
    paths = product(range(emissions.shape[1]), repeat=len(emissions))
    return list(max(paths, key=lambda path: path_score(emissions, transitions, path)))


def confident(scheme, pieces, length):
    return log_softmax(8.0 * np.eye(scheme.n_tags)[scheme.encode(pieces, length)], axis=2)


@given(seeds, schemes, st.lists(st.integers(1, 4), min_size=1, max_size=3))
def test_viterbi_equals_brute_force(seed, scheme, lengths):
    rng = np.random.default_rng(seed)
    sequences = [rng.normal(size=(length, 5)) for length in lengths]
    transitions = np.where(scheme.allowed, rng.normal(size=(5, 5)), -np.inf)
    expected = [tag for emissions in sequences for tag in best_path(emissions, transitions)]
    assert viterbi(np.concatenate(sequences), np.array(lengths), transitions).tolist() == expected


@given(seeds, st.lists(st.integers(1, 30), max_size=4))
def test_the_bilou_search_equals_viterbi(seed, lengths):
    emissions = np.random.default_rng(seed).normal(size=(sum(lengths), 5))
    lengths, transitions = np.array(lengths, int), np.where(Scheme(1).allowed, 0, -np.inf)
    expected = viterbi(emissions, lengths, transitions)
    assert viterbi_bilou(emissions, lengths).tolist() == expected.tolist()


@pytest.mark.parametrize("decode", [decode_aggregated, decode_averaged, decode_weighed])
def test_a_long_excerpt_is_decoded_field_by_field_to_the_same_spans(monkeypatch, decode):
    normal = np.random.default_rng(0).normal
    scores = {
        "tags": log_softmax(3 * normal(size=(20, 5, 5)), axis=2),
        "pointer": 3 * normal(size=(20, 5, 2)),
        "boundaries": normal(size=(20, 5, 2)),
        "no_answer": normal(size=(5, 2)),
    }
    settings = {"floor": 0.3, "pointer_weight": 0.75} if decode is decode_weighed else {}
    expected = decode(scores, Scheme(5), **settings)
    monkeypatch.setattr(decoders, "MAX_CELLS", 40)
    assert len(expected) > 5 and decode(scores, Scheme(5), **settings) == pytest.approx(expected)


@given(
    schemes,
    st.lists(st.tuples(st.integers(0, 2), st.integers(1, 4), st.integers(0, 1)), max_size=6),
)
def test_spans_survive_encoding_and_decoding(scheme, steps):
    pieces, position = [], 0
    for gap, length, field in steps:
        pieces.append(Piece(position + gap, position + gap + length, field))
        position = pieces[-1].stop
    assert sorted(scheme.decode(scheme.encode(pieces, position + 1))) == pieces
    assert (
        sorted(decode_tagger({"tags": confident(scheme, pieces, position + 1)}, scheme)) == pieces
    )


@given(seeds, schemes)
def test_tagger_decoder_equals_brute_force(seed, scheme):
    tags = log_softmax(np.random.default_rng(seed).normal(size=(4, scheme.n_layers, 5)), axis=2)
    transitions = np.where(scheme.allowed, 0, -np.inf)
    best = np.array([best_path(tags[:, layer], transitions) for layer in range(scheme.n_layers)]).T
    assert set(decode_tagger({"tags": tags}, scheme)) == set(scheme.decode(best))


def test_only_per_field_tags_keep_nested_fields():
    pieces = [Piece(0, 4, 0), Piece(0, 2, 1)]
    assert Scheme(2).decode(Scheme(2).encode(pieces, 4)) == pieces
    assert Scheme(2, True).decode(Scheme(2, True).encode(pieces, 4)) == pieces[:1]


@given(seeds, st.integers(1, 6))
def test_pointer_decoder_equals_brute_force(seed, length):
    rng = np.random.default_rng(seed)
    logits, no_answer = rng.normal(size=(length, 3, 2)), rng.normal(size=(3, 2))
    expected = set()
    for field in range(3):
        pairs = [(a, b) for a in range(length) for b in range(a, length)]
        score, start, last = max(
            (logits[a, field, 0] + logits[b, field, 1], a, b) for a, b in pairs
        )
        if score > no_answer[field].sum():
            expected.add(Piece(start, last + 1, field))
    assert set(decode_pointer({"pointer": logits, "no_answer": no_answer}, Scheme(3))) == expected


def two_heads(pointed, tags):
    pointer = np.zeros((len(tags), 2, 2))
    for start, stop, field in pointed:
        pointer[start, field, 0] = pointer[stop - 1, field, 1] = 12
    return {"tags": tags, "pointer": pointer, "no_answer": np.zeros((2, 2))}


def test_in_the_papers_aggregation_the_pointer_wins():
    tags = confident(Scheme(2), [Piece(0, 3, 0), Piece(6, 7, 0)], 8)
    found = decode_aggregated(two_heads([(1, 4, 0), (7, 8, 1)], tags), Scheme(2))
    assert sorted(found) == [(1, 4, 0), (6, 7, 0), (7, 8, 1)]


def test_weighing_lets_the_pointer_settle_only_what_the_tagger_doubts():
    tags = np.exp(confident(Scheme(2), [Piece(6, 7, 0)], 8))
    tags[1:3, 0] = [[0.6, 0.37, 0.01, 0.01, 0.01], [0.6, 0.01, 0.01, 0.37, 0.01]]
    scores = two_heads([(1, 3, 0), (4, 5, 1)], np.log(tags))
    assert sorted(decode_tagger(scores, Scheme(2))) == [(6, 7, 0)]
    assert sorted(decode_weighed(scores, Scheme(2), 0.3, 0.75)) == [(1, 3, 0), (6, 7, 0)]


@pytest.mark.parametrize(("outside", "expected"), [(0.7, [(1, 3, 0)]), (0.99, [])])
def test_an_empty_field_takes_the_pointers_answer_unless_the_tagger_rules_it_out(outside, expected):
    tags = np.full((8, 2, 5), (1 - outside) / 4)
    tags[:, :, 0] = outside
    assert (
        list(decode_weighed(two_heads([(1, 3, 0)], np.log(tags)), Scheme(2), 0.9, 0.75)) == expected
    )


def test_a_decoder_names_the_head_that_it_lacks():
    with pytest.raises(SpanieError, match="needs a tagger"):
        decode_tagger({}, Scheme(1))


@given(seeds, st.integers(1, 4))
def test_pairing_equals_brute_force(seed, length):
    chances = np.random.default_rng(seed).uniform(FLOOR, 0.99, (length, 1, 2))
    odds = logit(chances[:, 0])

    def gain(pieces):
        return sum(odds[start, 0] + odds[stop - 1, 1] for start, stop, _ in pieces)

    paths = (
        p
        for p in product(range(5), repeat=length)
        if all(Scheme(1).allowed[a, b] for a, b in pairwise([0, *p, 0]))
    )
    best = max((Scheme(1).decode(np.array(path)[:, None]) for path in paths), key=gain)
    assert sorted(pair_boundaries(chances)) == best


@given(schemes)
def test_tags_give_the_chances_of_boundaries(scheme):
    pieces = [Piece(0, 1, 0), Piece(1, 3, 0), Piece(3, 6, 1)]
    assert sorted(decode_averaged({"tags": confident(scheme, pieces, 6)}, scheme)) == pieces


def test_a_vote_on_labels_can_choose_a_span_that_no_voter_gave():
    ballots = [[Piece(0, 5, 0)], [Piece(0, 6, 0), Piece(0, 1, 1)], [Piece(1, 6, 0)]]
    assert vote_on_labels(ballots, 7, 2) == {Piece(0, 6, 0): pytest.approx(2 / 3, abs=1e-3)}
    ballots = [
        [Piece(0, 3, 0)],
        [Piece(0, 4, 0)],
        [Piece(1, 5, 0)],
        [Piece(2, 5, 0)],
        [Piece(0, 6, 0)],
    ]
    assert list(vote_on_labels(ballots, 7, 1)) == [Piece(0, 5, 0)]
    assert list(vote_on_labels(ballots[:2], 7, 1)) == ballots[0]  # a tie
