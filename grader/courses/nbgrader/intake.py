"""Collects an nbgrader assignment's submissions, each of which may hold several notebooks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grader.courses.nbgrader.config import CourseConfig
from grader.courses.nbgrader.master import Master
from grader.courses.nbgrader.submitted import has_cells_of, read_submitted
from grader.gradebook.intake import Answers
from grader.limits import MB
from grader.lms.choice import Chooser, Placed
from grader.lms.collect import Reader, Received, read_class
from grader.lms.entries import is_notebook, link, on_disk
from grader.lms.labels import Hints
from grader.lms.layout import Claim, Layout
from grader.notebook.blank import squeezed
from grader.notebook.read import Unreadable
from grader.settings import Rules

_MOST_NOTEBOOKS = 50


class EveryNotebook(Chooser):
    """Its `markers` are the expected file names. Grading decides which notebook is which."""

    def candidates(self, files: Sequence[Placed]) -> list[Placed]:
        return self._notebooks(files)[:1] or super().candidates(files)

    def companions(
        self, chosen: Placed, files: Sequence[Placed]
    ) -> tuple[dict[str, bytes], list[str]]:
        notebooks = self._notebooks(files)
        others, left_out = super().companions(chosen, [p for p in files if p not in notebooks])
        for placed in notebooks[1:_MOST_NOTEBOOKS]:
            name = placed.file.name
            if not name.lower().endswith(".ipynb"):
                name += ".ipynb"
            if name in others or name == chosen.file.name:
                name = "/".join([*placed.folder, name])
            if placed.file.name in self.markers or placed.file.size <= self.max_bytes:
                others[name] = placed.file.read(self.max_bytes)
        return others, left_out

    def _notebooks(self, files: Sequence[Placed]) -> list[Placed]:
        def rank(placed: Placed) -> tuple[bool, int]:
            return placed.file.name not in self.markers, len(placed.folder)

        real = (placed for placed in files if is_notebook(placed.file) and not placed.file.is_link)
        return sorted(real, key=rank)


def chooser_for(master: Master) -> Chooser:
    names = [notebook.filename for notebook in master.notebooks]
    code = "\n".join(cell.solved for notebook in master.notebooks for cell in notebook.cells)
    return EveryNotebook(names, master.limits.file_mb * MB, code, master.course_files)


def collect_submissions(
    config: CourseConfig, master: Master, paths: Sequence[Path], rules: Rules, hints: Hints
) -> Iterator[Received]:
    """From the course's submitted/ or, with paths, from parts of it and anything else."""
    names = [notebook.filename for notebook in master.notebooks]
    reader = Reader(chooser_for(master), config.exchange_zone or rules.zone)
    folders, given = config.submitted(master.name), master.course_files
    chosen, elsewhere = dict(folders) if not paths else {}, []
    for path in paths:
        whole = path.resolve()
        related = {who: own for who, own in folders.items() if _overlap(own.resolve(), whole)}
        if not related and _is_one_students(whole, names):
            related = {_owner(whole, master): path}
        chosen |= related
        if not related:
            elsewhere.append(path)
    source = config.folder("source", master.name)

    def claimed(layout: Layout) -> Iterator[Claim]:
        yield from (_claim(who, own, source) for who, own in chosen.items())
        yield from _regrouped(layout.claims(elsewhere), master)

    for received in read_class(paths, master.name, reader, hints, claimed):
        # A student's copy of the course's data need not be stored.
        own = {name: data for name, data in received.files.items() if given.get(name) != data}
        yield replace(received, files=own)


def find_answers(master: Master, received: Received) -> Answers:
    """Any cell that differs from those handed out may be an answer, and so may a module."""
    others = {
        name: data for name, data in received.files.items() if name.lower().endswith(".ipynb")
    }
    given = {"", *(squeezed(cell.released) for each in master.notebooks for cell in each.cells)}
    found: Answers = "other work"
    for name, content in ({received.filename: received.content} | others).items():
        try:
            submitted = read_submitted(name, content, master.limits)
        except Unreadable:
            found = "unreadable"
            continue
        is_new = any(squeezed(cell.source) not in given for cell in submitted.cells)
        if any(has_cells_of(notebook, submitted) for notebook in master.notebooks):
            own_files = (
                master.files.get(n) != data for n, data in received.files.items() if n not in others
            )
            if is_new or any(own_files):
                return "some"
            found = found if found == "unreadable" else "blank"
    return found


def _is_one_students(folder: Path, names: list[str]) -> bool:
    """A class's folder may hold the blank notebook too."""
    found = [path for path in folder.glob("[!.]*.ipynb") if path.is_file()]
    others = sum(path.name not in names for path in found)
    return others < min(2, len(found)) and not any(folder.glob("[!.]*/**/[!.]*.ipynb"))


def _owner(folder: Path, master: Master) -> str:
    return (folder.parent if folder.name == master.name else folder).name.removesuffix(".zip")


def _regrouped(claims: Iterable[Claim], master: Master) -> Iterator[Claim]:
    """Files that lie together and are named after the notebooks are one student's, not a class."""
    names = {notebook.name for notebook in master.notebooks}
    together: dict[Path, list[Claim]] = defaultdict(list)
    for claim in claims:
        if claim.label or claim.student not in names:
            yield claim
        else:
            together[Path(claim.entries[0].where).absolute().parent].append(claim)
    for folder, group in together.items():
        student = _owner(folder, master) if len(group) > 1 else group[0].student
        yield Claim(student, tuple(entry for claim in group for entry in claim.entries))


def _claim(student: str, folder: Path, source: Path) -> Claim:
    linked = folder.is_symlink() and folder.resolve() == source.resolve()
    return Claim(student, (link(folder.name, str(folder)) if linked else on_disk(folder),))


def _overlap(one: Path, other: Path) -> bool:
    return one.is_relative_to(other) or other.is_relative_to(one)
