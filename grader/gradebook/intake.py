"""Stores what was handed in as attempts. A download goes in whole, or not at all."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from msgspec.structs import replace

from grader.errors import GraderError
from grader.gradebook import stored
from grader.gradebook.book import Gradebook, Submission, as_json, digest_of, now
from grader.gradebook.counting import recount
from grader.gradebook.senders import active_senders, assignments_of, link_senders, sender_of
from grader.lms.collect import Received
from grader.lms.people import FILE, MOODLE, OWN_NUMBERS, SITE, id_key
from grader.lms.timestamps import read_clock
from grader.lms.worksheet import WorksheetTimes
from grader.notes.intake import unreadable_time

# What a file holds: some answers, the assignment with none, or something else altogether.
Answers = Literal["some", "blank", "other work", "unreadable"]
_BYTES_AT_ONCE = 20_000_000


@dataclass
class TakenIn:
    attempts: list[int] = field(default_factory=list)
    new: set[int] = field(default_factory=set)
    counting: set[int] = field(default_factory=set)
    sources: Counter[str] = field(default_factory=Counter)  # How many senders each had.
    students: list[str] = field(default_factory=list)
    mended: list[str] = field(default_factory=list)  # Files that were named after an LMS's row.


def known_ids(book: Gradebook) -> set[str]:
    ids = [id_ for person in book.people() for id_ in person.ids]
    ids += [id_ for (id_,) in book.sql.execute("SELECT DISTINCT id FROM senders")]
    return set(map(id_key, ids))


def take_in(
    book: Gradebook,
    assignment: str,
    collected: Iterable[Received],
    find_answers: Callable[[Received], Answers],
    who: str,
    *,
    is_download: bool = False,
) -> TakenIn:
    """With `is_download`, work that is nearly all for another assignment is refused."""
    arrived = _read(book, assignment, collected, find_answers, is_download)
    taken, touched, needs_links = TakenIn(), set(), False
    with book.writing():
        named_rows = _rows_named_by_an_lms(book, assignment)
        for cover, attempt in arrived:
            if cover.source == FILE and cover.student in named_rows:
                sender = named_rows[cover.student]
                taken.mended.append(cover.student)
            else:
                sender, is_new = sender_of(book, assignment, cover)
                needs_links = needs_links or is_new
            if _store(book, assignment, replace(attempt, sender=sender), cover.order, taken):
                touched.add(sender)
        taken.sources.update(source for source, _ in {(c.source, c.student) for c, _ in arrived})
        relinked = link_senders(book, assignment) if needs_links else set()
        for name in assignments_of(book, relinked) | ({assignment} if touched else set()):
            recount(book, name, who, touched | relinked)
        for attempt in map(book.submission, sorted(taken.new)):
            how = "handed in" if attempt.source == SITE else f"took in {attempt.origin} as"
            book.log(who, assignment, attempt.student, f"{how} attempt {attempt.id}")
        taken.students, taken.counting = _outcome(book, taken.attempts)
    return taken


def hand_in_again(book: Gradebook, assignment: str, attempt: Submission, who: str) -> None:
    """A student goes back to an earlier upload. It is as punctual as it first was."""
    book.rewrite(replace(attempt, repeated_at=now()))
    book.log(who, assignment, attempt.student, f"handed in attempt {attempt.id} again")
    recount(book, assignment, who, {attempt.sender})


def _outcome(book: Gradebook, attempts: Sequence[int]) -> tuple[list[str], set[int]]:
    """The students whose attempts these are, and those of the attempts that count."""
    rows = book.sql.execute(
        "SELECT credits.student, submission, id FROM submissions "
        "CROSS JOIN credits USING (assignment, sender) CROSS JOIN counted "
        "ON (counted.assignment, counted.student) = (credits.assignment, credits.student) "
        "WHERE id IN (SELECT value FROM json_each(?))",
        [as_json(attempts)],
    ).fetchall()
    students = sorted({student for student, _, _ in rows})
    return students, {id_ for _, counts, id_ in rows if counts == id_}


def _store(
    book: Gradebook, assignment: str, attempt: Submission, order: int | None, taken: TakenIn
) -> bool:
    """Returns whether anything has changed. The same bytes are never a new attempt."""
    key = (assignment, attempt.sender)
    query = (
        "SELECT id FROM submissions WHERE (assignment, sender, work) = (?, ?, ?) ORDER BY id DESC"
    )
    if row := book.sql.execute(query, (*key, work_digest(attempt))).fetchone():
        taken.attempts.append(row[0])
        known = book.submission(row[0])
        merged = _repeated(known, attempt)
        if merged != known:
            book.rewrite(merged)
        return merged != known
    query = "SELECT id FROM submissions WHERE (assignment, sender) = (?, ?)"
    earlier = [book.submission(id_) for (id_,) in book.sql.execute(query, key).fetchall()]
    if earlier and order is None:  # Nothing says that it is older, so it may be a mended copy.
        latest = max(earlier, key=lambda each: (each.order, each.id))
        attempt = replace(attempt, order=latest.order)
        if attempt.source == MOODLE:
            attempt = replace(attempt, submitted_at=latest.submitted_at)
    elif newer := [each for each in earlier if each.by_hand and each.order > attempt.order]:
        attempt = replace(
            attempt, predates=min(each.predates or each.received_at for each in newer)
        )
    ((id_,),) = book.sql.execute(
        "INSERT INTO submissions VALUES (NULL, ?, ?, '', ?, '', ?) RETURNING id",
        (*key, work_digest(attempt), stored.encode(attempt)),
    )
    taken.attempts.append(id_)
    taken.new.add(id_)
    return True


def as_attempt(received: Received) -> Submission:
    return Submission(
        filename=received.filename,
        content=digest_of(received.content),
        received_at=now(),
        files={name: digest_of(content) for name, content in sorted(received.files.items())},
        left_out=received.left_out,
        source=received.source,
        name=received.name,
        origin=received.origin,
        submitted_at=received.submitted_at,
        order=received.order or 0,
        late=received.late,
        lms=received.lms,
        name_in_lms=received.origin if received.lms else "",
        by_hand=received.source == FILE and received.submitted_at is None,
        flags=received.flags,
        error=received.error,
    )


def work_digest(attempt: Submission) -> str:
    """The notebook's own name is left out, since browsers and LMSs change it."""
    parts = [attempt.content, *(f"{name} {digest}" for name, digest in attempt.files.items())]
    if attempt.error:  # No bytes were read.
        parts.append(f"{attempt.name_in_lms} {attempt.submitted_at}")
    return digest_of("\0".join(parts).encode(errors="replace"))


def add_moodle_times(
    book: Gradebook, assignment: str, times: WorksheetTimes, new: set[int]
) -> None:
    """The worksheet dates each student's latest attempt, unless an earlier worksheet has."""
    by_number = active_senders(book, assignment)
    with book.writing():
        for row in filter(None, (book.row(assignment, who) for who in book.students(assignment))):
            attempt = row.submission
            if attempt.source == MOODLE and (attempt.id in new or not attempt.submitted_at):
                sender = by_number[attempt.sender]
                if written := times.of(sender.id, sender.name, row.group):
                    time = read_clock(written)
                    flags = [f for f in attempt.flags if not unreadable_time.matches(f)]
                    if time is None:
                        flags.append(unreadable_time(f"the worksheet's {written!r}"))
                    book.rewrite(replace(attempt, submitted_at=time, flags=tuple(flags)))


def _repeated(known: Submission, again: Submission) -> Submission:
    """Work that is handed in again is as punctual as it first was, and ranks as the latest."""
    if known.removed == "until collected":
        known = replace(known, removed="")
    known = replace(known, has_answers=known.has_answers or again.has_answers)
    if again.by_hand:
        return replace(known, error=again.error)
    if known.by_hand:  # Now its own time is known.
        return replace(
            again,
            id=known.id,
            student=known.student,
            has_answers=known.has_answers,
            removed=known.removed,
            chosen_at=known.chosen_at,
        )
    # Only Canvas' order belongs to the attempt. Moodle's is the time of the download.
    if again.order > known.order and known.source != MOODLE:
        known = replace(known, order=again.order, name_in_lms=again.name_in_lms)
    if known.submitted_at and again.submitted_at:
        times = [known.submitted_at, known.repeated_at or known.submitted_at, again.submitted_at]
        repeated_at = max(times) if max(times) != min(times) else None
        known = replace(known, submitted_at=min(times), repeated_at=repeated_at)
    return replace(known, late=known.late and again.late, error=again.error)


def _read(
    book: Gradebook,
    assignment: str,
    collected: Iterable[Received],
    find_answers: Callable[[Received], Answers],
    is_download: bool,
) -> Sequence[tuple[Received, Submission]]:
    """Stores the files a few at a time, so that neither memory nor the site's uploads wait."""
    query = (
        "SELECT work FROM submissions "
        "WHERE assignment = ? AND json_extract(details, '$.value.has_answers')"
    )
    known = {work for (work,) in book.sql.execute(query, [assignment])}
    arrived, found, started = [], Counter[Answers](), now()
    waiting: dict[str, bytes] = {}  # By digest.
    waiting_bytes = 0
    for received in collected:
        attempt = as_attempt(received)
        answers: Answers = "some"
        if work_digest(attempt) not in known:
            answers = "unreadable" if received.error else find_answers(received)
            waiting[attempt.content] = received.content
            waiting |= {digest: received.files[name] for name, digest in attempt.files.items()}
            waiting_bytes += len(received.content) + sum(map(len, received.files.values()))
        found[answers] += 1
        cover = Received(received.student, received.name, received.source, order=received.order)
        arrived.append(
            (cover, replace(attempt, received_at=started, has_answers=answers == "some"))
        )
        if waiting_bytes > _BYTES_AT_ONCE:
            _keep(book, waiting)
            waiting_bytes = 0
    if is_download and found["other work"] > max(1, 10 * (found["some"] + found["blank"])):
        raise GraderError(
            f"{found['other work']} of these {len(arrived)} submissions have nothing of "
            f"{assignment} in them, so this looks like the download of another assignment. "
            "Nothing was taken in."
        )
    _keep(book, waiting)
    return arrived


def _keep(book: Gradebook, waiting: dict[str, bytes]) -> None:
    if waiting:
        with book.writing():
            for digest, content in waiting.items():
                book.keep(content, digest)
        waiting.clear()


def _rows_named_by_an_lms(book: Gradebook, assignment: str) -> dict[str, int]:
    """A file that staff have named after such a row, as in 101.ipynb, is that sender's."""
    rows = book.sql.execute(
        "SELECT student, number, source, id FROM credits JOIN senders ON number = sender "
        "WHERE credits.assignment = :name AND student NOT IN "
        "(SELECT id FROM senders WHERE assignment = :name AND source = :file)",
        {"name": assignment, "file": FILE},
    )
    return {
        student: number
        for student, number, source, id_ in rows
        if source in OWN_NUMBERS and student.partition("@")[0] == id_
    }
