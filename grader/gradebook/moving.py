"""Moves marks, requests and extensions when rows are joined, parted or renamed."""

from collections import defaultdict
from collections.abc import Mapping

from grader.gradebook import stored
from grader.gradebook.book import Gradebook
from grader.gradebook.marks import Mark
from grader.gradebook.rows import Row
from grader.results import points


def follow_rows(
    book: Gradebook, assignment: str, old: Mapping[str, Row], new: Mapping[str, Row], who: str
) -> None:
    renamed = _renamed_rows(book, old, new)
    _move_records(book, assignment, renamed)
    _move_marks(book, assignment, new, renamed, who)


def _renamed_rows(
    book: Gradebook, old: Mapping[str, Row], new: Mapping[str, Row]
) -> dict[str, str]:
    """The new id of each row whose owner now has another."""
    by_person = {row.person: student for student, row in new.items() if row.person}
    by_sender = {sender: student for student, row in new.items() for sender in row.senders}
    renamed = {}
    for student, row in old.items():
        if row.person in by_person:
            renamed[student] = by_person[row.person]
        elif row.person and (book.person(row.person) or any(row.senders.values())):
            renamed[student] = row.person  # The work has gone to somebody else.
        else:
            renamed[student] = by_sender.get(min(row.senders), student)
    return {student: now for student, now in renamed.items() if now != student}


def _move_records(book: Gradebook, assignment: str, renamed: Mapping[str, str]) -> None:
    for table in ("appeals", "earlier_scores", "extensions"):
        query = f"SELECT rowid, student FROM {table} WHERE assignment = ?"
        for rowid, student in book.sql.execute(query, [assignment]).fetchall():
            # An extension is given to an id of the roster, where there is one.
            if student in renamed and not (table == "extensions" and book.person(student)):
                update = f"UPDATE OR IGNORE {table} SET student = ? WHERE rowid = ?"
                book.sql.execute(update, (renamed[student], rowid))


def _move_marks(
    book: Gradebook, assignment: str, rows: Mapping[str, Row], renamed: Mapping[str, str], who: str
) -> None:
    """A mark goes wherever the attempt that it was given to is credited."""
    holders: dict[int, list[str]] = defaultdict(list)
    for student, row in rows.items():
        for sender in row.senders:
            holders[sender].append(student)
    found = book.sql.execute(
        'SELECT marks.student, part, "check", mark, sender FROM marks JOIN submissions '
        "ON id = json_extract(mark, '$.value.submission') WHERE marks.assignment = ?",
        [assignment],
    ).fetchall()
    before = {(student, part, check): text for student, part, check, text, _ in found}
    rivals: dict[tuple[str, str, str], set[Mark]] = defaultdict(set)
    for student, part, check, text, sender in found:
        mark = stored.decode(text, Mark)
        for target in holders[sender]:
            if not mark.apart or target == renamed.get(student, student):
                rivals[target, part, check].add(mark)
    after = {
        key: stored.encode(_one_mark(book, assignment, key, rivals[key], who)) for key in rivals
    }
    delete = 'DELETE FROM marks WHERE (assignment, student, part, "check") = (?, ?, ?, ?)'
    book.sql.executemany(delete, [(assignment, *key) for key in before.keys() - after.keys()])
    book.sql.executemany(
        "INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?)",
        [(assignment, *key, text) for key, text in after.items() if before.get(key) != text],
    )


def _one_mark(
    book: Gradebook, assignment: str, key: tuple[str, str, str], marks: set[Mark], who: str
) -> Mark:
    """Where two rows became one, the mark on the attempt that counts is kept."""
    if len(marks) == 1:
        return marks.pop()
    student, part, _ = key
    counted = book.counted(assignment, student)
    counts = counted.id if counted else 0
    kept = max(marks, key=lambda m: (m.apart, m.submission == counts, m.submission, m.version))
    for mark in marks - {kept}:
        if mark.submission != kept.submission:
            what = f"dropped the mark of {part} on attempt {mark.submission}: {points(mark.score)}"
            book.log(who, assignment, student, f"{what} {mark.comment}".rstrip())
    return kept
