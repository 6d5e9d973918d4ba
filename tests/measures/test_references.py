import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from registry.measures import Interval
from registry.measures.references import references


def at(horizon, level, branching, **others):
    ends = {"level_littlestone": level, "branching": branching, **others}
    return references({name: Interval(*pair) for name, pair in ends.items()}, horizon, labels=3)


def test_the_formulas():
    found = at(32, (2, 2), (20, 20), natarajan=(1, 1))
    ld_bound = 2 * math.log2(16 * math.e)
    assert found == pytest.approx(
        (ld_bound, 20, math.log2(288), ld_bound, 2.5, 4 * ld_bound, math.sqrt(8), True)
    )


@pytest.mark.parametrize(("horizon", "lower"), [(1, 0.5), (2, 0.5), (3, 1), (6, 1), (7, 1.5), (99, 2)])
def test_b_mistakes_need_two_to_the_b_rounds_less_one(horizon, lower):
    assert at(horizon, (1, 1), (4, 4)).mistake_lower == lower


def test_nothing_is_claimed_below_the_horizon_d():
    found = at(2, (3, 3), (5, 5))
    assert (found.ld_bound, found.regret_bound, found.mistake_bound, found.mistake_lower) == (
        None,
        None,
        2,
        1,
    )


def test_a_single_concept_costs_nothing():
    assert at(5, (0, 0), (0, 0)) == (0, 0, None, 0, 0, 0, 0, True)


@given(st.integers(8, 40), st.lists(st.integers(0, 8), min_size=3, max_size=3).map(sorted))
def test_an_open_interval_claims_no_more_than_any_value_in_it(horizon, ends):
    lower, value, upper = ends
    wide, exact = at(horizon, (lower, upper), (lower, 9)), at(horizon, (value, value), (8, 8))
    assert wide.regret_bound >= exact.regret_bound
    assert wide.ld_bound >= exact.ld_bound
    assert wide.mistake_lower <= exact.mistake_lower
    assert wide.regret_lower <= exact.regret_lower


def test_an_open_b_gives_each_bound_its_own_end():
    found = at(64, (1, 1), (2, 5))
    assert (found.mistake_lower, found.mistake_bound, found.b_bound, found.exact) == (1, 5, 5, False)


def test_an_open_n_gives_its_upper_end():
    assert at(8, (2, 2), (3, 3), natarajan=(1, 2)).natarajan_bound == pytest.approx(2 * math.log2(72))
