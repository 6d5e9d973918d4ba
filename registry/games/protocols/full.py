from registry.games.protocols import PROTOCOLS, Protocol


@PROTOCOLS.add
class Full(Protocol):
    """The rounds come in the sequence's order, and the learner hears each true label."""

    name = "full"
