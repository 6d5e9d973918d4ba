import pickle

import numpy as np
import pytest

from registry import RegistryError, TooLarge
from registry.classes import Sequence

LABELLED = Sequence("s", np.array([2, 0, 1]), np.array([1, 2, 0]), ("?",))


def test_the_hash_never_changes():
    assert (
        LABELLED.hash
        == pickle.loads(pickle.dumps(LABELLED)).hash
        == "a1db2a2c744db6fd065732d419581cb8de632d1931423e86a2b2cfb7ef961b34"
    )


def test_labels_follow_their_instances():
    assert LABELLED.fit(4).labels.tolist() == [1, 2, 0, 1]
    taken = LABELLED.take([2, 0])
    assert (taken.rounds, taken.labels.tolist(), taken.outside_labels) == ((1, 2), [0, 1], ("?",))


def test_refusals():
    with pytest.raises(TooLarge):
        LABELLED.fit(10**12)
    with pytest.raises(RegistryError, match="at least one"):
        LABELLED.fit(0)
    with pytest.raises(RegistryError, match="labels for 2"):
        Sequence("s", np.array([0, 1]), np.array([0]))
