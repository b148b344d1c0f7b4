"""The value heads' losses and probabilities, against sums over every span."""

import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from spacy_spanie.decoding.masses import Heap, Masses, heap_up, weigh_many, weigh_one
from spacy_spanie.model.dropout import Dropout
from spacy_spanie.model.head import Gold, Wanted
from spacy_spanie.model.value_heads import Choices, Places

from .test_decoding import seeds

LENGTH, SKIP = 7, 5
SPANS = [(a, b) for a in range(LENGTH) for b in range(a + 1, LENGTH + 1) if not a < SKIP < b]
ONE, OTHER = [(0, 2), (5, 7)], [(3, 4)]  # the places of two values


def random_scores(seed):
    scores = np.random.default_rng(seed).normal(size=(LENGTH, 3))
    scores[:, 2] = -abs(scores[:, 2])
    return scores.astype("f")


def mass(scores, spans):
    return sum(math.exp(scores[a, 0] + scores[b - 1, 1] + scores[a:b, 2].sum()) for a, b in spans)


def loss(scores, values, candidates=None, many=False, is_complete=True):
    wanted = Wanted(
        [*map(np.array, values)], candidates and np.array(candidates), many, is_complete
    )
    gold = Gold([], [], {0: wanted}, skips=[SKIP])
    return Places(1, 1).loss({"places": torch.from_numpy(scores)[:, None]}, gold).item()


@given(seeds)
def test_one_value_is_right_at_any_of_its_places(seed):
    scores = random_scores(seed)
    everything, typed = 1 + mass(scores, SPANS), ONE + OTHER
    assert [loss(scores, [ONE]), loss(scores, []), loss(scores, [ONE], typed)] == pytest.approx(
        [
            -math.log(mass(scores, ONE) / everything),
            -math.log(1 / everything),
            -math.log(mass(scores, ONE) / (1 + mass(scores, typed))),
        ],
        rel=1e-4,
    )


@given(seeds)
def test_many_values_compete_with_wrong_places_and_not_with_each_other(seed):
    scores = random_scores(seed)
    wrong = 1 + mass(scores, set(SPANS) - {*ONE, *OTHER})
    shares = [mass(scores, own) / (mass(scores, own) + wrong) for own in (ONE, OTHER)]
    expected = -math.log(shares[0] * shares[1] / wrong)
    assert loss(scores, [ONE, OTHER], many=True) == pytest.approx(expected, rel=1e-4)


def test_a_value_that_was_not_placed_teaches_nothing():
    assert loss(random_scores(0), [], is_complete=False) == 0 < loss(random_scores(0), [])


def test_a_choice_has_the_mass_of_all_words():
    scores = torch.randn(4, 5)
    masses = scores.exp().sum(dim=0)
    gold = Gold([], [], chosen={2: Wanted([np.array([1])], None, False, True)})
    expected = -(masses[3] / (1 + masses[2:].sum())).log().item() / 3
    assert Choices(1, [2, 0, 3]).loss({"choices": scores}, gold).item() == pytest.approx(expected)


@given(seeds, st.booleans())
def test_the_likely_spans_hold_nearly_all_of_the_mass(seed, many):
    scores = random_scores(seed)
    masses = Masses(scores, np.array([SKIP]))
    rows, total = masses.likely(many)
    assert total == pytest.approx(mass(scores, SPANS), rel=1e-5)
    assert set(map(tuple, rows.tolist())) <= set(SPANS)
    assert masses.of(rows) == pytest.approx([mass(scores, [span]) for span in rows], rel=1e-5)
    assert masses.of(rows).sum() > total - 0.01 * (1 + total)


def test_two_light_places_of_one_value_outweigh_a_heavier_rival():
    heaps = heap_up(
        np.array([[0, 1], [2, 3], [4, 5]]), np.array([3.0, 4.0, 2.0]), "aba".__getitem__
    )
    values, absent = weigh_one(heaps, 9.0)
    assert [(heap.value, chance) for heap, chance in values] == [("a", 0.5), ("b", 0.4)]
    assert absent == 0.1 and heaps[0].places == [(0, 1, 3.0), (4, 5, 2.0)]


def test_of_many_values_only_those_that_overlap_share_their_probability():
    heaps = [Heap("a b", 6, [(0, 2, 6)]), Heap("c", 4, [(5, 6, 4)]), Heap("b", 3, [(1, 2, 3)])]
    chances = {heap.value: chance for heap, chance in weigh_many(heaps, 13).values}
    assert chances == {"c": 0.8, "a b": 0.6, "b": 0.3}


def test_dropout_keeps_the_mean_and_follows_the_seed():
    def dropped():
        torch.manual_seed(1)
        (dropout := Dropout()).rate = 0.25
        return dropout(torch.ones(200, 100))

    assert torch.equal(dropped(), dropped())
    assert [(dropped() == 0).float().mean(), dropped().mean()] == pytest.approx([0.25, 1], abs=0.02)
