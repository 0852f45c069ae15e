"""Names the software behind a result, so that a change in it causes a regrade."""

import hashlib
import os
import platform
from collections.abc import Iterable, Mapping

from grader import __version__
from grader.courses.protocol import Assignment
from grader.gradebook.book import Provenance
from grader.runtime.sandbox.readable import ENGINE, library_folders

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


class Software:
    def __init__(self, sandbox: bool) -> None:
        self._described = " ".join([*versions(), "confined" if sandbox else "unconfined"])
        self._digest = _digest(map(str.encode, [self._described, *_installed()]))

    def bases(self, assignment: Assignment) -> Mapping[str, str]:
        """What each part's result must rest on to be up to date."""
        digests = {part.id: part.digest for part in assignment.parts}
        return self.provenance(assignment, digests).bases

    def provenance(self, assignment: Assignment, digests: Mapping[str, str]) -> Provenance:
        bases = {part: f"{digest} {self._digest}" for part, digest in digests.items()}
        return Provenance(assignment.course.settings.seed, self._described, bases)
