"""Finds the notebook among one student's files, and the files that go with it."""

import hashlib
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from grader.errors import GraderError
from grader.lms.archives import MAX_DEPTH, Unpacker, too_deep
from grader.lms.entries import Entry, File, Folder, is_archive, is_notebook, is_script
from grader.notes.wording import listing

_MAX_OTHER_FILES = 1000
_MOST_COMPARED = 10  # Each is read with the files beside it.
_NAME_PART = re.compile(r"[\w.-]+")


@dataclass(frozen=True, slots=True)
class Placed:
    """A file, and where it lies among the student's."""

    folder: tuple[str, ...]
    file: File
    nesting: int  # How many of the student's archives it is inside.


@dataclass(frozen=True, slots=True)
class Work:
    """A notebook, and what becomes of the files that came with it."""

    filename: str
    content: bytes
    files: dict[str, bytes]
    too_large: list[str]  # Or links.
    elsewhere: list[str]  # Other notebooks, and files outside the notebook's folder.


def walk(
    entries: Iterable[Entry], unpacker: Unpacker, folder: tuple[str, ...] = (), nesting: int = 0
) -> Iterator[Placed]:
    """Yields every file. An archive is yielded itself, and then its members."""
    for entry in entries:
        if len(folder) > MAX_DEPTH:
            raise too_deep(entry.where)
        if isinstance(entry, Folder):
            yield from walk(entry.children(), unpacker, (*folder, entry.name), nesting)
            continue
        yield Placed(folder, entry, nesting)
        if is_archive(entry) and not entry.is_link:
            members = unpacker.unpack(entry, nesting).children()
            yield from walk(members, unpacker, (*folder, entry.name), nesting + 1)


@dataclass(frozen=True)
class Chooser:
    markers: Collection[str]
    max_bytes: int
    course_code: str = ""  # The files that it names are kept first, like those the notebook names.
    course_files: Collection[str] = ()  # The course supplies these, so a copy is kept last.
    lacks_answers: Callable[[Work], bool] = lambda work: False

    def candidates(self, files: Sequence[Placed]) -> list[Placed]:
        """The different files that could be the submission: notebooks, or else scripts."""
        notebooks = [placed for placed in files if is_notebook(placed.file)]
        scripts = [placed for placed in files if is_script(placed.file)]
        if len(notebooks) + len(scripts) <= 1:
            return notebooks + scripts
        # The blank handout names the answers too, and may come along with the real work.
        named = []
        for kind in (notebooks, [p for p in scripts if p.file.name not in self.course_files]):
            named.append(found := self._distinct(self._with_answers(kind)))
            if len(found) <= _MOST_COMPARED:
                found = [p for p in found if not self.lacks_answers(self.read(p, files))]
            if found:
                return found
        return named[0] or named[1] or self._distinct(notebooks or scripts)

    def _distinct(self, files: list[Placed]) -> list[Placed]:
        copies: dict[bytes, Placed] = {}
        for placed in sorted(files, key=lambda placed: (len(placed.folder), len(placed.file.name))):
            digest = hashlib.sha256(placed.file.read(self.max_bytes)).digest()
            copies.setdefault(digest, placed)
        return list(copies.values())

    def read(self, chosen: Placed, files: Sequence[Placed]) -> Work:
        content = chosen.file.read(self.max_bytes)
        kept, too_large = self.companions(chosen, files)
        accounted_for = {*kept, *too_large}
        elsewhere = [
            "/".join([*placed.folder, placed.file.name])
            for placed in files
            if placed is not chosen
            and _path_from(chosen, placed) not in self.course_files
            and not is_archive(placed.file)
            and placed.nesting <= chosen.nesting
            and (_path_from(chosen, placed) or placed.file.name) not in accounted_for
        ]
        return Work(chosen.file.name, content, kept, too_large, elsewhere)

    def _holds_answers(self, file: File) -> bool:
        if not self.markers:
            return True
        names = b"|".join(re.escape(marker.encode()) for marker in self.markers)
        # In a notebook's JSON, a name may follow an escaped line break or tab.
        pattern = rb"(?:(?<!\w)|(?<=\\[nt]))(?:" + names + rb")(?!\w)"
        return re.search(pattern, file.read(self.max_bytes)) is not None

    def _with_answers(self, files: list[Placed]) -> list[Placed]:
        # A link is a candidate only when nothing else is, and then reading it says why it fails.
        real = [placed for placed in files if not placed.file.is_link]
        return [placed for placed in real if self._holds_answers(placed.file)]

    def companions(
        self, chosen: Placed, files: Sequence[Placed]
    ) -> tuple[dict[str, bytes], list[str]]:
        """Reads the files beside and below the notebook. Also returns those that are left out."""
        beside = [
            (name, placed.file)
            for placed in files
            if (name := _path_from(chosen, placed)) and not name.lower().endswith(".ipynb")
        ]
        named: set[str] = set()
        if len(beside) > _MAX_OTHER_FILES or sum(f.size for _, f in beside) > self.max_bytes:
            code = chosen.file.read(self.max_bytes).decode(errors="replace") + self.course_code
            named.update(_NAME_PART.findall(code))

        def rank(item: tuple[str, File]) -> tuple[bool, bool, bool, int, str]:
            name, file = item
            is_named = named.issuperset(_NAME_PART.findall(file.name))
            return name in self.course_files, not is_named, not is_script(file), file.size, name

        beside.sort(key=rank)
        kept: dict[str, bytes] = {}
        left_out, room = [], self.max_bytes
        for name, file in beside:
            if file.is_link or file.size > room or len(kept) >= _MAX_OTHER_FILES:
                left_out.append(name)
            elif name not in kept:
                kept[name] = file.read(room)
                room -= file.size
        return kept, [name for name in left_out if name not in self.course_files]


def _path_from(notebook: Placed, other: Placed) -> str | None:
    """Where the notebook would look for this file, if it can be meant for it."""
    depth = len(notebook.folder)
    if other is notebook:
        return None
    if other.folder[:depth] == notebook.folder and other.nesting == notebook.nesting:
        return "/".join([*other.folder[depth:], other.file.name])
    # A loose file that was sent together with the notebook's archive.
    if notebook.nesting and not other.folder and not is_archive(other.file):
        return other.file.name
    return None


def no_notebook(where: str, files: Sequence[Placed]) -> GraderError:
    for placed in files:
        if placed.file.is_link:
            placed.file.read(0)
    found = f"only {listing(placed.file.name for placed in files)}" if files else "no files"
    return GraderError(
        f"{where}: no notebook (.ipynb) or .py file was handed in; found {found}. "
        "Ask the student for the notebook."
    )
