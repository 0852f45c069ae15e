"""Remembers which flags somebody has looked into, so that they leave the queue."""

import hashlib
from collections.abc import Collection

from grader.gradebook import stored
from grader.gradebook.book import Gradebook
from grader.gradebook.grades import Grade
from grader.notes import Note


def key_of(flag: Note) -> str:
    """Stands for a flag in a form. It shows none of the fields, which may name a student."""
    return hashlib.sha256(stored.encode(flag).encode()).hexdigest()[:16]


def open_flags(book: Gradebook, grade: Grade) -> list[Note]:
    if not grade.flags or grade.submission is None:
        return []
    query = "SELECT flag FROM dismissed_flags WHERE submission = ?"
    dismissed = {
        stored.decode(flag, Note) for (flag,) in book.sql.execute(query, [grade.submission.id])
    }
    return [flag for flag in grade.flags if flag not in dismissed]


def dismiss(
    book: Gradebook, assignment: str, grade: Grade, seen: Collection[str], who: str
) -> None:
    """Only the flags that were `seen` go, as another may have come since. See `key_of`."""
    with book.writing():
        for flag in open_flags(book, grade):
            if key_of(flag) not in seen:
                continue
            assert grade.submission
            row = (grade.submission.id, stored.encode(flag))
            book.sql.execute("INSERT INTO dismissed_flags VALUES (?, ?)", row)
            book.log(who, assignment, grade.student, f"dismissed the flag: {flag}")
