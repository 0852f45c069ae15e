"""The queue of submissions that wait to be graded. It is stored, so a restart loses none of them.

Beside it are the scores that students had before a regrade, until the move has been logged.
"""

from collections.abc import Collection, Mapping

from msgspec import Struct

from grader.gradebook.book import Gradebook, as_json


class Entry(Struct, frozen=True):
    id: int
    assignment: str
    student: str
    submission: int
    practice: bool
    fresh: bool  # Judge every part, whatever is stored.


_ENTRIES = (
    "SELECT b.id, s.assignment, s.student, s.id, b.practice, b.fresh FROM backlog b "
    "JOIN submissions s ON s.id = b.submission"
)


def add(
    book: Gradebook,
    submission: int,
    *,
    practice: bool,
    fresh: bool = False,
    command: int | None = None,
) -> Entry:
    """An entry that is being graded is replaced, because it may rest on an older problem.

    `command` is the id of the process that will grade it, if that is not the site.
    """
    with book.writing():
        id_ = book.sql.execute(
            "INSERT OR REPLACE INTO backlog (submission, practice, fresh, command) "
            "VALUES (?, ?, ?, ?)",
            (submission, practice, fresh, command),
        ).lastrowid
        return _entry(book.sql.execute(f"{_ENTRIES} WHERE b.id = ?", [id_]).fetchone())


def first(
    book: Gradebook,
    assignments: Collection[str],
    *,
    practice: bool,
    except_students: Collection[str],
    except_submissions: Collection[int],
) -> Entry | None:
    """The oldest entry that no command has taken. A submission that counts comes before others."""
    row = book.sql.execute(
        f"{_ENTRIES} WHERE b.practice = ? AND b.command IS NULL "
        "AND s.assignment IN (SELECT value FROM json_each(?)) "
        "AND s.student NOT IN (SELECT value FROM json_each(?)) "
        "AND s.id NOT IN (SELECT value FROM json_each(?)) "
        "ORDER BY s.id NOT IN (SELECT submission FROM counted), b.id LIMIT 1",
        (
            practice,
            as_json(list(assignments)),
            as_json(list(except_students)),
            as_json(list(except_submissions)),
        ),
    ).fetchone()
    return _entry(row) if row else None


def remove(book: Gradebook, entry: Entry) -> None:
    with book.writing():
        book.sql.execute("DELETE FROM backlog WHERE id = ?", [entry.id])


def commands(book: Gradebook) -> list[int]:
    """The processes that have entries to grade."""
    query = "SELECT DISTINCT command FROM backlog WHERE command NOT NULL"
    return [command for (command,) in book.sql.execute(query)]


def take_over(book: Gradebook, command: int) -> None:
    """Leaves to the site what this process did not finish."""
    with book.writing():
        book.sql.execute("UPDATE backlog SET command = NULL WHERE command = ?", [command])


def awaits_practice(book: Gradebook, submission: int) -> bool:
    query = "SELECT 1 FROM backlog WHERE submission = ? AND practice"
    return book.sql.execute(query, [submission]).fetchone() is not None


def awaiting_grades(book: Gradebook, assignment: str) -> set[int]:
    rows = book.sql.execute(
        "SELECT submission FROM backlog JOIN counted USING (submission) "
        "WHERE assignment = ? AND NOT practice",
        [assignment],
    )
    return {submission for (submission,) in rows}


def keep_scores(book: Gradebook, assignment: str, scores: Mapping[str, float | None]) -> None:
    """A score that is kept already stays, as it is the older one."""
    with book.writing():
        book.sql.executemany(
            "INSERT OR IGNORE INTO earlier_scores VALUES (?, ?, ?)",
            ((assignment, student, score) for student, score in scores.items()),
        )


def earlier_scores(
    book: Gradebook, assignment: str, only: Collection[str] | None = None
) -> dict[str, float | None]:
    """Those of the students who no longer wait to be graded."""
    query = (
        "SELECT student, score FROM earlier_scores e WHERE assignment = :name AND NOT EXISTS ("
        "SELECT 1 FROM counted c JOIN backlog USING (submission) "
        "WHERE c.assignment = :name AND c.student = e.student AND NOT practice)"
    )
    if only is not None:
        query += " AND student IN (SELECT value FROM json_each(:only))"
    values = {"name": assignment, "only": as_json(list(only or ()))}
    return dict(book.sql.execute(f"{query} ORDER BY student", values))


def drop_score(book: Gradebook, assignment: str, student: str) -> bool:
    """Returns whether it was still kept: another process may have come first."""
    query = "DELETE FROM earlier_scores WHERE assignment = ? AND student = ?"
    with book.writing():
        return book.sql.execute(query, (assignment, student)).rowcount > 0


def _entry(row: tuple[int, str, str, int, int, int]) -> Entry:
    id_, assignment, student, submission, practice, fresh = row
    return Entry(id_, assignment, student, submission, bool(practice), bool(fresh))
