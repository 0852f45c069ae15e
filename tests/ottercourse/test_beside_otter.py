"""Real Otter and grader score the same notebooks, question by question."""

import json
import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from nbcourse.courses import cell, grade, scores, text
from ottercourse.masters import answered, case, master, question
from support import write_files

from grader.courses import open_course
from grader.notebook.blank import squeezed

pytestmark = pytest.mark.filterwarnings("ignore:::otter", "ignore:::traitlets")
POSITIVE, EVEN, LARGE = case("n > 0"), case("n % 2 == 0"), case("# HIDDEN\nn > 100")
DOCTESTS = [
    cell("import random\nimport numpy as np\nsecret = 1  # IGNORE"),
    *question("shared", "n = 200  # SOLUTION", POSITIVE, EVEN, LARGE, points=6),
    *question("unstated", "n = 200  # SOLUTION", POSITIVE, EVEN, LARGE),
    *question("own", "n = 200  # SOLUTION", case("n > 0", points=2), EVEN, LARGE),
    *question("rest", "n = 200  # SOLUTION", case("n > 100", points=2), EVEN, LARGE, points=3),
    *question("listed", "n = 200  # SOLUTION", POSITIVE, LARGE, points=[1, 4]),
    *question("each", "n = 200  # SOLUTION", POSITIVE, LARGE, points={"each": 2}),
    *question("strict", "n = 200  # SOLUTION", POSITIVE, LARGE, all_or_nothing=True),
    *question("only_hidden", "n = 300  # SOLUTION", case("n", "300", hidden=True)),
    *question("no_cell", "n = 400  # SOLUTION", case("n", "400"), check_cell=False),
    *question("seeded", "r = random.random()  # SOLUTION", case("round(r, 3)", "0.639")),
    *question("data", "d = open('d.txt').read()  # SOLUTION", case("d == open('key.txt').read()")),
    *question(
        "prints",
        "def greet(who):\n    # BEGIN SOLUTION\n    print('Hi', who)\n    # END SOLUTION",
        case("for who in 'AB':\n    greet(who)", "Hi A\nHi B"),
        case("local = 1\nassert greet('') is None", "Hi "),
        case("'local' in globals()", "False"),
        case("greet(1)", "Hi 2"),
    ),
    *question("mid_cell", "m = 1  # SOLUTION", case("m", "1"), check_cell=False),
    *question("raises", "e = 1  # SOLUTION", case("e == 1")),
    *question("below", "b = 1  # SOLUTION", case("b == 1")),
    *question("ignored", "i = 1  # SOLUTION", case("i == 1")),
    *question("why", text("Because."), manual=True, points=2),
]
DOCTEST_ANSWERS = dict.fromkeys(("shared", "unstated", "own", "rest", "listed", "each"), "n = 4")
DOCTEST_ANSWERS |= {
    "strict": "n = 4",
    "only_hidden": "n = 300",
    "no_cell": "n = 400",
    "seeded": "r = random.random()",
    "data": "d = open('d.txt').read()",
    "prints": "def greet(who):\n    print('Hi', who)",
    "mid_cell": "m = 2",
    "raises": "1 / 0\ne = 1",
    "ignored": "i = 1",
}
LATER = [
    cell("m = 1\ngrader.check('mid_cell')\nm = 3"),
    cell("b = 1"),
    cell("i = 2\ngrader.check('ignored')") | {"metadata": {"tags": ["otter_ignore"]}},
]


def function(source, **config):
    return case(source, output=None, **config)


EXCEPTIONS = [
    cell("import numpy as np\nrng_seed = 5"),
    *question(
        "halves",
        "def half(x):\n    return x / 2  # SOLUTION",
        function("def test_even(half):\n    assert half(4) == 2\ntest_even(half)", points=1),
        function("# HIDDEN\ndef test_odd(half, np):\n    assert np.isclose(half(3), 1.5)"),
        function("def test_env(env, absent):\n    assert 'half' in env and absent is None"),
        function("def test_no_globals():\n    half(2)"),
        points=4,
    ),
    *question(
        "twice",
        "t = 1  # SOLUTION",
        function("def test(t):\n    assert t == 2"),
        function("def test(t):\n    assert t == 1"),
    ),
    *question("seed", "s = rng_seed  # SOLUTION", function("def test(s):\n    assert s == 42")),
    *question("module", "import mine", function("def test(mine):\n    assert mine.VALUE == 2")),
]
EXCEPTION_ANSWERS = {"halves": "def half(x):\n    return x // 2", "twice": "t = 1"}
EXCEPTION_ANSWERS["seed"] = "s = rng_seed"
NAMES = ("doctests", "exceptions")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    from otter import assign  # It takes seconds, which collecting the tests should not.

    root = tmp_path_factory.mktemp("course")
    config = "name: hw\nfiles: [d.txt]\nautograder_files: [key.txt]\ngenerate: {seed: 42}"
    master(root, DOCTESTS, config, {"d.txt": "7", "key.txt": "7"}, "doctests")
    config = (
        "tests: {ok_format: false}\nstudent_files: [mine.py]\n"
        "seed: {variable: rng_seed, autograder_value: 42, student_value: 7}"
    )
    master(root, EXCEPTIONS, config, {"mine.py": "VALUE = 2"}, "exceptions")
    for name in NAMES:
        assign.main(str(root / f"{name}.ipynb"), str(root / name), no_pdfs=True, no_run_tests=True)
    released = [(root / name / "student" / f"{name}.ipynb").read_text() for name in NAMES]
    write_files(
        root, {"in/doctests/doctests.ipynb": answered(released[0], LATER, **DOCTEST_ANSWERS)}
    )
    (root / "in/exceptions").mkdir()
    with zipfile.ZipFile(root / "in/exceptions/ann.zip", "w") as exported:
        exported.writestr("exceptions.ipynb", answered(released[1], **EXCEPTION_ANSWERS))
        exported.writestr("mine.py", "VALUE = 2")
        exported.writestr("__zip_filename__", "exceptions_2027_01_02T03_04_05_000000.zip")
    return root


@pytest.fixture(scope="module")
def otters(root):
    from otter import api

    found = {}
    with pytest.MonkeyPatch.context() as patch:  # Otter starts `python`, and changes the PATH.
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        for name in NAMES:
            (autograder,) = root.glob(f"{name}/autograder/*.zip")
            (work,) = root.glob(f"in/{name}/*")
            results = api.grade_submission(str(work), str(autograder), quiet=True).results
            found[name] = {q: [each.score, each.possible] for q, each in results.items()}
    return found


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("source", ["master", "zip"])
def test_each_question_has_otters_score(root, otters, tmp_path, name, source):
    if source == "zip":
        shutil.copy(next(root.glob(f"{name}/autograder/*.zip")), tmp_path)
    (entry,) = grade(
        root if source == "master" else tmp_path, root / "in" / name, name=name
    ).values()
    ours = {q: [each["score"], each["max_score"]] for q, each in entry["problems"].items()}
    ours.pop("why", None)
    assert ours == {q: pytest.approx(pair) for q, pair in otters[name].items()}
    assert 0 < sum(scores(entry).values()) < sum(most for _, most in ours.values())


@pytest.mark.parametrize("name", NAMES)
def test_our_handout_has_otters_code_and_public_tests(root, name):
    from otter.nbmeta_config import NBMetadataConfig
    from otter.test_files import create_test_file

    def read(content):
        notebook = json.loads(content)
        code = [
            squeezed("".join(c["source"])) for c in notebook["cells"] if c["cell_type"] == "code"
        ]
        config = NBMetadataConfig.from_notebook(notebook)
        tests = {q: create_test_file("hw.ipynb", config, q).test_cases for q in config.tests}
        bodies = {q: [getattr(c.body, "test_func", c.body) for c in tests[q]] for q in tests}
        named = {q: [getattr(b, "__name__", None) or squeezed(b) for b in bodies[q]] for q in tests}
        return [source for source in code if "grader.export" not in source], named

    course = open_course(root)
    ours = course.released_files(course.assignment(name).master)
    assert read(ours[f"{name}.ipynb"]) == read((root / name / f"student/{name}.ipynb").read_text())
    assert set(ours) == {path.name for path in (root / name / "student").iterdir()}
