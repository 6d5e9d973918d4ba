from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from registry.analysis.find.arithmetic import Span
from registry.analysis.find.condition import Condition
from registry.errors import RegistryError

NAMES = ["branching", "littlestone"]


def decide(text, *ends):
    spans = [pair and Span(*map(Fraction, pair)) for pair in ends]
    return Condition(text, NAMES).decide(dict(zip(NAMES, spans, strict=False)))


@pytest.mark.parametrize(
    ("text", "branching", "littlestone", "truth"),
    [
        ("branching < littlestone / 2", (2, 2), (5, 5), True),
        ("branching < littlestone / 2", (2, 2), (4, 4), False),
        ("branching < littlestone", (1, 2), (3, 9), True),
        ("branching < littlestone", (1, 3), (3, 9), None),
        ("branching <= littlestone", (1, 3), (3, 9), True),
        ("not branching < littlestone", (1, 3), (3, 9), None),
        ("branching == littlestone", (2, 3), (2, 3), None),
        ("branching != littlestone", (1, 2), (3, 4), True),
        ("branching > 0 or littlestone > 0", (1, 2), None, True),
        ("branching > 5 and littlestone > 0", (1, 2), None, False),
        ("not littlestone < 0", (1, 2), None, None),
        ("0 * littlestone == 0", (1, 2), None, None),
        ("1 < branching < littlestone", (2, 2), (2, 2), False),
        ("branching * 0.1 == 0.3", (3, 3), None, True),
        ("branching < 1.00000000000000000000001", (1, 1), None, True),
        ("branching < 1e400", (1, 1), None, True),
        ("littlestone / branching > 1", (0, 0), (1, 1), None),
        ("not littlestone / branching > 1", (0, 2), (1, 1), None),
        ("2 ** branching <= littlestone", (2, 3), (8, 8), True),
        ("(branching - 2) ** 2 >= 1", (1, 3), None, None),
        ("2 ** branching > 1", ("1/2", "1/2"), None, None),
        ("9 ** 9 ** branching > 1", (9, 9), None, None),
        ("  B = 2\n AND L <> 2", (2, 2), (3, 3), True),
    ],
)
def test_a_verdict(text, branching, littlestone, truth):
    assert decide(text, branching, littlestone) is truth


def joined(parts, signs):
    return st.builds("({} {} {})".format, parts, st.sampled_from(signs.split()), parts)


numbers = st.recursive(
    st.sampled_from(["branching", "littlestone", "(-branching)", "(littlestone - 2)", "1", "3"]),
    lambda parts: joined(parts, "+ - * /") | st.builds("({} ** {})".format, parts, st.integers(-2, 3)),
    max_leaves=4,
)
conditions = st.recursive(
    joined(numbers, "< <= == != >= >"),
    lambda parts: joined(parts, "and or") | parts.map("(not {})".format),
    max_leaves=3,
)
intervals = st.lists(st.integers(0, 4), min_size=2, max_size=2).map(sorted)


@settings(max_examples=300)
@given(conditions, intervals, intervals)
def test_a_verdict_holds_at_every_point_and_exact_values_always_get_one(text, first, second):
    in_python = text.replace("1", "Fraction(1)").replace("3", "Fraction(3)")
    try:
        verdict = decide(text, first, second)
    except RegistryError as error:
        assert "zero" in str(error) or "undefined" in str(error)  # noqa: PT017
        return
    for b in range(2 * first[0], 2 * first[1] + 1):
        for l in range(2 * second[0], 2 * second[1] + 1):  # noqa: E741
            point = {"branching": Fraction(b, 2), "littlestone": Fraction(l, 2)}
            try:
                truth = eval(in_python, {"Fraction": Fraction, **point})
            except ZeroDivisionError:
                continue
            assert verdict in (None, truth)
            assert decide(text, *[(value, value) for value in point.values()]) is truth


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "text of 1 to"),
        ("branching <", "Cannot read"),
        ("branching < 2\0", "Cannot read"),
        ("branching < '\ud800'", "Cannot read"),
        ("branching", "not a comparison"),
        ("branching is 2", "not a comparison"),
        ("branching < 2 and 3", "not a comparison"),
        ("branchng < 2", "Did you mean 'branching'"),
        ("print(1) < 2", "not a number"),
        ("branching.real < 2", "not a number"),
        ("(branching < 2) + 1 < 2", "not a number"),
        ("branching < '2'", "not a number"),
        ("branching < ...", "not a number"),
        ("branching < 2j", "not a number"),
        ("branching // 2 < 2", "not a number"),
        ("branching < 1e999999999", "ordinary size"),
        ("branching < 9 ** 9 ** 9", "too large"),
        ("branching < 2 ^ 3", r"\*\*"),
        ("branching < littlestone ** 0.5", "whole exponent"),
        ("branching / (1 - 1) < 2", "divides by zero"),
        ("branching < 2 # and littlestone < 2", "#"),
        ("(" * 500 + "branching < 2" + ")" * 500, "Cannot read"),
        ("-" * 1900 + "branching < 2", "nested|Cannot read"),
        ("not " * 200 + "branching < 2", "nested"),
        ("1" * 5000 + " < branching", "text of 1 to"),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_a_bad_condition_is_refused_with_its_cause(text, message):
    with pytest.raises(RegistryError, match=message):
        Condition(text, NAMES)
