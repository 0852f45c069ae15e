"""Brings back the files that a notebook wrote, for the next notebook and for autograded/."""

import base64
import re
import zlib
from collections.abc import Mapping

from grader.limits import MB
from grader.runtime.session.session import Session

_MOST_FILES = 200
_PLAIN_PATH = re.compile(r"(?:[^./\\\0:][^/\\\0:]{0,59}(?:/(?!$)|$)){1,8}")
_NOT_KEPT = re.compile(r"\.(ipynb|pyc)(/|$)|^timestamp\.txt", re.I)
# It runs in the student's process, whose working folder lies beside its home.
_GATHER = """
import base64, os, zlib, IPython.display
work, found = os.path.join(os.path.dirname(os.environ["HOME"]), "work"), {}
for folder, _, names in os.walk(work):
    for path in filter(os.path.isfile, (os.path.join(folder, name) for name in sorted(names))):
        name, size = os.path.relpath(path, work), os.path.getsize(path)
        if size <= room:
            with open(path, "rb") as file:
                content = file.read()
            if sums.get(name) != zlib.crc32(content):
                room -= size
                found[name] = base64.b64encode(content).decode()
if found:
    IPython.display.publish_display_data({"application/json": found})
"""


def written_files(session: Session, given: Mapping[str, bytes], output_mb: int) -> dict[str, bytes]:
    """Those that are new or changed, as far as they fit in half of the output limit."""
    room = output_mb * MB // 2
    names = {"sums": {n: zlib.crc32(c) for n, c in given.items() if len(c) <= room}, "room": room}
    run = session.run(f'__import__("builtins").exec({_GATHER!r}, {names!r})', 0)
    try:
        found = list(run.outputs[0]["data"]["application/json"].items())[:_MOST_FILES]
        files = {name: base64.b64decode(content) for name, content in found if _is_welcome(name)}
        return {n: c for n, c in files.items() if _folders(n).isdisjoint(files)}
    except (LookupError, TypeError, AttributeError, ValueError):  # It wrote none, or interfered.
        return {}


def _is_welcome(name: str) -> bool:
    return bool(_PLAIN_PATH.fullmatch(name)) and not _NOT_KEPT.search(name)


def overlaid(below: Mapping[str, bytes], above: Mapping[str, bytes]) -> dict[str, bytes]:
    """Both sets of files. Where one has a file and the other a folder, `above` wins too."""
    taken = {folder for name in above for folder in _folders(name)}
    kept = {n: c for n, c in below.items() if n not in taken and _folders(n).isdisjoint(above)}
    return kept | dict(above)


def _folders(name: str) -> set[str]:
    return {name[:end] for end, letter in enumerate(name) if letter == "/"}
