"""A student process's scratch folder on disk, for the ways that cannot mount one in memory."""

import os
import shutil
import tempfile
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from grader.runtime.sandbox.readable import TEMPORARY_FOLDERS
from grader.runtime.sandbox.user import SpareUser
from grader.runtime.sandbox.way import Way


class DiskScratch:
    def __init__(self, parent: Path, way: Way) -> None:
        self._user = SpareUser() if way.own_user else None
        self.path = Path(tempfile.mkdtemp(dir=parent))
        folders = [self.path / name for name in TEMPORARY_FOLDERS.values()]
        if way.is_confined:
            for folder in folders:
                folder.mkdir()
        if self._user:
            for folder in (self.path, *folders):
                os.chown(folder, self._user.id, self._user.id)

    @property
    def user(self) -> int | None:
        return self._user.id if self._user else None

    def as_its_user(self) -> AbstractContextManager[None]:
        return self._user.acted_as() if self._user else nullcontext()

    def written_places(self) -> list[Path]:
        return [self.path, *(self._user.stray_files() if self._user else [])]

    def remove(self) -> None:
        for place in self.written_places():
            if place.is_dir() and not place.is_symlink():
                shutil.rmtree(place, ignore_errors=True)
            else:
                place.unlink(missing_ok=True)
        if self._user:
            self._user.release()
