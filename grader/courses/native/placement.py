"""The comments by which a prompt or an opening says where cells go among its text."""

import re
from collections.abc import Iterator
from typing import Literal

PROBLEMS_GO_HERE = "<!-- problems -->"
HEADING_GOES_HERE = "<!-- heading -->"
CODE_GOES_HERE = "<!-- code -->"  # The next cell of given.py or, after those, of the stub.
NUMBERS_GO_HERE = "<!-- numbers -->"  # Otherwise they open the first cell of given.py.

_PLACE = re.compile(r"^<!-- (code|numbers|answer: \w+) -->$", re.M)
_CODE_CELL = re.compile(r"^(`{3,})python cell\n(.*?)\n\1$", re.M | re.S)


def written_answer_goes_here(name: str) -> str:
    return f"<!-- answer: {name} -->"


def split_prompt(prompt: str) -> Iterator[tuple[str, str]]:
    """Each run of "text", and each place for "code", the "numbers" or an "answer" with its name."""
    for index, part in enumerate(_PLACE.split(prompt)):
        if index % 2 == 0:
            yield "text", part.strip()
        else:
            kind, _, name = part.partition(": ")
            yield kind, name


def task_in(prompt: str) -> str:
    """The text below the heading."""
    return _PLACE.sub("", prompt.rpartition(HEADING_GOES_HERE)[2]).strip()


def code_cell(source: str) -> str:
    """Within Markdown, a cell that students get and that no solution needs."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", source))])
    return f"{fence}python cell\n{source}\n{fence}"


def split_code_cells(text: str) -> Iterator[tuple[Literal["markdown", "code"], str]]:
    start = 0
    for found in _CODE_CELL.finditer(text):
        yield "markdown", text[start : found.start()].strip()
        yield "code", found[2]
        start = found.end()
    yield "markdown", text[start:].strip()
