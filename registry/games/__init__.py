"""What a game is: its players' interfaces, its match, its referee, and the bounds it is checked against."""

from registry.games.bounds import Bound, Check
from registry.games.match import Contest, Entrant, Match
from registry.games.outcome import Outcome, Record, Score, Transcript
from registry.games.players import TIE, Adversary, Arena, Learner, Player, Rules
from registry.games.referee import play

__all__ = [
    "TIE",
    "Adversary",
    "Arena",
    "Bound",
    "Check",
    "Contest",
    "Entrant",
    "Learner",
    "Match",
    "Outcome",
    "Player",
    "Record",
    "Rules",
    "Score",
    "Transcript",
    "play",
]
