"""Puts scores straight into a gradebook, for the tests of what is done with them."""

from dataclasses import replace

from grader.gradebook import intake, renaming
from grader.gradebook.book import Provenance
from grader.gradebook.grades import Grades
from grader.notes import grading
from grader.results import CheckResult, Part, ProblemResult, Result
from grader.settings import Rules

HELD = grading.grader_fault("the machine was too busy")


def held(score, most=8):
    return _result(score, most).hold(HELD)


def store(book, assignment, scores, title="", most=8):
    """`scores` pairs what was received with its score, its result, or None for a fault."""
    renaming.describe(book, assignment, title or assignment, [Part("p", "Problem", most, "")])
    for received, score in scores:
        work = replace(received, filename="a.ipynb", content=repr(received).encode())
        (attempt,) = intake.take_in(book, assignment, [work], lambda _: "some", "a test").attempts
        if score is None:
            result = Result(error=HELD)
        else:
            result = Result({"p": score if type(score) is ProblemResult else _result(score, most)})
        book.record(attempt, result, Provenance("", "", {}))
    return Grades(book, assignment, Rules())


def _result(score, most):
    check = CheckResult("c", "It is right.", "partial", score, most)
    return ProblemResult("Problem", "partial", score, most, (check,))
