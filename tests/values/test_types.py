"""Everyday values, tensors and quantities arrive as themselves, and compare as what they are."""

import dataclasses
import datetime as dt
import enum
import random
import subprocess
import sys
from collections import deque, namedtuple
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest
from round_trip import arrived, assert_refused_or_usable, first_difference, sent, unlocks

from grader import close
from grader.judge.plain import unpacked
from grader.runtime.wire.peer import Remote
from grader.values.arrays import tidy
from grader.values.behaviour import of_difference
from grader.values.compare import Tolerance, differences, fitted
from grader.values.describe import diagnose
from grader.values.gradients import with_gradients
from grader.values.parts import unfit

Point = namedtuple("Point", "x y", module="__main__")
Flipped = namedtuple("Point", "y x", module="__main__")
Place = namedtuple("Point", "lat lon", module="__main__")
Colour = enum.Enum("Colour", "RED GREEN")
NOON = dt.datetime(2024, 7, 1, 12)
PARIS = NOON.replace(tzinfo=ZoneInfo("Europe/Paris"))
THIRDS = np.arange(1, 50) / 3


@dataclasses.dataclass
class Item:
    name: str
    price: float


@dataclasses.dataclass
class Node:
    after: object = None

    def link(self, other):
        self.after = other


# Each row is (returned, expected), and then any options.
RIGHT = [
    (np.float32(0.1) + np.float32(0.013812), np.float32(0.113812)),
    (THIRDS.astype("f4"), THIRDS),
    (THIRDS, THIRDS.astype("f4")),
    (float(np.float32(1 / 3)), 1 / 3),
    (1 / 3, float(np.float32(1 / 3))),
    (THIRDS, THIRDS.astype("f2")),
    (1010, 1000, {"rtol": 0.05}),
    (950, 1000, {"rtol": 0.05}),
    (1050.0, 1000, {"rtol": 0.05}),
    ([1010, 7], [1000, 7], {"rtol": 0.05}),
    (THIRDS + 0.0099, THIRDS, {"atol": 0.01}),
    (-0.004, 0.005, {"atol": 0.01}),
    ((0.0, 1.0), (-2.7755575615628914e-17, 1.0)),
    ((1e-10, 1e6), (0.0, 1e6)),
    ([0.0, 1.5e11], [1.5e11 * np.cos(np.pi / 2), 1.5e11]),
    (9.81, 9.8149, {"figures": 3}),
    (9.806, 9.8149, {"figures": 3}),
    (1.23e-19, 1.2345e-19, {"figures": 3}),
    (1200, 1234, {"figures": 2}),
    (Fraction(2, 6), Fraction(1, 3)),
    (1 / 3, Fraction(1, 3)),
    ([Fraction(1, 3)], np.array([1 / 3])),
    (Decimal("0.30"), Decimal("0.3")),
    (Decimal(1) / 3 * 3, Decimal(1)),
    (pd.Timestamp(NOON), NOON),
    (np.datetime64("2024-07-01"), NOON.date()),
    (np.array(["2024-07-01T12"], "M8[ns]"), [NOON]),
    (PARIS.astimezone(dt.UTC), PARIS),
    (np.timedelta64(90, "m"), dt.timedelta(hours=1.5)),
    ([np.nan, None], [pd.NA, pd.NaT]),
    (Item("tea", 0.1 + 0.2), Item("tea", 0.3)),
    ((1, 2), Point(1, 2)),
    (Flipped(y=2, x=1), Point(1, 2)),
    (deque([1, 2]), [1, 2]),
    (Colour.RED, Colour.RED),
    ({2.0: 5, 1.0: 4}, {1: 4, 2: 5}),
    ({frozenset({1})}, {frozenset({1})}),
    (" (b) ", "B", {"text": "forgiving"}),
    (["b", "A"], {"a", "B"}, {"text": "forgiving"}),
]
WRONG = [
    (np.float32(0.1139), np.float32(0.113812)),
    (THIRDS.astype("f2"), THIRDS),
    (THIRDS.astype("f4"), THIRDS, {"rtol": 1e-10}),
    (0.500001, 0.5),
    (149998.0, 149998.5),
    (1051, 1000, {"rtol": 0.05}),
    (False, True, {"atol": 2}),
    ((6.02e23, -99999.0), (6.02e23, 0.5)),
    ([6.02e23, -99999.0], [6.02e23, 0.5]),
    ((6.02e23, -99999.0), (6.02e23, 0.0)),
    ({"n": 1e15, "p": 0.9}, {"n": 1e15, "p": 1 / 3}),
    ((3.2e-19, 9.8), (1.6e-19, 9.8)),
    ((0.0, 1000.0), (4.7e-13, 1000.0)),
    (9.82, 9.8149, {"figures": 3}),
    (9.8, 9.8149, {"figures": 3}),
    (Fraction(333333333333, 10**12), Fraction(1, 3)),
    (Decimal.from_float(0.1), Decimal("0.1")),
    (str(NOON), NOON),
    (NOON, PARIS),
    (NOON.date(), NOON),
    (("tea", 0.3), Item("tea", 0.3)),
    (Item("tea", 0.4), Item("tea", 0.3)),
    (Flipped(1, 2), Point(1, 2)),
    (Place(1, 2), Point(1, 2)),
    (Colour.GREEN, Colour.RED),
    (np.ma.array([1.0, 2.0], mask=[0, 1]), [1.0, 2.0]),
    ("m", "M", {"text": "exact"}),
]


def options(row):
    return row[2] if len(row) > 2 else {}


@pytest.mark.parametrize("row", RIGHT)
def test_a_right_value_passes_at_grading_and_in_the_self_check(row):
    assert first_difference(*row[:2], **options(row)) is None
    assert unlocks(*row[:2], **options(row))


@pytest.mark.parametrize("row", WRONG)
def test_a_wrong_value_fails(row):
    assert not close(*row[:2], **options(row))


@pytest.mark.parametrize(
    ("guess", "expected"),
    [(0.0, 1.6e-19), (17.01, 17.0), (10**9 + 1, 10**9), ("a", "b"), ([2, 1], [1, 2]), (None, NOON)],
)
def test_a_wrong_guess_does_not_unlock_the_value(guess, expected):
    assert not unlocks(guess, expected)


def test_a_sum_that_cancels_is_judged_at_its_parts_usual_size():
    results = [(2.0, 1e-9), (3.0, 2e-9), (1e-9, 3e-9)]
    tolerance = fitted(Tolerance(), results, [])
    assert not list(differences((1e-9 + 1e-15, 3e-9), results[2], tolerance))
    assert list(differences((1e-9, 3e-9 + 1e-15), results[2], tolerance))


@pytest.mark.parametrize(
    "value",
    [
        *(Fraction(1, 3), Decimal("1.10"), NOON, PARIS, NOON.date(), NOON.time(), NOON - NOON),
        *(pd.Timestamp(PARIS), pd.Timedelta("1h"), pd.Period("2024Q1"), pd.Interval(0, 1.5)),
        *(np.datetime64("2024-07-01"), pd.NA, pd.NaT, Point(1, 2), Item("tea", 1.0)),
    ],
    ids=repr,
)
def test_a_value_arrives_as_it_was_sent(value):
    assert repr(arrived(value)) == repr(value)


def test_an_object_with_methods_stays_where_it_is_even_in_a_ring():
    ring, numbers = Node(), iter([1, 2])
    ring.link(ring)
    *nodes, after = arrived([Node(np.ones(2)), ring, Node(numbers), np.arange(2)])
    assert all(isinstance(node, Remote) for node in nodes)
    assert after.tolist() == [0, 1] and list(numbers) == [1, 2]


def test_a_type_outside_the_table_is_never_flattened():
    class Labelled:
        def __array__(self, dtype=None, copy=None):
            return np.ones(2)

    assert "<Labelled> is not a type of value" in unfit(unpacked(sent({"a": [Labelled()]})))
    assert not unfit(unpacked(sent([row[1] for row in RIGHT])))


def test_a_check_may_compare_a_list_of_numbers_with_equals():
    result = tidy([1, 2, 3])
    assert result == [1, 2, 3] and result != [1, 2, 4] and result != [1, 2]
    assert not any([result == [1, 2, 4], result == [1, 2], tidy([1]) == [1, 1], tidy([])])
    assert tidy({"a": [[1], [2, 3]]}) == {"a": [[1], [2, 3]]}
    assert (result == [1, 2, 0]).mean() == 2 / 3 and type(result * 2) is np.ndarray


def test_damaged_values_are_refused_or_compared():
    assert_refused_or_usable([row[1] for row in RIGHT[19:]], random.Random(0), tries=500)


def test_tensors_arrive_as_themselves_and_compare_at_their_precision():
    torch = pytest.importorskip("torch")
    x = torch.linspace(-3, 3, 200, requires_grad=True)
    one, other = torch.sigmoid(x), 1 / (1 + torch.exp(-x))
    assert not torch.equal(one, other) and close(other, one) and unlocks(other, one)
    assert close(list(other), one) and close(other.sum().item(), one.sum())
    assert close(other.bfloat16() * 3 / 3, one.bfloat16()) and not close(other * 1.001, one)
    assert of_difference(first_difference(-other, one)) == of_difference(
        first_difference(-one, one)
    )
    one.sum().backward()
    assert arrived(x).requires_grad and torch.equal(arrived(x).grad, x.grad)
    assert arrived([x.bfloat16(), torch.int8])[0].dtype == torch.bfloat16
    with pytest.raises(RuntimeError, match="gradients do not flow back"):
        arrived(other).sum().backward()


def test_gradients_are_compared_where_they_are_asked_for():
    torch = pytest.importorskip("torch")

    def observed(function):
        return with_gradients(function, [torch.tensor([1.0, 2.0], requires_grad=True)])

    expected = observed(lambda x: x.softmax(0))
    assert close(observed(lambda x: x.exp() / x.exp().sum()), expected)
    difference = first_difference(observed(lambda x: x.detach().softmax(0)), expected)
    assert difference.path == "['gradient for argument 1']"


def test_jax_arrays_arrive_as_themselves():
    jax = pytest.importorskip("jax")
    x, key = arrived([jax.numpy.asarray(THIRDS[:2]), jax.random.key(3)])
    assert isinstance(x, jax.Array) and close(x, THIRDS[:2]) and key == jax.random.key(3)
    assert close(with_gradients(lambda x: x @ x, [x])["gradient for argument 1"], 2 * THIRDS[:2])


def test_a_quantity_is_right_in_any_unit_of_its_dimension():
    quantity = pytest.importorskip("pint").Quantity
    speed = quantity(36, "km/h")
    for returned, expected, stated in [
        (quantity(10.0, "m/s"), speed, {}),
        (quantity(10.1, "m/s"), speed, {"atol": 0.5}),
        (quantity(294.1, "K"), quantity(20, "degC"), {"rtol": 0.05}),
        (quantity(1.602e-19, "J"), quantity(1, "eV"), {"figures": 3}),
        ([quantity(1, "km"), quantity(2, "m")], quantity([1000, 2], "m"), {}),
        (np.pi, quantity(180, "degree"), {}),
    ]:
        assert close(returned, expected, **stated) and unlocks(returned, expected, **stated)
    assert not close(quantity(36, "m/s"), speed) and not close(speed, 36)
    assert not close(quantity(0, "J"), quantity(1, "eV"))
    assert diagnose(first_difference(36, speed)) == "The result should be a quantity with a unit."
    assert diagnose(first_difference(quantity(36, "km"), speed)).endswith("wrong dimension.")
    assert repr(arrived(speed)) == repr(speed)
    assert_refused_or_usable(speed, random.Random(0), tries=200)


def test_the_judge_compares_without_the_libraries(tmp_path):
    torch, pint = pytest.importorskip("torch"), pytest.importorskip("pint")
    (tmp_path / "value").write_bytes(
        sent([torch.ones(2), pd.Series([NOON]), pint.Quantity(1, "m")])
    )
    program = """
import sys
from grader import close
from grader.judge.plain import unpacked
value = unpacked(sys.stdin.buffer.read())
assert len(value) == 3 and close(value, value)
assert not {"torch", "pandas", "pint", "polars", "jax", "matplotlib"} & sys.modules.keys()
"""
    with open(tmp_path / "value", "rb") as value:
        subprocess.run([sys.executable, "-c", program], stdin=value, check=True)
