"""Finds markers that nbgrader would not obey, and that so would ship a secret to students."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from grader.courses.nbgrader.config import CourseConfig

_OPENING = ("begin", "start")
_CLOSING = ("end", "stop")


@dataclass(frozen=True)
class Region:
    holds: str
    begin: str
    end: str
    usual: str  # The words of nbgrader's own markers, which habit may type in any course.
    flag: str  # The kind of cell that it belongs in, if nbgrader insists on one.


def regions(config: CourseConfig) -> list[Region]:
    from nbgrader import preprocessors as steps

    def region(step: Any, setting: str, holds: str, usual: str, flag: str) -> Region:
        made = config.make(step)
        begin, end = (getattr(made, f"{side}_{setting}_delimeter") for side in ("begin", "end"))
        return Region(holds, begin, end, usual, flag * made.enforce_metadata)

    return [
        region(steps.ClearSolutions, "solution", "solution", "solution", "solution"),
        region(steps.ClearHiddenTests, "test", "hidden test", "hidden tests", "grade"),
        region(steps.ClearMarkScheme, "mark_scheme", "mark scheme", "mark scheme", "task"),
    ]


def marker_faults(cells: list[Any], known: list[Region]) -> Iterator[str]:
    exact = [marker for region in known for marker in (region.begin, region.end)]
    for number, cell in enumerate(cells, 1):
        stated = cell.metadata.get("nbgrader", {})
        name = f"cell {stated.get('grade_id') or number}"
        lines = cell.source.split("\n")
        for region in known:
            faults = list(_unbalanced(lines, region))
            if region.flag and not stated.get(region.flag) and region.begin in cell.source:
                faults.append(
                    f"has a {region.holds} but is not a `{region.flag}` cell, so nbgrader "
                    "refuses to release it. Set the cell's type"
                )
            for line in _outside(lines, known):
                if not any(marker in line for marker in exact) and (meant := _meant(line, region)):
                    faults.append(
                        f"has the line `{line.strip()}`, which is no marker, so the {region.holds} "
                        f"may be handed out. Write `{meant}`"
                    )
            yield from (f"{name} {fault}." for fault in faults)


def _unbalanced(lines: list[str], region: Region) -> Iterator[str]:
    inside = False
    for line in lines:
        if region.begin in line:
            if inside:
                yield f"has `{region.begin}` twice with no `{region.end}` between"
            inside = True
        elif region.end in line:
            if not inside:
                yield (
                    f"has `{region.end}` with no `{region.begin}` above it, so the "
                    f"{region.holds} may be handed out"
                )
            inside = False
    if inside:
        yield f"has `{region.begin}` with no `{region.end}` below it"


def _outside(lines: list[str], known: list[Region]) -> Iterator[str]:
    """The lines that students get. Those of a region that is never closed count too."""
    held: list[str] = []
    closing = None
    for line in lines:
        if closing is None:
            closing = next((region.end for region in known if region.begin in line), None)
        held.append(line)
        if closing is None:
            yield held.pop()
        elif closing in line:
            held, closing = [], None
    yield from held


def _meant(line: str, region: Region) -> str | None:
    """The marker that this line is nearly."""
    typed = _letters(line)
    if not typed or len(line) > 200 or re.match(r"\s*\w+.*[=(]", line):
        return None
    for marker, verbs in ((region.begin, _OPENING), (region.end, _CLOSING)):
        for spelling in (_letters(marker), *(_letters(verb + region.usual) for verb in verbs)):
            alike = SequenceMatcher(None, typed, spelling).ratio() >= 0.87
            # A heading such as "Hidden tests" lacks the whole first word, which no slip does.
            if alike and not (spelling.endswith(typed) and len(spelling) - len(typed) > 1):
                return marker
    return None


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()
