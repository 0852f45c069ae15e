"""What is kept between runs gives the same grades as making it again, while it is valid."""

import shutil
from contextlib import closing

import pytest
from classroom import RELU, SLOPE, make_classroom, rows_of, set_rules
from click.testing import CliRunner
from site_support import RIGHT, SQUARES, small_course, work
from support import PRELUDE, make_course, notebook, source, write_files

from grader.cache import FOLDER
from grader.cli import main
from grader.courses import open_course
from grader.gradebook import intake
from grader.gradebook.book import Gradebook
from grader.gradebook.grades import Grades
from grader.grading.grade import Options, grade
from grader.grading.provenance import imported_modules
from grader.judge.building import SuiteBuilder
from grader.results import Job
from grader.runtime.session.launch import SandboxOptions, launcher


@pytest.fixture(scope="module")
def starter():
    with closing(launcher(SandboxOptions())) as opened:
        yield opened


def test_stored_suites_and_hints_give_the_same_results(tmp_path, starter, monkeypatch):
    root = make_course(tmp_path, ["I.3.X07", "I.3.X11"])
    answers = sorted((root / "problems").glob("I.*/wrong/*.py"))
    jobs = [
        Job("ann", "a.ipynb", notebook(PRELUDE, *cells), {}, (path.parts[-3],), practice)
        for path in answers[::2]
        for cells in [(source(path.parts[-3]), path.read_text())]
        for practice in (False, True)
    ]

    def results():
        assignment = open_course(root).assignment("I.3")
        return [assignment.grade(job, starter) for job in jobs]

    built = results()
    assert any(problem.hints for result in built for problem in result.problems.values())
    with monkeypatch.context() as patch:
        patch.delattr(SuiteBuilder, "suites")
        patch.delattr(SuiteBuilder, "mistakes")
        assert results() == built
    for entry in (root / FOLDER).glob("[!.]*"):
        entry.write_bytes(entry.read_bytes()[:-1])
    assert results() == built


def test_an_edit_of_a_shared_module_reaches_a_stored_suite(tmp_path, starter):
    root = small_course(tmp_path)
    checks = root / "problems" / "hw.1" / "checks.py"
    checks.write_text(
        "import sizes\n" + checks.read_text().replace("rng.integers(10**8, 10**9)", "sizes.ONLY")
    )
    scores = []
    for only in (2, 3):  # Squaring doubles 2.
        write_files(root, {"problems/sizes.py": f"ONLY = {only}"})
        job = Job("ann", "a.ipynb", work(SQUARES), {}, ("hw.1",))
        result = open_course(root).assignment("hw").grade(job, starter)
        scores.append(result.problems["hw.1"].score)
    assert scores == [2, 0]


def test_a_package_regrades_only_those_whose_imports_it_reaches(tmp_path):
    root = small_course(tmp_path)
    settings = root / "problems" / "course.toml"
    settings.write_text('libraries = ["site"]\n' + settings.read_text())
    handed_in = {"ann.ipynb": work(RIGHT), "bob.ipynb": work("from twice import double")}
    write_files(root / "submissions" / "hw", handed_in)

    def install(name, module, code, needs=""):
        about = f"Name: {name}\nVersion: 1\n" + (f"Requires-Dist: {needs}\n" if needs else "")
        files = {"METADATA": about, "RECORD": f"{module}.py,,\n"}
        write_files(root / "site" / f"{name}-1.dist-info", files)
        write_files(root / "site", {f"{module}.py": code})

    def run():
        with Gradebook(root / "grades" / "gradebook.sqlite") as book:
            outcome = grade(open_course(root), "hw", book, Options(jobs=1))
            return outcome.judged, outcome.grades.of("bob").score

    install("doubling", "twice", "from two import TWO\ndouble = lambda x: TWO * x", needs="small")
    assert run() == (2, 0)
    install("unrelated", "other", "")
    assert run() == (0, 0)
    shutil.rmtree(root / "site" / "unrelated-1.dist-info")
    assert run() == (0, 0)
    install("small", "two", "TWO = 2")
    assert run() == (1, 2)


@pytest.mark.parametrize(
    ("code", "modules"),
    [
        ("x = 1\nimport a.b as c, d", {"a", "d"}),
        ("if x:\n\tfrom a.b import c, d", {"a"}),
        ("importlib.import_module('a'); __import__(\"b\")", {"a", "b"}),
        ("important = 1", set()),
    ],
)
def test_imports_are_found_in_scripts_and_notebooks(code, modules):
    for content in (code.encode(), code.encode("utf-16"), notebook(code)):
        assert imported_modules([content]) == modules


def test_a_repeated_command_skips_its_work_and_still_notices_every_change(tmp_path, monkeypatch):
    root = make_classroom(tmp_path, ann=[RELU, SLOPE], bob=[SLOPE])
    write_files(root, {"submissions/hw/cat.ipynb": notebook(RELU)[:30]})
    monkeypatch.chdir(root)

    def run(*arguments):
        done = CliRunner().invoke(main, arguments or ["grade", "hw", "-j1"], catch_exceptions=False)
        written = [(root / "grades" / f"hw.{end}").read_text() for end in ("json", "csv")]
        return done.exit_code, done.stdout.partition("Scores that moved")[0][:200], *written

    def ann_mends():
        write_files(root, {"submissions/hw/ann.ipynb": notebook(RELU, "slope = 0.3126")})

    run()
    with monkeypatch.context() as patch:
        patch.delattr(intake, "take_in")
        patch.delattr(Grades, "of")
        run()
    for change in (
        lambda: None,
        ann_mends,
        lambda: run("mark", "hw", "bob", "hw.1", "2"),
        lambda: set_rules(root, "weights = {hw.1 = 2}"),
        lambda: run("forget", "hw", "bob"),
        lambda: (root / "grades" / "hw.csv").unlink(),
    ):
        change()
        run()
        short = run()
        shutil.rmtree(root / "grades" / FOLDER)
        assert run() == short
    assert [rows_of(root / "grades" / "hw.csv")[who]["score"] for who in ("ann", "bob")] == [
        "6",
        "5",
    ]
