"""What staff decide about attempts: which one counts, and which are strays. All stay stored."""

from msgspec.structs import replace

from grader.errors import WrongCall
from grader.gradebook.book import Gradebook, Submission, now
from grader.gradebook.counting import recount


def choose(book: Gradebook, assignment: str, number: int, who: str) -> None:
    """It counts until the student hands in again at a known, later time."""
    with book.writing():
        attempt = _attempt(book, assignment, number)
        _clear_choices(book, assignment, attempt.student)
        book.rewrite(replace(attempt, chosen_at=now(), removed=""))
        _changed(book, assignment, attempt.student, f"chose attempt {number}", who)


def unchoose(book: Gradebook, assignment: str, student: str, who: str) -> None:
    with book.writing():
        if _clear_choices(book, assignment, student):
            _changed(book, assignment, student, "left it to the rule which attempt counts", who)


def remove(book: Gradebook, assignment: str, number: int, who: str) -> None:
    """It stays removed if it is taken in again."""
    with book.writing():
        attempt = _attempt(book, assignment, number)
        book.rewrite(replace(attempt, chosen_at=None, removed="for good"))
        _changed(book, assignment, attempt.student, f"removed attempt {number}", who)


def restore(book: Gradebook, assignment: str, number: int, who: str) -> None:
    with book.writing():
        attempt = _attempt(book, assignment, number)
        book.rewrite(replace(attempt, removed=""))
        _changed(book, assignment, attempt.student, f"restored attempt {number}", who)


def forget(book: Gradebook, assignment: str, student: str, who: str) -> None:
    """Removes each of a student's attempts, until it is taken in again."""
    with book.writing():
        if book.counted(assignment, student) is None:
            raise WrongCall(f"{student} has no submission for {assignment}.")
        for attempt in book.attempts(assignment, student):
            if not attempt.removed:
                book.rewrite(replace(attempt, chosen_at=None, removed="until collected"))
        _changed(book, assignment, student, "took the submission off the grade list", who)


def _attempt(book: Gradebook, assignment: str, number: int) -> Submission:
    if attempt := book.submission_to(assignment, number):
        return attempt
    raise WrongCall(f"{assignment} has no attempt {number}. `grader attempts` lists them.")


def _clear_choices(book: Gradebook, assignment: str, student: str) -> bool:
    chosen = [each for each in book.attempts(assignment, student) if each.chosen]
    for attempt in chosen:
        book.rewrite(replace(attempt, chosen_at=None))
    return bool(chosen)


def _changed(book: Gradebook, assignment: str, student: str, what: str, who: str) -> None:
    book.log(who, assignment, student, what)
    recount(book, assignment, who)
