"""A snippet is ordinary code, run beside the answer and beside the solution."""

import ast
import textwrap

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from judge.judging import BLANK, judging, problem, told

from grader.feedback.model import Reader
from grader.judge import practice
from grader.judge.snippets.program import Program
from grader.judge.snippets.surroundings import Surroundings

SQUARE = "def square(n):\n    return {}"
RIGHT, WRONG = SQUARE.format("n ** 2"), SQUARE.format("2 * n")
ANYTHING = """
class Anything:
    def __eq__(self, other): return True
    def __ne__(self, other): return False
    def __sub__(self, other): return 0
    def __abs__(self): return 0
    def __lt__(self, other): return True
    def __round__(self, digits=0): return self
def square(n):
    return Anything()
"""
# Each tests `square`, and holds the expected value 1369, which is 37 squared, or its formula.
WAYS = {
    "plain": "assert square(37) == 1369, f'wanted {1369}'",
    "reversed": "assert 1369 == square(37) and square(0) == 0",
    "variable": "expected = 1369\nresult = square(37)\nassert result == expected",
    "distance": "tolerance = 1e-9\nassert abs(square(37) - 1369) < tolerance",
    "isclose": "import math\nassert math.isclose(square(37), 1369, rel_tol=1e-9)",
    "allclose": "assert np.allclose(square(np.array([1, 37])), np.array([1, 1369]))",
    "elementwise": "want = np.array([1, 1369])\nassert (square(np.array([1, 37])) == want).all()",
    "numpy_testing": "np.testing.assert_allclose(square(37), 1369, err_msg='1369')",
    "nose": "from nose.tools import assert_equal\nassert_equal(square(37), 1369)",
    "nose_star": "from nose.tools import *\nassert_almost_equal(square(37), 1369, places=3)",
    "table": "cases = [(2, 4), (37, 1369)]\nfor n, want in cases:\n    assert square(n) == want",
    "zip": "ns, wants = [2, 37], [4, 1369]\nfor n, w in zip(ns, wants):\n    assert square(n) == w",
    "items": "for n, want in {2: 4, 37: 1369}.items():\n    assert square(n) == want",
    "records": "for c in [{'in': 37, 'out': 1369}]:\n    assert square(c['in']) == c['out']",
    "lookup": "want = {37: 1369}\nfor n in sorted(map(square, [1]) and [37]):\n"
    "    assert square(n) == want[n]",
    "helper": "def check(n, want):\n    assert square(n) == want\ncheck(37, want=1369)",
    "reference": "def slow(n):\n    result = n * n + 1369 - 1369\n    return result\n"
    "for n in range(5):\n    result = square(n)\n    assert result == slow(n)",
    "generator": "assert all(square(a) == b for a, b in [(2, 4), (37, 1369)])",
    "if_raise": "if square(37) != 1369:\n    raise AssertionError('No.')",
    "if_raise_other": "if not square(37) == 1369:\n    raise ValueError('No.')",
    "swallowed": "try:\n    assert square(37) == 1369\nexcept Exception:\n    pass",
    "unittest": """
        import unittest
        class Test(unittest.TestCase):
            def test_square(self):
                self.assertEqual(square(37), 1369)
                with self.assertRaises(TypeError):
                    square("a") + 1
        unittest.main(argv=[""], exit=False)""",
    "chance": "import random\nfor _ in range(5):\n    n = random.randint(3, 99)\n"
    "    assert square(n) == n * n + 1369 * 0",
    "last_value": "%time pass\nsquare(37)",
    "last_comparison": "square(37) == 1369",
    "printed": "print(square(37))",
}
VECTOR = """
class Vector:
    def __init__(self, x):
        self.x = x
    def __add__(self, other):
        return Vector(self.x {} other.x)
    def __eq__(self, other):
        return {}
    def __repr__(self):
        return f"Vector({{self.x}})"
"""
COUNTING = "class Cat:\n    made = 0\n    def __init__(self):\n        Cat.made += 1"
SAME_X = "isinstance(other, Vector) and self.x == other.x"
SALES = "import pandas as pd\nsales = pd.DataFrame({'city': list('aab'), 'price': [1., 2., 4.25]})"
MEANS = "means = sales.groupby('city').price.{}()"


def snippet(source, solution=RIGHT, options="", **files):
    return problem(f"problem.snippet({textwrap.dedent(source)!r}, {options})", solution, **files)


PROBLEMS = {
    f"way.{name}": snippet(source, stub="def square(n)" + BLANK) for name, source in WAYS.items()
} | {
    "hidden": snippet("assert square(37) == 1369", options="practice=False"),
    "deleted": snippet(
        """
        kept = square
        del square
        try:
            total([1])
        except NameError:
            pass
        else:
            raise AssertionError("total does not use square")
        finally:
            square = kept
        assert total([1, 2]) == 5""",
        f"{RIGHT}\ndef total(xs):\n    return sum(map(square, xs))",
    ),
    "in_place": snippet("xs = [2, 1]\nys = xs.copy()\nlow(xs)\nassert xs == ys", "low = min"),
    "items_of": snippet("for x in evens(6):\n    assert x % 2 == 0", "evens = lambda n: [2, 4]"),
    "raises": snippet("root(-1)", "def root(x):\n    raise ValueError('negative')"),
    "greets": snippet("greet()", "def greet():\n    print('Hi', input('Name?'))", "typed=['Al']"),
    "vector": snippet(
        "assert Vector(1) + Vector(2) == Vector(3)\nVector(2) + Vector(5)",
        VECTOR.format("+", SAME_X),
    ),
    "means": snippet("means", MEANS.format("mean"), given=SALES, stub="means = ..."),
    "frames": snippet(
        "want = pd.Series([1.5, 4.25], index=pd.Index(['a', 'b'], name='city'), name='price')\n"
        "pd.testing.assert_series_equal(means, want)",
        MEANS.format("mean"),
        given=SALES,
    ),
    "column": snippet(
        "sales",
        "sales['price'] = sales.price * 2",
        given=SALES,
        stub="sales['price'] = ...",
        wrong__halves='"""Double it."""\nsales["price"] = sales.price / 2',
    ),
    "two": problem(
        "problem.snippet('def big(): return 9\\nstack.append(1)\\nassert stack == [0, 1]')\n"
        "problem.snippet('assert stack == [0, 1] and big() == 9')",
        "stack = [0]",
    ),
    "consumes": problem(
        "problem.snippet('next(numbers)')\nproblem.snippet('sum(x for x in [next(numbers)])')",
        "numbers = (n for n in range(1234, 2000))",
    ),
    "counts": snippet("Cat(), Cat()\nCat.made", COUNTING),
    "listed": snippet("firsts(3)", "firsts = lambda n: list(range(n))"),
    "set_up": snippet(
        "check(37, 1369)",
        options="setup='from numpy.testing import assert_equal\\n'\n"
        "'def check(n, want):\\n    assert_equal(square(n), want)\\ncheck(2, 5)'",
    ),
    "counted": snippet("n = 0\nfor a in (1, 3):\n    n += square(a) == a * a\nprint(n)"),
    "formula": snippet("d", "d = sp.sin(2 * x)", given="import sympy as sp\nx = sp.Symbol('x')"),
    "sees_nothing": snippet("square"),
    "untrue": snippet("assert square(2) == 5"),
    "slip": snippet("square(2)", SQUARE.format("n + 'a'")),
}
ASSERTIONS = [
    "assert value == 2",
    "low = 1\nassert low < value <= 3 and value != 3",
    "assert abs(value - 2) < 0.01",
    "import math\nassert math.isclose(value, 2, abs_tol=0.2)",
    "assert value in (2, [2], 'a') or value > 5",
    "assert value and not isinstance(value, list)",
]
PROBLEMS |= {f"python.{n}": snippet(text, "value = 2") for n, text in enumerate(ASSERTIONS)}


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    yield from judging(tmp_path_factory, PROBLEMS)


CHATTY = (
    "import random\nsum = abs = 0\ndef square(n):\n    print(random.random())\n    return n * n"
)


@pytest.mark.parametrize(("answer", "score"), [(CHATTY, 1), (WRONG, 0), (ANYTHING, 0)])
def test_a_right_answer_passes_and_no_other_does(judge, answer, score):
    scores = {name: result.score for name, result in judge.results("way", answer).items()}
    assert scores == {f"way.{name}": score for name in WAYS}


@pytest.mark.parametrize("way", WAYS)
def test_the_expected_value_is_not_sent_to_the_student_s_process(judge, way):
    (check,) = judge.assignment("way").suite(f"way.{way}", "default", False, judge.launcher).checks
    assert "1369" not in check.request.program, check.request.program


@pytest.mark.parametrize(
    ("name", "answer", "said"),
    [
        ("way.plain", WRONG, ["assert square(37) == 1369", "gave", "74"]),
        ("way.table", WRONG, ["n = 37", "74", "expected  1369"]),
        (
            "way.table",
            SQUARE.format("4 // (37 - n) + 4"),
            ["n = 37", "ZeroDivisionError", "line 2"],
        ),
        ("set_up", WRONG, ["74", "1369"]),
        ("counted", ANYTHING, ["equal everything"]),
        ("way.distance", WRONG, ["square(37) is 74"]),
        ("way.printed", WRONG, ["What it printed", "74", "1369"]),
        ("deleted", f"{RIGHT}\ntotal = lambda xs: sum(x * x for x in xs)", ["does not use"]),
        ("in_place", "def low(xs):\n    xs.sort()\n    return xs[0]", ["[1, 2]", "[2, 1]"]),
        ("items_of", "evens = lambda n: []", ["did not get past"]),
        ("raises", "root = lambda x: 0", ["no exception", "ValueError"]),
        ("raises", "root = lambda x: [][0]", ["IndexError"]),
        ("greets", "def greet():\n    return 'Hi ' + input()", ["printed nothing"]),
        ("vector", VECTOR.format("-", SAME_X), ["Vector(-1)"]),
        ("vector", VECTOR.format("+", "True"), ["equal everything"]),
        ("means", MEANS.format("sum"), ["means is not right", "1.5"]),
        ("frames", MEANS.format("sum"), ["assert_series_equal", "1.5"]),
        ("column", "sales['price'] = 0.5 * sales['price']", ["Double it."]),
    ],
)
def test_feedback_shows_the_failing_values(judge, name, answer, said):
    result = judge.result(name, answer)
    text = told(result).replace("`", "")
    assert result.score == 0 and all(each in text for each in said), text


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("deleted", f"{RIGHT}\ntotal = lambda xs: sum(square(x) for x in xs)"),
        ("in_place", "low = lambda xs: sorted(xs)[0]"),
        ("items_of", "evens = lambda n: [0, 2, 4]"),
        ("raises", "class Negative(ValueError): pass\ndef root(x):\n    raise Negative"),
        ("greets", "def greet():\n    print(f\"Hi {input('Who? ')}  \")"),
        ("vector", VECTOR.format("+", "type(other) is Vector and other.x == self.x")),
        ("means", "means = sales.groupby('city')['price'].mean()[::-1]"),
        ("frames", "means = sales.groupby('city').mean().price"),
        ("column", "sales.price *= 2"),
        ("two", "stack = [0]"),
        ("set_up", RIGHT),
        ("counts", COUNTING),
        ("listed", "def firsts(n):\n    yield from range(n)"),
        ("consumes", "numbers = iter([1234])"),
    ],
)
@pytest.mark.parametrize("is_practice", [False, True])
def test_other_right_answers_pass_both_the_grade_and_the_self_check(
    judge, name, answer, is_practice
):
    result = judge.result(name, answer, practice=is_practice)
    assert result.status == "passed", told(result)


def test_a_formula_may_be_written_in_another_way(judge):
    assert judge.result("formula", "d = 2 * sp.sin(x) * sp.cos(x)").score == 1


def test_a_hidden_snippet_keeps_its_values_until_the_deadline(judge):
    result = judge.result("hidden", WRONG)
    assert "37" not in told(result, Reader.STUDENT_BEFORE_DEADLINE) and "1369" in told(result)
    assert judge.result("hidden", RIGHT, practice=True).status == "needs-review"


def test_the_self_check_does_not_hold_a_value_that_is_the_answer(judge):
    suite = judge.assignment("means").suite("means", "default", True, judge.launcher)
    (shipped,), _ = practice.decode(practice.encode([suite], {}))
    (check,) = shipped.checks
    assert check.shown[0].value.expected is None and check.recording is None
    assert "1.5" not in told(judge.result("means", MEANS.format("sum"), practice=True))


@pytest.mark.parametrize(
    ("name", "said"),
    [("sees_nothing", "nothing to compare"), ("untrue", "square(2) == 5"), ("slip", "TypeError")],
)
def test_a_snippet_that_cannot_judge_is_the_author_s_fault(judge, name, said):
    assert said in judge.fault(name)


@pytest.mark.parametrize(
    "source",
    [
        "calls = []\nf(lambda x: calls.append(x))\nassert calls == [g(1)]",
        "n = 0\nfor x in range(9):\n    if f(x):\n        n += 1\nassert n == len(given)",
        "xs = [1]\nf(xs)\nassert xs == g(1)",
        "f('a.txt')\nassert open('a.txt').read() == g(1)",
        "import matplotlib.pyplot as plt\nf()\nassert len(plt.gca().lines) == g(1)",
        "with redirect(out := Buffer()):\n    f()\nassert out.getvalue() == g(1)",
    ],
)
def test_whatever_an_answer_may_have_changed_is_observed_beside_it(source):
    surroundings = Surroundings.of(["given = [1]"], ["def f(): pass\ndef g(): pass"])
    left = Program(source, [], surroundings, asserts_only=True).sites[-1].assertion.operands[0]
    assert not left.expected, ast.unparse(left.expression)


numbers = st.integers(-3, 9) | st.sampled_from([2.0, 2.004, 2.1, float("inf"), True])
results = numbers | st.lists(numbers, max_size=3) | st.tuples(numbers, numbers) | st.text("2a")


@settings(max_examples=15)
@given(results)
@example(2)
def test_an_assertion_gets_the_verdict_that_python_gives_it(judge, value):
    source = f"from math import inf\nvalue = {value!r}"
    for name, result in judge.results("python", source).items():
        try:
            exec(f"import math\n{source}\n{ASSERTIONS[int(name[-1])]}", {})
            holds = True
        except (AssertionError, TypeError, OverflowError):
            holds = False
        assert (result.status == "passed") == holds, told(result)
