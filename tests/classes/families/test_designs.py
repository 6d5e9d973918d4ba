import numpy as np
import pytest

from registry.classes.families import FAMILIES, build_family
from registry.classes.families.designs import gaussian, geometric, ill_scaled, integer_grid, repeated_basis
from registry.errors import RegistryError

DESIGNS = [name for name, family in FAMILIES.built_in.items() if family.__module__.endswith(".designs")]


@pytest.mark.parametrize("name", DESIGNS)
def test_a_design_has_the_size_asked_for_and_is_the_same_each_time(name):
    concepts = build_family(name, {"n": 7, "d": 3}, "logistic")
    assert concepts.points.shape == (7, 3)
    assert concepts == build_family(name, {"n": 7, "d": 3}, "logistic")


@pytest.mark.parametrize("name", DESIGNS)
@pytest.mark.parametrize(("parameters", "message"), [({"n": 0}, "at least 1"), ({"d": 10**9}, "limit")])
def test_impossible_sizes_are_refused(name, parameters, message):
    with pytest.raises(RegistryError, match=message):
        build_family(name, parameters, "square")


def test_each_design_has_the_flaw_that_it_is_named_for():
    assert np.linalg.matrix_rank(build_family("rank-deficient", {"d": 3}, "square").points) == 2
    assert (ill_scaled(5, 3) / gaussian(5, 3))[0] == pytest.approx([1e-6, 1, 1e6])
    assert (geometric(3, 1, growing=True) / gaussian(3, 1)[::-1]).tolist() == [[1 / 16], [1 / 4], [1]]
    assert set(integer_grid(100, 2, radius=1).flat) == {-1, 0, 1}
    assert set(build_family("rademacher", {}, "square").points.flat) == {-1, 1}
    assert repeated_basis(3, 2).tolist() == [[1, 0], [0, 1], [1, 0]]
