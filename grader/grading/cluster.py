"""Grades on Dask distributed, with the same judge and sandbox on each worker.

The course's files travel with the jobs, so the machines need share no file system.
"""

import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from grader import files
from grader.courses.protocol import Assignment
from grader.errors import GraderError
from grader.grading.provenance import versions
from grader.grading.worker import Recipe, Worker
from grader.results import Job, Result
from grader.runtime.session.forked import CannotConfine
from grader.runtime.session.launch import why_no_sandbox
from grader.runtime.session.process import temporary_folder

Tag = TypeVar("Tag")
_WAIT_FOR_WORKERS = 3600  # Seconds. A batch queue may be slow to start them.


class _Run(Struct, frozen=True):
    id: str
    recipe: Recipe
    sources: dict[str, bytes]
    versions: list[str]


class _Refused(Struct, frozen=True):
    worker: str
    reason: str


def on_cluster(
    address: str,
    recipe: Recipe,
    assignment: Assignment,
    jobs: Iterable[tuple[Tag, Job]],
    tell: Callable[[str], None],
) -> Iterator[tuple[Tag, Result | None]]:
    try:
        import distributed
    except ImportError:
        raise GraderError('--scheduler needs Dask: pip install ".[cluster]" in grader.') from None
    dask: Any = distributed
    sources = {path.as_posix(): content for path, content in assignment.sources().items()}
    run = _Run(secrets.token_hex(8), recipe, sources, versions())
    try:
        client = dask.Client(address, set_as_default=False, timeout=15)
    except (OSError, ValueError) as error:
        raise GraderError(f"The scheduler at {address} cannot be reached: {error}") from None
    with client:
        try:
            yield from _Cluster(dask, client, run, tell).grade(iter(jobs))
        finally:
            with suppress(Exception):
                client.run(_leave, run.id, on_error="ignore")


class _Cluster:
    def __init__(self, dask: Any, client: Any, run: _Run, tell: Callable[[str], None]) -> None:
        self._dask, self._client, self._tell = dask, client, tell
        self._refused: set[str] = set()
        if not client.nthreads():
            tell("Waiting for the cluster's first worker.")
            try:
                client.wait_for_workers(1, timeout=_WAIT_FOR_WORKERS)
            except TimeoutError:
                raise GraderError("No worker joined the cluster within an hour.") from None
        arguments = run.versions, run.recipe.isolation.sandbox
        for worker, reason in client.run(_objection, *arguments, on_error="return").items():
            if reason:
                self._refuse(_Refused(worker, str(reason)))
        # As a task, the scheduler can make it again after the worker that held it has died.
        self._run = client.submit(_same, run, pure=False, workers=self._allowed())

    def grade(self, jobs: Iterator[tuple[Tag, Job]]) -> Iterator[tuple[Tag, Result | None]]:
        flying: dict[Any, tuple[Tag, Job]] = {}
        landed = self._dask.as_completed(loop=self._client.loop)

        def send(tag: Tag, job: Job) -> None:
            where = {"pure": False, "workers": self._allowed()}
            future = self._client.submit(_grade, self._run, job, **where)
            flying[future] = tag, job
            landed.add(future)

        def top_up() -> None:
            room = 3 * max(1, sum(self._client.nthreads().values())) - len(flying)
            for _, waiting in zip(range(room), jobs, strict=False):
                send(*waiting)

        top_up()
        for future in landed:
            tag, job = flying.pop(future)
            try:
                outcome = future.result()
            except self._dask.KilledWorker:
                outcome = None
            except Exception as error:
                kept = "The results so far are kept: run the command again."
                raise GraderError(f"The cluster failed: {error!r}. {kept}") from None
            if isinstance(outcome, _Refused):
                self._refuse(outcome)
                send(tag, job)
            else:
                top_up()
                yield tag, outcome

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
    here = versions()
    if here != wanted:
        theirs, ours = (
            ", ".join(sorted(set(a) - set(b))) for a, b in ((here, wanted), (wanted, here))
        )
        return f"its libraries differ: it has {theirs or 'nothing'} in place of {ours or 'nothing'}"
    reason = why_no_sandbox() if sandbox else ""
    return reason and f"it cannot confine student code: {reason}"


def _idle(dask_worker: Any) -> list[tuple[str, Worker, ExitStack]]:
    """The judges that this Dask worker keeps warm between tasks."""
    idle: list[tuple[str, Worker, ExitStack]] = vars(dask_worker).setdefault("grader_judges", [])
    return idle


def _grade(run: _Run, job: Job) -> Result | _Refused:
    import distributed

    dask_worker = distributed.get_worker()
    idle = _idle(dask_worker)
    try:
        id_, worker, stack = idle.pop()
    except IndexError:
        id_, stack = "", ExitStack()
    try:
        if id_ != run.id:
            stack.close()
            if reason := _objection(run.versions, run.recipe.isolation.sandbox):
                return _Refused(dask_worker.address, reason)
            worker = stack.enter_context(Worker(_unpacked(run, stack)))
        result = worker.grade(job)
    except CannotConfine as error:
        stack.close()
        return _Refused(dask_worker.address, f"it cannot confine student code: {error.args[0]}")
    idle.append((run.id, worker, stack))
    return result


def _unpacked(run: _Run, stack: ExitStack) -> Recipe:
    root = temporary_folder()
    stack.callback(shutil.rmtree, root, ignore_errors=True)
    for name, content in run.sources.items():
        files.write(root / Path(name), content)
    isolation = run.recipe.isolation
    isolation = replace(isolation, hidden=(*isolation.hidden, str(root)))
    return replace(run.recipe, root=str(root), isolation=isolation)


def _leave(run_id: str, dask_worker: Any) -> None:
    idle = _idle(dask_worker)
    for entry in [entry for entry in idle if entry[0] == run_id]:
        with suppress(ValueError):  # A task of another run has just taken it.
            idle.remove(entry)
            entry[2].close()
