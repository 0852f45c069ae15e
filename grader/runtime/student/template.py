"""The warm process that every student process is forked from.

It has one thread, has imported the libraries, and never sees a solution or a student: their cells
travel on a socket that only the child reads. It ends, with all its children, when the judge does.
"""

import contextlib
import os
import shutil
import signal
import socket
import sys
import traceback
from pathlib import Path

import msgspec

from grader.runtime.sandbox import linux, proof
from grader.runtime.sandbox.confine import Sandbox
from grader.runtime.sandbox.readable import Policy
from grader.runtime.sandbox.way import Way
from grader.runtime.student import stand_ins
from grader.runtime.student.startup import Prepare, Prepared


def main(descriptor: str) -> None:
    control = socket.socket(fileno=int(descriptor))
    if not (message := control.recv(2**20)):  # The judge has gone already.
        return
    preparation = msgspec.json.decode(message, type=Prepare)
    # However the judge treats Ctrl-C, student code finds it as in a notebook.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    try:
        with contextlib.suppress(ConnectionError):
            _serve(control, preparation)
    except Exception:
        traceback.print_exc(file=sys.__stderr__)  # The judge learns only that it ended.
    finally:
        shutil.rmtree(preparation.folder, ignore_errors=True)
        os._exit(0)


def _serve(control: socket.socket, preparation: Prepare) -> None:
    way, policy = Way(), Policy([], {}, [], [])
    if confinement := preparation.confinement:
        policy = confinement.policy
        try:
            way = proof.choose(policy, Path(preparation.folder), confinement.newest_landlock)
        except proof.NoWay as error:
            control.send(msgspec.json.encode(Prepared(why_not=str(error))))
            return
    sandbox = Sandbox(way, policy)
    linux.adopt_orphans()
    control.send(msgspec.json.encode(Prepared(way)))
    stand_ins.install(way.missing_features)

    # Only now are IPython and NumPy imported: after the stand-ins, and after the proof's forks.
    from grader.runtime.student.forking import ForkServer

    with contextlib.closing(ForkServer(control, sandbox, preparation.libraries)) as server:
        server.serve()
