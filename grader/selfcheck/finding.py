"""Finds the file of the notebook that a kernel is running. No kernel is reliably told."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.limits import Limits
from grader.notebook import markers
from grader.notebook.blank import squeezed
from grader.notebook.read import Unreadable, read_cells

_MOST_FILES = 100


@dataclass(frozen=True)
class SavedNotebook:
    path: Path
    is_behind: bool  # Whether an answer has been run that the file does not hold.


def find_notebook(
    folder: Path, payload: str, answers: Collection[str], namespace: Mapping[str, Any]
) -> SavedNotebook | None:
    """The one with this set-up that holds the most of these answer cells, unless there is a tie.

    The name that Jupyter gave the kernel breaks a tie, but goes out of date on Rename or Save As.
    """
    stated = namespace.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME")
    named = [(folder / stated).resolve()] if isinstance(stated, str) else []
    wanted = set(map(squeezed, answers))
    ranks: dict[Path, tuple[int, bool]] = {}
    for path in {*named, *sorted(folder.resolve().glob("*.ipynb"))[:_MOST_FILES]}:
        with suppress(OSError, Unreadable):
            cells = read_cells(path.name, path.read_bytes(), Limits())
            held = len(wanted.intersection(squeezed(cell.source) for cell in cells))
            if markers.practice_in(cells) == payload and (held or not wanted or path in named):
                ranks[path] = held, path in named
    best = [path for path, rank in ranks.items() if rank == max(ranks.values())]
    if len(best) != 1:
        return None
    return SavedNotebook(best[0], is_behind=ranks[best[0]][0] < len(wanted))
