"""The bounds that the simple learners of the other protocols state, on classes where they are tight."""

import pytest

from registry.classes.families import build_family
from tests.play import finished


@pytest.mark.parametrize(
    ("learner", "protocol", "adversary", "family", "bound"),
    [
        ("list-plurality", "list:k=1", "list-optimal", "cube:n=3", 3),
        ("list-plurality", "list", "list-optimal", "cube:n=3,labels=3", 3),
        ("list-plurality", "list:k=3", "list-optimal", "cube:n=2,labels=4", 2),
        ("bandit-plurality", "bandit", "bandit-optimal", "cube:n=3", 3),
        ("bandit-plurality", "bandit", "bandit-optimal", "constants:n=6,labels=5", 4),
        ("given-order", "best-order", "best-order-optimal", "cube:n=3", 3),
    ],
)
def test_the_stated_guarantee_is_attained(learner, protocol, adversary, family, bound):
    result = finished(build_family(family), learner, adversary, protocol=protocol)
    [stated] = [check.bound_value for check in result.checks if check.bound == f"{learner} guarantee"]
    assert stated == result.score.learner_loss == bound
