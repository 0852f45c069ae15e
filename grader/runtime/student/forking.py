"""The template's loop: it forks a student process, or ends one, whenever the judge asks."""

import contextlib
import gc
import importlib
import mmap
import os
import select
import signal
import socket
import sys
from typing import NoReturn

import msgspec

from grader.runtime.sandbox import linux
from grader.runtime.sandbox.confine import Sandbox
from grader.runtime.sandbox.signals import SignalRelay
from grader.runtime.student import server, stand_ins
from grader.runtime.student.shell import Shell
from grader.runtime.student.startup import Start, Stop
from grader.runtime.student.warmup import WarmUp


class ForkServer:
    def __init__(self, control: socket.socket, sandbox: Sandbox, libraries: list[str]) -> None:
        self._control = control
        self._sandbox = sandbox
        self._missing_features = sandbox.way.missing_features
        self._children: set[int] = set()
        self._relays: dict[int, SignalRelay] = {}
        self._shell = Shell.start()
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        for library in libraries:
            with contextlib.suppress(Exception):  # The notebook's own import will report it.
                importlib.import_module(library)
        stand_ins.install_in_libraries(self._missing_features)
        self._warm_up = WarmUp(self._shell)

    def serve(self) -> None:
        """Returns when the judge has gone."""
        decode = msgspec.json.Decoder(Start | Stop).decode
        while True:
            self._relay_signals_until_asked()
            message, descriptors, _, _ = socket.recv_fds(self._control, 2**16, 2)
            if not message:
                return
            request = decode(message)
            if isinstance(request, Stop):
                self._control.send(b"%d" % self._stop(request.pid))
            else:
                self._control.send(b"%d" % self._fork(request, *descriptors))

    def close(self) -> None:
        for pid in list(self._children):
            self._stop(pid)

    def _relay_signals_until_asked(self) -> None:
        while self._relays:
            pipes = [relay.fileno() for relay in self._relays.values()]
            if self._control.fileno() in select.select([self._control.fileno(), *pipes], [], [])[0]:
                return
            for pid, relay in self._relays.items():
                relay.deliver(group=pid)

    def _fork(self, start: Start, link: int, counter: int) -> int:
        self._warm_up.before_fork()
        relay = None
        if start.scratch and "signals" in self._missing_features:
            relay = SignalRelay(start.scratch)
        if (pid := os.fork()) == 0:
            self._become_student(start, link, counter)
        self._children.add(pid)
        if relay:
            self._relays[pid] = relay
        os.close(link)
        os.close(counter)
        return pid

    def _become_student(self, start: Start, link: int, counter: int) -> NoReturn:
        try:
            os.setsid()
            gc.enable()
            linux.be_first_to_go_when_memory_runs_out()
            inside = self._sandbox.enter(start.limits, start.scratch, start.user, [link, counter])
            stand_ins.enter(self._missing_features, inside.scratch, inside.detours)
            sys.dont_write_bytecode = True
            progress = mmap.mmap(counter, server.PROGRESS_BYTES)
            os.close(counter)
            os.set_inheritable(link, False)
            server.serve(socket.socket(fileno=link), progress, self._shell, inside.scratch)
        finally:
            os._exit(1)

    def _stop(self, pid: int) -> int:
        """Kills and reaps a student's whole process group, and returns how its leader ended."""
        self._children.discard(pid)
        if relay := self._relays.pop(pid, None):
            relay.close()
        os.kill(pid, signal.SIGKILL)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)
        status = os.waitpid(pid, 0)[1]
        with contextlib.suppress(ChildProcessError):
            while True:
                os.waitpid(-pid, 0)
        if not self._sandbox.way.is_confined:
            self._stop_orphans()
        return os.waitstatus_to_exitcode(status)

    def _stop_orphans(self) -> None:
        """With no sandbox a process can leave its group. It has then become this one's child."""
        try:
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        except ChildProcessError:  # There is none, as is usual.
            return
        import psutil

        while orphans := {child.pid for child in psutil.Process().children()} - self._children:
            for pid in orphans:
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
