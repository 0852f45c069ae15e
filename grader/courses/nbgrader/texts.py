"""What can be told about a cell from its text alone."""

import functools
import re

from grader.notebook.blank import answered_names
from grader.notebook.source import fenced_code, names_in, parse, parse_cell

_WORD = re.compile(r"\w+")
_LONGEST = 50_000


def words(source: str) -> frozenset[str]:
    return frozenset(_WORD.findall(source))


def likeness(these: frozenset[str], those: frozenset[str]) -> float:
    return len(these & those) / max(1, len(these | those))


def as_code(text: str) -> str:
    """The code in a cell that was turned into Markdown."""
    fenced = "```" in text and parse(text) is None and fenced_code(text)
    return "\n".join(fenced) if fenced else text


@functools.lru_cache(2048)
def _defined(source: str) -> frozenset[str]:
    return frozenset(answered_names(as_code(source)))


def defined(source: str) -> frozenset[str]:
    """The names that a cell gives a real value, rather than a placeholder."""
    return _defined(source) if len(source) < _LONGEST else frozenset()


def acted_on(source: str) -> frozenset[str]:
    """What a cell changes without naming it anew: `rows.sort()`, `table["a"] = 1`, `total += 1`."""
    tree = parse_cell(as_code(source)) if len(source) < _LONGEST else None
    return frozenset(names_in(tree).changed if tree else ())
