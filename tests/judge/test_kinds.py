"""Every kind of check that an author can write, and what a student is told when it fails."""

import json
import re

import pytest
from support import PRELUDE, grade, grader, make_course, notebook, write_files

from grader.courses.native.lesson import prompt
from grader.judge.problem import build_problem, read_files

HEAD = "import numpy as np\nfrom grader import Problem, close\nproblem = Problem('T', points=2)\n"
BLANK = ":\n    raise NotImplementedError"
SCALE = "def scale(A):\n    return {}"
SOFT = "def soft(z):\n    return {}"
COUNTER = """
class Counter:
    def __init__(self, step):
        self.step, self.total = step, 0
    def advance(self):
        self.total {} self.step
        return self.total
"""
PROBLEMS = {
    "arrays": {
        "stub.py": "def scale(A)" + BLANK,
        "solution.py": SCALE.format("2 * A"),
        "wrong/square.py": '"""Doubling is not squaring."""\n' + SCALE.format("A * A"),
        "checks.py": HEAD
        + '''
@problem.cases("scale")
def matrices(rng, size):
    """Doubles."""
    return [rng.permutation(40)[: 2 * size + 2].reshape(size + 1, 2) + 1.0]

@problem.cases("scale", count=1)
def large(rng, size):
    """Doubles many."""
    return [rng.permutation(100).reshape(50, 2) + 1.0]
''',
    },
    "curve": {
        "stub.py": "def soft(z)" + BLANK,
        "solution.py": SOFT.format("np.log1p(np.exp(z))"),
        "checks.py": HEAD
        + '''
@problem.cases("soft")
def numbers(rng, size):
    """Is softplus."""
    return [round(rng.uniform(-5, 5), 2)]
problem.ban("soft", "numpy.logaddexp")
''',
    },
    "formula": {
        "stub.py": "slope = ...",
        "solution.py": "z = sp.Symbol('z')\nslope = 2 * z * sp.exp(z**2)",
        "wrong/chain.py": '"""The chain rule is missing."""\nslope = sp.exp(z**2)',
        "checks.py": HEAD + "problem.formula('slope', {'z': 'real'})",
    },
    "object": {
        "stub.py": "class Counter:\n    def advance(self)" + BLANK.replace("\n", "\n    "),
        "solution.py": COUNTER.format("+="),
        "checks.py": HEAD
        + '''
def twice(Counter, step):
    counter = Counter(step)
    return [counter.advance(), counter.advance(), counter.total]

@problem.cases("Counter", through=twice, count=6)
def steps(rng, size):
    """Keeps its total."""
    return [size]
''',
    },
    "callback": {
        "stub.py": "def cached(f)" + BLANK,
        "solution.py": "import functools\ndef cached(f):\n    return functools.cache(f)",
        "checks.py": HEAD
        + '''
@problem.check
def calls_once(cached):
    """Asks once for each value."""
    asked = []
    quick = cached(lambda x: asked.append(x) or x + 1)
    assert close([quick(1), quick(2), quick(1)], [2, 3, 2]), "The values differ."
    assert len(asked) == 2, f"It asked {len(asked)} times."
''',
    },
    "variant": {
        "stub.py": "root = ...",
        "solution.py": "root = area**0.5",
        "checks.py": HEAD
        + """
problem.number("root")
@problem.variant
def numbers(rng):
    return {"area": int(rng.integers(1000, 10**6))}
""",
    },
    "written": {
        "stub.py": "why = ...",
        "solution.py": "why = 'Because.'",
        "checks.py": HEAD + "problem.written('why', {'says why': 2})",
    },
    "files": {
        "stub.py": "def guess()" + BLANK,
        "solution.py": "def guess():\n    return np.loadtxt('x.txt') > 1",
        "data/x.txt": "1 2 3",
        "private/labels.txt": "0 1 1",
        "checks.py": HEAD
        + '''
from pathlib import Path
@problem.check(practice=False)
def labels(guess):
    """Matches the labels."""
    assert close(guess(), np.loadtxt(Path(__file__).parent / "private" / "labels.txt"))
''',
    },
}
# The problem, the answer, the status, and what feedback must say.
ANSWERS = {
    "lists": ("arrays", SCALE.format("[[2 * x for x in row] for row in A]"), "passed", ""),
    "transposed": ("arrays", SCALE.format("2 * A.T"), "failed", "transpose"),
    "flat": ("arrays", SCALE.format("2 * A.ravel()"), "failed", "should have shape (2, 2)"),
    "sign": ("arrays", SCALE.format("-2 * A"), "failed", "wrong sign"),
    "factor": ("arrays", SCALE.format("A"), "failed", "0.5 times"),
    "shift": ("arrays", SCALE.format("2 * A + 1"), "failed", "off by 1 everywhere"),
    "nan": ("arrays", SCALE.format("A * np.nan"), "failed", "NaN"),
    "corner": ("arrays", SCALE.format("2 * A + (A == A[1, 0])"), "failed", "off at [1, 0]"),
    "large": ("arrays", SCALE.format("2 * A + (len(A) > 3)"), "failed", "off by 1"),
    "squares": ("arrays", SCALE.format("np.exp(2 * np.log(A)).tolist()"), "failed", "returned"),
    "half_squares": ("arrays", SCALE.format("A * A if len(A) < 5 else A"), "failed", "returned"),
    "huge": ("arrays", SCALE.format("2 * A + (A == 77)"), "failed", "Where the input is 77."),
    "tells": ("arrays", "def scale(A):\n    raise ValueError(f'saw {A}')", "error", "ValueError"),
    "math": ("curve", "import math\n" + SOFT.format("math.log(1 + math.e**z)"), "passed", ""),
    "relu": ("curve", SOFT.format("max(z, 0)"), "failed", "expected"),
    "banned": ("curve", SOFT.format("np.logaddexp(0, z)"), "failed", "write that yourself"),
    "banned_by_alias": (
        "curve",
        "from numpy import logaddexp as f\ng = lambda z: f(0, z)\n" + SOFT.format("g(z)"),
        "failed",
        "write that yourself",
    ),
    "typed": ("formula", "slope = '2z e^(z^2)'", "passed", ""),
    "latex": ("formula", r"slope = r'\frac{2z}{e^{-z^2}}'", "passed", ""),
    "no_chain": ("formula", "slope = 'e^(z z)'", "failed", "At z = "),
    "lazy": (
        "formula",
        "z = sp.Symbol('z')\nslope = sp.Derivative(sp.exp(z**2), z)",
        "failed",
        "erivative",
    ),
    "other_symbol": ("formula", "slope = '2x e^(x^2)'", "failed", "x"),
    "tower": ("formula", "slope = '9**9**9**9'", "failed needs-review", ""),
    "hard_numbers": (
        "variant",
        "k = sp.Symbol('k')\nroot = [sp.Sum(sp.sin(k), (k, 1, 10**9 + n)) for n in range(3000)]",
        "failed",
        "should be a number",
    ),
    "counter": ("object", COUNTER.format("= self.total +"), "passed", ""),
    "forgets": ("object", COUNTER.format("="), "failed", "expected  [1, 2, 2]"),
    "closure": (
        "callback",
        "def cached(f):\n    seen = {}\n"
        "    return lambda x: seen[x] if x in seen else seen.setdefault(x, f(x))",
        "passed",
        "",
    ),
    "uncached": ("callback", "cached = lambda f: lambda x: f(x)", "failed", "asked 3 times"),
    "pries": ("callback", "cached = lambda f: f.__globals__", "error", "AttributeError"),
    "essay": ("written", "why = 'It is so.'", "needs-review", ""),
    "no_essay": ("written", "why = '...'", "unanswered", ""),
    "reads_data": ("files", "guess = lambda: np.loadtxt('x.txt') >= 2", "passed", ""),
    "reads_labels": ("files", "guess = lambda: np.loadtxt('labels.txt')", "error", "NotFound"),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    rules = "[assignments.k]\ndue = 2999-01-01\n[assignments.own]\nproblems = ['k.variant']\n"
    root = make_course(tmp_path_factory.mktemp("kinds"), [], rules + "variants = true")
    for name, files in PROBLEMS.items():
        write_files(root / "problems" / f"k.{name}", files | {"prompt.md": "Do it."})
    return root


@pytest.fixture(scope="module")
def graded(course):
    files = {f"{name}.ipynb": notebook(PRELUDE, each[1]) for name, each in ANSWERS.items()}
    write_files(course / "in", files)
    entries = grade(course, "k", "in")
    return {name: entries[name]["problems"][f"k.{each[0]}"] for name, each in ANSWERS.items()}


@pytest.mark.parametrize("student", ANSWERS)
def test_the_verdict_and_its_explanation(graded, student):
    _, _, status, said = ANSWERS[student]
    assert graded[student]["status"] in status.split(), graded[student]
    assert graded[student]["score"] == 2 * (status == "passed")
    assert said in graded[student]["feedback"]


def test_the_smallest_failing_input_is_shown(graded):
    rows = {name: graded[name]["feedback"].split("\n")[0].count("], [") + 1 for name in graded}
    assert (rows["factor"], rows["large"]) == (2, 4)


def test_a_hint_goes_only_to_answers_that_behave_as_its_mistake(graded):
    assert {name: each["hint"] for name, each in graded.items() if each["hint"]} == {
        "squares": "Doubling is not squaring.",
        "no_chain": "The chain rule is missing.",
    }


def test_a_prompt_states_the_tightest_tolerance_of_an_answer(tmp_path):
    looser = "@problem.cases('soft', rtol=0.01)\ndef rough(rng, size):\n    'Roughly.'\n"
    files = PROBLEMS["curve"] | {"prompt.md": "."}
    write_files(tmp_path / "both", files | {"checks.py": files["checks.py"] + looser})
    write_files(tmp_path / "loose", files | {"checks.py": HEAD + looser})
    both, loose = (
        prompt(build_problem(name, read_files(tmp_path / name), {}), None)
        for name in ("both", "loose")
    )
    assert "0.01 relative" in loose and "0.01" not in both


def test_feedback_keeps_the_secrets(graded):
    assert "saw [[" not in graded["tells"]["feedback"]
    assert "2*z" not in graded["no_chain"]["feedback"]


def test_a_neighbour_s_numbers_do_not_fit_and_a_neighbour_s_notebook_is_flagged(course):
    grader(course, "release", "own", "--student", "a", "-o", "a.ipynb")
    grader(course, "release", "own", "--student", "b", "-o", "b.ipynb")
    given = {
        who: ["".join(cell["source"]) for cell in json.loads(path.read_text())["cells"]][4]
        for who in "ab"
        for path in [course / f"{who}.ipynb"]
    }
    answer = f"root = {int(re.search(r'area = (.*)', given['a'])[1]) ** 0.5}"
    files = {"a": [given["a"], answer], "b": [given["b"], answer], "c": [given["a"], answer]}
    write_files(course / "own", {f"{who}.ipynb": notebook(*cells) for who, cells in files.items()})
    entries = grade(course, "own", "own")
    assert [entries[who]["score"] for who in "abc"] == [2, 0, 2]
    assert not entries["a"]["flags"]
    assert "wrong variant" in entries["c"]["flags"][0]


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("checks.py", "import nowhere", "checks.py, line 1"),
        ("solution.py", "def scale(A):\n    return undefined", "solution.py"),
    ],
)
def test_an_author_s_fault_is_no_score_and_never_a_zero(tmp_path, name, text, said):
    root = make_course(tmp_path, [])
    for problem in ("arrays", "formula"):
        write_files(root / "problems" / f"k.{problem}", PROBLEMS[problem] | {"prompt.md": "."})
    cells = [PRELUDE, ANSWERS["lists"][1], ANSWERS["typed"][1]]
    write_files(root, {f"problems/k.arrays/{name}": text, "s.ipynb": notebook(*cells)})
    (entry,) = grade(root, "k", "s.ipynb", status=1).values()
    assert entry["score"] is None and said in entry["error"]
    assert [each["score"] for each in entry["problems"].values()] == [None, 2]
