"""A class, and a game, in the names that its user gave."""

from typing import Any

import numpy as np
import pandas as pd

from registry.classes import AnyClass, LinearClass
from registry.games.losses import LOSSES
from registry.store.games import StoredGame


def class_table(concepts: AnyClass, rows: int | None = None, columns: int | None = None) -> pd.DataFrame:
    """The first rows and columns: concepts by instances, or for a linear class points by features."""
    if isinstance(concepts, LinearClass):
        return pd.DataFrame(concepts.points[:rows, :columns], columns=list(concepts.features[:columns]))
    cells = np.array(concepts.labels, dtype=object)[concepts.table[:rows, :columns]]
    names = None if concepts.names is None else list(concepts.names[:rows])
    return pd.DataFrame(cells, index=names, columns=list(concepts.instances[:columns]))


def rounds_table(game: StoredGame) -> pd.DataFrame:
    """A row a round. `prediction` is the drawn label, and `loss` the expected one."""
    concepts, transcript = game.concepts, game.transcript
    if isinstance(concepts, LinearClass):
        loss = LOSSES[concepts.loss](concepts)
        instances, labels = game.sequence.instances.tolist(), transcript.labels
        predictions = [loss.show_prediction(played) for played in transcript.predictions]
    else:
        texts = (*concepts.labels, *game.sequence.outside_labels)

        def text(code: Any) -> Any:
            if isinstance(code, list):
                return [text(one) for one in code]
            return texts[code] if code < len(texts) else f"(outside label {code})"

        instances = [concepts.instances[code] for code in game.sequence.rounds]
        labels, predictions = text(transcript.labels), text(transcript.predictions)
    return pd.DataFrame(
        {
            "round": range(1, len(labels) + 1),
            "instance": instances,
            "prediction": predictions,
            "label": labels,
            "loss": transcript.losses,
            "total_loss": np.cumsum(transcript.losses),
        }
    )
