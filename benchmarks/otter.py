"""Times a made-up Otter assignment beside `otter run`, on one core."""

import json
import random
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from benchmarks.timing import graded_afresh, timed
from grader.notebook.write import NewCell, notebook_bytes

STUDENTS = 100
WRONG_SHARE = 0.25
_CONFIG = "# ASSIGNMENT CONFIG\nfiles: [sales.csv]\ngenerate: {seed: 42}"
_SETUP = 'import numpy as np\nimport pandas as pd\n\nsales = pd.read_csv("sales.csv")'
# A solution, a wrong answer, a public test and a hidden one.
_QUESTIONS = [
    ("count = len(sales)", "count = sales.size", "count > 0", "count == 200"),
    (
        'means = sales.groupby("city").price.mean()',
        'means = sales.groupby("city").price.sum()',
        "len(means) == 4",
        "bool(means.max() < 100)",
    ),
    (
        "def scaled(x): return (x - x.mean()) / x.std()",
        "def scaled(x): return x - x.mean()",
        "np.allclose(scaled(np.array([1.0, 3.0])), [-1, 1])",
        "np.allclose(scaled(np.arange(9.0)).std(), 1)",
    ),
    (
        "draws = np.random.choice(sales.price, 1000)",
        "draws = np.random.choice(sales.price, 100)",
        "set(draws) <= set(sales.price)",
        "len(draws) == 1000",
    ),
]


def measure(folder: Path, long: bool) -> Iterator[tuple[str, str]]:
    if find_spec("otter") is None:
        yield "An Otter assignment", "skipped: otter-grader is not installed"
        return
    rng = random.Random(1)
    rows = "".join(f"{rng.choice('ABCD')},{rng.randrange(100)}\n" for _ in range(200))
    (folder / "sales.csv").write_text(f"city,price\n{rows}")
    (folder / "hw.ipynb").write_bytes(notebook_bytes(list(_master())))
    timed(folder, "otter assign hw.ipynb dist --no-run-tests --no-pdfs")
    for number in range(STUDENTS):
        path = folder / "in" / f"s{number:05}" / "hw.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(_answered((folder / "dist/student/hw.ipynb").read_text(), rng))

    # `otter run` grades one notebook, so each costs the same as the first.
    autograder = next(folder.glob("dist/autograder/*.zip")).relative_to(folder)
    runs = [f"otter run -a {autograder} in/s{n:05}/hw.ipynb" for n in range(5 if long else 2)]
    theirs = min(timed(folder, command).seconds for command in runs)
    ours = graded_afresh(folder, "hw in").seconds / STUDENTS
    yield (
        f"{STUDENTS} Otter notebooks with pandas, start-up included",
        f"{theirs / ours:.0f} times `otter run`: {ours:.3g} s each against {theirs:.3g} s",
    )


def _master() -> Iterator[NewCell]:
    shown = {"output_type": "execute_result", "data": {"text/plain": "True"}, "metadata": {}}
    cells = [("raw", _CONFIG), ("code", _SETUP)]
    for number, (solution, _, public, hidden) in enumerate(_QUESTIONS):
        cells += [("raw", f"# BEGIN QUESTION\nname: q{number}"), ("markdown", f"Part {number}.")]
        cells += [("raw", "# BEGIN SOLUTION"), ("code", f"{solution} # SOLUTION")]
        cells += [("raw", "# END SOLUTION"), ("raw", "# BEGIN TESTS")]
        cells += [("test", public), ("test", f"# HIDDEN\n{hidden}")]
        cells += [("raw", "# END TESTS"), ("raw", "# END QUESTION")]
    for number, (kind, source) in enumerate(cells):
        if kind == "test":
            yield NewCell(f"c{number}", "code", source, outputs=(shown | {"execution_count": 1},))
        else:
            yield NewCell(f"c{number}", kind, source)


def _answered(released: str, rng: random.Random) -> str:
    notebook = json.loads(released)
    gaps = [c for c in notebook["cells"] if "otter_answer_cell" in c["metadata"].get("tags", ())]
    for cell, (solution, wrong, _, _) in zip(gaps, _QUESTIONS, strict=True):
        answer = wrong if rng.random() < WRONG_SHARE else solution
        cell["source"] = f"attempt = {rng.random()}\n{answer}"
    return json.dumps(notebook)
