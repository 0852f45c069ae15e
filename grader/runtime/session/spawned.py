"""Starts unconfined student processes afresh, on the systems that cannot safely fork."""

import contextlib
import itertools
import secrets
import shutil
import socket
import subprocess
from collections.abc import Collection

import psutil

from grader.limits import Limits
from grader.runtime.session.process import (
    MachineFault,
    Process,
    command,
    environment,
    temporary_folder,
)

_FIRST_SPARE_USER = 50_000  # Ids above those of people, which a container can still map.


class SpawningLauncher:
    def __init__(self, library_folders: list[str], unprivileged: bool = False) -> None:
        self._library_folders = library_folders
        self._users = itertools.count(_FIRST_SPARE_USER) if unprivileged else itertools.repeat(None)

    def start(self, limits: Limits, libraries: Collection[str]) -> Process:
        folder = temporary_folder()
        counter = folder / "progress"
        counter.write_bytes(bytes(4))
        user, variables = next(self._users), environment(folder)
        if user:
            variables["MPLCONFIGDIR"] = str(folder)
            for path in (counter, folder):
                shutil.chown(path, user, user)
        token = secrets.token_bytes(32)
        # Windows cannot wait on a pipe with a time-out, so the link is a loopback socket.
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = listener.getsockname()[1]
            child = subprocess.Popen(
                command("grader.runtime.student.portable", self._library_folders, port, folder),
                env=variables,
                user=user,
                group=user,
                extra_groups=[] if user else None,
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                bufsize=0,
                start_new_session=True,
            )
            assert child.stdin
            child.stdin.write(token)
            link = _accept(listener, child, token)

        def stop() -> int:
            with contextlib.suppress(psutil.Error):
                for descendant in psutil.Process(child.pid).children(recursive=True):
                    with contextlib.suppress(psutil.Error):
                        descendant.kill()
            child.kill()
            child.communicate()
            if link:
                link.close()
            shutil.rmtree(folder, ignore_errors=True)
            return child.returncode

        if link is None:
            raise MachineFault(f"the student process did not start (exit code {stop()})")
        return Process(
            child.pid, link, lambda: int.from_bytes(counter.read_bytes()), stop, lambda: [folder]
        )

    def close(self) -> None:
        pass


def _accept(
    listener: socket.socket, child: "subprocess.Popen[bytes]", token: bytes
) -> socket.socket | None:
    listener.settimeout(0.2)
    while child.poll() is None:
        with contextlib.suppress(OSError):
            link, _ = listener.accept()
            link.settimeout(30)
            if secrets.compare_digest(link.recv(len(token)), token):
                link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                return link
            link.close()
    return None
