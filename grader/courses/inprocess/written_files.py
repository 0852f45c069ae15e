"""Brings back the files that a notebook wrote, for the next notebook and for autograded/."""

import contextlib
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.limits import MB, Limits
from grader.runtime.session.session import Session
from grader.runtime.session.watch import Stopped

_PIECE = 4 * MB
_MOST_FILES = 20_000
_HELPER = """
import os, zlib

def changed(sums):
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for path in filter(os.path.isfile, (os.path.join(parent, name) for name in sorted(names))):
            name = os.path.relpath(path, folder)
            if name in sums:
                with open(path, "rb") as file:
                    if zlib.crc32(file.read()) == sums[name]:
                        continue
            found.append((name, os.path.getsize(path)))
    return found

def read(name, start, size):
    with open(os.path.join(folder, name), "rb") as file:
        file.seek(start)
        return file.read(size)
"""


@dataclass
class WrittenFiles:
    """By path relative to the notebook. Student code chose the names and the contents."""

    kept: dict[str, bytes] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)


def written_files(
    session: Session, given: Mapping[str, bytes], limits: Limits, room: int
) -> WrittenFiles:
    """Those that are new or changed, smallest first, as far as they fit in `room` bytes."""
    sums = {name: zlib.crc32(content) for name, content in given.items()}
    written, listed = WrittenFiles(), None
    with contextlib.suppress(Stopped):
        listed = session.step(
            lambda peer: peer.call_helper(_HELPER, "changed", [sums], list[tuple[str, int]]), limits
        )
    for name, size in sorted(listed or (), key=lambda file: file[1]):
        if not _is_plain_path(name):
            continue
        fits = 0 <= size <= room and len(written.kept) < _MOST_FILES
        if fits and (content := _read(session, name, size, limits)) is not None:
            written.kept[name] = content
            room -= size
        else:
            written.left_out.append(name)
    written.kept = {n: c for n, c in written.kept.items() if _folders(n).isdisjoint(written.kept)}
    return written


def _read(session: Session, name: str, size: int, limits: Limits) -> bytes | None:
    pieces = []
    for start in range(0, size, _PIECE):
        try:
            piece = session.step(
                lambda peer, start=start: peer.call_helper(  # type: ignore[misc]
                    _HELPER, "read", [name, start, _PIECE], bytes
                ),
                limits,
            )
        except Stopped:
            return None
        if piece is None or len(piece) != min(_PIECE, size - start):
            return None
        pieces.append(piece)
    return b"".join(pieces)


def _is_plain_path(name: str) -> bool:
    parts = name.split("/")
    are_names = all(part not in ("", ".", "..") and len(part.encode()) <= 255 for part in parts)
    return are_names and len(name) < 2000 and "\0" not in name


def overlaid(below: Mapping[str, bytes], above: Mapping[str, bytes]) -> dict[str, bytes]:
    """Both sets of files. Where one has a file and the other a folder, `above` wins too."""
    taken = {folder for name in above for folder in _folders(name)}
    kept = {n: c for n, c in below.items() if n not in taken and _folders(n).isdisjoint(above)}
    return kept | dict(above)


def _folders(name: str) -> set[str]:
    return {name[:end] for end, letter in enumerate(name) if letter == "/"}
