"""Finds the notebooks in problems/, also in jupytext's text forms."""

import re
from collections import defaultdict
from pathlib import Path

TEXT_FORMS = (".py", ".md", ".Rmd", ".qmd", ".myst")
_MARKER = re.compile(rb"# *SOLUTION\s*$|BEGIN SOLUTION", re.I | re.M)


def notebooks_in(folder: Path) -> dict[str, list[Path]]:
    """By assignment. There are two files where jupytext pairs a notebook with its text."""
    found = defaultdict(list)
    for path in sorted(folder.iterdir()):
        if not path.name.startswith((".", "_")) and is_notebook(path):
            found[path.stem].append(path)
    return dict(found)


def is_notebook(path: Path) -> bool:
    """A solution marker tells a text notebook from a shared module and an assignment's opening."""
    if not path.is_file() or path.stem == "README":
        return False
    if path.suffix in TEXT_FORMS:
        return _MARKER.search(path.read_bytes()) is not None
    return path.suffix.lower() == ".ipynb"
