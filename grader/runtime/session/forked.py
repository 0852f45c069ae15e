"""Starts student processes by asking a warm template to fork."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
from collections.abc import Collection, Sequence

import msgspec

from grader.errors import GraderError
from grader.limits import Limits
from grader.runtime.sandbox.way import Way
from grader.runtime.session.process import (
    MachineFault,
    Process,
    command,
    environment,
    temporary_folder,
)
from grader.runtime.student.startup import Confinement, Prepare, Prepared, Start, Stop

_KEPT_TEMPLATES = 6


class CannotConfine(GraderError):
    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return (
            f"Student code cannot be confined here: {self.reason}. Grade on Linux with libseccomp "
            "and one of Landlock, user namespaces or root (WSL 2 has them), in a container, or "
            "pass --no-sandbox for work that you trust."
        )


class ForkingLauncher:
    """Keeps a template for each set of libraries, so that none depends on an earlier notebook."""

    def __init__(self, confinement: Confinement | None, library_folders: list[str]) -> None:
        self._confinement = confinement
        self._library_folders = library_folders
        self._templates: dict[frozenset[str], Template] = {}

    def template(self, libraries: Collection[str]) -> "Template":
        key = frozenset(libraries)
        template = self._templates.pop(key, None)
        if template is not None and template.lost:
            template.close()
            template = None
        if len(self._templates) >= _KEPT_TEMPLATES:
            self._templates.pop(next(iter(self._templates))).close()
        self._templates[key] = template or Template(key, self._confinement, self._library_folders)
        return self._templates[key]

    def start(self, limits: Limits, libraries: Collection[str]) -> Process:
        return self.template(libraries).fork(limits)

    def close(self) -> None:
        while self._templates:
            self._templates.popitem()[1].close()


class Template:
    def __init__(
        self, libraries: Collection[str], confinement: Confinement | None, folders: Sequence[str]
    ) -> None:
        self.lost = False
        self._has_forked = False
        self._prepared: Prepared | None = None
        self._folder = temporary_folder()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                command("grader.runtime.student.template", list(folders), theirs.fileno()),
                env=environment(self._folder),
                cwd=self._folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C is for the judge; the template then tidies up.
            )
        preparation = Prepare(str(self._folder), sorted(libraries), confinement)
        self._control.send(msgspec.json.encode(preparation))

    def way(self) -> Way:
        """Waits until the template has proved a way of confining."""
        if self._prepared is None:
            self._prepared = msgspec.json.decode(self._exchange(None), type=Prepared)
        if self._prepared.why_not:
            raise CannotConfine(self._prepared.why_not)
        return self._prepared.way

    def fork(self, limits: Limits) -> Process:
        from grader.runtime.sandbox.linux import memory_file  # These load only on Linux.
        from grader.runtime.sandbox.scratch import DiskScratch

        way = self.way()
        self._has_forked = True
        scratch = None if way.namespaces else DiskScratch(self._folder, way)
        link, theirs = socket.socketpair()
        counter = memory_file()
        os.ftruncate(counter, 4)

        def tidy() -> None:
            link.close()
            os.close(counter)
            if scratch:
                scratch.remove()

        def progress() -> int:
            return int.from_bytes(os.pread(counter, 4, 0))

        def stop() -> int:
            try:
                return int(self._exchange(Stop(pid)))
            except MachineFault:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(pid, signal.SIGKILL)
                raise
            finally:
                tidy()

        try:
            with theirs:
                start = Start(limits, str(scratch.path), scratch.user) if scratch else Start(limits)
                pid = int(self._exchange(start, [theirs.fileno(), counter]))
        except BaseException:
            tidy()
            raise
        if scratch is None:
            return Process(pid, link, progress, stop, list, keeps_its_group=True)
        places = scratch.written_places
        return Process(pid, link, progress, stop, places, way.is_confined, scratch.as_its_user)

    def _exchange(self, request: Start | Stop | None, descriptors: Sequence[int] = ()) -> bytes:
        if not self.lost:
            self.lost = True  # Until the reply is read, so that an interrupt cannot skew replies.
            with contextlib.suppress(OSError):
                if request:
                    socket.send_fds(self._control, [msgspec.json.encode(request)], descriptors)
                if reply := self._control.recv(2**16):
                    self.lost = False
                    return reply
        raise MachineFault("the template process ended")

    def close(self) -> None:
        self._control.close()
        if not self._has_forked:  # It has no children, and may be deep in an import.
            self._process.kill()
        self._process.wait()
        shutil.rmtree(self._folder, ignore_errors=True)
