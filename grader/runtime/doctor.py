"""Finds which promises of confinement this machine keeps, by trying to break each one."""

import os
import tempfile
from contextlib import closing
from dataclasses import dataclass

from grader.limits import Limits
from grader.runtime.session.forked import ForkingLauncher
from grader.runtime.session.launch import SandboxOptions, launcher
from grader.runtime.session.session import Session, SessionConfig

_SMALL = Limits(cpu_seconds=0.3, memory_mb=512, processes=16, disk_mb=4)
# Each attempt is harmless and ends by itself, and must fail. `outside` is a file made for it.
_ATTEMPTS = {
    "cannot read files outside its folder": "open(outside).read()",
    "cannot write files outside its folder": "open(outside, 'a').close()",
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
    with closing(launcher(SandboxOptions())) as starter, tempfile.NamedTemporaryFile() as outside:
        assert isinstance(starter, ForkingLauncher)
        facts = starter.template(()).prepared()
        names = f"import os, subprocess, time\nbait, judge = {outside.name!r}, {os.getpid()}"
        for promise, attempt in _ATTEMPTS.items():
            with Session(starter, SessionConfig(_SMALL)) as session:
                kept[promise] = (
                    session.run(names, 1).finished and not session.run(attempt, 2).finished
                )
    notes = [f"Landlock version {facts.landlock}, with seccomp."]
    if not facts.private_folder:
        notes.append(
            "User namespaces are off here, so the scratch folder is on disk and watched, and "
            "multiprocessing's locks and pools do not work in student code."
        )
    if facts.landlock < 6:
        notes.append("Before Linux 6.12, student code cannot signal even its own subprocesses.")
    return Diagnosis(kept, notes)
