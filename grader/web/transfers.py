"""Passes files between the browser and the operations, which work on paths."""

import base64
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.errors import GraderError
from grader.gradebook.database import Unusable
from grader.runtime.session.process import temporary_folder
from grader.web.context import uploads


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder for one request. Errors name its files as the user knows them."""
    folder = temporary_folder()
    try:
        yield folder
    except Unusable:
        raise
    except GraderError as error:
        raise GraderError(str(error).replace(f"{folder}{os.sep}", "")) from None
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def saved_uploads(folder: Path) -> list[Path]:
    paths: list[Path] = []
    for name, file in uploads():
        if (path := folder / name).exists():
            raise GraderError(f"Two of the files are called {name}. Rename one.")
        file.save(path)
        paths.append(path)
    return paths


def data_address(path: Path) -> str:
    """For a download that a page offers beside its notes, and that the site does not keep."""
    return f"data:application/octet-stream;base64,{base64.b64encode(path.read_bytes()).decode()}"
