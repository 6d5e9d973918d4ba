import pytest

from registry.games import Bound


@pytest.mark.parametrize(("side", "sign"), [("upper", 1), ("lower", -1)])
@pytest.mark.parametrize(
    ("value", "slack", "excused", "breach"), [(0, 0, 5e-9, 2e-8), (999, 0, 5e-6, 2e-5), (1, 0.1, 0.09, 0.11)]
)
def test_a_guarantee_excuses_only_rounding_and_its_slack(side, sign, value, slack, excused, breach):
    bound = Bound("claim", value, side, slack=slack)
    assert not bound.check(learner_loss=0, regret=value + sign * excused).violated
    assert bound.check(learner_loss=0, regret=value + sign * breach).violated
