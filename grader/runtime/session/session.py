"""One notebook's life in a student process, across hangs and crashes."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

import msgspec
from msgspec.structs import replace

from grader.limits import MB, Accident, Cause, Limits
from grader.runtime.session.process import Launcher, MachineFault, Process
from grader.runtime.session.watch import INTERVAL, Stopped, Watch
from grader.runtime.wire import messages as m
from grader.runtime.wire.channel import Broken, Channel
from grader.runtime.wire.peer import JudgePeer

Found = TypeVar("Found")
Reply = TypeVar("Reply", bound=m.Message)
# A cell that ends so may still hold what it took, and starve the cells after it.
_EXHAUSTED: dict[str, Cause] = {
    "MemoryError": "memory",
    "DiskFull": "disk",
    "TooManyFiles": "files",
}
_PERHAPS_THE_MACHINE = ("killed", "waiting")
_KILLED = (-9, m.EXIT_AFTER_KILL)
# Thousands of crashing cells would replay a slow notebook for days. This many times its whole
# allowance is the most that replays after accidents may take.
_MOST_REPLAYS = 10


@dataclass(frozen=True)
class SessionConfig:
    """What a notebook runs with."""

    limits: Limits
    libraries: frozenset[str] = frozenset()  # Imported before the fork, for speed alone.
    files: Mapping[str, bytes] = field(default_factory=dict)  # In its working folder.
    answers: Mapping[str, m.Kind] = field(default_factory=dict)
    seed: int = 0
    as_jupyter: bool = False  # Record outputs, and run self-checks and figures.
    environment: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class CellRun:
    error: m.Raised | None = None
    accident: Accident | None = None
    defined: tuple[str, ...] = ()
    ignored: Mapping[str, str] = field(default_factory=dict)
    outputs: tuple[dict[str, Any], ...] = ()  # As untrusted as the code that made them.
    signals: m.Signals | None = None  # Only with `as_jupyter`.
    refusals: tuple[m.Refusal, ...] = ()
    # The answers that now depend on a refused statement. None if this cell cannot tell.
    blocked: Mapping[str, m.Refusal] | None = None

    @property
    def finished(self) -> bool:
        return self.error is None and self.accident is None


class Session:
    """After an accident it starts a new process, and replays up to the statement at fault."""

    def __init__(self, launcher: Launcher, config: SessionConfig) -> None:
        self._launcher = launcher
        self._config = config
        self._process: Process | None = None
        self._history: list[m.Run] = []
        # The cell in the history that left processes running, and its statements before that.
        self._background_cell: tuple[int, int] | None = None
        self._isolating: m.Isolate | None = None
        self._isolated: m.Isolated | None = None
        self._cells_cpu = 0.0
        self._cpu_lost_to_accidents = 0.0  # On replaying the cells before each.
        # A cell that has run once gets room, as nearness to a limit must not decide a grade.
        self._replay_limits = replace(
            config.limits,
            cpu_seconds=max(config.limits.cpu_seconds, config.limits.notebook_cpu_seconds),
        )
        self._output_bytes_left = 2 * config.limits.output_mb * MB
        self.peak_cpu = 0.0  # Of any one step.
        self.peer = JudgePeer(self._ask, config.limits.answer_mb * MB)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with contextlib.suppress(MachineFault):
            self._stop()

    def run(
        self,
        source: str,
        number: int,
        limits: Limits | None = None,
        replaces: bool = False,
        past_refusals: bool | None = None,
    ) -> CellRun:
        """Runs a cell. A cell that is cut short keeps the statements before the one at fault.

        With `past_refusals`, a refused statement does not end it. Jupyter would end it.
        """
        limits = limits or self._config.limits
        allowance = limits.notebook_cpu_seconds
        if self._cells_cpu > allowance or self._cpu_lost_to_accidents > _MOST_REPLAYS * allowance:
            return CellRun(accident=Accident.past("notebook_cpu", limits))
        if past_refusals is None:
            past_refusals = not self._config.as_jupyter
        cell = m.Run(source, number, None, replaces, past_refusals)
        ran = accident = None
        try:
            ran = self._with_second_chance(lambda: self._run(cell, limits))
        except Stopped as stopped:
            accident, cell = stopped.accident, _shortened(cell, stopped)
            self._cpu_lost_to_accidents += self._cells_cpu
        self._cells_cpu += self._watch.cpu
        if accident and cell.statements:
            with contextlib.suppress(Stopped):
                ran = self._run(cell, self._replay_limits)
        if ran is None:
            return CellRun(accident=accident)
        if ran.spawned_after is not None:
            self._background_cell = len(self._history), ran.spawned_after
        self._history.append(cell)
        return CellRun(
            error=ran.error,
            accident=accident,
            defined=tuple(ran.defined),
            ignored=ran.ignored,
            outputs=self._outputs(ran),
            signals=ran.signals,
            refusals=tuple(ran.refusals),
            blocked=ran.blocked,
        )

    @contextlib.contextmanager
    def isolated(self, answers: list[str], seed: int) -> Iterator[None]:
        """What checks do to these answers in here does not outlast the block."""
        self._isolating = m.Isolate(answers, seed)
        yield
        isolated, self._isolating, self._isolated = self._isolated, None, None
        if isolated and isolated.kept:
            with contextlib.suppress(Stopped), self._watched(self._config.limits):
                self._expect(m.Release(), m.Done)
        elif isolated:
            self._stop()

    def step(self, use: Callable[[JudgePeer], Found], limits: Limits) -> Found:
        """One check's use of the peer, under one clock. It may raise Stopped."""
        return self._with_second_chance(lambda: self._step(use, limits))

    def _step(self, use: Callable[[JudgePeer], Found], limits: Limits) -> Found:
        self._ensure_process()
        with self._watched(limits):
            if self._isolating is not None and self._isolated is None:
                self._isolated = self._expect(self._isolating, m.Isolated)
            return use(self.peer)

    def _run(self, cell: m.Run, limits: Limits) -> m.Ran:
        self._ensure_process()
        with self._watched(limits):
            ran = self._expect(cell, m.Ran)
            if ran.error and ran.error.kind in _EXHAUSTED:
                raise Stopped(Accident.past(_EXHAUSTED[ran.error.kind], limits))
            return ran

    def _with_second_chance(self, attempt: Callable[[], Found]) -> Found:
        """Tries once more, in a new process, where the cause may not have been the step itself."""
        try:
            return attempt()
        except Stopped as stopped:
            history, background_cell = list(self._history), self._background_cell
            if stopped.had_children and background_cell:
                # Processes that an earlier cell left running are the first suspects of an excess.
                (index, statements), self._background_cell = background_cell, None
                self._history[index] = replace(history[index], statements=statements)
            elif stopped.accident.cause not in _PERHAPS_THE_MACHINE:
                raise
        try:
            return attempt()
        except Stopped:
            self._history, self._background_cell = history, background_cell
            raise

    def _ensure_process(self) -> None:
        """Replays are our doing, so their time is not added to the notebook's."""
        while self._process is None:
            self._start()
            for index, cell in enumerate(self._history):
                try:
                    if cell.statements != 0:
                        self._run(cell, self._replay_limits)
                except Stopped as stopped:
                    if stopped.accident.cause in _PERHAPS_THE_MACHINE:  # The cell ran before.
                        what = f"cell {cell.number}, when run again, {stopped.accident.summary}"
                        raise MachineFault(what) from None
                    self._history[index] = _shortened(cell, stopped)
                    break

    def _start(self) -> None:
        config, limits = self._config, self._config.limits
        self._process = self._launcher.start(limits, config.libraries)
        self._process.link.settimeout(INTERVAL)
        largest = (limits.answer_mb + 8) * MB
        if config.as_jupyter:
            largest += 6 * limits.output_mb * MB  # JSON may spend six bytes on one character.
        self._channel = Channel(self._process.link, "judge", largest)
        self._watch = Watch(self._process, limits)
        self._channel.tick = self._watch.tick
        begin = m.Begin(
            dict(config.files),
            dict(config.answers),
            config.seed,
            limits.output_mb * MB,
            limits.answer_mb * MB,
            config.as_jupyter,
            dict(config.environment),
        )
        try:
            reply = self._ask(begin)
        except Broken:
            raise MachineFault(
                f"the student process did not start (exit code {self._stop()})"
            ) from None
        if isinstance(reply, m.Returned) and isinstance(error := reply.results[0], m.Raised):
            raise MachineFault(f"the data files could not be copied in: {error.message}")

    @contextlib.contextmanager
    def _watched(self, limits: Limits) -> Iterator[None]:
        process = self._process
        assert process is not None
        try:
            with self._watch.step(limits):
                yield
        except Stopped as stopped:
            stopped.progress = process.progress()
            self._stop()
            raise
        except Broken:
            progress = process.progress()
            was_killed = self._stop() in _KILLED
            raise Stopped(Accident("killed" if was_killed else "crash"), progress) from None
        finally:
            self.peak_cpu = max(self.peak_cpu, self._watch.cpu)

    def _ask(self, request: m.Message) -> m.Message:
        return self._channel.ask(request, self.peer.serve)

    def _expect(self, request: m.Message, kind: type[Reply]) -> Reply:
        if not isinstance(reply := self._ask(request), kind):
            raise Broken
        return reply

    def _outputs(self, ran: m.Ran) -> tuple[dict[str, Any], ...]:
        if not ran.outputs or len(ran.outputs) > max(self._output_bytes_left, 1000):
            return ()
        self._output_bytes_left -= len(ran.outputs)
        try:
            return msgspec.json.decode(ran.outputs, type=tuple[dict[str, Any], ...])
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            return ()

    def _stop(self) -> int:
        process, self._process, self._isolated = self._process, None, None
        return process.stop() if process else 0


def _shortened(cell: m.Run, stopped: Stopped) -> m.Run:
    """The statements before the one at fault. A second accident drops the whole cell."""
    statements = stopped.progress if cell.statements is None else 0
    return replace(cell, statements=statements)
