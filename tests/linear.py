"""Games on tables of points, for tests of the linear players."""

import numpy as np

from registry.classes import LinearClass
from registry.games import Adversary
from registry.learners import LEARNERS
from registry.measures.linear.newton import sigmoid
from registry.specs import parse_spec
from tests.play import finished

LINEAR_LEARNERS = [name for name, kind in LEARNERS.built_in.items() if "zero-one" not in kind.losses]


def loss_of(learner):
    return LEARNERS[parse_spec(learner).name].losses[0]


def replay(learner, points, labels, *, label_bound=None, seed=0):
    """The finished game of a built-in learner on these points and labels."""
    concepts = LinearClass(points, loss_of(learner))
    if label_bound is None or concepts.loss != "square":
        return finished(concepts, learner, "recorded", labels=np.array(labels), seed=seed)
    upcoming = iter(labels)
    methods = {"label": lambda *_: next(upcoming), "label_bound": label_bound, "losses": ("square",)}
    return finished(concepts, learner, type("Declared", (Adversary,), methods), seed=seed)


def predictions(result, learner):
    """As the learner gave them: probabilities under the logistic loss."""
    kept = np.array(result.transcript.predictions)
    return sigmoid(kept) if loss_of(learner) == "logistic" else kept
