"""One result, as each reader sees it in each view."""

import html
import re

import pytest

from grader import details as d
from grader.feedback.model import Reader, problem_feedback
from grader.feedback.notebook import problem_html
from grader.feedback.text import problem_text
from grader.notes import grading, notebook
from grader.reports.pages import problem_fragment
from grader.results import CheckResult, ProblemResult

VIEWS = [problem_text, problem_html, problem_fragment]
MARKUP = "<script>x</script>"


def failing(*details, **more):
    check = CheckResult("mean", "`mean` is the right number.", "failed", 0, 2, details)
    return ProblemResult("Means", "failed", 0, 2, (check,), **more)


def shown(view, result, reader=Reader.STUDENT):
    text = str(view(problem_feedback("hw.1", result, reader)))
    if view is not problem_text:
        assert "<script>" not in text
        text = html.unescape(re.sub(r"</t[dh]>", " ", re.sub(r"<(?!/t[dh]>)[^>]*>", "", text)))
    return " ".join(text.split())


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    ("details", "expected"),
    [
        ((d.Call("f(1)"), d.Mismatch(MARKUP, "3")), f"f(1) returned {MARKUP} expected 3"),
        ((d.Error("KeyError", "KeyError: 'a'", 4, 2, "x['a']"),), "KeyError: 'a' cell 4, line 2"),
        (
            (
                d.TableDiff(
                    (MARKUP,), (d.Row("Oslo", ("3",), ("1.5",)), d.Row("Rome", None, ("2",))), 7
                ),
            ),
            f"{MARKUP} yours Oslo 3 expected Oslo 1.5 missing Rome 2 7 more rows differ.",
        ),
        (
            (d.TextDiff("Printed", (d.Line("returned", MARKUP), d.Line("expected", "b"))),),
            f"+ {MARKUP} - b",
        ),
    ],
)
def test_each_kind_of_detail_reads_alike_in_every_view(view, details, expected):
    assert expected in shown(view, failing(*details))


@pytest.mark.parametrize("view", VIEWS)
def test_graded_cases_are_secret_until_the_deadline(view):
    result = failing(
        d.Error("ValueError", "ValueError: saw 42"), d.Message("It is 43.", secret=True)
    )
    early = shown(view, result, Reader.STUDENT_BEFORE_DEADLINE)
    assert "raised ValueError" in early and not re.search("42|43", early)
    assert re.search("saw 42.*It is 43", shown(view, result))


@pytest.mark.parametrize("view", VIEWS)
def test_a_fault_and_a_reason_for_staff_never_reach_a_student(view):
    fault = ProblemResult("Means", "error", None, 2, fault="the solution gave 42")
    held = failing().hold(grading.grader_fault("no room for 42"))
    for result, told in ((fault, "fault is not yours"), (held, "instructor will look at this")):
        assert told in shown(view, result) and "42" not in shown(view, result)
        assert "42" in shown(view, result, Reader.STAFF)
    assert "Cell 3 imports 'jax'" in shown(view, failing().hold(notebook.missing_library(3, "jax")))


@pytest.mark.parametrize("view", [problem_html, problem_fragment])
def test_a_failed_check_is_not_a_true_statement(view):
    assert "Failed: “mean is the right number.”" in shown(view, failing())


def test_a_check_that_does_not_run_in_practice_is_not_said_to_wait_for_a_marker():
    told = (d.Message("This check runs when you are graded."),)
    check = CheckResult("mean", "`mean` is right.", "needs-review", 0, 2, told)
    result = ProblemResult("Means", "needs-review", 0, 2, (check,))
    text = shown(problem_fragment, result, Reader.PRACTICE)
    assert text.startswith("hw.1 Means Not checked here") and "mean is right" not in text
