from registry.adversaries import ADVERSARIES
from registry.adversaries.random_concept import RandomConcept


@ADVERSARIES.add
class FixedConcept(RandomConcept):
    """Labels by one concept, drawn uniformly before the game, in every protocol but the usual one."""

    name = "fixed-concept"
    protocols = ("bandit", "list", "best-order", "self-directed")
