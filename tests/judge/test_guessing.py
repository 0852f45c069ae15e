"""A self-check must not give an answer away to a loop over the likely ones."""

import numpy as np
import pytest
from judge.judging import problem
from support import make_course, write_files

from grader.courses import open_course
from grader.courses.protocol import Depth
from grader.judge.guessing import is_guessable


@pytest.mark.parametrize(
    "value", [True, 42, -7.0, 0.25, 1 / 3, 9.8, "B", "Yes", {0, 3, 4, 5, 7}, {"A", "C"}, [1, 0, 2]]
)
def test_a_simple_value_is_guessable(value):
    assert is_guessable(value)


@pytest.mark.parametrize(
    "value", [4096, 9.81, 2**0.5, "entropy", {17, 230, 1024}, [31, 4, 59], np.eye(5), {"a": 1.2345}]
)
def test_another_is_not(value):
    assert not is_guessable(value)


def test_validation_fails_a_guessable_self_check_and_a_ban_that_cannot_apply(tmp_path):
    root = make_course(tmp_path, [])
    problems = {
        "a.1": problem("problem.value('x')", "x = {1, 2, 5}", "x = ..."),
        "a.2": problem("problem.value('y', practice=False)", "y = {1, 2, 6}", "y = ..."),
        "a.3": problem(
            "problem.number('z')\nproblem.ban('z', 'math.sqr')", "z = 2**0.5", "z = ..."
        ),
    }
    for name, files in problems.items():
        write_files(root / "problems" / name, files)
    found = dict(open_course(root).validate(["a"], Depth(seeds=1, mutation=False), jobs=1))
    said = {name: " ".join(finding.text for finding in each) for name, each in found.items()}
    assert "few thousand" in said["a.1"] and not said["a.2"] and "math.sqr" in said["a.3"]
