"""What the gradebook keeps through regrades, and the rules that are applied when it is read."""

import re
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from classroom import ABSOLUTE, RELU, SLOPE, WRITTEN, make_classroom, rows_of, set_rules
from lms.handins import zipped
from nbcourse.courses import grade, run
from support import notebook, write_files

from grader.errors import GraderError
from grader.gradebook import database, links
from grader.gradebook.book import Gradebook
from grader.grading.records import read_grades
from grader.reports.caveats import caveats

FULL = notebook(RELU, SLOPE)
# New York's clocks go forward on 8 March 2026.
TIMES = {"ann": "03-07-17-00-00", "bo": "03-07-17-10-00", "j.doe": "03-09-17-30-00"}
DUE = "due = 2026-03-07T17:00:00\nlate_penalty_per_day = 0.1\n"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A Blackboard class with full marks, but for Bo's hw.1."""
    course = make_classroom(tmp_path_factory.mktemp("course"))
    download = {
        f"Homework_{who}_attempt_2026-{time}_hw.ipynb": (
            notebook(ABSOLUTE, SLOPE) if who == "bo" else FULL
        )
        for who, time in TIMES.items()
    }
    roster = "id,name,username\n007,Ann Lee,ann\n008,Bo Lee,bo\n009,Jane Doe,j.doe\n010,Al Roe,al\n"
    write_files(course, {"in.zip": zipped(download), "roster.csv": roster})
    run(course, "grade", "hw", "-j1", "in.zip", "--roster", "roster.csv")
    return course


@pytest.fixture
def course(original, tmp_path):
    return shutil.copytree(original, tmp_path / "course")


def read(course):
    with Gradebook(course / database.DEFAULT_PATH) as book:
        grades = read_grades(course, "hw", book)
        return {each.student: each for each in grades if each.submission}, list(caveats(grades, ()))


def scores(course):
    return [each.score for each in read(course)[0].values()]


def judged(course, student):
    return re.findall(r"judged (.*)", run(course, "show", "hw", student, "--runs"))


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("", [4, 1, 4]),
        (DUE, [4, 0.9, 2.8]),
        (DUE + "grace_minutes = 10", [4, 1, 2.8]),
        (DUE + "late_penalty_most = 0.15", [4, 0.9, 3.4]),
        (DUE + "extensions = {J.Doe = 2026-03-09}", [4, 0.9, 4]),
        (DUE + 'extensions = {009 = "2026-03-09 17:00"}', [4, 0.9, 3.6]),
        (DUE + "extensions = {ann = 2026-03-01}", [4, 0.9, 2.8]),
        (DUE + "handed_in = {ann = 2026-03-08T09:00:00, bo = 2026-03-01}", [3.6, 1, 2.8]),
        (DUE + 'timezone = "America/New_York"', [4, 0.9, 3.2]),
        ("due = 2026-03-07\nlate_penalty_per_day = 0.6", [4, 1, 0]),
        ('weights = {"hw.2" = 3}', [6, 3, 6]),
        ("weights = {hw.1 = 0.5}", [2.5, 1, 2.5]),
        ('dropped = ["hw.1"]', [1, 1, 1]),
    ],
)
def test_a_rule_applies_with_no_regrade(course, rules, expected):
    set_rules(course, rules)
    assert scores(course) == expected


def test_the_time_zone_can_be_corrected_after_grading(course):
    rules = "due = 2026-03-07T16:00:00Z\nlate_penalty_per_day = 0.1"
    set_rules(course, rules, 'timezone = "Europe/Paris"')
    assert scores(course) == [4, 0.9, 2.8]
    assert "3 not judged again" in run(course, "grade", "hw", "-j1", "in.zip")
    assert scores(course) == [4, 0.9, 2.8]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ('dropped = ["hw.9"]', "no problem hw.9 to weigh or drop. Its problems are hw.1, hw.2"),
        ('due = "03/07/2026"', "is not a date"),
        ('timezone = "Paris"', "unknown timezone 'Paris'"),
        ("late_penalty_per_day = 10", "late_penalty_per_day"),
        ("weights = {hw.1 = inf}", "weights"),
        ("grace = 5", "grace"),
    ],
)
def test_a_bad_rule_is_named(course, rules, message):
    set_rules(course, rules)
    with pytest.raises(GraderError, match=rf"course\.toml: .*{message}"):
        read(course)


def test_rules_that_reach_nobody_are_told(course):
    set_rules(course, DUE + "extensions = {al = 2026-04-01, jdoe = 2026-04-01}")
    run(course, "grade", "hw", "-j1", write_files(course, {"cy.ipynb": FULL}) / "cy.ipynb")
    undated, stranger = read(course)[1]
    assert "no late penalty: 1." in undated
    assert "`extensions` names jdoe, but" in stranger


def test_a_regrade_redoes_what_changed_and_keeps_marks(course):
    run(course, "mark", "hw", "Bo Lee", "hw.2", "0.5", "-m", "Show your work.")
    edit(course / "problems/hw.1/prompt.md", "Write", "Define")
    assert "3 not judged again" in run(course, "grade", "hw", "-j1", "in.zip")

    edit(course / "problems/hw.2/solution.py", "5 / 16", "5 / 8")
    told = run(course, "grade", "hw", "-j1")
    assert "ann: 4 to 3" in told and "bo: " not in told
    assert scores(course) == [3, 0.5, 3]
    assert judged(course, "007") == ["hw.1 hw.2", "hw.2"]
    log = run(course, "log", "hw")
    assert "bo  marked hw.2 from – to 0.5: Show your work." in log
    assert "regrade  ann  moved from 4 to 3" in log


def test_a_new_attempt_counts_and_an_older_download_does_not_undo_it(course):
    run(course, "mark", "hw", "bo", "hw.1", "2")
    later = "Homework_bo_attempt_2026-03-20-10-00-00_hw.ipynb"
    write_files(course, {"later.zip": zipped({later: notebook(RELU)})})
    run(course, "grade", "hw", "-j1", "later.zip")
    bo = grade(course, "in.zip", name="hw")["bo"]
    assert bo["score"] == 2
    assert bo["flags"] == ["hw.1 has changed since it was marked by hand; the mark was kept"]
    with Gradebook(course / database.DEFAULT_PATH) as book:
        kept = [book.blob(each.content) for each in book.attempts("hw", "bo")]
    assert kept == [notebook(ABSOLUTE, SLOPE), notebook(RELU)]


def test_a_problem_added_with_its_weight_is_graded_and_marked(course):
    write_files(course / "problems", WRITTEN)
    set_rules(course, "weights = {hw.3 = 2}")
    write_files(course, {"cy.ipynb": notebook(RELU, SLOPE, 'why = "It bends one way."')})
    assert (
        grade(course, "cy.ipynb", name="hw")["cy"]["problems"]["hw.3"]["status"] == "needs-review"
    )
    assert scores(course) == [None, None, 4, None]
    assert "now has 7 of 8" in run(course, "mark", "hw", "cy", "hw.3", "1.5", "--check", "why")

    edit(course / "problems/hw.3/checks.py", ": 2}", ": 1}")
    edit(course / "problems/hw.3/checks.py", "points=2", "points=1")
    cy = grade(course, name="hw")["cy"]
    assert (cy["score"], cy["max_score"]) == (6, 6)
    assert "hw.3 is now worth less than its mark by hand, so it has full points" in cy["flags"]


def test_a_result_out_of_old_points_is_no_grade(course):
    edit(course / "problems/hw.1/checks.py", "points=3", "points=1")
    run(course, "grade", "hw", "-j1", write_files(course, {"cy.ipynb": FULL}) / "cy.ipynb")
    assert scores(course) == [None, None, 2, None]


def test_a_comment_keeps_the_score_until_both_are_cleared(course):
    run(course, "mark", "hw", "bo", "hw.1", "2")
    assert "now has 3 of 4" in run(course, "mark", "hw", "bo", "hw.1", "-m", "Close.")
    assert "Close." in run(course, "show", "hw", "bo")
    assert "now has 1 of 4" in run(course, "mark", "hw", "bo", "hw.1", "--clear")
    assert "between 0 and 3" in run(course, "mark", "hw", "bo", "hw.1", "nan", status=1)
    assert "no submission" in run(course, "mark", "hw", "Lee", "hw.1", "1", status=2)


def test_a_roster_of_part_of_the_class_ends_nobodys_link(course):
    with Gradebook(course / database.DEFAULT_PATH) as book:
        (token,) = links.issue(book, [links.User("student", "010")]).values()
        write_files(course, {"part.csv": "id,name,username\n007,Ann Lee,ann\n"})
        run(course, "grade", "hw", "-j1", "--roster", "part.csv")
        assert links.holder(book, token) == links.User("student", "010")


def test_a_damaged_notebook_is_scored_once_every_problem_has_a_mark(course):
    run(course, "grade", "hw", "-j1", write_files(course, {"cy.ipynb": "{"}) / "cy.ipynb", status=1)
    assert "now has – of 4" in run(course, "mark", "hw", "cy", "hw.1", "2")
    assert "now has 3 of 4" in run(course, "mark", "hw", "cy", "hw.2", "1")
    run(course, "report", "hw")
    assert "<b>3</b> / 4" in (course / "grades/hw-feedback/cy.html").read_text()


def test_a_forgotten_student_leaves_the_table_and_the_feedback(course):
    run(course, "export", "hw", "-o", "out.csv")
    run(course, "forget", "hw", "bo")
    run(course, "export", "hw", "-o", "out.csv")
    assert rows_of(course / "out.csv")["008"]["score"] == ""
    pages = sorted(page.stem for page in (course / "grades/hw-feedback").iterdir())
    assert pages == ["ann", "j.doe"]


def test_student_data_stays_out_of_git_even_in_a_folder_that_existed(course):
    (course / "grades/.gitignore").unlink()
    run(course, "report", "hw")
    subprocess.run(["git", "init", "-q"], cwd=course, check=True)
    status = ["git", "status", "--porcelain", "--untracked-files"]
    seen = subprocess.run(status, cwd=course, capture_output=True, text=True, check=True).stdout
    assert "course.toml" in seen and "grades/" not in seen


def test_a_newer_format_is_refused(course):
    with closing(sqlite3.connect(course / database.DEFAULT_PATH)) as sql:
        sql.execute("PRAGMA user_version = 99")
    assert "newer grader" in run(course, "log", "hw", status=1)


def test_a_damaged_gradebook_is_named_and_left_alone(course):
    (course / database.DEFAULT_PATH).write_bytes(b"not a database" * 100)
    assert "gradebook.sqlite cannot be used" in run(course, "grade", "hw", "-j1", status=1)
    assert (course / database.DEFAULT_PATH).read_bytes() == b"not a database" * 100
