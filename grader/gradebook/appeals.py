"""A student's request to have a problem looked at again, and the reply to it."""

from collections.abc import Iterable

from msgspec import Struct

from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.gradebook.marks import Conflict

LONGEST_TEXT = 4000
_MOST_FOR_A_PROBLEM = 3


class Appeal(Struct, frozen=True):
    id: int
    student: str
    part: str
    reason: str
    reply: str | None  # None while it waits.
    seen: int  # Whether the student has read the reply.

    @property
    def is_new_reply(self) -> bool:
        return self.reply is not None and not self.seen


def appeals(book: Gradebook, assignment: str, student: str | None = None) -> list[Appeal]:
    rows = book.sql.execute(
        "SELECT id, student, part, reason, reply, seen FROM appeals "
        "WHERE assignment = ? AND student = coalesce(?, student) ORDER BY id",
        (assignment, student),
    )
    return [Appeal(*row) for row in rows]


def ask(book: Gradebook, assignment: str, student: str, part: str, reason: str) -> None:
    _require_text(reason, "Say what should be looked at")
    with book.writing():
        earlier = [each for each in appeals(book, assignment, student) if each.part == part]
        if any(each.reply is None for each in earlier):
            raise GraderError(f"Your request about {part} is still waiting for a reply.")
        if len(earlier) >= _MOST_FOR_A_PROBLEM:
            raise GraderError(
                f"You have asked about {part} {len(earlier)} times. Please talk to your instructor."
            )
        row = (assignment, student, part, reason)
        book.sql.execute("INSERT INTO appeals VALUES (NULL, ?, ?, ?, ?, NULL, 0)", row)


def answer(book: Gradebook, assignment: str, id_: int, reply: str, who: str) -> None:
    _require_text(reply, "Write a reply for the student")
    with book.writing():
        appeal = next((each for each in appeals(book, assignment) if each.id == id_), None)
        if appeal is None:
            raise GraderError(f"{assignment} has no such request.")
        if appeal.reply is not None:
            raise Conflict(f"Somebody has just answered this request: {appeal.reply!r}.")
        book.sql.execute("UPDATE appeals SET reply = ? WHERE id = ?", (reply, id_))
        book.log(who, assignment, appeal.student, f"answered a request on {appeal.part}: {reply}")


def mark_as_seen(book: Gradebook, shown: Iterable[Appeal]) -> None:
    if new := [(each.id,) for each in shown if each.is_new_reply]:
        with book.writing():
            book.sql.executemany("UPDATE appeals SET seen = 1 WHERE id = ?", new)


def _require_text(text: str, demand: str) -> None:
    if not 0 < len(text) <= LONGEST_TEXT:
        raise GraderError(f"{demand}, in at most {LONGEST_TEXT} characters.")
