"""Times whole commands, as a user runs them."""

import contextlib
import os
import select
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil

from grader import cache

Figures = Iterator[tuple[str, str]]  # Each with its label.


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float  # The peak of the command's own process.
    printed: str


def timed(folder: Path, command: str, cores: int = 1) -> Timing:
    """`command` begins with a program of this environment. It and its children get `cores`."""
    program, *arguments = command.split()
    return timed_call(folder, [str(Path(sys.executable).with_name(program)), *arguments], cores)


def timed_call(folder: Path, words: list[str], cores: int = 1) -> Timing:
    allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[-cores:]))
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    environment["PATH"] = f"{Path(sys.executable).parent}:{environment['PATH']}"
    with tempfile.TemporaryFile("w+") as log:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(
            ["taskset", "-c", allowed, *words], cwd=folder, env=environment, stdout=log, stderr=log
        )
        with open(os.pidfd_open(process.pid)) as ended:
            while not select.select([ended], [], [], 0.05)[0]:
                with contextlib.suppress(OSError, IndexError):
                    status = Path(f"/proc/{process.pid}/status").read_text()
                    peak = int(status.split("VmHWM:")[1].split()[0])
        seconds = time.perf_counter() - started
        log.seek(0)
        printed = log.read()
    if process.wait():
        raise subprocess.SubprocessError(f"{' '.join(words)} failed:\n{printed[-3000:]}")
    return Timing(seconds, peak / 1024, printed)


def graded_afresh(root: Path, arguments: str, cores: int = 1) -> Timing:
    """With nothing left of earlier runs, so that every submission is judged and stored."""
    for made in ("grades", cache.FOLDER, "autograded"):
        shutil.rmtree(root / made, ignore_errors=True)
    (root / "gradebook.db").unlink(missing_ok=True)
    return timed(root, f"grader grade {arguments}", cores)
