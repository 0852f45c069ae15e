"""Makes up an nbgrader course, as a numerical methods class would write one, and its class."""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.notebook.write import NewCell, notebook_bytes

NAME = "ps1"
WRONG_SHARE = 0.25
BLANK_SHARE = 0.05

_BLANK = "    # YOUR CODE HERE\n    raise NotImplementedError()"
_HIDDEN = re.compile(r"\n### BEGIN HIDDEN TESTS.*### END HIDDEN TESTS", re.S)
_SETUP = (
    'import numpy as np\nfrom helpers import finite_difference\n\ndata = np.loadtxt("data.csv")'
)
_HELPERS = "def finite_difference(f, x, h=1e-6):\n    return (f(x + h) - f(x - h)) / (2 * h)\n"

# A signature, what it asks for, two right bodies, a wrong one, and a visible and a hidden test.
_QUESTIONS = [
    (
        "standardise(x)",
        "Shift and scale each column to mean 0 and standard deviation 1.",
        "return (x - x.mean(axis=0)) / x.std(axis=0)",
        "centred = x - np.mean(x, 0)\nreturn centred / np.sqrt((centred**2).mean(0))",
        "return (x - x.mean()) / x.std()",
        "assert np.allclose(standardise(np.array([[1.0], [3.0]])), [[-1], [1]])",
        "np.testing.assert_allclose(standardise(data).std(axis=0), 1)",
    ),
    (
        "sigmoid(z)",
        "Compute the logistic function of each entry.",
        "return 1 / (1 + np.exp(-z))",
        "return (1 + np.tanh(z / 2)) / 2",
        "return 1 / (1 + np.exp(z))",
        "assert sigmoid(0.0) == 0.5",
        "for z in np.linspace(-4, 4, 30):\n"
        "    assert abs(finite_difference(sigmoid, z) - sigmoid(z) * sigmoid(-z)) < 1e-6",
    ),
    (
        "fit_line(x, y)",
        "Return the slope and the intercept of the least-squares line.",
        "return tuple(np.polyfit(x, y, 1))",
        "slope = np.cov(x, y)[0, 1] / np.var(x, ddof=1)\nreturn slope, y.mean() - slope * x.mean()",
        "slope = (y[-1] - y[0]) / (x[-1] - x[0])\nreturn slope, y[0] - slope * x[0]",
        "assert np.allclose(fit_line(np.arange(3.0), np.array([1.0, 3, 5])), (2, 1))",
        "assert np.allclose(fit_line(*data.T), np.polyfit(*data.T, 1))",
    ),
    (
        "bisect(f, low, high)",
        "Find a root of `f` between `low` and `high`, to nine places.",
        "while high - low > 1e-10:\n    middle = (low + high) / 2\n"
        "    low, high = (middle, high) if f(middle) * f(low) > 0 else (low, middle)\nreturn low",
        "for _ in range(60):\n    middle = (low + high) / 2\n"
        "    if np.sign(f(middle)) == np.sign(f(low)):\n        low = middle\n"
        "    else:\n        high = middle\nreturn middle",
        "return (low + high) / 2",
        "assert abs(bisect(lambda x: x - 1, 0, 3) - 1) < 1e-9",
        "for k in range(2, 20):\n    assert abs(bisect(lambda x: x * x - k, 0, k) - k**0.5) < 1e-9",
    ),
]


def make_course(root: Path, students: int, given_cells: Sequence[str] = ()) -> str:
    """Writes the source and the submissions, all different, and returns the assignment's name."""
    rng = random.Random(1)
    data = "".join(f"{x} {2 * x + rng.gauss(0, 5):.3f}\n" for x in range(200))
    given = {"data.csv": data.encode(), "helpers.py": _HELPERS.encode()}
    _write(
        root / "source" / NAME,
        given | {"methods.ipynb": notebook_bytes(list(_cells(None, given_cells)))},
    )
    for number in range(students):
        handed = {
            "methods.ipynb": notebook_bytes(list(_cells(rng, given_cells))),
            "timestamp.txt": f"2027-03-01 {number % 24:02}:30:00.000000 UTC".encode(),
        }
        _write(root / "submitted" / f"s{number:05}" / NAME, given | handed)
    config = b'c = get_config()\nc.CourseDirectory.course_id = "benchmark"\n'
    _write(root, {"nbgrader_config.py": config})
    return NAME


def _cells(student: random.Random | None, given_cells: Sequence[str]) -> Iterator[NewCell]:
    """The source's cells, or with a student those of a submission."""
    yield _marked("setup", "code", _SETUP, locked=True)
    for signature, prompt, *bodies, visible, hidden in _QUESTIONS:
        name = signature.partition("(")[0]
        yield NewCell(f"{name}-prompt", "markdown", f"## `{name}`\n\n{prompt}")
        body = _indented(f"### BEGIN SOLUTION\n{bodies[0]}\n### END SOLUTION")
        if student:
            chosen = bodies[2] if student.random() < WRONG_SHARE else student.choice(bodies[:2])
            body = _indented(f"attempt = {student.random()}\n{chosen}")
            body = _BLANK if student.random() < BLANK_SHARE else body
        yield _marked(name, "code", f"def {signature}:\n{body}", solution=True)
        secret = f"# More tests.\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
        for kind, test in (("visible", visible), ("hidden", secret)):
            test = _HIDDEN.sub("", test) if student else test
            yield _marked(f"{name}_{kind}", "code", test, grade=True, locked=True, points=1)
    for number, source in enumerate(given_cells):
        yield NewCell(f"given-{number}", "code", source)
    if student:
        yield NewCell(
            "scratch", "code", f"print(data[{student.randrange(200)}])\ndata.mean(axis=0)"
        )
    yield NewCell("discuss", "markdown", "## Discussion\n\nWhen does bisection fail?")
    answer = f"With no change of sign, as near {student.random()}." if student else "At even roots."
    yield _marked("discussion", "markdown", answer, grade=True, solution=True, points=2)


def _marked(name: str, kind: str, source: str, **marks: object) -> NewCell:
    usual = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
    return NewCell(name, kind, source, {"nbgrader": usual | {"grade_id": name} | marks})


def _indented(code: str) -> str:
    return "\n".join(f"    {line}" for line in code.split("\n"))


def _write(folder: Path, files: dict[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
