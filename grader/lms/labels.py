"""Reads what each LMS writes into the names in a bulk download: whose file it is, and from when."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from grader.errors import GraderError
from grader.lms.entries import Entry, File, is_notebook

# In each pattern, `prefix` is the part by which the LMS knows a feedback file's owner.
CANVAS = re.compile(
    r"(?P<prefix>(?:(?P<anonymous>LATE_)?anon_(?P<code>[A-Za-z0-9]{5})"
    r"|(?P<name>[^\s.]*?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*))"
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
_RECEIPT_FILE = re.compile(r"^\t[^:\n]+: *(.+?)\r?\n\t[^:\n]+: *(.+?)\r?$", re.M)


@dataclass(frozen=True, slots=True)
class Label:
    lms: str
    student: str
    name: str = ""
    filename: str = ""  # The student's own name for the file; empty for a folder or a receipt.
    time: datetime | None = None  # On the clock of whoever downloaded it.
    late: bool = False
    upload: int = 0  # Canvas numbers files in the order of their upload.


def read_labels(entries: Sequence[Entry]) -> list[Label | None]:
    """Labels the entries of one folder. An entry that no LMS named gets None."""
    blackboard = _blackboard(entries)
    labels = [
        _moodle(entry) or blackboard.get(entry.name) or _brightspace(entry) for entry in entries
    ]
    if any(labels):
        return labels
    # `ann_2026_10_final.ipynb` fits Canvas' pattern by chance, so its neighbours must fit too.
    labels = [_canvas(entry) for entry in entries]
    fitting = sum(1 for label in labels if label)
    pairs = zip(entries, labels, strict=True)
    other_notebooks = sum(1 for entry, label in pairs if not label and is_notebook(entry))
    if fitting >= other_notebooks:
        return labels
    return [None] * len(entries)


def _canvas(entry: Entry) -> Label | None:
    if not (match := CANVAS.fullmatch(entry.name)):
        return None
    return Label(
        "Canvas",
        match["id"] or match["code"],
        match["name"] or "",
        match["file"],
        late=bool(match["late"] or match["anonymous"]),
        upload=int(match["upload"] or 0),
    )


def _moodle(entry: Entry) -> Label | None:
    if not (match := MOODLE.fullmatch(entry.name)):
        return None
    name = "" if match["name"] == "Participant" else match["name"].replace("_", " ")
    return Label("Moodle", match["id"] or match["name"], name, match["file"] or "")


def _brightspace(entry: Entry) -> Label | None:
    if not (match := BRIGHTSPACE.fullmatch(entry.name)):
        return None
    from dateutil import parser

    time = None
    # 05-08-2026 could be May or August, so a day needs its month's name or its year first.
    if re.search(r"[^\W\d]|^\d{4}", match["day"]):
        half = f"{match['half']}M" if match["half"] else ""
        with suppress(ValueError, OverflowError):
            time = parser.parse(f"{match['day']} {match['hour']}:{match['minute']} {half.upper()}")
    return Label("Brightspace", match["id"], match["name"], match["file"] or "", time)


def _blackboard(entries: Sequence[Entry]) -> dict[str, Label]:
    """Both the title and the username may hold underscores, so names are read together."""
    found = [(entry, match) for entry in entries if (match := BLACKBOARD.fullmatch(entry.name))]
    owners = {match["owner"] for _, match in found}
    people: dict[str, Label] = {}
    originals: dict[str, str] = {}
    for entry, match in found:
        receipt = "" if match["file"] else _read_receipt(entry)
        who = _RECEIPT_NAME.match(receipt)
        if who and match["owner"].endswith(f"_{who['id']}"):
            people[match["owner"]] = Label("Blackboard", who["id"], who["name"])
        # Blackboard mangles unusual file names, and only the receipt keeps the real one.
        originals |= {stored: real for real, stored in _RECEIPT_FILE.findall(receipt)}
    titles = {owner.removesuffix(person.student) for owner, person in people.items()}
    shared = os.path.commonprefix([*owners, *titles])  # noqa: RUF071 (these are not paths)
    title = shared[: shared.rfind("_") + 1]
    labels = {}
    for entry, match in found:
        owner = match["owner"]
        username = owner.removeprefix(title) if title else owner.rpartition("_")[2]
        with suppress(ValueError):
            labels[entry.name] = replace(
                people.get(owner) or Label("Blackboard", username),
                filename=re.split(r"[/\\]", originals.get(entry.name, match["file"] or ""))[-1],
                time=datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S"),
            )
    return labels


def _read_receipt(entry: Entry) -> str:
    with suppress(GraderError):  # The file names alone are enough to go on.
        if isinstance(entry, File):
            return entry.read(1_000_000).decode("utf-8-sig", errors="replace")
    return ""
