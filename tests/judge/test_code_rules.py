"""Bans and demands on an answer's code."""

import pytest
from judge.judging import judging, problem, told

from grader.judge import practice
from grader.judge.checks.base import NotebookCode
from grader.judge.usage import AnswerCode

HIT, DOUBT, CLEAN = True, False, None
OWN_CLASS = "class Total:\n    def sum(self): return 1\n"


def f(*lines):
    return "def f(xs):\n" + "".join(f"    {line}\n" for line in lines)


@pytest.mark.parametrize(
    ("pattern", "cells", "verdict"),
    [
        ("builtins.sorted", [f("return sorted(xs)")], HIT),
        ("builtins.sorted", [f("return g(xs)"), "def g(xs):\n    return sorted(xs)"], HIT),
        ("builtins.sorted", ["s = sorted", f("return s(xs)")], HIT),
        ("builtins.sorted", ["import builtins as b", f("return b.sorted(xs)")], HIT),
        ("builtins.sorted", ["f = sorted"], HIT),
        ("builtins.sorted", [f("sorted = []", "return sorted")], CLEAN),
        ("builtins.sorted", ["def sorted(xs): pass", f("return sorted(xs)")], CLEAN),
        ("builtins.sorted", [f("'Not sorted().'", "return xs") + "print(sorted([1]))"], CLEAN),
        ("builtins.sorted", [f("return sorted(xs)"), f("return xs")], CLEAN),
        ("builtins.sorted", [f("assert xs == sorted(xs)")], DOUBT),
        ("builtins.sorted", [f("return eval('sorted')(xs)")], DOUBT),
        ("builtins.sorted", [f("return vars(__builtins__)['sorted'](xs)")], DOUBT),
        ("builtins.sum", [f("return xs['sum'], getattr(xs, 'summary')")], CLEAN),
        ("for", [f("return eval('[x for x in xs]')")], DOUBT),
        ("builtins.list", [f("return isinstance(xs, list)")], CLEAN),
        ("builtins.sum", ["import numpy as np", f("return np.sum(xs)")], CLEAN),
        ("numpy.sum", [f("return xs.sum()")], HIT),
        ("numpy.sum", [f("import numpy as n", "return n.sum(xs)")], HIT),
        ("numpy.sum", ["from numpy import *", f("return sum(xs)")], HIT),
        ("numpy.sum", ["import numpy as np", f("return np.array(xs.sum)")], CLEAN),
        ("numpy.sum", [OWN_CLASS + f("t = Total()", "return t.sum()")], CLEAN),
        ("numpy.sum", [OWN_CLASS + f("Total()", "return xs.sum()")], DOUBT),
        ("numpy.sort", [f("xs.sort()")], DOUBT),
        (".sort", [f("xs.sort()")], HIT),
        (".sort", ["import numpy as np", f("return np.sort(xs)")], CLEAN),
        ("scipy.special.expit", ["from scipy.special import expit as f"], HIT),
        ("scipy", ["from scipy import stats", f("return stats.mode(xs)")], HIT),
        ("for", [f("return [x for x in xs]")], HIT),
        ("for", [f("return xs") + "for n in range(3):\n    print(f(n))"], CLEAN),
        ("for", ["f = []", "for x in range(3):\n    f.append(x)"], HIT),
        ("for", ["t = 0\nfor x in [1]:\n    t += x\nf = t / 2"], HIT),
        ("**", [f("xs **= 2")], HIT),
        ("recursion", [f("return f(xs[1:])")], HIT),
        ("recursion", [f("def go(n): return go(n - 1)", "return go(1)")], HIT),
        ("recursion", [f("return g(xs)"), "g = lambda xs: f(xs)"], HIT),
        ("recursion", [f("f = 1", "return f")], CLEAN),
        ("=helper", ["def helper(): pass", f("return helper()")], HIT),
    ],
)
def test_what_counts_as_a_use(pattern, cells, verdict):
    sources = dict(enumerate(cells, 1))
    last = max(
        n for n, text in sources.items() if any(s in text for s in ("def f(", "f =", "as f"))
    )
    uses = AnswerCode("f", NotebookCode(sources, {"f": last}), (), ()).uses(pattern)
    assert max((use.is_certain for use in uses), default=None) is verdict


def ruled(rule, solution=None, **files):
    solution = solution or f("return xs[0] + f(xs[1:]) if xs else 0")
    return problem(f"problem.snippet('f([1, 2, 4])')\nproblem.{rule}", solution, f("pass"), **files)


PROBLEMS = {
    "banned": ruled("ban('f', 'sum', 'np.sum', 'for', 'while', 'list.sort')"),
    "given": ruled(
        "ban('f', 'sum')", f("return add(xs)"), given="def add(xs):\n    return sum(xs)"
    ),
    "recursive": ruled("require('f', 'recursion')"),
    "misspelt": ruled("ban('f', 'sortd')"),
    "misspelt_method": ruled("ban('f', 'list.srot')"),
    "misspelt_in_library": ruled("ban('f', 'numpy.summ', 'nmupy.sum', 'numpy.linalg.norm')"),
    "own_goal": ruled("ban('f', 'recursion')"),
}


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    yield from judging(tmp_path_factory, PROBLEMS)


@pytest.mark.parametrize(
    ("name", "answer", "status", "score"),
    [
        ("banned", f("return sum(xs)"), "failed", 0),
        ("banned", f("return np.array(xs).sum()"), "failed", 0),
        ("banned", f("return np.ones(len(xs)) @ xs"), "passed", 1),
        ("banned", f("print(sum(xs))", "return np.ones(len(xs)) @ xs"), "needs-review", 1),
        ("given", f("return add(xs)"), "passed", 1),
        ("recursive", f("return sum(xs)"), "failed", 0),
        ("recursive", f("return xs[-1] + f(xs[:-1]) if xs else 0"), "passed", 1),
    ],
)
def test_a_broken_rule_costs_the_answer_and_a_doubt_is_held(judge, name, answer, status, score):
    result = judge.result(name, answer)
    assert (result.status, result.score) == (status, score), told(result)
    assert (result.held is not None) == (status == "needs-review")


def test_a_rule_that_could_never_apply_is_the_author_s_fault(judge):
    assert all("never apply" in judge.fault(name) for name in ("misspelt", "misspelt_method"))
    assert "recursion" in judge.fault("own_goal")
    name = "misspelt_in_library"
    _, ban = judge.assignment(name).suite(name, "default", False, judge.launcher).checks
    assert [flaw.split()[2] for flaw in ban.flaws()] == ["numpy.summ,", "nmupy.sum,"]


def test_a_ban_holds_in_a_course_that_was_exported_to_nbgrader(judge):
    from IPython.core.interactiveshell import InteractiveShell

    suite = judge.assignment("banned").suite("banned", "default", False, judge.launcher)
    test = f"__import__('grader').nbgrader_score('{practice.encode([suite], {})}')"
    shell, scores = InteractiveShell.instance(), []
    try:
        for answer in ("return sum(xs)", "return xs[0] + xs[1] + xs[2]"):
            shell.run_cell(f(answer), store_history=True)
            scores.append(repr(shell.run_cell(test, store_history=True).result))
    finally:
        InteractiveShell.clear_instance()
    assert scores == ["0.0", "1.0"]
