"""Names the software behind a result, so that a change in it causes a regrade."""

import hashlib
import os
import platform
from collections.abc import Iterable

from grader import __version__
from grader.courses.protocol import Assignment
from grader.gradebook.book import Provenance
from grader.runtime.sandbox.readable import ENGINE, library_folders
from grader.settings import Settings

# The libraries that a grade is most likely to turn on. A cluster's workers must agree on them.
_DECISIVE = "numpy sympy mpmath python_flint ipython matplotlib scipy pandas scikit_learn"


def _installed() -> list[str]:
    names = (n for folder in library_folders() if os.path.isdir(folder) for n in os.listdir(folder))
    return sorted(name.removesuffix(".dist-info") for name in names if name.endswith(".dist-info"))


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def versions() -> list[str]:
    engine = _digest(path.read_bytes() for path in sorted(ENGINE.rglob("*.py")))
    python = ".".join(platform.python_version_tuple()[:2])
    decisive = [n for n in _installed() if n.partition("-")[0].lower() in _DECISIVE.split()]
    return [f"grader-{__version__}+{engine}", f"python-{python}", *decisive]


def provenance(assignment: Assignment, settings: Settings, sandbox: bool) -> Provenance:
    described = " ".join([*versions(), "confined" if sandbox else "unconfined"])
    everything = _digest(map(str.encode, [described, *_installed()]))
    bases = {part.id: f"{part.digest} {everything}" for part in assignment.parts}
    return Provenance(settings.seed, described, bases)
