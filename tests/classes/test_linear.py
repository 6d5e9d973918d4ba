import pickle

import numpy as np
import pytest

from registry import LinearClass, RegistryError, TooLarge


def test_the_hash_never_changes():
    assert (
        LinearClass([[0.5, -0.0]], "square", "ab").hash
        == "5e20d00c46a4acd69e685eaa2c55a8379d019bd220dc89546304ebc3831fb920"
    )


def test_the_hash_sees_loss_order_and_shape():
    tables = [([[1], [2]], "square"), ([[1], [2]], "hinge"), ([[2], [1]], "square"), ([[1, 2]], "square")]
    assert len({LinearClass(*table) for table in tables}) == 4


def test_points_stay_read_only():
    assert not pickle.loads(pickle.dumps(LinearClass([[1]], "hinge"))).points.flags.writeable


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, np.inf]], "square"), "Row 1, column 2"),
        (([["a"]], "square"), "numbers"),
        ((np.array([[1j]]), "square"), "numbers"),
        (([[10**400]], "square"), "numbers"),
        (([1, 2], "square"), "table"),
        (([[1, 2]], "threshold"), "one column"),
        (([[1]], "hing"), "'hinge'"),
        (([[1]], "hinge", "ab"), "2 feature names"),
    ],
)
def test_bad_points(arguments, message):
    with pytest.raises(RegistryError, match=message):
        LinearClass(*arguments)


def test_huge_tables_are_refused_before_they_are_copied():
    with pytest.raises(TooLarge):
        LinearClass(np.broadcast_to(0.0, (10**6, 10**6)), "square")
