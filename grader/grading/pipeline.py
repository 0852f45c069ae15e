"""Puts submissions on the stored queue, and drains it: entry to job, job to result, result to book.

The command, the site and Gradescope all grade through this module.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

from grader.courses.protocol import Assignment
from grader.errors import GraderError
from grader.gradebook import backlog
from grader.gradebook.backlog import Entry
from grader.gradebook.book import Gradebook
from grader.grading.executors import Executor
from grader.grading.provenance import Software
from grader.grading.worker import Judged
from grader.results import Result

NextEntry = Callable[[], tuple[Entry, Assignment] | None]


def enqueue(
    book: Gradebook,
    assignment: Assignment,
    students: Iterable[str],
    software: Software,
    *,
    fresh: bool = False,
    command: int | None = None,
) -> list[Entry]:
    """Queues those of these students whose stored results are missing or out of date."""
    entries: dict[int, Entry] = {}  # A group's members share one.
    with book.writing():
        for submission in filter(None, (book.counted(assignment.name, who) for who in students)):
            if submission.error:  # It could not be collected, so there is nothing to judge.
                if book.result(submission.id) is None:
                    origin = software.provenance(book, assignment, {})
                    book.record(submission.id, Result(error=submission.error), origin)
                continue
            afresh = fresh or not assignment.is_written_back(book, submission)
            if afresh or software.stale(book, assignment, submission.id):
                entries[submission.id] = backlog.add(
                    book, submission.id, practice=False, fresh=afresh, command=command
                )
    return list(entries.values())


def outdated(book: Gradebook, assignment: Assignment, software: Software) -> list[int]:
    """The submissions whose grade rests on an older problem, or met a fault of the grader."""
    waiting = backlog.awaiting_grades(book, assignment.name)
    found = []
    for student in book.students(assignment.name):
        submission = book.counted(assignment.name, student)
        if submission is None or submission.error or submission.id in waiting:
            continue
        if software.stale(book, assignment, submission.id):
            result = book.result(submission.id)
            # A file that cannot be read would be no better another time.
            if not (result and result.error and result.error.fault == "submission"):
                found.append(submission.id)
    return list(dict.fromkeys(found))


class Pipeline:
    """One thread's way from the queue to the gradebook."""

    def __init__(
        self,
        book: Gradebook,
        executor: Executor,
        software: Software,
        on_write_back_error: Callable[[Entry, Exception], None] | None = None,
    ) -> None:
        self._book = book
        self._executor = executor
        self._software = software
        self._on_write_back_error = on_write_back_error
        self._only: Sequence[str] = ()
        self.running: dict[Entry, Assignment] = {}

    def drain(
        self, assignment: Assignment, entries: Iterable[Entry], only: Sequence[str] = ()
    ) -> Iterator[Entry]:
        """Yields each entry once its result is stored. `only` narrows a fresh entry's parts."""
        self._only = only
        waiting = ((entry, assignment) for entry in entries)
        self.fill(lambda: next(waiting, None))
        while self.running:
            yield from self.step(lambda: next(waiting, None))

    def step(self, next_entry: NextEntry) -> list[Entry]:
        """Waits for the executor, and stores the results that have come."""
        finished = self._executor.finished()
        self.fill(next_entry)  # First, so that no worker waits while a result is stored.
        for entry, judged in finished:
            self._store(entry, self.running.pop(entry), judged)
        return [entry for entry, _ in finished]

    def fill(self, next_entry: NextEntry) -> None:
        while self._executor.has_room() and (found := next_entry()):
            self._start(*found)

    def _start(self, entry: Entry, assignment: Assignment) -> None:
        book = self._book
        submission = book.submission(entry.submission)
        if entry.fresh:
            parts = list(self._only) or [part.id for part in assignment.parts]
        else:
            parts = self._software.stale(book, assignment, submission.id, entry.practice)
        is_wanted = entry.practice or book.counts_for(submission.id)
        if not is_wanted or not (parts or entry.fresh):
            backlog.remove(book, entry)
            return
        # Grades knows whose numbers the student was handed, but is slower to ask.
        source = assignment.grades(book) if assignment.rules.variants else book
        job = source.job(submission, parts, entry.practice)
        self.running[entry] = assignment
        self._executor.submit(entry, assignment, job)

    def _store(self, entry: Entry, assignment: Assignment, judged: Judged) -> None:
        book = self._book
        try:
            for student in [] if entry.practice else book.counts_for(entry.submission):
                if own := book.counted(assignment.name, student):
                    assignment.write_back(book, own, judged.result)
        except (GraderError, OSError) as error:
            if self._on_write_back_error is None:
                raise
            self._on_write_back_error(entry, error)
        finally:  # The grade stands without the course's own copy.
            with book.writing():
                origin = self._software.provenance(book, assignment, judged.digests, judged.imports)
                book.record(entry.submission, judged.result, origin, entry.practice)
                backlog.remove(book, entry)
