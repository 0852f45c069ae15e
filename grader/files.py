"""Writes a file whole or not at all, and never over what a person has made or edited."""

import filecmp
import hashlib
import os
import shutil
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

from grader.errors import GraderError

RECORD = ".grader-written"  # A line for each file written: its digest and its path.
_COPIES = ".grader-replaced"

# Says whether a file is of the kind that is about to be written in its place.
Recogniser = Callable[[Path], bool]


class WouldOverwrite(GraderError):
    """The file is not ours to replace."""


class Outputs:
    """Guards the files that commands write for people, by a record that lies in `folder`.

    A file is replaced only if it is just as it was written. The record holds relative paths and
    ignores line ends, so it stays true in a copy or a git clone. A file with no record, as from
    another gradebook or version, is replaced only if it is recognised, and a copy of it is kept.
    """

    def __init__(self, folder: Path, inputs: Iterable[Path | None] = ()) -> None:
        self._folder = folder.resolve()
        self._inputs = {path.resolve() for path in inputs if path}
        self._copies: list[Path] = []
        self._digests: dict[str, set[str]] = defaultdict(set)
        if (record := folder / RECORD).is_file():
            for line in record.read_text(encoding="ascii", errors="replace").splitlines():
                digest, _, key = line.partition(" ")
                self._digests[key].add(digest)

    def check(self, path: Path, recognise: Recogniser | None = None) -> bool:
        """Raises WouldOverwrite. Returns whether the file has no record, and so needs a copy."""
        if path.resolve() in self._inputs:
            raise WouldOverwrite(f"{path} is one of this command's inputs. Name another output.")
        if not path.is_file() or not path.stat().st_size:
            return False
        if digests := self._digests[self._key(path)]:
            if _digest(path) in digests:
                return False
            why = "has been edited since grader wrote it"
        elif recognise and recognise(path):
            return True
        else:
            why = "exists, and grader did not write it"
        raise WouldOverwrite(f"{path} {why}, so it was left as it is. Move it away or delete it.")

    @contextmanager
    def guarding(self, path: Path, recognise: Recogniser | None = None) -> Iterator[None]:
        """Wraps the code that writes `path`, or removes it."""
        copy = self._keep_copy(path) if self.check(path, recognise) else None
        try:
            yield
        finally:
            if copy and path.is_file() and filecmp.cmp(copy, path, shallow=False):
                copy.unlink()
            elif copy:
                self._copies.append(copy)
        if path.is_file():
            self._record(path)

    def write(self, path: Path, content: bytes, recognise: Recogniser | None = None) -> None:
        with self.guarding(path, recognise):
            write(path, content)

    def notices(self) -> list[str]:
        """What to tell once the files are written."""
        if not self._copies:
            return []
        more = f" and {len(self._copies) - 1} more" if len(self._copies) > 1 else ""
        return [f"What was replaced may hold edits of yours, so see {self._copies[0]}{more}."]

    def _key(self, path: Path) -> str:
        path = path.parent.resolve() / path.name
        if path.is_relative_to(self._folder):
            path = path.relative_to(self._folder)
        return quote(os.fsencode(path.as_posix()))

    def _record(self, path: Path) -> None:
        record, key, digest = self._folder / RECORD, self._key(path), _digest(path)
        if digest not in self._digests[key]:
            self._digests[key].add(digest)
            # Lines are only added, so commands that run at once lose none of each other's.
            # Without its line, as in a read-only folder, a file is only guarded more strictly.
            with suppress(GraderError), _explained(record), record.open("ab") as file:
                file.write(f"{digest} {key}\n".encode())

    def _keep_copy(self, path: Path) -> Path:
        copy = self._folder / _COPIES / f"{path.stem}.{_digest(path)[:8]}{path.suffix}"
        with _explained(copy):
            shutil.copy2(path, copy)
            (self._folder / _COPIES / ".gitignore").write_text("*\n")
        return copy


def starts_with(*beginnings: bytes) -> Recogniser:
    def recognise(path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(max(map(len, beginnings))).startswith(beginnings)

    return recognise


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """An interrupt or a full disk leaves the old file as it was. See `Outputs` for whose it is."""
    with _explained(path):
        if path.exists() and not path.is_file():  # Such as /dev/stdout.
            with path.open("wb") as file:
                yield file
            return
        draft = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_native_id()}.part")
        try:
            with draft.open("wb") as file:
                yield file
            draft.replace(path)
        finally:
            if draft.exists():
                draft.unlink()


def write(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    """Makes the file's folder, and turns a failure to write into a message."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise GraderError(f"{path} could not be written: {error.strerror or error}.") from None


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        for line in file:
            digest.update(line.replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:32]
