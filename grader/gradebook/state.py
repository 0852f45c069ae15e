"""Digests of what is stored about an assignment, which tell that earlier work is still valid."""

from grader.cache import digest_of
from grader.gradebook.book import Gradebook

_ATTEMPTS = ("senders", "submissions", "credits", "counted")
_BY_HAND = ("marks", "extensions", "course_state")


def of_attempts(book: Gradebook, assignment: str) -> bytes:
    """Of who has handed in what, and which of it counts."""
    query = "SELECT counting, groups FROM assignments WHERE name = ?"
    rules = book.sql.execute(query, [assignment]).fetchall()
    people = book.sql.execute("SELECT * FROM people").fetchall()
    return digest_of(rules, people, *(_rows(book, table, assignment) for table in _ATTEMPTS))


def of_grades(book: Gradebook, assignment: str) -> bytes:
    """Of all that its grades are made from, apart from the course's rules."""
    last_run = book.sql.execute("SELECT id, at FROM runs ORDER BY id DESC LIMIT 1").fetchall()
    return digest_of(
        of_attempts(book, assignment),
        book.described(assignment),
        book.revision(),
        last_run,
        *(_rows(book, table, assignment) for table in _BY_HAND),
    )


def _rows(book: Gradebook, table: str, assignment: str) -> bytes:
    query = f"SELECT * FROM {table} WHERE assignment = ?"
    return digest_of(book.sql.execute(query, [assignment]).fetchall())
