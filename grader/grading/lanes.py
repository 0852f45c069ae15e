"""Works through the backlog in three lanes, so that slow notebooks do not hold up quick ones.

Every submission starts in the quick lane. One that outlasts its lane's budget is stopped, and
starts afresh in the next. The last lane has only the course's limits, so a lane never decides a
grade. Each worker process is driven by a thread of its own.
"""

import functools
import logging
import statistics
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from grader.errors import GraderError
from grader.gradebook import backlog, release
from grader.gradebook.book import Gradebook, Provenance
from grader.grading.bench import KEPT_ASSIGNMENTS, Judged, Task, bench
from grader.grading.catalogue import Catalogue, Offered
from grader.grading.mirror import Mirror
from grader.grading.resident import Resident
from grader.grading.worker import grader_fault
from grader.results import Job, Result
from grader.runtime.session.launch import SandboxOptions


@dataclass(frozen=True)
class _Lane:
    niceness: int
    least: float | None = None  # The budget is a multiple of the class's usual time, within these.
    most: float = 0
    multiple: float = 0


_LANES = (_Lane(5, 0.5, 5, 4), _Lane(10, 6, 30, 12), _Lane(19))
_QUICK = 0
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Driver:
    """What one thread owns."""

    lane: int
    worker: Resident[Task, Judged]
    book: Gradebook
    mirror: Mirror
    warmed: dict[tuple[str, str, bool], str] = field(default_factory=dict)  # To a stamp.


class Lanes:
    def __init__(
        self, path: Path, isolation: SandboxOptions, catalogue: Callable[[], Catalogue], jobs: int
    ) -> None:
        self._path = path
        self._catalogue = catalogue
        self._changed = threading.Condition()
        self._busy: set[int] = set()
        self._closing = False
        self._seconds: dict[str, deque[float]] = defaultdict(lambda: deque([0.0], maxlen=51))
        self._workers = [
            (number, Resident(functools.partial(bench, isolation, lane.niceness)))
            for number, lane in enumerate(_LANES)
            for _ in range(jobs if number == _QUICK else max(1, jobs // 2))
        ]
        self._threads = [
            threading.Thread(target=self._drive, args=each, daemon=True) for each in self._workers
        ]
        for thread in self._threads:
            thread.start()

    def wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def close(self) -> None:
        """What is being graded stays in the backlog."""
        self._closing = True
        self.wake()
        for _, worker in self._workers:
            worker.close()
        for thread in self._threads:
            thread.join()

    def _drive(self, lane: int, worker: Resident[Task, Judged]) -> None:
        with Gradebook(self._path) as book:
            driver = _Driver(lane, worker, book, Mirror(book))
            while not self._closing:
                try:
                    self._step(driver)
                except Exception:  # Such as a full disk. The backlog keeps the submission.
                    _log.exception("Grading was interrupted, and will be tried again")
                    with self._changed:
                        self._changed.wait_for(lambda: self._closing, 5)

    def _step(self, driver: _Driver) -> None:
        """Grades one submission, or else warms up one problem, or else waits."""
        with self._changed:
            offered = self._catalogue().gradable
            entry = backlog.first(driver.book, driver.lane, offered, self._busy)
            idle = entry is None and driver.lane == _QUICK
            warm_up = _coldest(driver, offered.values()) if idle else None
            if entry:
                self._busy.add(entry.submission)
            elif not warm_up and not self._closing:
                self._changed.wait(1)
        if warm_up:
            with suppress(GraderError):
                driver.worker.do(warm_up)
        if entry:
            try:
                self._grade(driver, offered[entry.assignment], entry)
            finally:
                with self._changed:
                    self._busy.remove(entry.submission)
                    self._changed.notify_all()

    def _grade(self, driver: _Driver, offered: Offered, entry: backlog.Entry) -> None:
        book = driver.book
        submission = book.submission(entry.submission)
        parts = book.stale(submission.id, offered.bases, entry.practice)
        counts = submission == book.counted(offered.name, submission.student)
        if not parts or not (counts or entry.practice):
            return backlog.remove(book, entry)
        judged = Judged(Result(error=submission.error), Provenance("", "", {}))
        if not submission.error:
            maker = offered.grades(book) if offered.personal else book
            job = maker.job(submission, parts, entry.practice)
            task = Task(offered.recipe, offered.stamp, job, self._budget(driver.lane, offered.name))
            try:
                judged = driver.worker.do(task)
            except GraderError as error:
                if self._closing or offered.name not in self._catalogue().gradable:
                    return None
                judged = Judged(grader_fault(error), judged.origin)
        if judged.result is None:
            return backlog.move(book, submission.id, driver.lane + 1)
        if not entry.practice and submission == book.counted(offered.name, submission.student):
            try:
                driver.mirror.write(offered, submission, judged.result)
            except (GraderError, OSError) as error:  # The grade stands without the copy.
                _log.error("autograded/ lacks the work of %s: %s", submission.student, error)
        with book.writing():
            book.record(submission.id, judged.result, judged.origin, entry.practice)
            backlog.remove(book, entry)
        if judged.seconds and _LANES[driver.lane].least:
            with self._changed:
                self._seconds[offered.name].append(judged.seconds)
        return None

    def _budget(self, number: int, assignment: str) -> float | None:
        lane = _LANES[number]
        with self._changed:
            usual = statistics.median_low(self._seconds[assignment])
        return lane.least and min(max(lane.least, lane.multiple * usual), lane.most)


def _coldest(driver: _Driver, offered: Iterable[Offered]) -> Task | None:
    """One problem at a time, so that an upload never waits long behind a warm-up."""
    taking = release.Visibility(shown=True, released=False)
    wanted = [each for each in offered if release.visibility(driver.book, each.name) == taking]
    for practice in (True, False):
        for each in wanted[:KEPT_ASSIGNMENTS]:
            # An nbgrader notebook runs whole, whichever part is asked for.
            for part in list(each.bases)[: 1 if each.recipe.prepared else None]:
                if driver.warmed.get((each.name, part, practice)) != each.stamp:
                    driver.warmed[each.name, part, practice] = each.stamp
                    job = Job("", "", b"", {}, (part,), practice)
                    return Task(each.recipe, each.stamp, job, _LANES[_QUICK].most)
    return None
