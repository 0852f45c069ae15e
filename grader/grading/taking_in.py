"""Takes in the submissions that staff name, and says how they were read."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import msgspec

from grader.cache import Cache, digest_of, stamp_of
from grader.courses.protocol import Assignment
from grader.errors import WrongCall
from grader.gradebook import groups, intake, state
from grader.gradebook.book import Gradebook
from grader.grading.moves import remember_scores
from grader.lms.entries import is_archive, on_disk
from grader.lms.labels import Hints
from grader.lms.people import FILE
from grader.lms.tables import read_table
from grader.lms.worksheet import WorksheetTimes
from grader.notes.wording import counted, listing
from grader.runtime.environment import engine


def take_in(
    book: Gradebook,
    assignment: Assignment,
    paths: Sequence[Path],
    who: str,
    tell: Callable[[str], None] = lambda text: None,
    *,
    layout: str | None = None,
    roster: Path | None = None,
) -> list[str]:
    """Stores the work at these paths, or else in the course's own folder for submissions.

    Returns the students to grade: those at the paths, or else the whole class. If `roster` is
    Moodle's worksheet, the work gets its times.
    """
    name, taken = assignment.name, intake.TakenIn()
    if paths or assignment.has_submissions():
        taken = _store(book, assignment, paths, who, layout)
    elif not book.students(name):
        raise WrongCall(
            f"Name the submissions to grade, or put them in {assignment.inbox}: notebooks, a "
            "folder of them, or the zip from your LMS."
        )
    if roster and (times := WorksheetTimes(read_table(roster))):
        remember_scores(book, assignment)
        intake.add_moodle_times(book, name, times, taken.new)
    for line in _account(book, name, taken):
        tell(line)
    return taken.students if paths else book.students(name)


def _store(
    book: Gradebook, assignment: Assignment, paths: Sequence[Path], who: str, layout: str | None
) -> intake.TakenIn:
    """Taking in the same files twice changes nothing, so the second time they are not read."""
    name, cache = assignment.name, Cache(book.path.parent)
    hints = Hints(layout, intake.known_ids(book), (name, assignment.title))
    sources = [path.absolute() for path in paths or [assignment.inbox]]
    slot = ("intake", book.path.name, name)
    reading = (
        engine(),
        layout,
        repr(assignment.rules),
        assignment.limits,
        list(assignment.markers),
    )
    files = digest_of(list(map(str, sources)), stamp_of(sources), reading)
    if known := cache.get(slot, files + state.of_attempts(book, name)):
        attempts, counting, by_source, students = msgspec.msgpack.decode(known)
        return intake.TakenIn(attempts, set(), set(counting), Counter(by_source), students)
    remember_scores(book, assignment)
    taken = intake.take_in(
        book,
        name,
        assignment.collect(paths, hints),
        assignment.find_answers,
        who,
        is_download=any(path.is_dir() or is_archive(on_disk(path)) for path in paths),
    )
    repeated = msgspec.msgpack.encode(
        (taken.attempts, taken.counting, taken.sources, taken.students)
    )
    cache.put(slot, files + state.of_attempts(book, name), repeated)
    return taken


def _account(book: Gradebook, assignment: str, taken: intake.TakenIn) -> Iterator[str]:
    for source, count in taken.sources.items():
        layout = (
            "plain files, named after the students" if source == FILE else f"a {source} download"
        )
        yield f"Read the work of {counted(count, 'student')} as {layout}."
    if taken.mended:
        yield f"Took these for mended copies of the LMS's work: {listing(taken.mended)}."
    if outranked := _outranked(book, taken):
        yield (
            f"Another attempt counts in place of this one for {listing(outranked)}. "
            f"`grader attempts {assignment} STUDENT` shows them, and can choose."
        )
    if moved := groups.moved_since(book, assignment):
        yield (
            f"{assignment} keeps the groups that it was handed in by, though the roster has since "
            f"moved {listing(map(str, moved))}. `grader regroup {assignment}` follows the roster."
        )


def _outranked(book: Gradebook, taken: intake.TakenIn) -> set[str]:
    """The students for whom nothing that has just been taken in counts."""
    others = [book.submission(id_) for id_ in set(taken.attempts) - taken.counting]
    counting = {book.submission(id_).sender for id_ in taken.counting} if others else set()
    return {each.student for each in others if each.sender not in counting}
