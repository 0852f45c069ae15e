"""Marks, comments and dates pass between our gradebook and formgrader's, and none is lost."""

import shutil
import zipfile
from contextlib import contextmanager

import pytest
from nbcourse.courses import (
    by_hand,
    course,
    dump,
    entries,
    filled,
    function,
    grade,
    graded,
    hand_in,
    run,
    sql,
    stored,
)
from nbgrader.api import Gradebook
from support import write_files

SOURCE = [function("f(x)", "return x"), graded("test", "assert f(1) == 1"), by_hand("why", "So.")]
WHY, TEST = ("why", "hw", "ps1", "ann"), ("test", "hw", "ps1", "ann")


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    config = "c.LateSubmissionPlugin.penalty_method = 'zero'"
    root = course(tmp_path_factory.mktemp("course"), SOURCE, config)
    hand_in(root, "ann", SOURCE, files={"timestamp.txt": "2027-03-02 12:00:00.000000 UTC"})
    grade(root)
    return root


@pytest.fixture
def root(first_run, tmp_path):
    return shutil.copytree(first_run, tmp_path / "course")


@contextmanager
def formgrader(root):
    with Gradebook(f"sqlite:///{root}/gradebook.db") as book:
        yield book
        book.db.commit()


def exported(root):
    run(root, "export", "ps1", "-o", "out.json")
    return entries(root / "out.json")["ann"]


def test_formgraders_marks_reach_us_and_outlast_a_regrade(root):
    with formgrader(root) as book:
        book.find_grade(*WHY).manual_score = 1.5
        book.find_grade(*TEST).extra_credit = 0.25
        book.find_comment(*WHY).manual_comment = "Nearly."
        book.find_comment("f", *WHY[1:]).manual_comment = "Neat."
        book.update_or_create_student("ann", first_name="Ann", last_name="Example")
    for entry in (exported(root), grade(root, "--fresh")["ann"]):
        comments = [each["comments"] for each in entry["problems"].values()]
        assert (entry["score"], comments) == (2.75, [["Neat."], ["Nearly."]])
        assert entry["name"] == "Ann Example"
    with formgrader(root) as book:
        assert book.find_submission("ps1", "ann").score == 2.75
        assert book.find_comment(*WHY).comment == "Nearly."
        book.find_grade(*WHY).manual_score = None
    assert exported(root)["problems"]["why"]["status"] == "needs-review"


def test_our_marks_reach_formgrader_and_outlast_either_gradebook(root):
    def theirs():
        with formgrader(root) as book:
            found = book.find_submission("ps1", "ann")
            return found.score, found.needs_manual_grade, book.find_comment(*WHY).comment

    assert theirs() == (1, True, None)
    run(root, "mark", "ps1", "ann", "why", 2, "-m", "Good.")
    assert theirs() == (3, False, "Good.")
    (root / "gradebook.db").unlink()
    assert (grade(root)["ann"]["score"], theirs()) == (3, (3, False, "Good."))
    shutil.rmtree(root / "grades")
    assert (grade(root)["ann"]["score"], theirs()) == (3, (3, False, "Good."))


def test_a_mark_changed_on_both_sides_is_kept_on_both(root):
    from grader.gradebook.book import Gradebook as Ours
    from grader.gradebook.marks import Place, set_mark

    with Ours(root / "grades/gradebook.sqlite") as book:  # As the site does.
        set_mark(book, Place("ps1", "ann", "why", "answer"), 2, "", "someone")
    with formgrader(root) as book:
        book.find_grade(*WHY).manual_score = 0.5
    entry = exported(root)
    assert entry["score"] == 3 and "marked differently" in entry["flags"][0]
    assert stored(root, "grade", "manual_score")["ann", "hw", "why"] == 0.5
    run(root, "mark", "ps1", "ann", "why", 0.5)
    assert (exported(root)["score"], exported(root)["flags"]) == (1.5, [])


def test_the_late_penalty_follows_the_due_date(root):
    def penalties():
        ours = exported(root)["late_penalty"]
        return ours, *sql(root, "SELECT late_submission_penalty FROM submitted_notebook")[0]

    with formgrader(root) as book:
        book.update_or_create_assignment("ps1", duedate="2027-03-01 00:00:00 UTC")
    assert penalties() == (1, 1)
    write_files(root, {"course.toml": "[assignments.ps1]\nlate_penalty_per_day = 0.1"})
    assert penalties() == (0.2, pytest.approx(0.2))
    with formgrader(root) as book:
        book.grant_extension("ps1", "ann", days=2)
    assert penalties() == (0, None)


def test_a_changed_source_is_regraded_and_keeps_the_marks(root):
    run(root, "mark", "ps1", "ann", "why", 1)
    changed = [SOURCE[0], graded("new", "assert f(2) == 2", points=4), SOURCE[2]]
    write_files(root, {"source/ps1/hw.ipynb": dump(changed)})
    assert grade(root)["ann"]["score"] == 5
    with formgrader(root) as book:
        found = book.find_submission("ps1", "ann")
        assert (found.score, found.max_score) == (5, 6)


def test_only_what_is_new_or_missing_is_graded_again(root):
    assert "1 not judged again" in run(root, "grade", "ps1", "-j1")
    shutil.rmtree(root / "autograded")
    grade(root)
    assert (root / "autograded/ann/ps1/hw.ipynb").exists()
    hand_in(root, "ann", filled(SOURCE, f="f = None"))
    assert (
        grade(root)["ann"]["score"] == stored(root, "grade", "auto_score")["ann", "hw", "test"] == 0
    )


def test_a_damaged_gradebook_is_left_alone(root):
    write_files(root, {"gradebook.db": "not a database" * 100})
    assert "gradebook.db cannot be used" in run(root, "grade", "ps1", "-j1", status=1)
    assert (root / "gradebook.db").read_text() == "not a database" * 100


def test_a_timestamp_is_read_in_the_exchanges_time_zone(root):
    config = "c.LateSubmissionPlugin.penalty_method = 'zero'\nc.Exchange.timezone = 'US/Pacific'"
    write_files(root, {"nbgrader_config.py": config})
    with formgrader(root) as book:
        book.update_or_create_assignment("ps1", duedate="2027-03-01 00:00:00 UTC")
    hand_in(root, "late", SOURCE, files={"timestamp.txt": "2027-02-28 16:00:01.000000 PST"})
    hand_in(root, "prompt", SOURCE, files={"timestamp.txt": "2027-02-28 15:59:59.000000 PST"})
    results = grade(root)
    assert (results["late"]["score"], results["prompt"]["score"]) == (0, 1)


def test_work_from_canvas_reaches_nbgrader_under_the_students_names(root):
    with formgrader(root) as book:
        book.add_student("rroe", first_name="Rick", last_name="Roe", lms_user_id="102")
    roster = 'Student,ID,SIS User ID\n"Doe, Jane",101,s1\n"Roe, Rick",102,s2\n'
    write_files(root, {"roster.csv": roster})
    with zipfile.ZipFile(root / "canvas.zip", "w") as download:
        for name in ("doejane_101_901_hw.ipynb", "roerick_102_902_hw.ipynb"):
            download.writestr(name, dump(SOURCE))
    grade(root, "canvas.zip", "--roster", "roster.csv")
    with formgrader(root) as book:
        found = {(s.first_name, s.last_name): s.score for s in book.students if s.id != "ann"}
    assert found == {("Jane", "Doe"): 1, ("Rick", "Roe"): 1}
    assert (root / "autograded/rroe/ps1/hw.ipynb").is_file()
