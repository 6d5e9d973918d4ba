"""Classes, sequences and transcripts as column values: JSON and compressed arrays, never pickles."""

import json
import math
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from registry.classes import AnyClass, ConceptClass, LinearClass, Sequence
from registry.classes.arrays import code_type
from registry.classes.limits import check_cells, check_rounds
from registry.errors import RegistryError
from registry.games import Transcript
from registry.hashing import canonical

_TRANSCRIPT_BYTES_A_ROUND = 1024
_to_json = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False).encode


class Damaged(RegistryError):
    """A stored value does not decode to what its row declares."""


def encode_class(concepts: AnyClass) -> dict[str, Any]:
    row = {
        "hash": concepts.hash,
        "kind": concepts.kind,
        "loss": concepts.loss,
        "instances": len(concepts.instances),
    }
    if isinstance(concepts, LinearClass):
        sizes = {"concepts": None, "labels": None, "features": concepts.dimension}
        return {**row, **sizes, "header": "{}", "cells": _deflate(concepts.points)}
    sizes = {"concepts": len(concepts), "labels": len(concepts.labels), "features": None}
    header = canonical({"instances": concepts.instances, "labels": concepts.labels})
    return {**row, **sizes, "header": header, "cells": _deflate(concepts.table)}


def encode_part_names(concepts: AnyClass) -> str | None:
    names = concepts.features if isinstance(concepts, LinearClass) else concepts.names
    return None if names is None else canonical(names)


def decode_class(row: Any, part_names: str | None = None) -> AnyClass:
    """From a row of `classes`."""
    names = None if part_names is None else json.loads(part_names)
    if row.kind == LinearClass.kind:
        return LinearClass(_array(row.cells, np.float64, (row.instances, row.features)), row.loss, names)
    header = json.loads(row.header)
    codes = _array(row.cells, code_type(row.labels), (row.concepts, row.instances))
    if codes.min() < 0 or codes.max() >= len(header["labels"]):
        raise Damaged("A stored class has a cell that is none of its labels.")
    return ConceptClass.from_codes(codes, header["labels"], header["instances"], names)


def encode_sequence(sequence: Sequence) -> dict[str, Any]:
    return {
        "hash": sequence.hash,
        "name": sequence.name,
        "length": len(sequence),
        "outside_labels": canonical(sequence.outside_labels),
        "instances": _deflate(sequence.instances),
        "labels": None if sequence.labels is None else _deflate(sequence.labels),
    }


def decode_sequence(row: Any, features: int | None) -> Sequence:
    """From a row of `sequences`. `features` is that of its class: None for a finite one."""
    check_rounds(row.length)
    kind, shape = (np.int32, (row.length,)) if features is None else (np.float64, (row.length, features))
    labels = None if row.labels is None else _array(row.labels, kind, (row.length,))
    return Sequence(
        row.name, _array(row.instances, kind, shape), labels, tuple(json.loads(row.outside_labels))
    )


def encode_transcript(transcript: Transcript) -> bytes:
    text = _to_json(transcript).encode()
    # Setting up zlib's full window costs more than a short game does.
    window = min(15, max(9, len(text).bit_length()))
    packer = zlib.compressobj(1, zlib.DEFLATED, window, window - 7)
    return packer.compress(text) + packer.flush()


def decode_transcript(blob: bytes, horizon: int) -> Transcript:
    check_rounds(horizon)
    try:
        transcript = Transcript(*json.loads(_inflate(blob, _TRANSCRIPT_BYTES_A_ROUND * (horizon + 1024))))
        whole = all(isinstance(column, list) and len(column) == horizon for column in transcript)
    except (TypeError, ValueError, RecursionError):
        whole = False
    if not whole:
        raise Damaged(f"A stored transcript does not hold {horizon} rounds.")
    return transcript


def _deflate(array: NDArray[Any]) -> bytes:
    return zlib.compress(array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes(), 1)


def _array(blob: bytes, kind: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    if min(shape) < 1:
        raise Damaged("A stored table has no cells.")
    check_cells(shape[0], math.prod(shape[1:]))
    little_endian = np.dtype(kind).newbyteorder("<")
    size = math.prod(shape) * little_endian.itemsize
    if len(raw := _inflate(blob, size)) != size:
        raise Damaged("A stored table is shorter than its row declares.")
    return np.frombuffer(raw, little_endian).reshape(shape)


def _inflate(blob: bytes, limit: int) -> bytes:
    unpacker = zlib.decompressobj()
    try:
        raw = unpacker.decompress(blob, limit + 1)
    except (TypeError, zlib.error) as error:
        raise Damaged("A stored value is damaged.") from error
    if len(raw) > limit or not unpacker.eof:
        raise Damaged("A stored value is cut short, or larger than its row declares.")
    return raw
