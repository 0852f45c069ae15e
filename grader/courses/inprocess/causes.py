"""Finds out why a test failed, when the cause may lie outside the answer that it tests."""

import base64
import binascii
import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from grader.details import Detail, Message, Picture
from grader.notes import Note
from grader.notes import inprocess as notes
from grader.notes.notebook import cell_stopped, missing_library
from grader.runtime.session.session import CellRun

_MOST_INCIDENTS = 8
_MOST_PICTURES = 6
_LARGEST_PICTURE = 2_000_000
_ABSENT = ("ModuleNotFoundError", "ImportError")
_OFFLINE = ("URLError", "ConnectionError", "ConnectError", "gaierror", "MaxRetryError")
_OUT_OF_REACH = ("FileNotFoundError", "PermissionError", *_OFFLINE)
_SYNTAX = ("SyntaxError", "IndentationError", "TabError")
_PATH_PART = re.compile(r"""(?<=['"/])[^'"/\n]+(?=['"/])""")
_FILE = re.compile(r"""['"]([^'"]+)['"]$|^(\S+) not found""")


class RanCell(NamedTuple):
    number: int  # In its notebook. 0 for code that is not the student's.
    source: str
    run: CellRun


def obstacle(reference: Sequence[tuple[str, CellRun]]) -> str:
    """What this machine lacks, if that may be why the reference fails the last of these cells.

    Each comes with its name in a sentence, such as "the reference's cell 3".
    """
    for name, run in reference:
        if run.error and run.error.kind in _ABSENT:
            library = run.error.missing  # With a dot, the library is there and a part is not.
            if run.error.kind == "ModuleNotFoundError" and library and "." not in library:
                return (
                    f"the reference needs the library {library}, which is not installed. "
                    "Install it beside grader, and grade again"
                )
            return f"{name} fails to import: {run.error.message}"
    for name, run in reversed(reference):
        if run.accident:
            return f"{name} {run.accident.explanation}"
        if run.error and run.error.kind in _OUT_OF_REACH:
            return (
                f"{name} raises {run.error.kind}: {run.error.message}. The sandbox has no "
                "network, and only the assignment's own files and the folders under `libraries` "
                "in course.toml"
            )
    return ""


def reason_to_hold(
    ran: Iterable[RanCell], reference: Sequence[CellRun], withheld: Collection[str] = ()
) -> Note | None:
    """Something that these cells needed, that the reference did not, and that was not given.

    `withheld` are files of the student's that could not be supplied. Code needs one if it
    names the file or its folder.
    """
    for number, source, run in ran:
        if _is_offline(run) and not any(map(_is_offline, reference)):
            return notes.needs_network(number)
        refusal = run.error.refusal if run.error else None
        if refusal and refusal.kind == "path" and _is_within_reach_elsewhere(refusal.subject):
            return notes.out_of_reach(refusal.subject)
        if withheld:
            words = set(_PATH_PART.findall(f"{source} {run.error.message if run.error else ''}"))
            for name in withheld:
                if not name.endswith(".ipynb") and not words.isdisjoint(name.split("/")):
                    return notes.file_withheld(name)
    return None


def _is_within_reach_elsewhere(path: str) -> bool:
    """Whether code that ran here unconfined might have found it."""
    return path.startswith("../") or (os.path.isabs(path) and os.path.exists(path))


def _is_offline(run: CellRun) -> bool:
    if run.error is None:
        return False
    refusal = run.error.refusal
    return run.error.kind in _OFFLINE or (refusal is not None and refusal.kind == "network")


def incidents(
    ran: Iterable[RanCell], reference: Iterable[CellRun], notebook: str = ""
) -> list[Note]:
    """What happened to the student's cells, and not to the reference's too."""
    usual = {run.error.message for run in reference if run.error}

    def found() -> Iterator[Note]:
        for number, _, run in (cell for cell in ran if cell.number):
            error = run.error
            if run.accident:
                yield cell_stopped(number, run.accident.summary, notebook)
            elif error is None or error.message in usual:
                continue
            elif error.kind == "ModuleNotFoundError" and error.missing:
                yield missing_library(number, error.missing, notebook)
            elif error.kind == "FileNotFoundError" and (name := _FILE.search(error.message)):
                yield notes.missing_file(number, (name[1] or name[2])[:200], notebook)

    return list(islice(found(), _MOST_INCIDENTS))


def earlier_failures(work: Sequence[RanCell]) -> list[Detail]:
    """What an answer raised could quote an earlier hidden test, so only its place is told."""
    told = []
    for number, source, run in work:
        if run.accident:
            told.append(f"Before that, your cell {number} {run.accident.explanation}.")
        elif run.error:
            what = "had a syntax error" if run.error.kind in _SYNTAX else "stopped with an error"
            line = line_of(source, run.error.outer_line)
            told.append(
                f"Before that, your cell {number} {what}" + (f":\n  {line}" if line else ".")
            )
    return [Message("\n".join(told[-3:]))] if told else []


def line_of(source: str, number: int) -> str:
    lines = source.split("\n")
    return lines[number - 1].strip()[:200] if 0 < number <= len(lines) else ""


def pictures(runs: Iterable[CellRun]) -> list[Detail]:
    """For a marker. They are secret, since code that has met a hidden test could draw it."""
    found: list[Detail] = []
    for output in (output for run in runs for output in run.outputs):
        data = output.get("data")
        encoded = data.get("image/png") if isinstance(data, dict) else None
        if isinstance(encoded, str) and len(encoded) < _LARGEST_PICTURE:
            try:
                found.append(Picture(base64.b64decode(encoded), secret=True))
            except (binascii.Error, ValueError):
                continue
    return found[:_MOST_PICTURES]
