"""Gradebooks that grader 0.1 wrote open whole.

format1/ holds SQL dumps of two of them, their courses, and what 0.1 exported from them. The people
and their work are made up. The files are never regenerated.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from nbcourse.courses import entries, run

from grader.gradebook import appeals, backlog, database, flags, links, marks, release, schema
from grader.gradebook.book import Gradebook
from grader.grading.records import read_grades
from grader.notes import for_student, sentences
from grader.notes.grades import zone_unknown

PINNED = Path(__file__).with_name("format1")


def restored(kind, folder):
    root = shutil.copytree(PINNED / kind, folder / "course")
    (root / "grades").mkdir()
    for dump, path in [("gradebook", database.DEFAULT_PATH), ("formgrader", "gradebook.db")]:
        if (root / f"{dump}.sql").exists():
            with closing(sqlite3.connect(root / path)) as sql:
                sql.executescript((root / f"{dump}.sql").read_text())
    return root


@pytest.fixture
def root(tmp_path):
    return restored("native", tmp_path)


@pytest.fixture
def book(root):
    with Gradebook(root / database.DEFAULT_PATH) as book:
        yield book


def within(old, new):
    """`new`, cut down to the fields that `old` has."""
    return {key: within(old[key], new[key]) for key in old} if isinstance(old, dict) else new


@pytest.mark.parametrize(("kind", "name"), [("native", "hw"), ("nbgrader", "ps1")])
def test_the_export_is_what_it_was(tmp_path, kind, name):
    root = restored(kind, tmp_path)
    run(root, "export", name, "-o", "now.json", "--no-feedback")
    old, new = entries(root / "exported.json"), entries(root / "now.json")
    assert list(new) == list(old)
    for entry in old.values():
        for problem in entry["problems"].values():
            if problem["comments"]:  # Once an answer is marked, its feedback no longer says so.
                del problem["feedback"]
    if kind == "native":
        old["11@Moodle"]["flags"] = []  # Moodle's 11 is no longer taken for the roster's.
        old["fay"]["flags"].append(str(zone_unknown()))
    assert within(old, new) == old


def test_the_tables_are_those_of_a_new_gradebook(book, tmp_path):
    query = (
        "SELECT tables.name, columns.name, columns.type FROM sqlite_master tables, "
        "pragma_table_info(tables.name) columns ORDER BY 1, 2"
    )
    with Gradebook(tmp_path / "new.sqlite") as new:
        assert book.sql.execute(query).fetchall() == new.sql.execute(query).fetchall()
    assert book.sql.execute("PRAGMA user_version").fetchone() == (schema.FORMAT,)
    assert book.sql.execute("PRAGMA foreign_key_check").fetchall() == []


def test_what_people_did_on_the_site_is_kept(root, book):
    for who, token in json.loads((root / "tokens.json").read_text()).items():
        assert links.holder(book, token).id == who
    first, second = book.attempts("hw", "ann")
    assert book.counted("hw", "ann") == second
    assert b"A first try." in book.blob(first.content)
    assert book.result(first.id, practice=True).problems["hw.1"].hints
    assert book.job(book.counted("hw", "102"), ()).files == {"helpers.py": b"scale = 2\n"}
    assert marks.marks_of(book, "hw", "ann")["hw.2", "why"].met == ("Names the inverse",)
    assert list(marks.extensions(book, "hw")) == ["ann", "dan"]
    assert [each.reply for each in appeals.appeals(book, "hw")] == [None, "Yes, it is."]
    assert release.visibility(book, "hw").released
    assert backlog.awaiting_grades(book, "hw") == {second.id}
    assert len(book.history("hw")) == 12


def test_notes_keep_their_audience_and_stay_dismissed(root, book):
    grades = read_grades(root, "hw", book)
    repaired = ["cell 1 held an answer as text, and was run as code"]
    assert sentences(for_student(grades.of("fay").flags)) == repaired
    assert sentences(flags.open_flags(book, grades.of("fay"))) == [*repaired, str(zone_unknown())]
    for student in ("102", "109", "dan"):
        assert grades.of(student).flags
        assert flags.open_flags(book, grades.of(student)) == []
    errors = [grades.of(student).error for student in ("gus", "hal")]
    assert [(each.audience, each.fault) for each in errors] == [
        ("student", "submission"),
        ("staff", "submission"),
    ]


def test_a_file_that_was_mended_under_the_lms_id_stays_the_students(root):
    with closing(sqlite3.connect(root / database.DEFAULT_PATH)) as sql, sql:
        # The row of trial.ipynb is made what 0.1 stored for 102.ipynb.
        sql.execute(
            "UPDATE submissions SET student = '102', details = replace(details, 'trial', '102') "
            "WHERE id = 12"
        )
        sql.execute("UPDATE counted SET submission = 12 WHERE student = '102'")
    with Gradebook(root / database.DEFAULT_PATH) as book:
        row = book.row("hw", "102")
        assert (row.person, row.submission.origin) == ("bob", "plain/102.ipynb")


@pytest.mark.parametrize(
    ("change", "flagged"),
    [
        ("SET details = replace(details, 'ida', 'ann') WHERE id = 11", {"ann"}),  # Two rows.
        ("SET student = 'dan' WHERE id = 1", {"ann", "dan"}),  # Ann's first try is in Dan's row.
    ],
)
def test_rows_that_are_joined_or_parted_are_flagged(root, change, flagged):
    with closing(sqlite3.connect(root / database.DEFAULT_PATH)) as sql, sql:
        sql.execute(f"UPDATE submissions {change}")
    said = run(root, "export", "hw", "-o", "now.json", "--no-feedback")
    now = entries(root / "now.json")
    assert {who for who in now if "the upgrade" in str(now[who]["flags"])} == flagged
    assert f"The upgrade may have changed the score of {', '.join(sorted(flagged))}." in said


def test_a_regrade_moves_no_score_and_unsettles_no_mark(root):
    run(root, "grade", "hw", "-j1", "--json", "now.json", status=1)
    old, new = entries(root / "exported.json"), entries(root / "now.json")
    assert {who: new[who]["score"] for who in old} == {who: old[who]["score"] for who in old}
    assert [new[who]["flags"] for who in ("ann", "ida")] == [old["ann"]["flags"], []]


def test_a_comment_keeps_the_rubrics_ticks(root, book):
    run(root, "mark", "hw", "ann", "hw.2", "--check", "why", "-m", "Better.")
    mark = marks.marks_of(book, "hw", "ann")["hw.2", "why"]
    assert (mark.score, mark.comment, mark.met) == (2, "Better.", ("Names the inverse",))


def test_reading_grades_writes_nothing(root, book):
    read_grades(root, "hw", book)
    before = book.sql.execute("PRAGMA data_version").fetchone()
    run(root, "show", "hw", "ann")
    run(root, "export", "hw", "-o", "now.csv")
    assert book.sql.execute("PRAGMA data_version").fetchone() == before
