"""The sizes that are refused before memory is spent on them."""

from decimal import Decimal

from registry.errors import TooLarge

MAX_CELLS = 250_000_000
MAX_ROUNDS = 1_000_000


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise TooLarge(
            f"A table of {_size(rows)} x {_size(columns)} passes the limit of {MAX_CELLS:,} cells."
        )


def power_of_rows(base: int, exponent: int) -> int:
    """`base ** exponent` as a number of rows, refused without being computed when it is absurd."""
    if base > 1 and (exponent > 64 or base > MAX_CELLS):
        rows = f"{_size(base)}^{_size(exponent)}"
        raise TooLarge(f"A table of {rows} rows passes the limit of {MAX_CELLS:,} cells.")
    return int(base**exponent)


def check_rounds(rounds: int) -> None:
    if rounds > MAX_ROUNDS:
        raise TooLarge(f"A sequence of {_size(rounds)} rounds passes the limit of {MAX_ROUNDS:,}.")


def _size(number: int) -> str:
    return f"{number:,}" if number < 10**20 else f"{Decimal(number):.1e}"
