"""The loop of a student process: one request from the judge, one reply."""

import ast
import contextlib
import mmap
import os
import random
import signal
import socket
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterator
from typing import Any, NoReturn

import msgspec

import grader
from grader.runtime.student import chance, folder, side_effects
from grader.runtime.student.answers import Answers
from grader.runtime.student.calls import Calls, describe
from grader.runtime.student.refusals import LIMIT_ERRORS, Refusals
from grader.runtime.student.shell import Shell, cell_of
from grader.runtime.student.snippets import may_change_objects
from grader.runtime.wire import messages as m
from grader.runtime.wire.channel import Channel

PROGRESS_BYTES = 4
_HOME_VARIABLES = ("HOME", "TMPDIR", "MPLCONFIGDIR", "IPYTHONDIR")


def serve(link: socket.socket, progress: mmap.mmap, shell: Shell, scratch: str) -> NoReturn:
    """`progress` tells the judge which statement or case was running, should this process hang."""
    try:
        channel = Channel(link, "student", sys.maxsize)
        begin = channel.receive()
        assert isinstance(begin, m.Begin)
        try:
            _prepare_folders(scratch, begin, shell)
        except OSError as error:
            channel.send(m.Returned([describe(error, cell_of)]))
        else:
            server = Server(channel, progress, shell, begin)
            channel.send(m.Done())
            server.serve_until_release()
    finally:
        os._exit(0)


def _prepare_folders(scratch: str, begin: m.Begin, shell: Shell) -> None:
    work, home = os.path.join(scratch, "work"), os.path.join(scratch, "home")
    # A file may be named ../../shared/a.csv, so the working folder lies as deep as that needs.
    depth = max((name.split("/").count("..") for name in begin.files), default=0)
    work = os.path.join(work, *["work"] * depth)
    os.makedirs(work)
    os.mkdir(home)
    folder.enter(work, begin.files)
    tempfile.tempdir = home
    os.environ.update(dict.fromkeys(_HOME_VARIABLES, home), **begin.environment)
    if begin.as_jupyter:
        folder.prefer_own_grader_module(begin.files)
        shell.outputs.capture_stderr_of_programs()
        modules = (content for name, content in begin.files.items() if name.endswith(".py"))
        shell.has_event_loop = any(b"asyncio" in content for content in modules)


class Server:
    def __init__(self, channel: Channel, progress: mmap.mmap, shell: Shell, begin: m.Begin) -> None:
        self._channel = channel
        self._progress = progress
        self._shell = shell
        self._pid = os.getpid()
        self._folder = os.getcwd()
        self._helpers: dict[str, dict[str, Any]] = {}
        self._callbacks = threading.RLock()
        self._answers = Answers(shell.user_ns, begin.answers)
        self._answer_names = list(begin.answers)
        self._refusals = Refusals(shell.user_ns, shell.transform_cell)
        self._cell = m.Run("", 0)  # The one that is running.
        self._statements_before_children: int | None = None
        self._calls = Calls(self._ask, begin.answer_bytes, shell.user_ns, self._answers, cell_of)
        self._calls.survives = (BaseException,)
        chance.seed(begin.seed)
        if begin.as_jupyter:
            shell.show_outputs(True)
            shell.outputs.room = begin.output_bytes
            vars(warnings)["showwarning"] = shell.outputs.show_warning
        else:  # Self-checks and pictures are for the student.
            vars(grader).update(dict.fromkeys(("setup", "check", "explore"), lambda *_, **__: None))

    def serve_until_release(self) -> None:
        while not isinstance(request := self._channel.receive(), m.Release):
            if isinstance(request, m.Isolate):
                self._isolate(request.answers, request.seed)
                continue
            if isinstance(request, m.RunSnippet) and may_change_objects(
                request, self._shell.user_ns
            ):
                self._send_from_a_fork(request)
            else:
                self._send_reply(request)

    def _send_reply(self, request: m.Message) -> None:
        reply = self._reply(request)
        if os.getpid() != self._pid:  # The student's code forked, and this is the copy.
            os._exit(0)
        self._channel.send(reply)

    def _send_from_a_fork(self, request: m.Message) -> None:
        """So that a snippet that trains a model leaves it untrained for the next one."""
        state = random.getstate()  # Python seeds it anew in a child.
        child = _fork_if_possible()
        if child is None:
            self._send_reply(request)
        elif child == 0:
            self._pid = os.getpid()
            random.setstate(state)
            self._send_reply(request)
            os._exit(0)
        else:
            _end_if_it_failed(child)

    def _reply(self, request: m.Message) -> m.Message:
        if isinstance(request, m.Run):
            return self._run(request)
        if isinstance(request, m.Help):
            return self._help(request)
        return self._calls.reply(request, self._report_progress)

    def _help(self, request: m.Help) -> m.Returned:
        try:
            if request.module not in self._helpers:
                names = {"namespace": self._shell.user_ns, "folder": self._folder}
                exec(compile(request.module, "<helper>", "exec"), names)
                self._helpers[request.module] = names
            function = self._helpers[request.module][request.function]
            result = function(*msgspec.msgpack.decode(request.arguments))
            return m.Returned([msgspec.msgpack.encode(result)])
        except BaseException as error:
            return m.Returned([describe(error, cell_of)])
        finally:  # What it made the student's code show is no part of the next cell.
            self._shell.outputs.take()
            self._shell.outputs.take_signals()

    def _ask(self, request: m.Message) -> m.Message:
        with self._callbacks:
            return self._channel.ask(request, self._calls.serve)

    def _report_progress(self, count: int) -> None:
        self._progress[:PROGRESS_BYTES] = count.to_bytes(PROGRESS_BYTES)

    def _run(self, cell: m.Run) -> m.Ran:
        self._cell = cell
        self._statements_before_children = None if _has_children() else 0
        self._report_progress(0)
        self._answers.defined, self._answers.ignored = [], {}
        self._refusals.in_cell = []
        error = self._shell.execute(cell.source, cell.number, cell.statements, self)
        causes = {name: self._refusals.cause_of([name]) for name in self._answer_names}
        return m.Ran(
            error=None if error is None else _described(error, cell.number),
            defined=list(dict.fromkeys(self._answers.defined)),
            ignored=self._answers.ignored,
            outputs=self._shell.outputs.take(),
            spawned_after=self._statements_before_children if _has_children() else None,
            signals=self._shell.outputs.take_signals() if self._shell.as_jupyter else None,
            refusals=self._refusals.in_cell,
            blocked={name: cause for name, cause in causes.items() if cause},
        )

    def before(self, index: int) -> None:
        self._report_progress(index)
        self._refusals.before_statement()
        if self._statements_before_children is not None and not _has_children():
            self._statements_before_children = index

    def after(self, index: int, statement: ast.stmt, error: BaseException | None) -> bool:
        self._answers.notice(self._cell.replaces, statement)
        was_refused = self._refusals.explains(statement, error, self._cell.number)
        return error is None or (was_refused and self._cell.past_refusals)

    def _isolate(self, names: list[str], seed: int) -> None:
        values, namespace = self._answers.values, self._shell.user_ns
        with self._answers.as_they_stood(names):
            if all(side_effects.leaves_no_trace(values.get(name), namespace) for name in names):
                with _seeded_if_needed(seed):
                    self._serve_checks(kept=True)
            elif (child := _fork_if_possible()) is None:
                chance.seed(seed)
                self._serve_checks(kept=False)
            elif child == 0:
                self._pid = os.getpid()
                chance.seed(seed)
                self._serve_checks(kept=True)
                os._exit(0)
            else:
                _end_if_it_failed(child)
        self._calls.lent.clear()
        self._channel.send(m.Done())

    def _serve_checks(self, kept: bool) -> None:
        self._channel.send(m.Isolated(kept))
        self.serve_until_release()


def _described(error: BaseException, cell: int) -> m.Raised:
    raised = describe(error, cell_of)
    kind = LIMIT_ERRORS.get(error.errno) if isinstance(error, OSError) else None
    return msgspec.structs.replace(raised, kind=kind or raised.kind, cell=raised.cell or cell)


@contextlib.contextmanager
def _seeded_if_needed(seed: int) -> Iterator[None]:
    """These libraries draw numbers under many names, which `side_effects` does not look for."""
    if "pandas" in sys.modules or "torch" in sys.modules:
        with chance.restored():
            chance.seed(seed)
            yield
    else:
        yield


def _has_threads() -> bool:
    """Libraries such as Polars start threads that Python does not know of, so ask the kernel."""
    threads = max(threading.active_count(), os.stat("/proc/self/task").st_nlink - 2)
    # tqdm's monitor only redraws bars, so a fork loses nothing without it.
    return threads - sum(type(each).__name__ == "TMonitor" for each in threading.enumerate()) > 1


def _fork_if_possible() -> int | None:
    if sys.platform != "linux" or _has_threads():  # A fork would lose the student's threads.
        return None
    try:
        return os.fork()
    except OSError:  # The machine has no room for another process.
        return None


def _end_if_it_failed(child: int) -> None:
    try:
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    except ChildProcessError:  # The student's code ignores SIGCHLD.
        return
    if code:
        os._exit(m.EXIT_AFTER_KILL if code == -signal.SIGKILL else 1)


def _has_children() -> bool:
    wait: Any = getattr(os, "waitid", None)
    try:
        return wait is not None and wait(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None
    except ChildProcessError:
        return False
