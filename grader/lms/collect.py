"""Turns the files, folders and downloads that an instructor names into one submission a student."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, tzinfo
from functools import partial
from pathlib import Path
from typing import Literal

from grader.errors import GraderError
from grader.lms.archives import Unpacker
from grader.lms.choice import Chooser, Placed, no_notebook, walk
from grader.lms.entries import Entry, File, Folder, is_litter, is_notebook, on_disk
from grader.lms.labels import Label
from grader.lms.layout import TIMESTAMP, Claim, Layout
from grader.lms.timestamps import read_timestamp
from grader.notes import Note
from grader.notes import intake as notes
from grader.notes.wording import listing

_download_unpacker = partial(Unpacker, max_bytes=20_000_000_000, max_files=200_000)
_student_unpacker = partial(Unpacker, max_bytes=1_000_000_000, max_files=50_000)
_CANVAS_REPEAT = re.compile(r"-\d\d?(?=\.\w+$)")  # Canvas saves a second hw.ipynb as hw-1.ipynb.


@dataclass(frozen=True, slots=True)
class Received:
    """What one student handed in. With an `error`, there is nothing to grade."""

    student: str
    name: str = ""
    filename: str = ""
    content: bytes = field(default=b"", repr=False)
    files: dict[str, bytes] = field(default_factory=dict, repr=False)  # Relative to the notebook.
    submitted_at: datetime | None = None
    late: bool = False
    lms: str | None = None  # Canvas, Moodle, Blackboard or Brightspace.
    origin: str = ""  # The name in the download, or else the path.
    flags: tuple[Note, ...] = ()
    error: Note | None = None


def collect(
    paths: Sequence[Path],
    *,
    assignment: str,
    attempt: Literal["last", "first"] = "last",
    zone: tzinfo = UTC,
    max_bytes: int,
    markers: Collection[str] = (),
) -> Iterator[Received]:
    """Yields the students in the order of their ids, and reads each one's files only then.

    `markers` are the names of the assignment's answers, and `zone` is that of the LMS's clock.
    A path that cannot be used at all raises GraderError before the first student is yielded.
    """
    reader = Reader(Chooser(markers, max_bytes), attempt, zone)
    return read_class(paths, assignment, reader, lambda layout: layout.claims(paths))


def read_class(
    paths: Sequence[Path],
    assignment: str,
    reader: "Reader",
    claimed: Callable[[Layout], Iterable[Claim]],
) -> Iterator[Received]:
    """`claimed` says which files in `paths` are whose."""
    with closing(_download_unpacker()) as downloads:
        claims: dict[str, list[Claim]] = defaultdict(list)
        for claim in claimed(Layout(assignment, downloads, _student_unpacker)):
            claims[claim.student].append(claim)
        if paths and not claims:
            raise GraderError(
                f"{listing(map(str, paths))}: found no submissions for {assignment}. Name "
                "notebooks, a folder of them, an LMS's download, or a folder laid out as "
                f"submitted/STUDENT/{assignment}/."
            )
        for student in sorted(claims):
            yield reader.student(claims.pop(student))


def collect_one(folder: Path, student: str, max_bytes: int, markers: Collection[str]) -> Received:
    """All that is in the folder is this student's."""
    reader = Reader(Chooser(markers, max_bytes), "last", UTC)
    return reader.student([Claim(student, (on_disk(folder),))])


@dataclass(frozen=True)
class Reader:
    chooser: Chooser
    attempt: Literal["last", "first"]
    zone: tzinfo

    def student(self, claims: list[Claim]) -> Received:
        """An LMS vouches that the files of one id are one student's. Nothing else does."""
        sources: dict[object, list[Claim]] = defaultdict(list)
        for index, claim in enumerate(claims):
            sources[_source(claim.label) or index].append(claim)
        versions = map(self._receive, sources.values())
        first = next(versions)
        if all((v.content, v.error) == (first.content, first.error) for v in versions):
            return first
        places = listing(claim.entries[0].where for claim in claims)
        return Received(
            first.student,
            origin=first.origin,
            error=notes.unusable(
                f"Different submissions have the id {first.student}: {places}. "
                "Rename or remove all but one."
            ),
        )

    def _receive(self, claims: list[Claim]) -> Received:
        attempts = self._attempts(claims)
        try:
            with closing(_student_unpacker()) as unpacker:
                index, files = self._counting(attempts, unpacker)
                received = self._read(attempts[index], files)
        except GraderError as error:
            return replace(self._cover(attempts[0][0]), error=notes.unusable(str(error)))
        if len(attempts) > 1:
            return _flag(received, notes.several_attempts(len(attempts), self.attempt, index > 0))
        return received

    def _attempts(self, claims: list[Claim]) -> list[list[Claim]]:
        """Groups the files by attempt, with the one that counts first."""
        if claims[0].label and claims[0].label.lms == "Canvas":
            return self._canvas_attempts(claims)
        attempts: dict[datetime, list[Claim]] = defaultdict(list)
        for claim in claims:
            if not claim.label or not claim.label.time:
                return [claims]
            attempts[claim.label.time].append(claim)
        return [attempts[time] for time in sorted(attempts, reverse=self.attempt == "last")]

    def _canvas_attempts(self, claims: list[Claim]) -> list[list[Claim]]:
        """Canvas gives no times, but a notebook that was uploaded again has a higher number."""
        labelled = [(claim.label, claim) for claim in claims if claim.label]
        labelled.sort(key=lambda pair: pair[0].upload, reverse=self.attempt == "last")
        notebooks = [pair for pair in labelled if is_notebook(pair[1].entries[0])]
        names = {_CANVAS_REPEAT.sub("", label.filename) for label, _ in notebooks}
        uploads = {label.upload: claim for label, claim in notebooks}
        if len(names) != 1 or len(uploads) < len(notebooks):
            return [claims]
        others = [claim for claim in claims if not is_notebook(claim.entries[0])]
        return [[claim, *others] for claim in uploads.values()]

    def _counting(
        self, attempts: list[list[Claim]], unpacker: Unpacker
    ) -> tuple[int, list[tuple[Claim, Placed]]]:
        """A report or a data file that was handed in afterwards does not replace the notebook."""
        listed = []
        for claims in attempts:
            files = [(c, placed) for c in claims for placed in walk(_own_entries(c), unpacker)]
            listed.append(files)
            if len(attempts) == 1 or self.chooser.has_submission([p for _, p in files]):
                return len(listed) - 1, files
        return 0, listed[0]

    def _read(self, claims: list[Claim], owned: list[tuple[Claim, Placed]]) -> Received:
        files = [placed for _, placed in owned]
        candidates = self.chooser.candidates(files)
        if not candidates:
            raise no_notebook(claims[-1].entries[0].where, files)
        if len(candidates) > 1:
            raise GraderError(
                "Cannot tell which of these to grade: "
                f"{listing(placed.file.where for placed in candidates)}. Remove all but one."
            )
        chosen = candidates[0]
        claim = next(claim for claim, placed in owned if placed is chosen)
        content = chosen.file.read(self.chooser.max_bytes)
        others, left_out = self.chooser.companions(chosen, files)
        received = replace(self._cover(claim), filename=chosen.file.name, content=content)
        if received.lms == "Canvas":  # The notebook still asks for a file by its own name.
            others = {_CANVAS_REPEAT.sub("", name): data for name, data in others.items()} | others
        if left_out:
            received = _flag(received, notes.files_left_out(left_out))
        if stamp := _timestamp_file(claim):
            others.pop(TIMESTAMP, None)
            received = self._stamp(received, stamp)
        return replace(received, files=others)

    def _cover(self, claim: Claim) -> Received:
        """All that is known before a file is opened."""
        label, entry = claim.label, claim.entries[0]
        if not label:
            return Received(claim.student, origin=entry.where)
        received = Received(
            claim.student,
            label.name,
            submitted_at=label.time and label.time.replace(tzinfo=self.zone),
            late=label.late,
            lms=label.lms,
            origin=entry.name,
        )
        if label.lms == "Brightspace" and not label.time:
            return _flag(received, notes.unreadable_time(entry.name))
        return received

    def _stamp(self, received: Received, stamp: File) -> Received:
        try:
            time = read_timestamp(stamp.read(1000).decode("utf-8-sig"), self.zone)
        except (GraderError, ValueError, OverflowError):
            return _flag(received, notes.unreadable_time(stamp.where))
        return replace(received, submitted_at=time)


def _source(label: Label | None) -> tuple[str, str] | None:
    """Moodle numbers groups and students apart, so two names may share a number."""
    return (label.lms, label.name if label.lms == "Moodle" else "") if label else None


def _own_entries(claim: Claim) -> list[Entry]:
    """The files as the student named them, without the folder or the prefix that says whose."""
    entries: list[Entry] = []
    for entry in claim.entries:
        if claim.label and claim.label.filename:
            entries.append(replace(entry, name=claim.label.filename))
        elif isinstance(entry, Folder):
            entries += entry.children()
        elif not claim.label:
            entries.append(entry)
    return [entry for entry in entries if not claim.label or not is_litter(entry.name)]


def _timestamp_file(claim: Claim) -> File | None:
    """One that came through an LMS or in the student's own archive is the student's word."""
    stamps = [] if claim.label else [e for e in _own_entries(claim) if e.name == TIMESTAMP]
    return next((stamp for stamp in stamps if isinstance(stamp, File)), None)


def _flag(received: Received, flag: Note) -> Received:
    return replace(received, flags=(*received.flags, flag))
