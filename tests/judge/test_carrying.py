"""A problem can build on another, and one mistake costs once."""

import pytest
from judge.judging import BLANK, Judge, judging, problem, told
from support import write_files

from grader.courses.protocol import Depth

SQUARE = "def square(n):\n    return {}"
TOTAL = "def total(xs):\n    return {}"
RIGHT_TOTAL = TOTAL.format("sum(square(x) for x in xs)")
LISTS = """
@problem.cases("{}", count=8)
def some(rng, size):
    "Works."
    return [rng.integers(3, 9, {}).tolist()]
"""
PROBLEMS = {
    "a.1": problem("problem.number('g')", "g = -9.81", "g = ..."),
    "a.2": problem(
        "problem.needs('a.1')\nproblem.number('weight')",
        "weight = mass * g",
        "weight = ...",
        given="mass = 2.5",
    ),
    "a.3": problem(
        "problem.needs('a.2')\nproblem.snippet('assert abs(work + 98.1) < 1e-6')",
        "work = 4 * weight",
    ),
    "b.1": problem(
        LISTS.format("square", "None").replace(".tolist()", ""),
        SQUARE.format("n * n"),
        "def square(n)" + BLANK,
    ),
    "b.2": problem(
        "problem.needs('b.1')" + LISTS.format("total", "size"), RIGHT_TOTAL, "def total(xs)" + BLANK
    ),
    "b.3": problem("problem.needs('b.2')\nproblem.snippet('result')", "result = total([3, 4]) + 1"),
    "c.1": problem("problem.snippet('xs')", "xs = sorted(xs)", given="xs = np.loadtxt('n.txt')"),
    "c.2": problem("problem.needs('c.1')\nproblem.snippet('xs')", "xs = xs[1:]"),
    "d.1": problem("problem.needs('a.1')\nproblem.snippet('h')", "h = g / 7"),
    "data": {"n.txt": "3 1 2"},
}


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    yield from judging(tmp_path_factory, PROBLEMS)


def answered(judge, name, *answers, **options):
    cells = (c for n, code in enumerate(answers, 1) for c in (code, f'grader.check("{name}.{n}")'))
    results = judge.results(name, *cells, **options)
    assert not any(result.fault for result in results.values()), results
    return list(results.values())


@pytest.mark.parametrize(
    ("name", "answers", "scores"),
    [
        ("a", ["g = -9.81", "weight = mass * g", "work = weight * 4"], [1, 1, 1]),
        ("a", ["g = 9.81", "weight = mass * g", "work = weight * 4"], [0, 1, 1]),
        ("a", ["g = 9.81", "weight = 24.525", "work = 98.1"], [0, 1, 1]),
        ("a", ["g = 9.81", "weight = mass + g", "work = weight * 4"], [0, 0, 1]),
        ("a", ["g = 9.81", "weight = -24.525", "work = weight * 3"], [0, 1, 0]),
        ("a", ["g = '981/100'", "weight = 24.525", "work = 98.1"], [0, 1, 1]),
        ("a", ["g = 0", "weight = 0", "work = 0"], [0, 0, 0]),
        ("a", ["g = ...", "weight = 1", "work = 5"], [0, 0, 0]),
        ("b", [SQUARE.format("2 * n"), RIGHT_TOTAL, "result = 1 + total([3, 4])"], [0, 1, 1]),
        ("b", [SQUARE.format("0"), TOTAL.format("square(1)"), "result = 7"], [0, 0, 0]),
        ("b", ["def square(n)" + BLANK, RIGHT_TOTAL, "result = 26"], [0, 1, 1]),
        ("c", ["xs = sorted(xs)[::-1]", "xs = xs[1:]"], [0, 1]),
        ("c", ["xs = sorted(xs)[::-1]", "xs = xs[:-1]"], [0, 0]),
    ],
)
def test_a_right_method_on_a_wrong_earlier_answer_earns_its_points(judge, name, answers, scores):
    assert [result.score for result in answered(judge, name, *answers)] == scores


def test_feedback_says_that_the_error_was_carried(judge):
    _, second, _ = answered(judge, "a", "g = 9.81", "weight = mass * g", "work = 0")
    assert second.status == "passed" and "given your own" in told(second)


def test_a_problem_that_is_graded_alone_still_carries(judge):
    (only,) = answered(judge, "a", "g = 9.81", "weight = mass * g", parts=["a.2"])
    assert only.score == 1
    assert judge.result("a.2", "g = 9.81", "weight = mass * g").score == 1


def test_where_any_method_would_give_the_same_the_instructor_decides(judge):
    _, second, _ = answered(judge, "a", "g = 0", "weight = mass * g", "work = 1")
    assert second.status == "needs-review"


def test_the_self_check_does_not_call_a_carried_answer_wrong(judge):
    _, second, _ = answered(judge, "a", "g = 9.81", "weight = mass * g", "work = 0", practice=True)
    assert second.status == "needs-review" and "builds on" in told(second)


def test_validation_accepts_needs_that_the_notebook_meets(judge):
    found = dict(judge.course.validate(["a.2", "d"], Depth(seeds=1), jobs=1))
    assert not found["a.2"] and "does not come before" in found["d.1"][0].text


@pytest.mark.parametrize(("needed", "said"), [("x.1", "needs itself"), ("x.9", "no problem x.9")])
def test_a_need_that_cannot_be_met_is_the_author_s_fault(tmp_path, needed, said):
    files = problem(f"problem.needs('{needed}')\nproblem.snippet('x')", "x = 1")
    judge = Judge(write_files(tmp_path, {}), {"x.1": files})
    assert said in judge.fault("x.1")
    judge.close()
