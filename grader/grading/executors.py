"""Where jobs are judged: in this process, or on this machine's cores. `cluster` has the third."""

import functools
import shutil
from collections.abc import Hashable, Iterable
from typing import Protocol
from weakref import WeakKeyDictionary

from grader import files
from grader.courses.protocol import Assignment
from grader.gradebook.backlog import Entry
from grader.grading.slow import UsualTimes
from grader.grading.worker import AssignmentAddress, Judged, Task, Worker, pool_worker
from grader.results import Job
from grader.runtime.pool import Pool
from grader.runtime.session.launch import SandboxOptions
from grader.runtime.session.process import temporary_folder

WORKER_DIED = Judged.fault("its worker kept dying")


class Executor(Protocol):
    def has_room(self) -> bool: ...

    def submit(self, entry: Entry, assignment: Assignment, job: Job) -> None: ...

    def finished(self) -> list[tuple[Entry, Judged]]:
        """Waits until there is something to do, which need not be a finished job."""

    def close(self) -> None: ...


class InProcess:
    """For one job at a time, a second process would only add its start-up."""

    def __init__(self, options: SandboxOptions) -> None:
        self._worker = Worker(options)
        self._next: tuple[Entry, Assignment, Job] | None = None

    def has_room(self) -> bool:
        return self._next is None

    def submit(self, entry: Entry, assignment: Assignment, job: Job) -> None:
        self._next = entry, assignment, job

    def finished(self) -> list[tuple[Entry, Judged]]:
        if self._next is None:
            return []
        (entry, assignment, job), self._next = self._next, None
        return [(entry, self._worker.judge(assignment, job))]

    def close(self) -> None:
        self._worker.close()


class Addresses:
    """Gives other processes on this machine an address for each assignment that is open here."""

    def __init__(self, time_limit: float | None = None) -> None:
        self._time_limit = time_limit
        self._folder = temporary_folder()
        self._known: WeakKeyDictionary[Assignment, AssignmentAddress] = WeakKeyDictionary()
        self._versions = 0

    def of(self, assignment: Assignment) -> AssignmentAddress:
        if assignment not in self._known:
            self._versions += 1
            path = None
            if packed := assignment.packed():
                files.write(path := self._folder / assignment.name, packed)
            self._known[assignment] = AssignmentAddress(
                assignment.course.root, assignment.name, self._time_limit, path, self._versions
            )
        return self._known[assignment]

    def close(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


class Processes:
    """`jobs` workers, and one more for each of at most `most_slow` slow submissions."""

    def __init__(
        self,
        options: SandboxOptions,
        jobs: int,
        *,
        time_limit: float | None = None,
        most_slow: int = 0,
        niceness: int = 0,
    ) -> None:
        opener = functools.partial(pool_worker, options, niceness)
        self.pool: Pool[Entry, Task, Judged] = Pool(opener, jobs, most_slow)
        self._addresses = Addresses(time_limit)
        self._usual = UsualTimes() if most_slow else None

    def has_room(self) -> bool:
        return self.pool.has_room()

    def submit(self, entry: Entry, assignment: Assignment, job: Job) -> None:
        patience = self._usual.patience(assignment.name) if self._usual else None
        self.pool.submit(entry, Task(self._addresses.of(assignment), job, patience))

    def finished(self) -> list[tuple[Entry, Judged]]:
        outcomes = [(entry, judged or WORKER_DIED) for entry, judged in self.pool.finished()]
        if self._usual:
            for entry, judged in outcomes:
                self._usual.add(entry.assignment, judged.seconds)
        return outcomes

    def warm_up(self, assignments: Iterable[Assignment]) -> None:
        """One part at a time, so that an upload never waits long behind a warm-up."""
        tasks: dict[Hashable, Task] = {}
        for assignment in assignments:
            address = self._addresses.of(assignment)
            parts = assignment.parts if assignment.grades_parts_separately else assignment.parts[:1]
            for practice in (True, False):
                for part in parts:
                    job = Job("", "", b"", {}, (part.id,), practice)
                    tasks[address, part.id, practice] = Task(address, job, patience=0)
        self.pool.warm_up(tasks)

    def close(self) -> None:
        self.pool.close()
        self._addresses.close()
