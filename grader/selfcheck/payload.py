"""What a set-up cell carries about its assignment: practice cases, an outline, and data."""

import base64
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.errors import GraderError
from grader.files import write
from grader.judge import practice
from grader.judge.suite import Suite
from grader.notebook.outline import Outline


class _Description(Struct):
    outline: Outline
    archive: str = ""
    archived: tuple[str, ...] = ()


@dataclass(frozen=True)
class Payload:
    suites: Sequence[Suite]
    outline: Outline
    files: dict[str, bytes]
    archive: str = ""  # Large data is handed out in a zip of this name, beside the notebook.
    archived: tuple[str, ...] = ()  # The files in that zip.

    def encode(self) -> str:
        described = msgspec.json.encode(_Description(self.outline, self.archive, self.archived))
        cases = practice.encode(self.suites, self.files)
        return f"{cases}.{base64.b64encode(zlib.compress(described)).decode()}"

    @staticmethod
    def personalised(encoded: str, suites: Sequence[Suite]) -> str:
        """These suites replace their namesakes. Packing all the others again would be slow."""
        return f"{encoded}.{practice.encode(suites, {})}"

    @classmethod
    def decode(cls, text: str) -> "Payload":
        """It runs the checks' source: use it on one's own notebook."""
        cases, _, described = text.strip().partition(".")
        described, _, personal = described.partition(".")
        suites, files = practice.decode(cases)
        if personal:
            own = {suite.id: suite for suite in practice.decode(personal)[0]}
            suites = [own.get(suite.id, suite) for suite in suites]
        if not described:  # As in format 1.
            return cls(suites, Outline({suite.id: tuple(suite.kinds) for suite in suites}), files)
        try:
            plain = zlib.decompress(base64.b64decode(described))
            about = msgspec.json.decode(plain, type=_Description)
        except (ValueError, zlib.error):
            raise GraderError(
                "The set-up cell is damaged. Copy it from a fresh notebook."
            ) from None
        return cls(suites, about.outline, files, about.archive, about.archived)

    def data(self, folder: Path) -> dict[str, bytes]:
        """All the data files. The large ones come from the zip or, without it, from the folder."""
        try:
            if self.archived and (folder / self.archive).exists():
                with zipfile.ZipFile(folder / self.archive) as archive:
                    return self.files | {name: archive.read(name) for name in self.archived}
            return self.files | {name: (folder / name).read_bytes() for name in self.archived}
        except (OSError, KeyError, zipfile.BadZipFile, zlib.error):
            raise GraderError(
                f"This notebook needs its data. Put {self.archive}, as it was handed out, in the "
                "same folder as the notebook (on Colab, upload it), and try again."
            ) from None

    def write_data(self, folder: Path) -> None:
        """It leaves every file that is there as it is."""
        if all((folder / name).exists() for name in (*self.files, *self.archived)):
            return
        for name, content in self.data(folder).items():
            if not (folder / name).exists():
                write(folder / name, content)
