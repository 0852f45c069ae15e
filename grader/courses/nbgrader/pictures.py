"""Gives a student's figure the reference's picture, where the two figures are the same.

`runtime/student/pictures.py` is the other half. It names each figure by a fingerprint.
"""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Any

from grader.notebook.read import metadata_at
from grader.runtime.session.session import CellRun

_PNG = "image/png"
_MOST = 500


class KnownPictures:
    def __init__(self, reference: Iterable[CellRun] = ()) -> None:
        drawn = list(_figures(reference))[:_MOST]
        self.pictures = {fingerprint: output["data"][_PNG] for fingerprint, output in drawn}

    @property
    def environment(self) -> dict[str, str]:
        digests = (hashlib.sha256(each.encode()).hexdigest() for each in self.pictures)
        return {"GRADER_PICTURES": " ".join(digests)}

    def fill_in(self, runs: Iterable[CellRun]) -> None:
        for fingerprint, output in _figures(runs):
            output["data"][_PNG] = self.pictures.get(fingerprint, output["data"][_PNG])
            output["metadata"] = {}


def _figures(runs: Iterable[CellRun]) -> Iterator[tuple[str, dict[str, Any]]]:
    for output in (output for run in runs for output in run.outputs):
        fingerprint = metadata_at(output, "metadata", _PNG, "fingerprint")
        if isinstance(fingerprint, str) and metadata_at(output, "data", _PNG):
            yield fingerprint, output
