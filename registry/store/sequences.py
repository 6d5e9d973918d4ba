"""Stored sequences: those that users add, and every one that is played."""

from collections.abc import Iterable, Mapping
from typing import Literal

from sqlalchemy import Connection, insert, select

from registry.classes import Sequence
from registry.errors import RegistryError
from registry.store import codec
from registry.store.schema import classes, sequences
from registry.store.statements import among

Origin = Literal["added", "chosen", "played"]
"""`run` offers the added ones, and finds one that an adversary chose during play when it is named."""

BUILT_IN = ("domain", "shuffled", "hardest")


def add(connection: Connection, class_id: int, sequence: Sequence, replace: bool = False) -> None:
    """Offer a sequence under its name. One that is replaced stays for the games that were played on it."""
    if sequence.name in BUILT_IN:
        raise RegistryError(
            f"The name {sequence.name!r} is reserved for a built-in sequence. Choose another."
        )
    namesakes = (
        (sequences.c.class_id == class_id)
        & (sequences.c.name == sequence.name)
        & (sequences.c.origin == "added")
        & (sequences.c.hash != sequence.hash)
    )
    if not replace and connection.scalar(select(sequences.c.id).where(namesakes)):
        raise RegistryError(
            f"This class has another sequence named {sequence.name!r}. Choose a new name, or pass --replace."
        )
    connection.execute(sequences.update().where(namesakes).values(origin="played"))
    [sequence_id] = ensure(connection, {(class_id, sequence.hash): (sequence, "added")}).values()
    connection.execute(sequences.update().where(sequences.c.id == sequence_id).values(origin="added"))


def ensure(
    connection: Connection, wanted: Mapping[tuple[int, str], tuple[Sequence, Origin]]
) -> dict[tuple[int, str], int]:
    """The id of each sequence, by its class's id and its hash. Missing ones are stored."""
    stored = select(sequences.c.class_id, sequences.c.hash, sequences.c.id).where(
        among(sequences.c.class_id, {class_id for class_id, _ in wanted}),
        sequences.c.hash.in_({digest for _, digest in wanted}),
    )
    ids = {(row.class_id, row.hash): row.id for row in connection.execute(stored)}
    missing = [
        {"class_id": key[0], "origin": origin, **codec.encode_sequence(sequence)}
        for key, (sequence, origin) in wanted.items()
        if key not in ids
    ]
    if missing:
        connection.execute(insert(sequences), missing)
        ids = {(row.class_id, row.hash): row.id for row in connection.execute(stored)}
    return {key: ids[key] for key in wanted}


def offered(
    connection: Connection, class_ids: Iterable[int], also: Iterable[str] = ()
) -> dict[int, dict[str, Sequence]]:
    """For each class, its added sequences by name, and those chosen during play that are named in `also`."""
    found: dict[int, dict[str, Sequence]] = {class_id: {} for class_id in class_ids}
    named = (sequences.c.origin == "chosen") & sequences.c.name.in_(list(also))
    rows = connection.execute(
        select(sequences, classes.c.features)
        .join(classes)
        .where(among(sequences.c.class_id, found), (sequences.c.origin == "added") | named)
        .order_by(sequences.c.id)
    )
    for row in rows:
        found[row.class_id][row.name] = codec.decode_sequence(row, row.features)
    return found


def load(connection: Connection, sequence_ids: Iterable[int]) -> dict[int, Sequence]:
    rows = connection.execute(
        select(sequences, classes.c.features).join(classes).where(among(sequences.c.id, sequence_ids))
    )
    return {row.id: codec.decode_sequence(row, row.features) for row in rows}
