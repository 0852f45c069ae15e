"""Comparison decides every grade, so each of its rules is a row here."""

import math

import numpy as np
import pytest

from grader import close
from grader.values.behaviour import of_value
from grader.values.compare import Tolerance, differences
from grader.values.describe import diagnose, show

nan, inf = math.nan, math.inf

# Each row is (returned, expected), and then any tolerance.
RIGHT = [
    (0.1 + 0.2, 0.3),
    (1e300 * (1 + 5e-9), 1e300),
    (1e-300 * (1 + 5e-9), 1e-300),
    (1e-13, 0.0),
    (-0.0, 0.0),
    (nan, nan),
    ([inf, -inf], [inf, -inf]),
    (3, 3.0),
    (3.0000000001, 3),
    (np.int8(3), 3),
    (10**40, 10**40),
    (1, True),
    (np.True_, True),
    (1 + 1e-12j, 1.0),
    (1j * (1 + 1e-10), 1j),
    (np.array(2.5), 2.5),
    ((1.0, 2.0), np.array([1.0, 2.0])),
    (np.eye(2), [[1, 0], [0, 1]]),
    (np.array([1, 2]), (1, 2.0)),
    ([1e-13, 1.0], [0.0, 1.0]),
    ([], ()),
    (np.zeros(0), []),
    ([[1], [2, 3]], ((1,), (2, 3))),
    ([np.ones(2), "a", None], ([1.0, 1.0], "a", None)),
    ({"b": 2.0, "a": [1]}, {"a": (1,), "b": 2}),
    ([3, 1, 2], {1, 2, 3}),
    (np.array([2, 1]), {1, 2}),
    ([[3, 4], [1, 2]], {(1, 2), (3, 4)}),
    ({0.1 + 0.2}, {0.3}),
    ({1, "a"}, {"a", 1}),
    (b"a", b"a"),
    (None, None),
    (1.04, 1.0, {"rtol": 0.05}),
    (0.009, 0.0, {"atol": 0.01}),
    (3.009, 3, {"atol": 0.01}),
    (1.059, 1.0, {"rtol": 0.05, "atol": 0.01}),
]
WRONG = [
    (1 + 2e-8, 1.0),
    (2e-300, 1e-300),
    (1e-11, 0.0),
    (nan, 1.0),
    (1.0, nan),
    (inf, 1e308),
    (1e308, inf),
    (-inf, inf),
    (3.00000001, 3),
    (10**9 + 1, 10**9),
    (10**9 + 1.0, 10**9),
    (10**40 + 1, 10**40),
    ([10**18 + 1], [10**18]),
    ((10**9 + 1, 0.5), (10**9, 0.5)),
    (2, True),
    (1 + 1e-6j, 1.0),
    ("3", 3),
    (3, "3"),
    (None, 0),
    (0, None),
    ([1.0], 1.0),
    (1.0, [1.0]),
    (np.ones((2, 1)), np.ones(2)),
    (np.ones(1), np.ones(2)),
    (np.zeros((0, 2)), np.zeros((0, 3))),
    ([[1, 2], [3]], [[1, 2], [3, 4]]),
    ([2, 1], [1, 2]),
    ("ab", ["a", "b"]),
    ({1, 2}, [1, 2]),
    ([1, 1, 2], {1, 2}),
    ([1, 1], {1, 2}),
    ({"a": 1}, {"a": 1, "b": 2}),
    ({"a": 1, "b": 2}, {"a": 1}),
    ([("a", 1)], {"a": 1}),
    ("A", "a"),
    ("a", b"a"),
    (1.06, 1.0, {"rtol": 0.05}),
    (1.0, 1.052, {"rtol": 0.049}),
    (1e-30, 0.0, {"atol": 0}),
    ([0.0, 1.0], [1e-30, 1.0], {"atol": 0}),
]


def agree(returned, expected, tolerance=None):
    return close(returned, expected, **(tolerance or {}))


@pytest.mark.parametrize("row", RIGHT)
def test_a_right_value_is_accepted(row):
    assert agree(*row)


@pytest.mark.parametrize("row", WRONG)
def test_a_wrong_value_is_refused(row):
    assert not agree(*row)


def test_an_object_that_claims_to_equal_everything_equals_nothing():
    class Agreeable:
        def __eq__(self, other):
            return True

    assert not any(close(Agreeable(), value) for value in (1, 1.0, "a", None, [1], {1}, {1: 2}))


@pytest.mark.parametrize(
    ("returned", "expected", "sentence"),
    [
        (None, 1.0, "The result is None. Is a `return` missing?"),
        ([1.0], 1.0, "The result has shape (1,), but should be a single number."),
        ([1.0], [1.0, 2.0], "The result has length 1, but should have length 2."),
        ([-1.0, 2.0], [1.0, -2.0], "The result has the wrong sign."),
        ([3.0, 6.0], [1.0, 2.0], "The result is 3 times what is expected."),
        ([2.0, 4.0], [1.0, 3.0], "The result is off by 1 everywhere."),
        ([[1, 3], [2, 4]], [[1, 2], [3, 4]], "The result is the transpose of what is expected."),
        ([1, 2, 9], [1, 2, 3], "The result is furthest off at [2]: 9 in place of 3."),
        (1.0000001, 1.0, "The result is 1.0000001 in place of 1."),
        ({"a": ("b", 2.0)}, {"a": ("b", 1.0)}, "Item ['a'][1] is 2 in place of 1."),
        (["a"], ["a", "b"], "The result should have 2 items, but has 1."),
    ],
)
def test_a_difference_is_put_into_words(returned, expected, sentence):
    assert diagnose(next(differences(returned, expected, Tolerance()))) == sentence


def test_a_secret_value_is_not_given_away():
    difference = next(differences([3.0, 6.0], [1.0, 2.0], Tolerance()))
    assert diagnose(difference, secret=True) == ""


def test_a_long_value_is_shown_short():
    assert (
        show([np.eye(2), {"a": (0.1 + 0.2, None)}]) == "[[[1., 0.], [0., 1.]], {'a': (0.3, None)}]"
    )
    assert len(show([list(range(10**4)), "a" * 10**4, np.ones(10**4), 10**10**4])) < 600
    assert show({(10**10**4,)}) == "{(<integer of 33220 bits>,)}" and of_value({10**10**4: 1})


def test_values_that_differ_only_by_rounding_have_one_digest():
    assert of_value({"a": [0.3, 1]}) == of_value({"a": np.array([0.1 + 0.2, 1.0])})
    assert of_value({"a": [0.3, 1]}) != of_value({"a": [0.3001, 1]})
