"""Works out which files are whose, from the way that a folder or a download is laid out."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from grader.errors import GraderError
from grader.lms.archives import MAX_DEPTH, Unpacker, too_deep
from grader.lms.entries import (
    Entry,
    File,
    Folder,
    is_archive,
    is_notebook,
    is_script,
    on_disk,
    stem,
)
from grader.lms.labels import ONE_STUDENT, Hints, Label, read_labels

TIMESTAMP = "timestamp.txt"
_CLASS_FOLDER = re.compile(r"(.*[\W_])?submissions|submitted|downloads?|class|section\W?\w+", re.I)
_TASK_NAME = re.compile(
    r"(hw|homework|assignment|notebook|submission|solutions?|untitled|lab|ps|pset|work)[\W\d_]*",
    re.I,
)
_COPY = re.compile(r"^copy of |( ?\(\d+\)|[ -]+copy ?\d*)+$", re.I)
_NOT_A_STUDENT = re.compile(
    r"(readme|index|licen[cs]e|requirements|manifest|notes|roster|timestamp|makefile)(\.\w+)?"
    r"|.*\.(csv|tsv|xlsx?|ods|json|toml|ya?ml|ini|cfg|log|db|sqlite|np[yz]|dat)",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Claim:
    """Files and folders that lie together and belong to one student."""

    student: str
    entries: tuple[Entry, ...]
    label: Label | None = None


@dataclass(frozen=True)
class Layout:
    assignment: str
    hints: Hints
    downloads: Unpacker  # Holds the archives of whole classes open.
    student_unpacker: Callable[[], Unpacker]

    def claims(self, paths: Sequence[Path]) -> Iterator[Claim]:
        """Each path is a class's folder or download, or one student's work."""
        named = [(path, on_disk(path)) for path in paths]
        labels = read_labels([entry for _, entry in named], self.hints)
        files: dict[tuple[Path, str], list[Entry]] = defaultdict(list)
        for (path, entry), label in zip(named, labels, strict=True):
            if label:
                yield Claim(label.student, (entry,), label)
            elif self.hints.layout == ONE_STUDENT:
                yield Claim(stem(entry), (entry,))
            elif isinstance(entry, Folder):
                yield from self._named_folder(entry, path, alone=len(paths) == 1)
            elif is_archive(entry):
                yield from self._named_archive(entry, alone=len(paths) == 1)
            else:
                files[path.parent, stem(entry)].append(entry)
        for (_, student), entries in files.items():
            if not any(map(_may_hold_answers, entries)):
                raise GraderError(
                    f"{entries[0].where} is not a notebook, a script, a folder or an archive, so "
                    "it cannot be a submission. Leave it out. A class list goes after --roster."
                )
            yield Claim(student, tuple(entries))

    def _named_folder(self, folder: Folder, path: Path, alone: bool) -> Iterator[Claim]:
        children, parent = folder.children(), path.resolve().parent
        if self._is_assignment(folder.name):
            if _has_timestamp(folder) or parent.parent.name == "submitted":
                return iter([Claim(parent.name, (folder,))])
        elif parent.name == "submitted" and any(map(_has_timestamp, children)):
            return self._student(folder.name, [folder], nbgrader=True)
        names = _notebook_names(children)
        if alone:
            is_student = len(names) == 1 and self._is_assignment(*names) and _is_flat(children)
        else:
            is_student = self._is_one_students(children)
        if is_student and not _CLASS_FOLDER.fullmatch(folder.name):
            return iter([Claim(folder.name, (folder,))])
        return self._class(folder, nesting=0, depth=0)

    def _named_archive(self, archive: File, alone: bool) -> Iterator[Claim]:
        folder = self.downloads.unpack(archive, nesting=0)
        children = folder.children()
        while len(children) == 1 and isinstance(only := children[0], Folder):
            if not self._is_task_name(only.name):
                break
            children = only.children()
        if (children or not alone) and self._is_one_students(children):
            return iter([Claim(folder.name, (folder,))])
        return self._class(folder, nesting=1, depth=0)

    def _class(self, folder: Folder, nesting: int, depth: int) -> Iterator[Claim]:
        if depth > MAX_DEPTH:
            raise too_deep(folder.where)
        children = [entry for entry in folder.children() if not _is_paperwork(entry)]
        names = {entry.name for entry in children}
        if "submitted" in names and names & {"source", "release", "nbgrader_config.py"}:
            children = [entry for entry in children if entry.name == "submitted"]
        plain: dict[str, list[Entry]] = defaultdict(list)
        nbgrader = self._is_nbgrader(folder.name, children)
        labels = read_labels(children, self.hints)
        for entry, label in zip(children, labels, strict=True):
            if label:
                yield Claim(label.student, (entry,), label)
            elif inner := self._inner_class(entry, nesting, len(children) == 1 and not nbgrader):
                yield from self._class(
                    inner, nesting + 1 if is_archive(entry) else nesting, depth + 1
                )
            else:
                plain[stem(entry)].append(entry)
        is_download = any(labels)
        for student, entries in plain.items():
            if is_download and not any(_may_hold_answers(e) or _peek(e) for e in entries):
                continue  # An LMS names every submission, so this was put here afterwards.
            yield from self._student(student, entries, nbgrader)

    def _student(self, student: str, entries: list[Entry], nbgrader: bool) -> Iterator[Claim]:
        """In nbgrader's layout, a student's folder holds a folder for each assignment."""
        children = _peek(entries[0])
        if len(entries) == 1 and children and not any(map(_may_hold_answers, children)):
            folders = [entry for entry in children if isinstance(entry, Folder)]
            if ours := [entry for entry in folders if self._is_assignment(entry.name)]:
                entries = [max(ours, key=lambda entry: len(entry.name))]
            elif nbgrader and folders:
                return
        yield Claim(student, tuple(entries))

    def _inner_class(self, entry: Entry, nesting: int, alone: bool) -> Folder | None:
        """Opens a folder or an archive that holds several students' work, not one's."""
        if isinstance(entry, Folder):
            return entry if self._holds_class(entry, alone, zipped=nesting > 0) else None
        if not is_archive(entry):
            return None
        if not alone:
            try:
                with closing(self.student_unpacker()) as unpacker:
                    if not self._holds_class(unpacker.unpack(entry, nesting), False, zipped=True):
                        return None
            except GraderError:
                return None  # It is read again as a student's, whose row will say why.
        folder = self.downloads.unpack(entry, nesting)
        return folder if self._holds_class(folder, alone, zipped=True) else None

    def _holds_class(self, folder: Folder, alone: bool, zipped: bool, depth: int = 0) -> bool:
        children = [entry for entry in _peek(folder) if not _is_paperwork(entry)]
        labelled = {label.student for label in read_labels(children, self.hints) if label}
        if len(labelled) > 1 or (labelled and alone):
            return True
        if _CLASS_FOLDER.fullmatch(folder.name):
            return not self._is_one_students(children)
        if self._is_assignment(folder.name) and alone:
            return not self._is_one_students(children)
        if len(children) == 1 and isinstance(only := children[0], Folder) and depth < MAX_DEPTH:
            if self._is_assignment(only.name) and _has_timestamp(only):
                return False
            return self._holds_class(only, alone, zipped, depth + 1)
        if not alone or any(self._is_assignment(stem(entry)) for entry in children):
            return False
        if len(children) == 1 and is_archive(children[0]):
            return zipped
        # A zip of a folder is usually the class. On disk, two notebooks may be one student's.
        others = sum(is_archive(entry) or _has_work(entry) for entry in children)
        notebooks = len(_notebook_names(children))
        return others > 1 or notebooks + others > (1 if zipped else 2)

    def _is_one_students(self, children: list[Entry]) -> bool:
        """True when nothing in a folder is named after a student."""
        if any(read_labels(children, self.hints)) or not _is_flat(children):
            return False
        names = _notebook_names(children) or {stem(c) for c in children if is_script(c)}
        return len(names) <= 1 and all(map(self._is_task_name, names))

    def _is_nbgrader(self, name: str, students: list[Entry]) -> bool:
        return any(
            _has_timestamp(entry) or (name == "submitted" and self._is_assignment(entry.name))
            for student in students
            for entry in _peek(student)
            if isinstance(entry, Folder)
        )

    def _is_task_name(self, name: str) -> bool:
        return self._is_assignment(name) or _TASK_NAME.fullmatch(name) is not None

    def _is_assignment(self, name: str) -> bool:
        """The work on the problem I.3.X11 is in the notebook or folder I.3."""
        return f"{self.assignment}.".casefold().startswith(f"{name}.".casefold())


def _notebook_names(children: list[Entry]) -> set[str]:
    return {_COPY.sub("", stem(entry)) for entry in children if is_notebook(entry)}


def _peek(entry: Entry) -> list[Entry]:
    """A folder that cannot be listed is reported when its student's turn comes."""
    try:
        return entry.children() if isinstance(entry, Folder) else []
    except GraderError:
        return []


def _is_paperwork(entry: Entry) -> bool:
    return (
        isinstance(entry, File)
        and _NOT_A_STUDENT.fullmatch(entry.name) is not None
        and not _may_hold_answers(entry)
        and not any(read_labels([entry], Hints()))
    )


def _is_flat(children: list[Entry]) -> bool:
    return not any(is_archive(entry) or _has_work(entry) for entry in children)


def _has_work(entry: Entry, depth: int = 3) -> bool:
    return depth > 0 and any(
        is_notebook(child) or is_archive(child) or _has_work(child, depth - 1)
        for child in _peek(entry)
    )


def _may_hold_answers(entry: Entry) -> bool:
    return is_notebook(entry) or is_script(entry) or is_archive(entry)


def _has_timestamp(entry: Entry) -> bool:
    return any(child.name == TIMESTAMP for child in _peek(entry))
