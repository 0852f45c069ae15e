"""The term's table, and several columns of an LMS's gradebook at once."""

import json
from itertools import pairwise
from types import SimpleNamespace

import pytest
from classroom import rows_of
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from stored import held, store
from support import write_files

from grader.cli import main
from grader.gradebook.book import Gradebook
from grader.gradebook.database import DEFAULT_PATH
from grader.gradebook.grades import Total
from grader.gradebook.term import Term
from grader.lms.collect import Received
from grader.settings import TermRules

SCORES = {  # Out of 8, 8 and 20.
    "week1": {"ann": 8, "bob": 2, "cy": 4, "di": 8},
    "week2": {"ann": 4, "cy": None, "di": held(6)},
    "exam": {"ann": 5, "bob": 20, "cy": 10, "di": 20},
}
CANVAS = """\
Student,ID,SIS Login ID,Section,week1 (1),Second week (2),Exam (3),Quiz (4)
Points Possible,,,,10,10,100,5
"Ash, Ann",101,ann,A,{},{},{},5
"Birch, Bob",102,bob,A,{},,{},4
"Cedar, Cy",103,cy,A,{},,{},
"Elm, Di",104,di,A,{},,{},
"""


@pytest.fixture
def course(tmp_path, monkeypatch):
    roster = "id,name\nann,Ann Ash\nbob,Bob Birch\ncy,Cy Cedar\ndi,Di Elm\ned,Ed Fir\n"
    write_files(tmp_path, {"roster.csv": roster, "canvas.csv": CANVAS.replace("{}", "")})
    with Gradebook(tmp_path / DEFAULT_PATH) as book:
        for name, scores in SCORES.items():
            handed_in = [(Received(who), score) for who, score in scores.items()]
            store(book, name, handed_in, most=20 if name == "exam" else 8)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(course, rules, *arguments, status=0):
    write_files(course, {"problems/course.toml": f'roster = "roster.csv"\n[term]\n{rules}'})
    done = CliRunner().invoke(main, ["export", *arguments], catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.output


@pytest.mark.parametrize(
    ("rules", "ann", "bob"),
    [
        ("", ("17", "36"), ("22", "36")),
        ("weights = {exam = 2, week1 = 0}", ("14", "48"), ("40", "48")),
        ("drop_lowest = 1", ("12", "16"), ("22", "28")),
        ('drop_lowest = 1\nnever_drop = ["exam"]', ("13", "28"), ("22", "28")),
        ("drop_lowest = 9", ("8", "8"), ("20", "20")),
    ],
)
def test_the_total_follows_the_weights_and_drops_the_lowest_share(course, rules, ann, bob):
    run(course, rules, "-o", "term.csv")
    rows = rows_of(course / "term.csv")
    assert [(rows[who]["total"], rows[who]["max_score"]) for who in ("ann", "bob")] == [ann, bob]
    assert [rows["bob"][name] for name in SCORES] == ["2", "", "20"]


def test_missing_work_is_a_zero_and_work_with_no_score_is_not(course):
    told = run(course, "", "-o", "term.json")
    rows = {r["student"]: r for r in json.loads((course / "term.json").read_text())["students"]}
    assert [rows[who]["total"] for who in ("ed", "cy", "di")] == [0, None, 34]
    assert [rows[who]["notes"] for who in ("cy", "di")] == [
        ["no score: week2"],
        ["to mark by hand: week2"],
    ]
    assert "week2: No score: cy" in told


def test_several_columns_are_filled_at_once(course):
    fill = ["--into", "canvas.csv", "-o", "out.csv"]
    assert "No column was found for week2" in run(course, "", *fill)
    told = run(course, "", *fill, "--column", "week2=Second week")
    assert (course / "out.csv").read_text() == CANVAS.format(10, 5, 25, 2.5, 100, 5, 50, 10, 100)
    assert "week2: Not filled in until" in told and "Elm, Di" in told
    assert "both fit the column" in run(course, "", *fill, "--column", "week2=Exam", status=1)
    assert "week9 is not among" in run(course, "", *fill, "--column", "week9=Quiz", status=2)


def test_a_misspelt_assignment_is_refused(course):
    assert "[term] names exan" in run(course, "weights = {exan = 2}", "-o", "t.csv", status=1)


def test_two_students_with_one_moodle_number_are_two_rows(tmp_path, monkeypatch):
    with Gradebook(tmp_path / DEFAULT_PATH) as book:
        store(book, "week1", [(Received("11", "Ann Ash", "Moodle"), 8)])
        store(book, "week2", [(Received("11", "Bob Birch", "Moodle"), 2)])
    monkeypatch.chdir(write_files(tmp_path, {"problems/course.toml": ""}))
    assert "no roster" in CliRunner().invoke(main, ["export", "-o", "term.csv"]).output
    lines = (tmp_path / "term.csv").read_text().splitlines()
    assert [line.split(",")[1:4] for line in lines[1:]] == [
        ["Ann Ash", "8", ""],
        ["Bob Birch", "", "2"],
    ]


@given(st.lists(st.tuples(st.floats(0, 1), st.integers(1, 50), st.integers(1, 3)), min_size=1))
def test_dropping_one_more_never_lowers_the_percentage(rows):
    assignments = [SimpleNamespace(assignment=str(n), max_score=r[1]) for n, r in enumerate(rows)]
    totals = {str(n): Total("ann", None, "", r[0] * r[1]) for n, r in enumerate(rows)}
    weights = {str(n): row[2] for n, row in enumerate(rows)}
    percents = [
        Term(assignments, TermRules(weights, count)).grade("ann", "", totals).percent
        for count in range(len(rows) + 1)
    ]
    assert all(more >= fewer - 0.011 for fewer, more in pairwise(percents))
