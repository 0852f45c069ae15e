"""Keeps what is slow to make in a `.grader_cache` folder, which may be deleted at any time.

The course's holds expected values, so it is as secret as the solutions. Whatever names a student
goes in the one beside the gradebook.
"""

import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from grader import files
from grader.errors import GraderError

FOLDER = ".grader_cache"


def digest_of(*values: object) -> bytes:
    """Of plain data, structs and dataclasses. Functions and other objects in them count as None."""
    encoded = msgspec.msgpack.encode(values, enc_hook=lambda _: None, order="deterministic")
    return hashlib.sha256(encoded).digest()


@dataclass(frozen=True)
class Cache:
    """Each name holds one entry, so the cache does not grow as the course is edited."""

    root: Path  # The course's folder, or the gradebook's.
    salt: bytes = b""  # Stands for whatever every entry depends on, such as the software.

    def get(self, name: object, basis: bytes) -> bytes | None:
        """The entry, if it was made from this basis and is undamaged."""
        try:
            stored = self._path(name).read_bytes()
        except OSError:
            return None
        checksum, content = stored[:32], stored[32:]
        return content if checksum == digest_of(self.salt, basis, content) else None

    def put(self, name: object, basis: bytes, content: bytes) -> None:
        """Where nothing can be written, the work is simply done again next time."""
        with suppress(OSError, GraderError):
            if not (ignore := self.root / FOLDER / ".gitignore").exists():
                ignore.parent.mkdir(mode=0o700, exist_ok=True)
                ignore.write_text("*\n")
            files.write(self._path(name), digest_of(self.salt, basis, content) + content)

    def clear(self) -> None:
        shutil.rmtree(self.root / FOLDER, ignore_errors=True)

    def _path(self, name: object) -> Path:
        return self.root / FOLDER / digest_of(name).hex()[:32]


def stamp_of(watched: Iterable[Path]) -> str:
    """It changes when any file at or below these paths does."""
    digest = hashlib.sha256()
    for path in (path for each in watched for path in _files(str(each))):
        with suppress(OSError):
            found = os.stat(path)
            digest.update(
                ascii((path, found.st_mtime_ns, found.st_ctime_ns, found.st_size)).encode()
            )
    return digest.hexdigest()[:16]


def _files(path: str) -> Iterator[str]:
    if not os.path.isdir(path):
        yield path
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__pycache__")))
        yield from (os.path.join(folder, name) for name in sorted(names) if name[0] != ".")
