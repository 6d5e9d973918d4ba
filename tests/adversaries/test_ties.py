"""Rounding differs between processors, so it must never decide an adversary's label."""

import pytest

from registry import ConceptClass, Learner
from tests.play import finished


def leaning(nudge):
    class Leaning(Learner):
        knows = "nothing"

        def predict(self, instance):
            return {0: 0.5 + nudge, 1: 0.5 - nudge}

    return Leaning


@pytest.mark.parametrize(
    "adversary",
    [
        "greedy",
        "contrarian",
        "optimal",
        "worst-case",
        "worst-case-agnostic",
        "level-tree",
        "littlestone-tree",
    ],
)
@pytest.mark.parametrize(("nudge", "label"), [(1e-12, 0), (-1e-12, 0), (1e-6, 1)])
def test_a_tie_up_to_rounding_goes_to_the_smallest_label(adversary, nudge, label):
    assert finished(ConceptClass([[0], [1]]), leaning(nudge), adversary).transcript.labels == [label]
