"""What the two ways of starting a student process have in common."""

import contextlib
import os
import re
import shutil
import socket
import sys
import tempfile
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from grader.errors import GraderError
from grader.limits import Limits
from grader.runtime.sandbox.readable import ENGINE

# These steer Python and its libraries, and hold no secret. No other variable is passed on.
_INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "SYSTEMROOT", "COMSPEC")
_ONE_THREAD = (
    *("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "NUMEXPR_NUM_THREADS"),
    *("POLARS_MAX_THREADS", "PJRT_NPROC"),  # The second is JAX's.
)
_BOOT = """
import gc, importlib, sys
gc.disable()  # Until the libraries have loaded.
engine, libraries, module, *arguments = sys.argv[1:]
sys.argv[1:], sys.path[:] = [], [engine]
import grader
sys.path[:] = libraries.split("\\n")
importlib.import_module(module).main(*arguments)
"""


class MachineFault(GraderError):
    """Something outside the student's code broke the run. It is never the student's fault."""


@dataclass(frozen=True)
class Process:
    pid: int
    link: socket.socket
    progress: Callable[[], int]
    stop: Callable[[], int]  # Ends it with all that it started, and returns its exit code.
    written_places: Callable[[], list[Path]]  # Those that only watching can bound.
    keeps_its_group: bool = False  # Whether all that it starts must stay in its process group.
    as_its_user: Callable[[], contextlib.AbstractContextManager[None]] = contextlib.nullcontext


class Launcher(Protocol):
    def start(self, limits: Limits, libraries: Collection[str]) -> Process: ...
    def close(self) -> None: ...


@dataclass(frozen=True)
class Preloading:
    """Adds libraries to every start, so that code with smaller needs shares one template."""

    inner: Launcher
    libraries: frozenset[str]

    def start(self, limits: Limits, libraries: Collection[str]) -> Process:
        return self.inner.start(limits, self.libraries.union(libraries))

    def close(self) -> None:
        self.inner.close()


def command(module: str, library_folders: list[str], *arguments: object) -> list[str]:
    start = [sys.executable, "-sP", "-c", _BOOT, str(ENGINE.parent), "\n".join(library_folders)]
    return [*start, module, *map(str, arguments)]


def environment(folder: Path) -> dict[str, str]:
    programs = [os.path.dirname(sys.executable), "/usr/local/bin", os.defpath]
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        **dict.fromkeys(_ONE_THREAD, "1"),
        **dict.fromkeys(("HOME", "USERPROFILE", "IPYTHONDIR"), str(folder)),
        "PATH": os.pathsep.join(programs),
        "USER": "student",
        "LANG": "C.UTF-8",
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "MPLCONFIGDIR": str(_font_cache() or folder),
        "PIP_NO_INDEX": "1",  # `!pip install` fails at once, instead of retrying.
        "PYTEST_ADDOPTS": "-p no:grader",  # A notebook's `!pytest` has no use for our plug-in.
        "MALLOC_ARENA_MAX": "2",
    }


def _font_cache() -> Path | None:
    """Matplotlib takes seconds to list the fonts, so the list is kept between runs."""
    with contextlib.suppress(OSError, RuntimeError):
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "grader"
        cache.mkdir(parents=True, exist_ok=True)
        return cache if os.access(cache, os.W_OK) else None
    return None


def temporary_folder() -> Path:
    return Path(tempfile.mkdtemp(prefix=f"grader-{os.getpid()}-"))


def sweep_abandoned_folders() -> None:
    """Removes the folders of judges that were killed before they could."""
    for folder in Path(tempfile.gettempdir()).glob("grader-*-*"):
        if owner := re.fullmatch(r"grader-(\d+)-\w{8}", folder.name):
            import psutil

            if not psutil.pid_exists(int(owner[1])):
                shutil.rmtree(folder, ignore_errors=True)
