"""What the sequential Monte Carlo learners share."""

import numpy as np
from numpy.typing import NDArray

from registry.classes.arrays import Floats
from registry.errors import TooLarge
from registry.learners.linear.links import normalised

MAX_NUMBERS = 40_000_000


def check_memory(name: str, numbers: float, parameter: str) -> None:
    if numbers > MAX_NUMBERS:
        raise TooLarge(f"{name} would hold {numbers:,.0f} numbers at once. Give it fewer {parameter}.")


def effective_share(log_weights: Floats) -> float:
    """The effective sample size, as a share of the particles."""
    return float(1 / np.square(normalised(log_weights)).sum() / len(log_weights))


def resample(log_weights: Floats, rng: np.random.Generator) -> NDArray[np.intp]:
    """Systematic resampling: the particles at evenly spaced quantiles of the weights."""
    size = len(log_weights)
    return np.searchsorted(np.cumsum(normalised(log_weights))[:-1], (rng.random() + np.arange(size)) / size)
