"""Makes one download of the files that a student starts from."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

from grader.courses.protocol import Handout


def files_in(folder: Path) -> dict[str, bytes]:
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    shown = (path for path in paths if not any(part.startswith(".") for part in path.parts))
    return {path.as_posix(): (folder / path).read_bytes() for path in shown}


def as_handout(name: str, files: Mapping[str, bytes]) -> Handout:
    """A lone file goes as it is, and several in a zip."""
    if len(files) == 1:
        return Handout(*next((Path(path).name, content) for path, content in files.items()))
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(f"{name}/{path}", content)
    return Handout(f"{name}.zip", packed.getvalue())
