"""Opens zip and tar archives as folders, within limits. No member is ever written by its name."""

import gzip
import re
import stat
import tarfile
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import IO

from grader.errors import GraderError
from grader.lms.entries import (
    Chunks,
    Entry,
    File,
    Folder,
    chunks_of,
    is_litter,
    link,
    megabytes,
    stem,
)

MAX_NESTING = 4  # Archives inside one another.
MAX_DEPTH = 40  # Folders inside one another.
_MAX_NAME = 600  # An LMS's prefix, and the longest name that a disk takes.
_MAX_RATIO = 200  # Notebooks shrink about tenfold.
_SMALL = 1_000_000_000  # Up to this size, any ratio is quick to read.
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    EOFError,
    OSError,
    NotImplementedError,
    ValueError,
)


@dataclass(frozen=True, slots=True)
class _Member:
    path: str  # A folder's ends with a slash.
    size: int
    open: Callable[[], IO[bytes] | None] | None  # None for a link.
    minute: int | None = None


@dataclass
class Unpacker:
    """Keeps archives open until it is closed. All of them draw on one allowance."""

    max_bytes: int
    max_files: int
    _bytes: int = 0
    _files: int = 0
    _open: ExitStack = field(default_factory=ExitStack)

    def close(self) -> None:
        self._open.close()

    def unpack(self, archive: File, nesting: int) -> Folder:
        """Lists an archive that lies inside `nesting` others."""
        if nesting >= MAX_NESTING:
            raise GraderError(
                f"{archive.where} is nested too deep: the limit is {MAX_NESTING} archives inside "
                "one another. Unpack it and zip the files once."
            )
        archive.require_within(self.max_bytes)
        root = _Tree(archive.where)
        allowed = min(self.max_bytes, self._bytes + max(_SMALL, _MAX_RATIO * archive.size))
        try:
            for member in self._members(archive, allowed):
                self._bytes += member.size
                self._files += 1
                if self._bytes > allowed or self._files > self.max_files:
                    raise self._too_large(archive, allowed)
                root.add(_parts(member.path, archive), member)
        except _DAMAGE as error:
            raise _damaged(archive.where, error) from error
        return Folder(stem(archive), archive.where, root.entries)

    def _members(self, archive: File, allowed: int) -> Iterator[_Member]:
        if archive.path:
            stream: IO[bytes] = self._open.enter_context(open(archive.path, "rb"))  # noqa: SIM115
        else:
            stream = self._copy(archive.chunks(), archive, allowed)
        if archive.name.lower().endswith(".zip"):
            return _zip_members(self._open.enter_context(zipfile.ZipFile(stream)), archive)
        if archive.name.lower().endswith("gz"):
            # Every step back in a gzip stream would start it again.
            unzipped = gzip.GzipFile(fileobj=stream, mode="rb")
            stream = self._copy(iter(partial(unzipped.read, 1 << 16), b""), archive, allowed)
        return _tar_members(self._open.enter_context(tarfile.TarFile(fileobj=stream)))

    def _copy(self, chunks: Iterable[bytes], archive: File, allowed: int) -> IO[bytes]:
        copy = self._open.enter_context(tempfile.SpooledTemporaryFile(1 << 20))  # noqa: SIM115
        for chunk in chunks:
            copy.write(chunk)
            if copy.tell() > allowed:
                raise self._too_large(archive, allowed)
        copy.seek(0)
        return copy

    def _too_large(self, archive: File, allowed: int) -> GraderError:
        return GraderError(
            f"{archive.where} is too large: it unpacks to more than {megabytes(allowed)} or "
            f"{self.max_files:,} files. Take out the large files, or split it."
        )


def _zip_members(zipped: zipfile.ZipFile, archive: File) -> Iterator[_Member]:
    for info in zipped.infolist():
        if info.flag_bits & 0x1:
            raise GraderError(f"{archive.where} needs a password. Zip it again without one.")
        path = info.filename
        if not info.flag_bits & 0x800:
            with suppress(UnicodeError):  # macOS and Info-ZIP write UTF-8 without saying so.
                path = path.encode("cp437").decode()
        is_link = stat.S_ISLNK(info.external_attr >> 16)
        inflate = None if is_link else partial(_inflate, zipped, info)
        minute = int("".join(f"{number:02}" for number in info.date_time[:5]))
        yield _Member(path, info.file_size, inflate, minute)


def _inflate(zipped: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    # zipfile bounds the memory that these two methods take, but not that of bzip2 or LZMA.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise NotImplementedError("its compression is not the usual Deflate")
    return zipped.open(info)


def _tar_members(tar: tarfile.TarFile) -> Iterator[_Member]:
    for info in tar:
        path = info.name.encode(errors="replace").decode()
        if info.isdir():
            path += "/"
        yield _Member(path, info.size, partial(tar.extractfile, info) if info.isreg() else None)


def _parts(path: str, archive: File) -> list[str]:
    """Splits a member's path. A folder's last part is empty."""
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", path))
    if ".." in parts or re.match(r"([A-Za-z]:)?[/\\].", path):
        raise GraderError(
            f"{archive.where} points outside itself, at {path[:200]!r}. "
            "Download it again, or ask for a plain zip."
        )
    if max(map(len, parts)) > _MAX_NAME:
        raise ValueError(f"a name in it is longer than {_MAX_NAME} characters")
    if len(parts) > MAX_DEPTH:
        raise too_deep(archive.where)
    return [part for part in parts[:-1] if part not in ("", ".")] + parts[-1:]


def too_deep(where: str) -> GraderError:
    return GraderError(
        f"{where} is nested too deep: the limit is {MAX_DEPTH} folders inside one another. "
        "Move the files up."
    )


class _Tree:
    """One folder of an archive. An archive may hold two files of one name."""

    def __init__(self, where: str) -> None:
        self._where = where
        self._folders: dict[str, _Tree] = {}
        self._files: list[File] = []

    def add(self, parts: list[str], member: _Member) -> None:
        name, where = parts[0], f"{self._where}/{parts[0]}"
        if not name or is_litter(name):
            return
        if len(parts) > 1:
            self._folders.setdefault(name, _Tree(where)).add(parts[1:], member)
        elif member.open is None:
            self._files.append(link(name, where))
        else:
            chunks = partial(_read, member.open, where)
            self._files.append(File(name, where, member.size, chunks, minute_packed=member.minute))

    def entries(self) -> list[Entry]:
        folders = [Folder(name, tree._where, tree.entries) for name, tree in self._folders.items()]
        entries: list[Entry] = [*folders, *self._files]
        return sorted(entries, key=lambda entry: entry.name)


def _read(open_member: Callable[[], IO[bytes] | None], where: str) -> Chunks:
    try:
        stream = open_member()
        assert stream is not None
        with stream:
            yield from chunks_of(stream)
    except _DAMAGE as error:
        raise _damaged(where, error) from error


def _damaged(where: str, error: Exception) -> GraderError:
    return GraderError(
        f"{where} is damaged or cannot be unpacked ({error}). "
        "Download it again, or ask for a new copy."
    )
