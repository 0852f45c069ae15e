"""Gradescope's files: the autograder's zip, a submission's metadata, and results.json."""

import datetime as dt
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from grader.errors import GraderError
from grader.files import replacing

Visibility = Literal["visible", "after_due_date", "after_published"]

_EXECUTABLE = ("setup.sh", "run_autograder")


class User(Struct, frozen=True):
    email: str = ""
    name: str | None = None
    sid: str | int | None = None


class Metadata(Struct, frozen=True):
    created_at: dt.datetime | None = None
    users: list[User] = []


class Test(Struct, frozen=True, omit_defaults=True):
    name: str
    output: str
    visibility: Visibility
    status: Literal["passed", "failed"] | None = None
    score: float | None = None
    max_score: float | None = None


class Results(Struct, frozen=True):
    score: float
    output: str
    tests: list[Test]
    # The default would read a student's file name as HTML.
    output_format: str = "text"
    test_output_format: str = "text"
    test_name_format: str = "text"
    stdout_visibility: str = "hidden"


def read_metadata(path: Path) -> Metadata:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Metadata)
    except FileNotFoundError:
        return Metadata()
    except msgspec.DecodeError as error:
        raise GraderError(f"{path} is not Gradescope's metadata: {error}.") from None


def write_autograder(output: Path, contents: Mapping[str, bytes]) -> None:
    with replacing(output) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, content in sorted(contents.items()):
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, so that the mode counts.
            member.external_attr = (0o100755 if name in _EXECUTABLE else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)


def is_our_autograder(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return "engine/grader/__init__.py" in archive.namelist()
