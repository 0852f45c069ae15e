"""Grades on Dask distributed, with the same judge and sandbox on each worker.

The course's files travel with the jobs, so the machines need share no file system.
"""

import secrets
import shutil
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from grader import files
from grader.courses.protocol import Assignment
from grader.errors import GraderError
from grader.gradebook.backlog import Entry
from grader.grading.executors import WORKER_DIED
from grader.grading.provenance import versions
from grader.grading.worker import AssignmentAddress, Judged, Task, Worker
from grader.results import Job
from grader.runtime.environment import NotInstalled
from grader.runtime.session.forked import CannotConfine
from grader.runtime.session.launch import SandboxOptions, why_no_sandbox
from grader.runtime.session.process import temporary_folder

_WAIT_FOR_WORKERS = 3600  # Seconds. A batch queue may be slow to start them.
_JOBS_A_THREAD = 3  # Sent ahead, so that no worker waits for the network.


@dataclass(frozen=True)
class _Run:
    """All that a machine needs to take part in one run."""

    id: str
    assignment: str
    time_limit: float | None
    options: SandboxOptions
    sources: dict[str, bytes]
    versions: list[str]


@dataclass(frozen=True)
class _Refused:
    worker: str
    reason: str


@dataclass(frozen=True)
class _WarmWorker:
    """One of our workers, which a Dask worker keeps between its tasks."""

    run: str
    worker: Worker
    address: AssignmentAddress
    resources: ExitStack


class Cluster:
    """An executor for one assignment."""

    def __init__(
        self,
        scheduler: str,
        assignment: Assignment,
        options: SandboxOptions,
        time_limit: float | None,
        tell: Callable[[str], None],
    ) -> None:
        try:
            import distributed
        except ImportError:
            raise NotInstalled("--scheduler", "distributed") from None
        self._dask: Any = distributed
        self._tell = tell
        self._refused: set[str] = set()
        self._sent: dict[Any, tuple[Entry, Job]] = {}
        self._id = secrets.token_hex(8)
        sources = {path.as_posix(): content for path, content in assignment.sources().items()}
        run = _Run(self._id, assignment.name, time_limit, options, sources, versions())
        try:
            self._client = self._dask.Client(scheduler, set_as_default=False, timeout=15)
        except (OSError, ValueError) as error:
            raise GraderError(f"The scheduler at {scheduler} cannot be reached: {error}") from None
        try:
            self._choose_workers(run)
            # As a task, the scheduler can make it again after the worker that held it has died.
            self._run = self._client.submit(_same, run, pure=False, workers=self._allowed())
        except BaseException:
            self._client.close()
            raise
        self._completed = self._dask.as_completed(loop=self._client.loop)

    def has_room(self) -> bool:
        return len(self._sent) < _JOBS_A_THREAD * max(1, sum(self._client.nthreads().values()))

    def submit(self, entry: Entry, assignment: Assignment, job: Job) -> None:
        self._send(entry, job)

    def finished(self) -> list[tuple[Entry, Judged]]:
        future = next(self._completed)
        entry, job = self._sent.pop(future)
        try:
            outcome = future.result()
        except self._dask.KilledWorker:
            outcome = WORKER_DIED
        except Exception as error:
            kept = "The results so far are kept: run the command again."
            raise GraderError(f"The cluster failed: {error!r}. {kept}") from None
        if isinstance(outcome, _Refused):
            self._refuse(outcome)
            self._send(entry, job)
            return []
        return [(entry, outcome)]

    def close(self) -> None:
        with suppress(Exception):
            self._client.run(_leave, self._id, on_error="ignore")
        self._client.close()

    def _send(self, entry: Entry, job: Job) -> None:
        future = self._client.submit(_grade, self._run, job, pure=False, workers=self._allowed())
        self._sent[future] = entry, job
        self._completed.add(future)

    def _choose_workers(self, run: _Run) -> None:
        if not self._client.nthreads():
            self._tell("Waiting for the cluster's first worker.")
            try:
                self._client.wait_for_workers(1, timeout=_WAIT_FOR_WORKERS)
            except TimeoutError:
                raise GraderError("No worker joined the cluster within an hour.") from None
        reasons = self._client.run(_objection, run.versions, run.options.sandbox, on_error="return")
        for worker, reason in reasons.items():
            if reason:
                self._refuse(_Refused(worker, str(reason)))

    def _refuse(self, refused: _Refused) -> None:
        if refused.worker not in self._refused:
            self._refused.add(refused.worker)
            known = self._client.scheduler_info(n_workers=-1)["workers"].get(refused.worker, {})
            self._tell(
                f"Refused worker {known.get('name', '')} ({refused.worker}): {refused.reason}"
            )

    def _allowed(self) -> list[str] | None:
        if not self._refused:
            return None
        if allowed := sorted(self._client.nthreads().keys() - self._refused):
            return allowed
        raise GraderError(
            "Every worker of the cluster was refused. Install the same software there."
        )


def _same(run: _Run) -> _Run:
    return run


def _objection(wanted: list[str], sandbox: bool) -> str:
    """Why this machine might give other grades, or "" if it would not."""
    here = versions()
    if here != wanted:
        theirs = ", ".join(sorted(set(here) - set(wanted))) or "nothing"
        ours = ", ".join(sorted(set(wanted) - set(here))) or "nothing"
        return f"its libraries differ: it has {theirs} in place of {ours}"
    if sandbox and (reason := why_no_sandbox()):
        return f"it cannot confine student code: {reason}"
    return ""


def _idle(dask_worker: Any) -> list[_WarmWorker]:
    idle: list[_WarmWorker] = vars(dask_worker).setdefault("grader_workers", [])
    return idle


def _grade(run: _Run, job: Job) -> Judged | _Refused:
    import distributed

    dask_worker = distributed.get_worker()
    idle, warm = _idle(dask_worker), None
    with suppress(IndexError):
        warm = idle.pop()
    if warm and warm.run != run.id:
        warm.resources.close()
        warm = None
    if warm is None and (reason := _objection(run.versions, run.options.sandbox)):
        return _Refused(dask_worker.address, reason)
    warm = warm or _unpack(run)
    try:
        judged = warm.worker.do(Task(warm.address, job))
    except CannotConfine as error:
        warm.resources.close()
        return _Refused(dask_worker.address, f"it cannot confine student code: {error.args[0]}")
    idle.append(warm)
    return judged


def _unpack(run: _Run) -> _WarmWorker:
    root, resources = temporary_folder(), ExitStack()
    resources.callback(shutil.rmtree, root, ignore_errors=True)
    for name, content in run.sources.items():
        files.write(root / Path(name), content)
    options = replace(run.options, hidden=(*run.options.hidden, str(root)))
    worker = resources.enter_context(closing(Worker(options)))
    address = AssignmentAddress(root, run.assignment, run.time_limit)
    return _WarmWorker(run.id, worker, address, resources)


def _leave(run_id: str, dask_worker: Any) -> None:
    idle = _idle(dask_worker)
    for warm in [each for each in idle if each.run == run_id]:
        with suppress(ValueError):  # A task of another run has just taken it.
            idle.remove(warm)
            warm.resources.close()
