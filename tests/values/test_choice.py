"""Multiple choice reads an answer however it is typed, and the self-check does not judge it."""

import pytest
from round_trip import sent

from grader import Problem
from grader.judge.checks.base import Observed, SolutionFails


def check_for(solution, options="ABCD"):
    problem = Problem("Choice")
    problem.choice("answer", options)
    return problem.checks[0].expecting(Observed((sent(solution),)))


def status(check, answer):
    return check.assess(Observed((sent(answer),))).status


@pytest.mark.parametrize("answer", ["AC", "c a", "(a), (c)", "A and C.", ["C", "a)"], {"A", "C"}])
def test_the_right_options_pass_in_any_spelling(answer):
    assert status(check_for({"A", "C"}), answer) == "passed"


@pytest.mark.parametrize("answer", ["A", "ABC", "ABCD", "A or C", "ACE", "", [], 1, ["A", None]])
def test_too_few_or_too_many_options_fail(answer):
    assert status(check_for({"A", "C"}), answer) == "failed"


def test_options_may_be_numbers_or_words():
    assert status(check_for(2, range(1, 5)), "2") == status(check_for("2", "123"), 2.0) == "passed"
    skew = check_for("left and right", ["left", "right", "left and right"])
    assert [status(skew, text) for text in ("Left and right", "left")] == ["passed", "failed"]
    with pytest.raises(SolutionFails, match="the options are A, B, C, D"):
        check_for("E")


def test_the_self_check_only_says_whether_the_answer_can_be_read():
    graded = check_for("B")
    practice = graded.for_practice(graded)
    assert [status(practice, each) for each in "BCE"] == ["needs-review", "needs-review", "failed"]
    assert practice.undecidable and not graded.undecidable
