"""The warm process that every student process is forked from.

It has one thread, has imported the libraries, and never sees a solution or a student: their cells
travel on a socket that only the child reads. It ends, with all its children, when the judge does.
"""

import contextlib
import gc
import importlib
import mmap
import os
import shutil
import signal
import socket
import sys
import traceback
from typing import NoReturn

import msgspec

from grader.runtime.sandbox import linux
from grader.runtime.student import folder, server, warmup
from grader.runtime.student.shell import Shell
from grader.runtime.student.startup import Prepare, Prepared, Start, Stop

_FORKS_BEFORE_LONG_WARM_UP = 40  # By this many forks, a longer warm-up will pay for itself.


def main(descriptor: str) -> None:
    control = socket.socket(fileno=int(descriptor))
    if not (message := control.recv(2**20)):  # The judge has gone already.
        return
    preparation = msgspec.json.decode(message, type=Prepare)
    # However the judge treats Ctrl-C, student code finds it as in a notebook.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    children: set[int] = set()
    try:
        with contextlib.suppress(ConnectionError):
            _serve(control, preparation, children)
    except Exception:
        traceback.print_exc(file=sys.__stderr__)  # The judge learns only that it ended.
    finally:
        for pid in children:
            _stop(pid)
        shutil.rmtree(preparation.folder, ignore_errors=True)
        os._exit(0)


def _serve(control: socket.socket, preparation: Prepare, children: set[int]) -> None:
    try:
        from grader.runtime.sandbox.confine import Sandbox  # It fails where libseccomp is missing.

        rules = preparation.confinement
        sandbox = Sandbox(rules.readable, rules.newest_landlock, rules.namespaces)
        linux.adopt_orphans()
    except (OSError, ImportError, RuntimeError) as error:
        control.send(msgspec.json.encode(Prepared(refusal=str(error))))
        return
    folder.let_touch_create()
    if sys.version_info >= (3, 14):  # Its default way of starting a pool needs a socket.
        import multiprocessing

        vars(multiprocessing.context._default_context)["_default_context"] = (
            multiprocessing.context.ForkContext()
        )
    shell = Shell.start()
    for library in preparation.libraries:
        with contextlib.suppress(ImportError):
            importlib.import_module(library)
    warmup.warm(shell, thoroughly=False)
    control.send(msgspec.json.encode(Prepared("", sandbox.abi, sandbox.private_folder)))
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)

    def become_student(start: Start, link: int, counter: int) -> NoReturn:
        try:
            os.setsid()
            gc.enable()
            scratch = sandbox.enter(start.limits, start.scratch, keep=[link, counter])
            sys.dont_write_bytecode = True
            progress = mmap.mmap(counter, server.PROGRESS_BYTES)
            os.close(counter)
            os.set_inheritable(link, False)
            server.serve(socket.socket(fileno=link), progress, shell, scratch)
        finally:
            os._exit(1)

    decode = msgspec.json.Decoder(Start | Stop).decode
    forks = 0
    while True:
        message, descriptors, _, _ = socket.recv_fds(control, 2**16, 2)
        if not message:
            return
        request = decode(message)
        if isinstance(request, Stop):
            children.discard(request.pid)
            control.send(b"%d" % _stop(request.pid))
            continue
        if (forks := forks + 1) == _FORKS_BEFORE_LONG_WARM_UP:
            warmup.warm(shell, thoroughly=True)
        if (pid := os.fork()) == 0:
            become_student(request, *descriptors)
        children.add(pid)
        for descriptor in descriptors:
            os.close(descriptor)
        control.send(b"%d" % pid)


def _stop(pid: int) -> int:
    """Kills and reaps a student's whole process group, and returns how its leader ended."""
    os.kill(pid, signal.SIGKILL)
    with contextlib.suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)
    status = os.waitpid(pid, 0)[1]
    with contextlib.suppress(ChildProcessError):
        while True:
            os.waitpid(-pid, 0)
    return os.waitstatus_to_exitcode(status)
