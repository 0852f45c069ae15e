"""Marks stay with their problem and their rubric lines when the course is edited."""

import pytest
from msgspec.structs import replace
from nbcourse.courses import run

from grader.gradebook import marks, renaming
from grader.gradebook.book import Provenance
from grader.results import CheckResult, ProblemResult, Result


@pytest.fixture
def marked(office):
    office = office()
    office.file("ann.ipynb", "a")
    office.judge(0.5)
    for part, score in (("hw.1", 2), ("hw.2", 1)):
        marks.set_mark(office.book, marks.Place("hw", "ann", part), score, "", "tess")
    return office


def described_as(office, *changes):
    parts = [
        replace(part, **new) for part, new in zip(office.assignment.parts, changes, strict=True)
    ]
    renaming.describe(office.book, "hw", "Homework", parts)
    return {
        part: mark.score for (part, _), mark in marks.marks_of(office.book, "hw", "ann").items()
    }


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        (({"id": "hw.7"}, {}), {"hw.7": 2, "hw.2": 1}),
        (({"id": "hw.2"}, {"id": "hw.1"}), {"hw.2": 2, "hw.1": 1}),
        (({"id": "hw.2"}, {"id": "hw.3", "prompt": "Reworded."}), {"hw.2": 2, "hw.3": 1}),
        (({"title": "New title"}, {"prompt": "Quite another text."}), {"hw.1": 2, "hw.2": 1}),
        (({"title": "hw.1", "prompt": ""}, {}), {"hw.1": 2, "hw.2": 1}),  # It cannot be read.
    ],
)
def test_marks_follow_a_problem(marked, changes, expected):
    assert described_as(marked, *changes) == expected
    assert (marked.scores(), marked.flags("ann")) == ({"ann": 3}, [])


@pytest.mark.parametrize(("id_", "aside"), [("hw.2", "old-hw.2"), ("hw.9", "hw.2")])
def test_a_different_problem_inherits_no_mark_until_the_instructor_says(marked, id_, aside):
    other = {"id": id_, "title": "Area", "prompt": "Compute an area."}
    assert described_as(marked, {}, other) == {"hw.1": 2, aside: 1}
    assert f"grader rename hw {aside} NEW" in str(marked.grades.of("ann").flags[0])
    run(marked.root, "rename", "hw", aside, id_)
    assert marked.scores() == {"ann": 3}


@pytest.mark.parametrize(
    ("rubric", "met", "flags"),
    [
        ((("Says why", 0.5), ("Example", 0.5)), ("Says why",), []),
        ((("Example", 0.5), ("Reason", 0.5)), ("Reason",), []),
        ((("Example", 1.0),), ("Reason",), ["rubric_changed"]),
        ((("Reason", 0.75), ("Example", 0.25)), ("Reason",), ["rubric_changed"]),
    ],
)
def test_ticks_follow_a_reworded_line_or_the_instructor_is_told(marked, rubric, met, flags):
    def judge(lines):
        check = CheckResult("why", "", "needs-review", 0, 1, written="So.", rubric=lines)
        result = ProblemResult("Slope", "needs-review", 0, 1, (check,))
        marked.book.record(1, Result({"hw.2": result}), Provenance("", "", {}))

    judge((("Reason", 0.5), ("Example", 0.5)))
    marks.set_mark(marked.book, marks.Place("hw", "ann", "hw.2"), None, "", "tess")
    marks.set_mark(
        marked.book, marks.Place("hw", "ann", "hw.2", "why"), 0.5, "", "tess", ["Reason"]
    )
    judge(rubric)
    assert marked.grades.of("ann").problems["hw.2"].marks["why"].met == met
    assert (marked.scores(), marked.flags("ann")) == ({"ann": 2.5}, flags)
