"""Gives each submission of format 1 a sender, and keeps the attempt that counted."""

import datetime as dt
import json
from collections import defaultdict
from typing import Any

from msgspec.structs import replace

from grader.gradebook import stored, summaries
from grader.gradebook.book import Gradebook, Submission, now
from grader.gradebook.counting import Counting, rank, recount
from grader.gradebook.intake import work_digest
from grader.gradebook.migration import sentences
from grader.gradebook.senders import Link, link_senders, sender_of, senders, set_link
from grader.lms.collect import Received
from grader.lms.entries import Folder
from grader.lms.labels import Hints, Label, read_labels
from grader.lms.people import FILE, OWN_NUMBERS, SITE, id_key
from grader.notes import format1


def migrate(book: Gradebook) -> None:
    sql = book.sql
    counted = {(a, who): id_ for a, who, id_ in sql.execute("SELECT * FROM old_counted")}
    rows: dict[tuple[str, str], list[Submission]] = defaultdict(list)
    known_ids = {id_key(id_) for person in book.people() for id_ in person.ids}
    query = (
        "SELECT id, assignment, student, details FROM old_submissions "
        "ORDER BY json_extract(details, '$.lms') IS NULL, id"
    )
    for id_, assignment, student, details in sql.execute(query).fetchall():
        # A mended file such as 101.ipynb belongs to the LMS's sender in the same row.
        in_row = rows[assignment, student]
        mends = in_row[0].sender if in_row and id_key(student) not in known_ids else None
        attempt = _attempt(book, assignment, id_, json.loads(details), known_ids, mends)
        removed = "" if (assignment, student) in counted else "until collected"
        row = (id_, assignment, attempt.sender, student, work_digest(attempt), removed)
        sql.execute(
            "INSERT INTO submissions VALUES (?, ?, ?, ?, ?, ?, ?)", (*row, stored.encode(attempt))
        )
        rows[assignment, student].append(attempt)
    _link(book)
    links = {sender.number: sender.link for sender in senders(book)}
    for key, attempts in rows.items():
        for sender in {each.sender for each in attempts}:
            row_ = (*key, sender, links[sender].person)
            sql.execute("INSERT INTO credits VALUES (?, ?, ?, ?, '')", row_)
        # Where today's rule would count another attempt, the one that counted is chosen.
        if key in counted and max(attempts, key=lambda a: rank(a, Counting())).id != counted[key]:
            book.rewrite(replace(book.submission(counted[key]), chosen_at=now()))
    for assignment in book.assignments():
        recount(book, assignment, "the migration")
    _flag_changed_rows(book, rows)


def _flag_changed_rows(book: Gradebook, old: dict[tuple[str, str], list[Submission]]) -> None:
    """Only where rows were joined or parted can another attempt count, or a mark move."""
    old_row = {attempt.id: key for key, attempts in old.items() for attempt in attempts}
    for assignment in book.assignments():
        for row in book.rows(assignment):
            own = book.attempts(assignment, row.student)
            keys = sorted({old_row[attempt.id] for attempt in own})
            if len(keys) > 1 or len(old[keys[0]]) != len(own):
                flag = format1.row_changed([student for _, student in keys])
                book.rewrite(replace(row.submission, flags=(*row.submission.flags, flag)))


def _attempt(
    book: Gradebook,
    assignment: str,
    id_: int,
    old: dict[str, Any],
    known_ids: set[str],
    mends: int | None,
) -> Submission:
    origin, lms, name = old.get("origin", ""), old.get("lms"), old.get("name", "")
    source = lms or (SITE if origin == SITE else FILE)
    student = old["student"].removesuffix(f"@{lms or 'site'}")
    # The row may bear the id of the student's first way of handing in, so the LMS's is read again.
    hints = Hints(lms, {id_key(student)} if origin.count(f"_{student}_") else known_ids)
    (label,) = read_labels([Folder(origin, origin, list)], hints) if lms else [None]
    label = label or Label(source, student)
    if source == FILE and mends:
        sender = mends
    else:
        cover = Received(label.student, label.name or name, source)
        sender, _ = sender_of(book, assignment, cover)
    time = dt.datetime.fromisoformat(old["submitted_at"]) if old.get("submitted_at") else None
    error = sentences.error(old["error"], old["filename"]) if old.get("error") else None
    result = book.result(id_)
    statuses = {each.status for each in result.problems.values()} if result else set()
    attempt = Submission(
        filename=old["filename"],
        content=old["content"],
        received_at=dt.datetime.fromisoformat(old["received_at"]),
        source=source,
        files=old.get("files", {}),
        has_answers=not (error or (result and result.error) or statuses == {"unanswered"}),
        name=name,
        origin=origin,
        submitted_at=time.replace(tzinfo=None) if time and lms else time,
        order=label.upload,
        late=old.get("late", False),
        lms=lms,
        name_in_lms=origin if lms else "",
        by_hand=source == FILE and time is None,
        flags=tuple(map(sentences.flag, old.get("flags", ()))),
        error=error,
        id=id_,
        sender=sender,
    )
    if result:
        summaries.update(book.sql, id_, result)
    return attempt


def _link(book: Gradebook) -> None:
    """Format 1 took an equal number for proof. Where no name speaks against it, that stands."""
    link_senders(book)
    for sender in senders(book):
        if sender.source in OWN_NUMBERS and len(sender.link.candidates) == 1:
            person = book.person(sender.link.candidates[0])
            if person and sender.id in person.ids and not (person.name and sender.name):
                set_link(book, sender.number, Link(person.id, settled=True))
