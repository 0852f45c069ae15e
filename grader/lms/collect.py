"""Turns the files, folders and downloads that an instructor names into each student's attempts."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, tzinfo
from functools import partial
from pathlib import Path

from grader.errors import GraderError
from grader.lms.archives import Unpacker
from grader.lms.choice import Chooser, Placed, Work, no_notebook, walk
from grader.lms.entries import Entry, File, Folder, is_litter, on_disk
from grader.lms.labels import Hints
from grader.lms.layout import TIMESTAMP, Claim, Layout
from grader.lms.people import BRIGHTSPACE, CANVAS, FILE, LMSS, MOODLE
from grader.lms.timestamps import read_timestamp
from grader.notes import Note
from grader.notes import intake as notes
from grader.notes.wording import listing

_download_unpacker = partial(Unpacker, max_bytes=20_000_000_000, max_files=200_000)
_student_unpacker = partial(Unpacker, max_bytes=1_000_000_000, max_files=50_000)
_CANVAS_REPEAT = re.compile(r"-\d\d?(?=\.(?!ipynb$)\w+$)")  # A second data.csv is data-1.csv.


@dataclass(frozen=True, slots=True)
class Received:
    """One attempt, as it was handed in. With an `error`, there is nothing to grade."""

    student: str  # Their id at the source.
    name: str = ""
    source: str = FILE
    filename: str = ""
    content: bytes = field(default=b"", repr=False)
    files: dict[str, bytes] = field(default_factory=dict, repr=False)  # Relative to the notebook.
    left_out: tuple[str, ...] = ()
    submitted_at: datetime | None = None  # It has no zone if it is on an LMS's clock.
    order: int | None = None  # Where an LMS gives no times, a later attempt has a higher one.
    late: bool = False
    origin: str = ""  # The name in the download, or else the path.
    flags: tuple[Note, ...] = ()
    error: Note | None = None

    @property
    def lms(self) -> str | None:
        return self.source if self.source in LMSS else None


def collect(
    paths: Sequence[Path], assignment: str, reader: "Reader", hints: Hints
) -> Iterator[Received]:
    """Yields the attempts in the order of the students' ids, and reads each one's files only then.

    A path that cannot be used at all raises GraderError before the first is yielded.
    """
    return read_class(paths, assignment, reader, hints, lambda layout: layout.claims(paths))


def read_class(
    paths: Sequence[Path],
    assignment: str,
    reader: "Reader",
    hints: Hints,
    claimed: Callable[[Layout], Iterable[Claim]],
) -> Iterator[Received]:
    """`claimed` says which files in `paths` are whose."""
    with closing(_download_unpacker()) as downloads:
        claims: dict[tuple[str, ...], list[Claim]] = defaultdict(list)
        for claim in claimed(Layout(assignment, hints, downloads, _student_unpacker)):
            claims[_sender(claim)].append(claim)
        places = listing(map(str, paths))
        if hints.layout in LMSS and all(sender[1] == FILE for sender in claims):
            raise GraderError(f"{places}: nothing here is named as in a {hints.layout} download.")
        if paths and not claims:
            raise GraderError(
                f"{places}: found no submissions for {assignment}. Name notebooks, a folder of "
                f"them, an LMS's download, or a folder laid out as submitted/STUDENT/{assignment}/."
            )
        for sender in sorted(claims):
            yield from reader.attempts(claims.pop(sender))


def collect_one(folder: Path, student: str, chooser: Chooser) -> Received:
    """All that is in the folder is this student's."""
    return next(Reader(chooser).attempts([Claim(student, (on_disk(folder),))]))


@dataclass(frozen=True)
class Reader:
    chooser: Chooser
    zone: tzinfo = UTC  # The course's. It explains an abbreviation in a timestamp.txt.

    def attempts(self, claims: list[Claim]) -> Iterator[Received]:
        """An LMS vouches that the files of one id are one student's. Nothing else does."""
        if claims[0].label is None:
            yield self._only_version(claims)
            return
        by_time: dict[datetime | str, list[Claim]] = defaultdict(list)
        for claim in claims:
            assert claim.label
            by_time[claim.label.time or ""].append(claim)
        for time in sorted(by_time, key=str):
            yield self._receive(by_time[time])

    def _only_version(self, claims: list[Claim]) -> Received:
        versions = (self._receive([claim]) for claim in claims)
        first = next(versions)
        if all((each.content, each.error) == (first.content, first.error) for each in versions):
            return first
        places = [claim.entries[0].where for claim in claims]
        return replace(_cover(claims[0]), error=notes.same_id(first.student, places))

    def _receive(self, claims: list[Claim]) -> Received:
        try:
            with closing(_student_unpacker()) as unpacker:
                owned = [(c, placed) for c in claims for placed in walk(_own_entries(c), unpacker)]
                return self._read(claims, owned)
        except GraderError as error:
            latest = max(claims, key=lambda claim: claim.label.upload if claim.label else 0)
            return replace(_cover(latest), error=notes.unusable(str(error)))

    def _read(self, claims: list[Claim], owned: list[tuple[Claim, Placed]]) -> Received:
        files = [placed for _, placed in owned]
        candidates = self.chooser.candidates(files)
        if not candidates:
            raise no_notebook(claims[-1].entries[0].where, files)
        if len(candidates) > 1:
            raise GraderError(
                "Cannot tell which of these to grade: "
                f"{listing(placed.file.where for placed in candidates)}. Remove all but one, or "
                "put their answers into one notebook."
            )
        claim = next(claim for claim, placed in owned if placed is candidates[0])
        received = with_work(_cover(claim), self.chooser.read(candidates[0], files))
        if received.source == CANVAS:  # The notebook still asks for a file by its own name.
            renamed = {_CANVAS_REPEAT.sub("", name): data for name, data in received.files.items()}
            received = replace(received, files=renamed | received.files)
        if received.source in (MOODLE, FILE):
            received = replace(received, order=_minute_packed(files))
        if stamp := _timestamp_file(claim):
            received.files.pop(TIMESTAMP, None)
            received = self._stamped(received, stamp)
        return received

    def _stamped(self, received: Received, stamp: File) -> Received:
        try:
            time = read_timestamp(stamp.read(1000).decode("utf-8-sig"), self.zone)
        except (GraderError, ValueError, OverflowError):
            return replace(received, flags=(*received.flags, notes.unreadable_time(stamp.where)))
        return replace(received, submitted_at=time)


def with_work(cover: Received, work: Work) -> Received:
    too_large = [notes.files_left_out(work.too_large)] if work.too_large else []
    return replace(
        cover,
        filename=work.filename,
        content=work.content,
        files=work.files,
        left_out=(*work.too_large, *work.elsewhere),
        flags=(*cover.flags, *too_large),
    )


def _sender(claim: Claim) -> tuple[str, ...]:
    """Equal numbers are one student's only if they come from one LMS with one name."""
    if claim.label is None:
        return claim.student, FILE
    named = claim.label.lms in (CANVAS, MOODLE)
    return claim.student, claim.label.lms, claim.label.name if named else ""


def _cover(claim: Claim) -> Received:
    """All that is known before a file is opened."""
    label, entry = claim.label, claim.entries[0]
    if not label:
        return Received(claim.student, origin=entry.where)
    undated = label.lms == BRIGHTSPACE and not label.time
    return Received(
        claim.student,
        label.name,
        label.lms,
        submitted_at=label.time,
        order=label.upload or None,
        late=label.late,
        origin=entry.name,
        flags=(notes.unreadable_time(entry.name),) if undated else (),
    )


def _minute_packed(files: Sequence[Placed]) -> int | None:
    """Where the names do not tell an older download from a newer one, the zip's dates do."""
    minutes = [placed.file.minute_packed for placed in files if placed.nesting == 0]
    return max(filter(None, minutes), default=None)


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
