"""Remembers what each handout gave, so that a later change to the course costs no point.

The record lies in problems/.released/, to be committed with the problems. A notebook cannot be
trusted to say what it was given, since the student can edit it.
"""

import ast
import datetime as dt
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.errors import GraderError
from grader.notebook.blank import squeezed
from grader.notebook.source import DEFINITIONS, parse_cell

FOLDER = ".released"
PRELUDE = ""  # In place of a problem's ID.

_RELEASE_LINE = re.compile(r"^# Release (\w{16})$", re.M)


class Edition(Struct, frozen=True, tag="edition"):
    """All that is the same for every student, and that a right answer can depend on."""

    given: dict[str, str]  # By problem, or PRELUDE.
    stubs: dict[str, str]  # A digest for each problem.
    data: dict[str, str]  # A digest for each file.

    @property
    def id(self) -> str:
        return digest(self)

    def changed_in(self, later: "Edition") -> list[str]:
        """The problems whose stub, and the files whose content, is no longer as it was here."""
        then, now = self.stubs | self.data, later.stubs | later.data
        return [name for name, content in then.items() if now.get(name, content) != content]


class _Copy(Struct, frozen=True, tag="copy"):
    id: str
    edition: str
    owner: str
    numbers: dict[str, str]
    date: dt.date


class Release(Struct, frozen=True):
    """An edition with one variant's numbers."""

    edition: Edition
    owner: str  # A digest of the variant's name, which keeps students' ids out of git.
    numbers: dict[str, str]  # By problem, as code.
    date: dt.date | None = None

    @property
    def id(self) -> str:
        return digest([self.edition, self.owner, self.numbers])

    def given(self, problem_id: str) -> str:
        """The code above the problem's answer."""
        parts = self.numbers.get(problem_id, ""), self.edition.given.get(problem_id, "")
        return "\n\n".join(parts).strip()


def digest(value: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(value)).hexdigest()[:16]


def release_line(release: Release) -> str:
    """The comment by which a handout's set-up cell names its release."""
    return f"# Release {release.id}"


def release_named_in(sources: Iterable[str]) -> str:
    stated = (_RELEASE_LINE.search(source) for source in sources if "# Release " in source)
    return next((found[1] for found in stated if found), "")


def stub_digest(stub: str) -> str:
    """Rewording a comment or a docstring leaves it the same."""
    tree = parse_cell(stub) or ast.Module([], [])
    for node in ast.walk(tree):
        if isinstance(node, DEFINITIONS) and ast.get_docstring(node) is not None:
            node.body = node.body[1:]
    return digest(squeezed(ast.unparse(tree)))


class ReleaseLog:
    """One assignment's releases, a line each. Any number of processes may add to it."""

    def __init__(self, problems: Path, assignment: str) -> None:
        self.path = problems / FOLDER / f"{assignment}.jsonl"
        self._bytes_read = 0
        self._editions: dict[str, Edition] = {}
        self._by_id: dict[str, Release] = {}
        self._by_owner: dict[str, list[Release]] = defaultdict(list)

    def find(self, id_: str) -> Release | None:
        self._catch_up()
        return self._by_id.get(id_)

    def of_variant(self, variant: str) -> list[Release]:
        """The newest first."""
        self._catch_up()
        return self._by_owner.get(digest(variant), [])[::-1]

    def record(self, release: Release) -> None:
        if self.find(release.id):
            return
        edition = release.edition
        copy = _Copy(release.id, edition.id, release.owner, release.numbers, dt.date.today())
        new = [copy] if edition.id in self._editions else [edition, copy]
        try:
            self.path.parent.mkdir(exist_ok=True)
            with self.path.open("ab") as file:
                file.write(b"".join(msgspec.json.encode(line) + b"\n" for line in new))
        except OSError as error:
            raise GraderError(
                f"{self.path} could not be written: {error.strerror}. It records what students "
                "are handed, so make that folder writable."
            ) from None

    def _catch_up(self) -> None:
        with suppress(FileNotFoundError):
            if self.path.stat().st_size > self._bytes_read:
                with self.path.open("rb") as file:
                    file.seek(self._bytes_read)
                    whole_lines, newline, _ = file.read().rpartition(b"\n")
                self._bytes_read += len(whole_lines + newline)
                for line in whole_lines.splitlines():
                    self._add(line)

    def _add(self, line: bytes) -> None:
        try:
            entry = _decode(line)
        except msgspec.DecodeError:  # Such as the marks of a merge in git, which keeps both sides.
            return
        if isinstance(entry, Edition):
            self._editions[entry.id] = entry
        elif edition := self._editions.get(entry.edition):
            self._by_id[entry.id] = Release(edition, entry.owner, entry.numbers, entry.date)
            self._by_owner[entry.owner].append(self._by_id[entry.id])


_decode = msgspec.json.Decoder(Edition | _Copy).decode
