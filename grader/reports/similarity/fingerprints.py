"""Reduces code to short runs of tokens that renaming, comments and layout leave unchanged.

Python's own tokenizer stops at the first mistake, and students' code has many.
"""

import builtins
import keyword
import re
from collections.abc import Collection, Iterator

RUN = 6  # Tokens in a fingerprint: about one short statement.
_MAX_CHARACTERS = 100_000  # Of one answer. What follows is pasted data.
_KEYWORDS = frozenset(keyword.kwlist)
_BUILTINS = frozenset(dir(builtins))
# Brackets, commas and colons match nothing: they come and go with the layout.
_TOKEN = re.compile(
    r"""
    (?P<skip> \#.* | ^[ \t]*(?:%%?[A-Za-z]|![^=]).*
        | [rRbBfFuU]{0,2} (?: \"\"\"[\s\S]*?(?:\"\"\"|\Z) | '''[\s\S]*?(?:'''|\Z) )
        | ^[ \t]* (?: "[^"\n]*" | '[^'\n]*' ) [ \t\r]*$ )
    | (?P<string> [rRbBfFuU]{0,2} (?: "(?:[^"\\\n]|\\.)*"? | '(?:[^'\\\n]|\\.)*'? ) )
    | (?P<number> (?:\d+\.?\d*|\.\d+) (?:[eE][+-]?\d+)? )
    | (?P<attribute> \.[ \t]*[^\W\d]\w* )
    | (?P<own> self\.\w+ )
    | (?P<name> [^\W\d]\w* ) (?P<call> [ \t]*\( )?
    | (?P<operator> [-+*/%@&|^~<>=!\[] )
    """,
    re.VERBOSE | re.MULTILINE,
)

Fingerprint = tuple[str, ...]


def fingerprints(source: str) -> set[Fingerprint]:
    return set(_runs([text for text, _ in _tokens(source)]))


def lines_with(source: str, wanted: Collection[Fingerprint]) -> tuple[int, ...]:
    """The numbers, from 1, of the lines that hold a part of any of these fingerprints."""
    tokens = list(_tokens(source))
    numbers, line, previous = [], 1, 0
    for _, offset in tokens:
        line += source.count("\n", previous, offset)
        numbers.append(line)
        previous = offset
    runs = enumerate(_runs([text for text, _ in tokens]))
    starts = [start for start, run in runs if run in wanted]
    return tuple(sorted({number for start in starts for number in numbers[start : start + RUN]}))


def _runs(tokens: list[str]) -> Iterator[Fingerprint]:
    return zip(*(tokens[start:] for start in range(RUN)), strict=False)


def _tokens(source: str) -> Iterator[tuple[str, int]]:
    """Yields each token with its offset. All the names that a student can choose are one token."""
    for match in _TOKEN.finditer(source, 0, _MAX_CHARACTERS):
        kind, text = match.lastgroup, match[0]
        if kind in ("name", "call"):
            text = match["name"]
            if text not in _KEYWORDS and not (kind == "call" and text in _BUILTINS):
                text = "name"
        elif kind == "attribute":
            text = text[1:].lstrip()
        elif kind == "number":
            text = str(float(text))
        elif kind == "skip":
            continue
        elif kind != "operator":
            text = str(kind)
        yield text, match.start()
