"""Files and folders, on disk or in an archive, seen alike and read only on demand."""

import os
import re
import unicodedata
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from grader.errors import GraderError

Chunks = Generator[bytes, None, None]

_ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.gz)$", re.I)
_EXTENSION = re.compile(r"(\.ipynb|\.tar|\.py)?\.[a-z0-9]*[a-z][a-z0-9]*$", re.I)
_LITTER = re.compile(
    r"\..*|~\$.*|__MACOSX|__pycache__|node_modules|site-packages|venv|Thumbs\.db|desktop\.ini"
    r"|Icon\r|.*(\.pyc|~|Zone\.Identifier)",
    re.I,
)
_NOTEBOOK_START = re.compile(rb'\W*\{\s*"(cells|nbformat)"')


@dataclass(frozen=True, slots=True)
class File:
    name: str
    where: str  # The whole path, for messages.
    size: int
    chunks: Callable[[], Chunks]
    path: str | None = None  # Set for a file on disk.
    is_link: bool = False
    minute_packed: int | None = None  # For a file in a zip, its date there as YYYYMMDDHHMM.

    def read(self, limit: int) -> bytes:
        """Returns the contents, or refuses a file of more than `limit` bytes without reading it."""
        self.require_within(limit)
        return b"".join(self.chunks())

    def require_within(self, limit: int) -> None:
        if self.size > limit:
            raise GraderError(
                f"{self.where} is too large: {megabytes(self.size)}, and the limit is "
                f"{megabytes(limit)}. Clear its outputs or take out its large files."
            )


@dataclass(frozen=True, slots=True)
class Folder:
    name: str
    where: str
    children: Callable[[], list["Entry"]]  # Sorted, and without litter.


Entry = File | Folder


def on_disk(path: Path) -> Entry:
    """The file or folder that the instructor named. Only this path may be a link."""
    name, where = _as_text(Path(os.path.abspath(path)).name), _as_text(str(path))
    if path.is_dir():
        return Folder(name, where, partial(_list_folder, str(path)))
    if path.is_file():
        return File(name, where, path.stat().st_size, partial(_read_file, str(path)), str(path))
    raise GraderError(f"{where}: there is no such file or folder. Check the path.")


def link(name: str, where: str) -> File:
    """A link or a device. It is never opened, because it could lead to the solutions."""

    def refuse() -> Chunks:
        raise GraderError(f"{where} is a link, and links are not followed. Put the file there.")

    return File(name, where, 0, refuse, is_link=True)


def is_litter(name: str) -> bool:
    return _LITTER.fullmatch(name) is not None


def is_archive(entry: Entry) -> bool:
    return isinstance(entry, File) and _ARCHIVE.search(entry.name) is not None


def is_script(entry: Entry) -> bool:
    return isinstance(entry, File) and entry.name.lower().endswith((".py", ".py.txt"))


def is_notebook(entry: Entry) -> bool:
    """Goes by the name, or by the first bytes where a browser has changed the extension."""
    if isinstance(entry, Folder):
        return False
    extension = entry.name.removeprefix(stem(entry)).lower()
    if extension.endswith((".ipynb", ".ipynb.txt", ".ipynb.json")):
        return True
    if extension not in ("", ".txt", ".json"):
        return False
    try:
        with closing(entry.chunks()) as chunks:
            return _NOTEBOOK_START.match(next(chunks, b"")[:200]) is not None
    except GraderError:
        return False


def stem(entry: Entry) -> str:
    """The name without its extension. The `.3` of `I.3` is not one."""
    return entry.name if isinstance(entry, Folder) else _EXTENSION.sub("", entry.name)


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 100_000 else f"{size:,} bytes"


def _list_folder(path: str) -> list[Entry]:
    try:
        with os.scandir(path) as found:
            entries = [_describe(item) for item in found if not is_litter(item.name)]
    except OSError as error:
        raise _unreadable(path, error) from error
    return sorted(entries, key=lambda entry: entry.name)


def _describe(item: os.DirEntry[str]) -> Entry:
    name, where = _as_text(item.name), _as_text(item.path)
    if item.is_dir(follow_symlinks=False):
        return Folder(name, where, partial(_list_folder, item.path))
    if item.is_file(follow_symlinks=False):
        return File(name, where, item.stat().st_size, partial(_read_file, item.path), item.path)
    return link(name, where)


def _read_file(path: str) -> Chunks:
    try:
        with open(path, "rb") as stream:
            yield from chunks_of(stream)
    except OSError as error:
        raise _unreadable(path, error) from error


def chunks_of(stream: IO[bytes]) -> Chunks:
    while chunk := stream.read(1 << 16):
        yield chunk


def _unreadable(path: str, error: OSError) -> GraderError:
    return GraderError(f"{_as_text(path)} cannot be read: {error.strerror}. Check its permissions.")


def _as_text(name: str) -> str:
    """macOS stores accents apart from their letters, and Linux allows names that are not text."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))
