"""Stored games are keyed by their players' versions, so play must not change while a version stands.

When a change is meant, raise the player's `version` and run `python -m tests.learners.linear.test_golden`,
which records the games that have no entry yet.
"""

import json
from pathlib import Path

import numpy as np
import pytest

from registry.adversaries import ADVERSARIES
from registry.classes import LinearClass
from registry.learners import LEARNERS
from tests.linear import LINEAR_LEARNERS, loss_of
from tests.play import finished

GOLDEN = Path(__file__).with_name("golden.json")
POINTS = np.array([[1, 0.5], [-0.5, 1], [0.25, -1.5], [2, 1], [0, 0], [-1.5, 0.75], [0.25, -1.5], [0.75, 1]])
ONLINE = {
    "square": "vaw",
    "logistic": "logistic-ogd",
    "hinge": "hinge-gaussian-ew",
    "threshold": "threshold-midpoint",
}
GAMES = sorted(
    {(learner, "contrarian") for learner in LINEAR_LEARNERS}
    | {
        (ONLINE[loss], name)
        for name, adversary in ADVERSARIES.built_in.items()
        for loss in adversary.losses
        if loss in ONLINE and adversary.plays != "labelled"
    }
)


def key(learner, adversary):
    return f"{learner} {LEARNERS[learner].version}, {adversary} {ADVERSARIES[adversary].version}"


def transcript(learner, adversary):
    loss = loss_of(learner)
    result = finished(LinearClass(POINTS[:, :1] if loss == "threshold" else POINTS, loss), learner, adversary)
    return [round(value, 9) for value in result.transcript.predictions + result.transcript.labels]


@pytest.mark.parametrize(("learner", "adversary"), GAMES)
def test_play_has_not_changed_within_a_version(learner, adversary):
    expected = json.loads(GOLDEN.read_text())[key(learner, adversary)]
    assert transcript(learner, adversary) == pytest.approx(expected, abs=1e-7)


if __name__ == "__main__":
    known = json.loads(GOLDEN.read_text())
    lines = [f' "{key(*game)}": {known.get(key(*game)) or transcript(*game)}' for game in GAMES]
    GOLDEN.write_text("{\n" + ",\n".join(lines) + "\n}\n")
