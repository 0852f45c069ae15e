"""The one rule for which of a student's attempts counts.

The result depends on what was handed in, and not on the order in which it was taken in. It is
stored, and `recount` is called after anything that could change it.
"""

import datetime as dt
import math
from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.gradebook import rows, stored
from grader.gradebook.book import Gradebook, Submission
from grader.gradebook.moving import follow_rows
from grader.gradebook.senders import Sender, active_senders
from grader.lms.people import CANVAS, MOODLE, SITE
from grader.notes import Note
from grader.notes import intake as notes
from grader.settings import Rules, zone_named

_NO_TIME = -math.inf


class Counting(Struct, frozen=True, omit_defaults=True):
    """The rules of course.toml that bear on it."""

    first: bool = False
    groups: bool = False
    timezone: str = ""


def follow_rules(book: Gradebook, assignment: str, rules: Rules) -> None:
    """Writes nothing unless they have changed."""
    wanted = Counting(rules.attempt == "first", rules.groups, rules.timezone)
    if wanted != counting_of(book, assignment):
        with book.writing():
            query = "UPDATE assignments SET counting = ? WHERE name = ?"
            book.sql.execute(query, (stored.encode(wanted), assignment))
            recount(book, assignment, "course.toml")


def counting_of(book: Gradebook, assignment: str) -> Counting:
    query = "SELECT counting FROM assignments WHERE name = ? AND counting NOT NULL"
    row = book.sql.execute(query, [assignment]).fetchone()
    return stored.decode(row[0], Counting) if row else Counting()


def rank(attempt: Submission, counting: Counting) -> tuple[float, ...]:
    """The attempt that ranks highest counts."""
    zone = zone_named(counting.timezone)

    def seconds(time: dt.datetime | None) -> float:
        return time.replace(tzinfo=time.tzinfo or zone).timestamp() if time else _NO_TIME

    usable = attempt.has_answers or attempt.chosen
    given_at = (attempt.predates or attempt.received_at) if attempt.by_hand else None
    by_staff = seconds(attempt.chosen_at or given_at)
    handed_in = _NO_TIME
    # These two give only their latest attempt, which `order` tells from an earlier download's.
    if attempt.source not in (CANVAS, MOODLE) and not attempt.by_hand and attempt.submitted_at:
        if counting.first:
            handed_in = -seconds(attempt.submitted_at)
        else:
            handed_in = seconds(attempt.repeated_at or attempt.submitted_at)
    when = (by_staff, handed_in) if counting.first else (max(by_staff, handed_in),)
    return usable, *when, attempt.order, attempt.id


def recount(
    book: Gradebook, assignment: str, who: str, touched: Collection[int] | None = None
) -> None:
    """`touched` holds the senders whose attempts have changed. None means that any may have."""
    counting = counting_of(book, assignment)
    with book.writing():
        old = rows.stored_rows(book, assignment)
        by_number = active_senders(book, assignment)
        new = rows.present_rows(book, assignment, list(by_number.values()), counting.groups)
        rows.store_rows(book, assignment, old, new)
        query = "SELECT student, submission FROM counted WHERE assignment = ?"
        before = dict(book.sql.execute(query, [assignment]))
        for student in sorted(old.keys() | new.keys()):
            row = new.get(student, rows.Row())
            if touched is None or row != old.get(student) or any(n in touched for n in row.senders):
                counts = _count(book, assignment, student, row, counting, by_number)
                if counts and before.get(student, counts) != counts:
                    what = f"made attempt {counts} count in place of {before[student]}"
                    book.log(who, assignment, student, what)
        if old != new:
            _log_credits(book, assignment, old, new, by_number, who)
            follow_rows(book, assignment, old, new, who)


def _count(
    book: Gradebook,
    assignment: str,
    student: str,
    row: rows.Row,
    counting: Counting,
    by_number: Mapping[int, Sender],
) -> int | None:
    live = [each for each in book.attempts(assignment, student) if not each.removed]
    if not live:
        query = "DELETE FROM counted WHERE (assignment, student) = (?, ?)"
        book.sql.execute(query, (assignment, student))
        return None
    best, *others = sorted(live, key=lambda each: rank(each, counting), reverse=True)
    group = row.senders[best.sender]
    if best.by_hand:
        # A group's file cannot take the place of one member's own attempt.
        replaceable = [each for each in others if group in ("", row.senders[each.sender])]
        _take_the_place(book, best, [each for each in replaceable if not each.by_hand])
    flags = [*_flags(best, others, counting), *_doubts(book, by_number[best.sender], row)]
    values = (assignment, student, best.id, row.person, group)
    book.sql.execute(
        "INSERT OR REPLACE INTO counted VALUES (?, ?, ?, ?, ?, ?)", (*values, stored.encode(flags))
    )
    return best.id


def _take_the_place(book: Gradebook, mended: Submission, handed_in: Sequence[Submission]) -> None:
    """Mending a notebook changes neither when it was handed in, nor where its feedback goes."""
    own = replace(mended, submitted_at=None, late=False, lms=None, name_in_lms="")
    if handed_in:
        original = handed_in[0]
        own = replace(
            mended,
            submitted_at=original.submitted_at,
            late=original.late,
            lms=original.lms,
            name_in_lms=original.name_in_lms,
        )
    if own != mended:
        book.rewrite(own)


def _flags(best: Submission, others: Sequence[Submission], counting: Counting) -> Iterator[Note]:
    def is_newer(other: Submission) -> bool:
        """Whether it would count, if it held answers."""
        return rank(other, counting)[1:] > rank(best, counting)[1:]

    def was_mended(other: Submission) -> bool:
        return other.error is not None and other.received_at < best.received_at

    passed_over = [
        each for each in others if not each.has_answers and is_newer(each) and not was_mended(each)
    ]
    same_lms = [each for each in others if each.source == best.source]
    # Only a download that holds several attempts leaves any doubt about which was graded.
    if best.source == best.lms and any(each.received_at == best.received_at for each in same_lms):
        rule = "first" if counting.first else "last"
        yield notes.several_attempts(len(same_lms) + 1, rule, bool(passed_over))
    for each in passed_over[:1]:
        yield notes.passed_over(each.id, each.origin, each.error)
    for each in others:
        # Two members of a group, or two of one person's ids, in one folder.
        came_together = each.received_at == best.received_at and each.sender != best.sender
        is_undated = best.by_hand or best.source == MOODLE
        differs = each.has_answers and each.content != best.content
        if came_together and is_undated and differs and not best.chosen:
            yield notes.no_later_attempt(best.origin, each.origin)
    came_since = [each for each in others if each.id > best.id and each.content != best.content]
    for each in came_since:
        if best.by_hand or best.chosen:
            if each.has_answers and not each.by_hand:
                yield notes.choice_stands(each.id, each.source)
        elif best.source == SITE and each.source in (CANVAS, MOODLE):
            yield notes.other_work_on_lms(each.source)
    if others and best.has_answers and others[0].has_answers and best.source != SITE:
        is_mended = best.by_hand or (best.source == CANVAS and best.order == others[0].order)
        if is_mended and (missing := others[0].files.keys() - best.files.keys()):
            yield notes.files_not_carried_over(sorted(missing))


def _doubts(book: Gradebook, sender: Sender, row: rows.Row) -> Iterator[Note]:
    link = sender.link
    candidates = [str(book.person(id_)) for id_ in link.candidates]
    if row.person and link.person and candidates:
        yield notes.namesake_joined(str(sender), candidates)
    elif not row.person and candidates:
        yield notes.unsettled(str(sender), candidates)
    elif not row.person and not link.settled and book.has_roster():
        yield notes.not_on_roster()


def _log_credits(
    book: Gradebook,
    assignment: str,
    old: Mapping[str, rows.Row],
    new: Mapping[str, rows.Row],
    by_number: Mapping[int, Sender],
    who: str,
) -> None:
    """New work is logged as it is taken in. This is for work that has changed hands."""
    known = {sender for row in old.values() for sender in row.senders}

    def owners(table: Mapping[str, rows.Row]) -> dict[tuple[int, str], str]:
        return {
            (sender, row.person): student
            for student, row in table.items()
            for sender in row.senders
            if row.person and sender in known
        }

    before, after = owners(old), owners(new)
    for sender, person in sorted(before.keys() - after.keys()):
        what = f"took the work of {by_number[sender]} from {person}"
        book.log(who, assignment, before[sender, person], what)
    for sender, person in sorted(after.keys() - before.keys()):
        what = f"gave the work of {by_number[sender]} to {person}"
        book.log(who, assignment, after[sender, person], what)
