"""Names the software behind a result, so that a change in it causes a regrade, and no other does.

A result's basis is the digest of its part, the digest of all that was installed, and the modules
that the course and the submission import. When something else has been installed since, the
result stands unless the difference reaches one of those modules.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from weakref import WeakKeyDictionary

from grader.courses.protocol import Assignment
from grader.gradebook.book import Gradebook, Provenance
from grader.runtime import environment

# The libraries that a grade is most likely to turn on. A cluster's workers must agree on them.
_DECISIVE = "numpy sympy mpmath python_flint ipython matplotlib scipy pandas scikit_learn"
# These read a notebook's JSON as well as a script, and may find more than there is.
_IMPORT = re.compile(rb"import(?:[ \t]+([\w., \t]+)|(?:_module|__)\(\W{1,3}(\w+))")
_FROM = re.compile(rb"from[ \t]+(\w+)[\w.]*[ \t]+$")


def versions() -> list[str]:
    decisive = _DECISIVE.split()
    found = (name for name in environment.installed() if name.split("-")[0].lower() in decisive)
    return [*environment.engine(), *found]


def imported_modules(contents: Iterable[bytes]) -> frozenset[str]:
    return frozenset(name.decode() for content in contents for name in _imports(content))


def _imports(content: bytes) -> Iterator[bytes]:
    if content[:2] in (b"\xff\xfe", b"\xfe\xff"):  # UTF-16.
        content = content.replace(b"\0", b"")
    for match in _IMPORT.finditer(content):
        if origin := _FROM.search(content, max(0, match.start() - 200), match.start()):
            yield origin[1]
        else:
            yield from re.findall(rb"(?:^|,)[ \t]*(\w+)", match[1] or match[2])


class Software:
    """What is installed as this process sees it. Any thread may use it."""

    def __init__(self, sandbox: bool) -> None:
        self._mode = "confined" if sandbox else "unconfined"
        self._known: WeakKeyDictionary[Assignment, _ForAssignment] = WeakKeyDictionary()

    @cached_property
    def _described(self) -> str:
        return " ".join([*versions(), self._mode])

    def stale(
        self, book: Gradebook, assignment: Assignment, submission: int, practice: bool = False
    ) -> list[str]:
        """The parts that have no result, or one that may no longer be right."""
        stored, is_current = book.bases(submission, practice), self._of(assignment).is_current
        stale = []
        for part in assignment.parts:
            digest, _, software = stored.get(part.id, "").partition(" ")
            if digest != part.digest or not is_current(book, software):
                stale.append(part.id)
        return stale

    def provenance(
        self,
        book: Gradebook,
        assignment: Assignment,
        digests: Mapping[str, str],
        imports: frozenset[str] = frozenset(),
    ) -> Provenance:
        own = self._of(assignment)
        software = f"{book.keep(own.listing)} {','.join(sorted(imports | own.course_imports))}"
        bases = {part: f"{digest} {software}" for part, digest in digests.items()}
        return Provenance(assignment.course.settings.seed, self._described, bases)

    def _of(self, assignment: Assignment) -> "_ForAssignment":
        if assignment not in self._known:
            self._known[assignment] = _ForAssignment(assignment, self._mode)
        return self._known[assignment]


class _ForAssignment:
    def __init__(self, assignment: Assignment, mode: str) -> None:
        course = assignment.course
        self._folders = [course.root / folder for folder in course.settings.libraries]
        self._engine = " ".join([*environment.engine(), mode])
        self._installed = environment.installed(self._folders)
        self.listing = "\n".join([self._engine, *self._installed]).encode()
        self.course_imports = imported_modules(assignment.sources().values())
        self._tests: dict[str, Callable[[set[str]], bool]] = {}
        self._verdicts: dict[str, bool] = {}

    def is_current(self, book: Gradebook, software: str) -> bool:
        if software not in self._verdicts:
            listing, space, imports = software.partition(" ")
            if space and listing not in self._tests:
                self._tests[listing] = self._test_since(book.blob(listing))
            modules = set(imports.split(",")) - {""}
            self._verdicts[software] = bool(space) and self._tests[listing](modules)
        return self._verdicts[software]

    def _test_since(self, listing: bytes) -> Callable[[set[str]], bool]:
        """Whether these modules behave as they did when the listing was made."""
        engine, *installed = listing.decode().split("\n")
        if engine != self._engine:
            return lambda modules: False
        if installed == self._installed:
            return lambda modules: True
        from grader.grading.dependencies import LibraryChanges

        return LibraryChanges(installed, self._installed, self._folders).spare
