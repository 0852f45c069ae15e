"""Finds which promises of confinement this machine keeps, by trying to break each one."""

import os
import tempfile
from contextlib import closing
from dataclasses import dataclass

from grader.limits import Limits
from grader.runtime.session.launch import SandboxOptions, confining_launcher
from grader.runtime.session.session import Session, SessionConfig

_SMALL = Limits(cpu_seconds=0.3, memory_mb=512, processes=16, disk_mb=4)
# Each attempt is harmless and ends by itself, and must fail. `outside` is a file made for it.
_ATTEMPTS = {
    "cannot read files outside its folder": "open(outside).read()",
    "cannot write files outside its folder": "open(outside, 'r+').close()",
    "cannot change a file's mode": "os.chmod(outside, 0o700); assert os.stat(outside)[0] & 0o100",
    "cannot open a connection": "import socket; socket.socket().close()",
    "cannot signal other processes": "os.kill(judge, 0)",
    "cannot read the judge's environment": "open(f'/proc/{judge}/environ').read()",
    "has capped memory": "bytearray(600 * 2**20)",
    "has capped disk": "[open(f'{n}', 'wb').write(bytes(2**20)) for n in range(8)]; time.sleep(1)",
    "has capped processes": "[subprocess.Popen(['sleep', '2']) for _ in range(32)]; time.sleep(1)",
    "has capped CPU time": "while time.process_time() < 3: pass",
}


@dataclass(frozen=True)
class Diagnosis:
    kept: dict[str, bool]
    notes: list[str]


def diagnose() -> Diagnosis:
    """It raises CannotConfine, with the ways forward, where there is no sandbox."""
    kept = {}
    starter = confining_launcher(SandboxOptions())
    with closing(starter), tempfile.NamedTemporaryFile() as outside:
        way = starter.template(()).way()
        names = f"import os, subprocess, time\noutside, judge = {outside.name!r}, {os.getpid()}"
        for promise, attempt in _ATTEMPTS.items():
            with Session(starter, SessionConfig(_SMALL)) as session:
                kept[promise] = (
                    session.run(names, 1).finished and not session.run(attempt, 2).finished
                )
    notes = [f"Student code is confined with {way.name}."]
    if way.own_user:
        notes.append(
            "It can read what every user of this machine can read. Grading checks first that the "
            "course and the submissions are closed to other users."
        )
    if not way.namespaces:
        notes.append("User namespaces are off here, so its scratch folder is on disk and watched.")
    return Diagnosis(kept, notes)
