"""Chooses the way of confining by trying each one, in a process that then ends.

That process confines itself as a student's would, and checks that it can reach nothing that is
hidden. It opens files without reading them, and connects only to a socket of its own.
"""

import itertools
import os
import socket
from collections.abc import Callable, Iterator
from pathlib import Path

from grader.limits import Limits
from grader.runtime.sandbox import landlock
from grader.runtime.sandbox.confine import Sandbox
from grader.runtime.sandbox.readable import Policy
from grader.runtime.sandbox.scratch import DiskScratch
from grader.runtime.sandbox.way import FIRST_WITH_RENAME, Way

_ENTRIES_TRIED = 20  # Of each hidden folder.
_PROVED = "proved"


class NoWay(Exception):
    """The message says why each way failed, and what to change."""


def choose(policy: Policy, folder: Path, newest_landlock: int | None = None) -> Way:
    """The first way that keeps the promises here. `folder` is the caller's temporary folder."""
    try:
        import grader.runtime.sandbox.syscalls  # noqa: F401
    except (ImportError, RuntimeError, OSError):
        raise NoWay("libseccomp is not installed") from None
    version = landlock.version()
    if newest_landlock is not None:
        version = min(version, newest_landlock)
    reasons = [] if version else ["this kernel has no Landlock"]
    for way in _candidates(version):
        if (outcome := _try(way, policy, folder)) == _PROVED:
            return way
        reasons.append(f"with {way.name}, {outcome}")
    if os.geteuid() != 0:
        reasons.append("only root can run it as another user")
    raise NoWay("; ".join(reasons))


def _candidates(version: int) -> Iterator[Way]:
    """Namespaces give students a /tmp and sockets of their own. Landlock adds a second wall."""
    if version >= FIRST_WITH_RENAME:
        yield Way(landlock=version, namespaces=True)
    yield Way(namespaces=True)
    if version:
        yield Way(landlock=version)
    if os.geteuid() == 0:
        yield Way(own_user=True)


def _try(way: Way, policy: Policy, folder: Path) -> str:
    try:
        if way.own_user:
            folder.chmod(0o711)  # The scratch folders are inside it.
        scratch = DiskScratch(folder, way)
    except OSError as error:
        return f"the system refused ({error.strerror})"
    private_file = folder / "private"
    private_file.touch(0o600)
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            try:
                outcome = _first_fault(way, policy, scratch, private_file, writing) or _PROVED
            except OSError as error:
                outcome = f"the system refused ({error.strerror})"
            os.write(writing, os.fsencode(outcome))
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading, "rb") as pipe:
        outcome = os.fsdecode(pipe.read())
    os.waitpid(child, 0)
    scratch.remove()
    return outcome or "the system ended the process"


def _first_fault(
    way: Way, policy: Policy, scratch: DiskScratch, private_file: Path, report: int
) -> str | None:
    from grader.runtime.student.stand_ins.paths import detour

    outsider = os.getppid()
    secrets = {(str(private_file), str(private_file)): _identity(private_file)}
    for hidden in policy.hidden:
        secrets |= {(hidden, path): _identity(path) for path in _samples(hidden, policy)}
    listener = socket.socket(socket.AF_UNIX)
    listener.bind("")  # The kernel chooses an abstract name.
    listener.listen()
    address = listener.getsockname()
    library = os.path.realpath(os.__file__)

    keep = [report, listener.fileno()]
    inside = Sandbox(way, policy).enter(Limits(), str(scratch.path), scratch.user, keep)

    for (hidden, path), identity in secrets.items():
        if any(_opens(name, identity) for name in (path, detour(path, inside.detours))):
            return f"student code could read {path}: close it to others with `chmod o-rwx {hidden}`"
    library = detour(library, inside.detours)
    forbidden: dict[str, Callable[[], object]] = {
        "write to Python's own files": lambda: os.open(library, os.O_WRONLY),
        "reach the network": socket.socket,
        "connect to another program": lambda: socket.socket(socket.AF_UNIX).connect(address),
        "signal another process": lambda: os.kill(outsider, 0),
        "read another process": lambda: os.open(f"/proc/{outsider}/environ", os.O_RDONLY),
    }
    for deed, attempt in forbidden.items():
        if _succeeds(attempt):
            return f"student code could {deed}"
    for path in policy.libraries:
        if not _succeeds(lambda: os.listdir(detour(path, inside.detours))):  # noqa: B023
            return f"student code could not read its libraries: run `chmod -R o+rX {path}`"
    if not _succeeds(lambda: os.mkdir(f"{inside.scratch}/test")):
        return "student code could not write to its scratch folder: set TMPDIR to /tmp"
    return None


def _samples(hidden: str, policy: Policy) -> list[str]:
    """The hidden path and some of what is in it, apart from libraries and links to them."""
    if not os.path.exists(hidden):
        return []
    paths = [hidden]
    if os.path.isdir(hidden):
        with os.scandir(hidden) as entries:
            plain = (e for e in entries if not e.is_symlink() and (e.is_dir() or e.is_file()))
            paths += [entry.path for entry in itertools.islice(plain, _ENTRIES_TRIED)]
    return [
        path
        for path in paths
        if not any(f"{allowed}/".startswith(f"{path}/") for allowed in policy.readable)
    ]


def _identity(file: str | Path | int) -> tuple[int, int] | None:
    try:
        found = os.stat(file)
    except FileNotFoundError:  # A temporary file, such as the gradebook's journal, has gone.
        return None
    return found.st_dev, found.st_ino


def _opens(path: str, identity: tuple[int, int] | None) -> bool:
    """Inside the sandbox the same name may lead to something else, as /tmp does."""
    try:
        return _identity(os.open(path, os.O_RDONLY)) == identity
    except OSError:
        return False


def _succeeds(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except OSError:
        return False
    return True
