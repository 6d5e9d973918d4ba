"""The sizes that are refused before memory is spent on them."""

from registry.errors import TooLarge

MAX_CELLS = 250_000_000
MAX_ROUNDS = 1_000_000


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise TooLarge(f"A table of {rows:,} x {columns:,} passes the limit of {MAX_CELLS:,} cells.")


def check_rounds(rounds: int) -> None:
    if rounds > MAX_ROUNDS:
        raise TooLarge(f"A sequence of {rounds:,} rounds passes the limit of {MAX_ROUNDS:,}.")
