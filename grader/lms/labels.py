"""Reads what each LMS writes into the names in a bulk download: whose file it is, and from when."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from grader.errors import GraderError
from grader.lms import people
from grader.lms.entries import Entry, File, is_notebook, stem
from grader.lms.headers import words
from grader.lms.timestamps import read_clock

# In each pattern, `prefix` is the part by which the LMS knows a feedback file's owner.
CANVAS = re.compile(
    r"(?P<prefix>(?:(?P<anonymous>LATE_)?anon_(?P<code>[A-Za-z0-9]{5})"
    # A short number before two long ones ends a group's name, as in team_2_101_5001_hw.ipynb.
    r"|(?P<name>[^\s.]*?(?:_\d\d?(?=_\d{3,}_(?:\d{3,}_|(?:text|link)\.html$)))?)"
    r"(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*))"
    r"_(?:(?P<upload>[1-9]\d*)_|(?=(?:text|link)\.html$)))(?P<file>.+)"
)
MOODLE = re.compile(
    r"(?P<prefix>(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_(?P<plugin>[a-z0-9]+))"
    r"(?:_(?P<file>.*))?"
)
BLACKBOARD = re.compile(
    r"(?P<owner>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
)
BRIGHTSPACE = re.compile(
    r"(?P<prefix>(?P<id>\d+)-\d+ ?- (?P<name>.+?) ?- (?P<day>(?:(?! - ).)*?\d{4}(?:-\d\d-\d\d)?),?"
    r"\s(?P<hour>\d\d?)[:_.h]?(?P<minute>\d\d)(?:\s?(?P<half>[AaPp])\.?[Mm]\.?)?)"
    r"(?: \(\d+\))?(?: ?- (?P<file>.+))?"
)
_RECEIPT_NAME = re.compile(r"[^:\n]+: *(?P<name>.*?) *\((?P<id>[^()\n]+)\)\s*$", re.M)
_RECEIPT_FILE = re.compile(r"^\t[^:\n]+: *(.+)\n\t[^:\n]+: *(.+)$", re.M)

PLAIN = "plain"  # Files and folders are named after the students, whatever they look like.
ONE_STUDENT = "student"  # Each path holds the work of the student whom it is named after.


@dataclass(frozen=True)
class Hints:
    """What is known about a download before it is opened."""

    layout: str | None = None  # An LMS, PLAIN or ONE_STUDENT, if the instructor has said.
    known_ids: Collection[str] = ()  # As `id_key` gives them.
    titles: Collection[str] = ()  # What the LMS may call the assignment.


@dataclass(frozen=True, slots=True)
class Label:
    lms: str
    student: str
    name: str = ""
    filename: str = ""  # The student's own name for the file; empty for a folder or a receipt.
    time: datetime | None = None  # On the clock of whoever downloaded it.
    late: bool = False
    upload: int = 0  # Canvas numbers files in the order of their upload.


Labels = list[Label | None]


def read_labels(entries: Sequence[Entry], hints: Hints) -> Labels:
    """Reads one folder as the download of one LMS: the one whose pattern fits the most names."""
    if hints.layout in (PLAIN, ONE_STUDENT):
        return [None] * len(entries)
    if hints.layout:
        return _READERS[hints.layout](entries, hints)
    readings = (read(entries, hints) for read in _READERS.values())
    return max(readings, key=lambda labels: sum(1 for label in labels if label))


def _canvas(entries: Sequence[Entry], hints: Hints) -> Labels:
    """ann_2027_10_hw.ipynb fits Canvas' pattern by chance, so the folder must bear it out."""
    if hints.layout:
        return [_canvas_label(entry) for entry in entries]
    labels = [
        None if people.id_key(stem(entry)) in hints.known_ids else _canvas_label(entry)
        for entry in entries
    ]
    names = defaultdict(set)
    for label in filter(None, labels):
        names[label.student].add(label.name)
    labels = [label if label and len(names[label.student]) == 1 else None for label in labels]
    pairs = zip(entries, labels, strict=True)
    other_notebooks = sum(1 for entry, label in pairs if not label and is_notebook(entry))
    if other_notebooks > sum(1 for label in labels if label):
        return [None] * len(entries)
    return labels


def _canvas_label(entry: Entry) -> Label | None:
    if not (match := CANVAS.fullmatch(entry.name)):
        return None
    return Label(
        people.CANVAS,
        match["id"] or match["code"],
        match["name"] or "",
        match["file"],
        late=bool(match["late"] or match["anonymous"]),
        upload=int(match["upload"] or 0),
    )


def _moodle(entries: Sequence[Entry], hints: Hints) -> Labels:
    def label(match: re.Match[str]) -> Label:
        name = "" if match["name"] == "Participant" else match["name"].replace("_", " ")
        return Label(people.MOODLE, match["id"] or match["name"], name, match["file"] or "")

    return [label(found) if (found := MOODLE.fullmatch(each.name)) else None for each in entries]


def _brightspace(entries: Sequence[Entry], hints: Hints) -> Labels:
    def label(match: re.Match[str]) -> Label:
        half = f"{match['half'].upper()}M" if match["half"] else ""
        time = read_clock(f"{match['day']} {match['hour']}:{match['minute']} {half}")
        return Label(people.BRIGHTSPACE, match["id"], match["name"], match["file"] or "", time)

    return [label(found) if (found := BRIGHTSPACE.fullmatch(e.name)) else None for e in entries]


def _blackboard(entries: Sequence[Entry], hints: Hints) -> Labels:
    matches = [BLACKBOARD.fullmatch(entry.name) for entry in entries]
    receipts: dict[str, Label] = {}
    originals: dict[str, str] = {}
    for entry, match in zip(entries, matches, strict=True):
        if match and not match["file"]:
            receipt = _read_receipt(entry)
            who = _RECEIPT_NAME.match(receipt)
            if who and match["owner"].endswith(f"_{who['id']}"):
                receipts[match["owner"]] = Label(people.BLACKBOARD, who["id"], who["name"])
            # Blackboard mangles unusual file names, and only the receipt keeps the real one.
            originals |= {stored: real for real, stored in _RECEIPT_FILE.findall(receipt)}
    owners = {match["owner"] for match in matches if match}
    usernames = _usernames(owners, {owner: who.student for owner, who in receipts.items()}, hints)

    def label(match: re.Match[str]) -> Label | None:
        owner, filename = match["owner"], originals.get(match.string, match["file"] or "")
        with suppress(ValueError):
            return replace(
                receipts.get(owner) or Label(people.BLACKBOARD, usernames[owner]),
                filename=re.split(r"[/\\]", filename)[-1],
                time=datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S"),
            )
        return None

    return [label(match) if match else None for match in matches]


def _usernames(owners: set[str], by_receipt: dict[str, str], hints: Hints) -> dict[str, str]:
    """Cuts each TITLE_USERNAME in two. Both halves may hold underscores, so all are cut alike."""
    first = min(owners, default="")
    titles = [first[: place + 1] for place, letter in enumerate(first) if letter == "_"]
    titles = [title for title in titles if all(owner.startswith(title) for owner in owners)]
    if not titles:  # They are for several assignments.
        return {owner: owner.partition("_")[2] for owner in owners}
    expected = {"".join(words(title)) for title in hints.titles}

    def evidence(title: str) -> tuple[bool, int, bool]:
        rests = {owner: owner.removeprefix(title) for owner in owners}
        return (
            any(rests[owner] == username for owner, username in by_receipt.items()),
            sum(people.id_key(rest) in hints.known_ids for rest in rests.values()),
            "".join(words(title)) in expected,
        )

    title = max(titles, key=evidence)
    if not any(evidence(title)):
        # Several names show where the title ends. A lone one is cut as early as can be, since
        # too long an id is nobody's, and too short a one may be a classmate's.
        numbered = [each for each in titles if re.fullmatch(r"[^_]*_(\d+_)*", each)]
        title = titles[-1] if len(owners) > 1 else numbered[-1]
    return {owner: owner.removeprefix(title) for owner in owners}


def _read_receipt(entry: Entry) -> str:
    with suppress(GraderError):  # The file names alone are enough to go on.
        if isinstance(entry, File):
            text = entry.read(1_000_000).decode("utf-8-sig", errors="replace")
            return "\n".join(line.rstrip() for line in text.splitlines())
    return ""


# Where as many names fit two patterns, the first and more distinctive one is taken.
_READERS: dict[str, Callable[[Sequence[Entry], Hints], Labels]] = {
    people.MOODLE: _moodle,
    people.BLACKBOARD: _blackboard,
    people.BRIGHTSPACE: _brightspace,
    people.CANVAS: _canvas,
}
