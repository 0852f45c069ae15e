"""Builds the folders and downloads that the tests of collecting read."""

import io
import json
import zipfile
from datetime import UTC

from grader.lms.choice import Chooser
from grader.lms.collect import Reader, collect
from grader.lms.labels import Hints


def notebook(source):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "source": source}
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4}).encode()


ANN, BOB, CAM = (notebook(f"# {who}\nrelu = abs") for who in ("ann", "bob", "cam"))
SCRATCH = notebook("print('unrelated')")


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def as_zip(root, files):
    (root / "download.zip").write_bytes(zipped(files))
    return root / "download.zip"


def as_folder(root, files):
    for name, content in files.items():
        path = root / "inbox" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            path.mkdir()
        else:
            path.write_bytes(content)
    return root / "inbox"


def attempts(*paths, max_bytes=100_000, zone=UTC, **hints):
    return collect(paths, "I.3", Reader(Chooser(["relu"], max_bytes), zone), Hints(**hints))


def received(*paths, **options):
    """The last of each student's attempts."""
    return {item.student: item for item in attempts(*paths, **options)}


def contents(*paths, **options):
    return {
        key: str(item.error) if item.error else item.content
        for key, item in received(*paths, **options).items()
    }
