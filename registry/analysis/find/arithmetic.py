"""Exact arithmetic on closed intervals, and a logic of three values. None is "not known" in both."""

import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import NamedTuple

MAX_BITS = 100_000
"""A number that takes more is not computed, and so is not known."""

Truth = bool | None


class Span(NamedTuple):
    lower: Fraction
    upper: Fraction


def add(left: Span, right: Span) -> Span | None:
    return _extremes(operator.add, left, right)


def subtract(left: Span, right: Span) -> Span | None:
    return _extremes(operator.sub, left, right)


def multiply(left: Span, right: Span) -> Span | None:
    return _extremes(operator.mul, left, right)


def divide(left: Span, right: Span) -> Span | None:
    return None if right.lower <= 0 <= right.upper else _extremes(operator.truediv, left, right)


def power(base: Span, exponent: Span) -> Span | None:
    """Known only if the exponent's ends are whole, since other powers are seldom rational."""
    if any(end.denominator != 1 for end in exponent):
        return None
    if max(map(abs, exponent)) * (max(map(_bits, base)) - 1) > MAX_BITS:
        return None
    if base.lower > 0:
        return _extremes(operator.pow, base, exponent)
    if exponent.lower != exponent.upper or (exponent.lower < 0 and base.upper >= 0):
        return None
    return _extremes(operator.pow, [*base, min(base.upper, Fraction(0))], exponent)  # it may turn at 0


def _extremes(
    operation: Callable[[Fraction, Fraction], Fraction], left: Iterable[Fraction], right: Span
) -> Span | None:
    values = [operation(a, b) for a in set(left) for b in set(right)]
    return Span(min(values), max(values)) if max(map(_bits, values)) <= MAX_BITS else None


def _bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def less(left: Span, right: Span) -> Truth:
    return True if left.upper < right.lower else False if left.lower >= right.upper else None


def equal(left: Span, right: Span) -> Truth:
    return negate(some([less(left, right), less(right, left)]))


def negate(truth: Truth) -> Truth:
    return None if truth is None else not truth


def some(truths: Iterable[Truth]) -> Truth:
    """Kleene's `or`.

    >>> some([None, True]), some([None, False]), some([False, False])
    (True, None, False)
    """
    seen = set(truths)
    return True if True in seen else None if None in seen else False


def every(truths: Iterable[Truth]) -> Truth:
    return negate(some(map(negate, truths)))
