"""Finds the cells that a student wrote for each question, between those that they were given."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from grader.courses.otter.master import Master
from grader.notebook.blank import squeezed
from grader.notebook.read import Cell

# What `otter assign` adds to the cells of the master, and below them.
_DECORATION = re.compile(r"<!-- (BEGIN|END) QUESTION -->|_Points:_ [\d.]+\s*\Z")
_CLOSING = re.compile(
    r"\s*(## Submission\s+Make sure you have run|---\s+To double-check your work"
    r"|(#.*\n)?grader\.(export|check_all|check)\(.*\)\s*\Z)"
)


@dataclass(frozen=True)
class Answer:
    cells: list[Cell]  # All that lie in its place.
    work: list[Cell]  # Those that the student wrote or changed.
    is_untouched: bool  # The gaps that they were given are all there, and nothing else is.


class AnswerFinder:
    def __init__(self, master: Master) -> None:
        released = [cell for cell in master.cells if _text(cell.released or "")]
        texts = [_text(cell.released or "") for cell in released]
        self._given = {"", *texts}
        self._prose = {_text(c.released or "") for c in released if c.kind == "markdown"}
        gaps = [place for place, cell in enumerate(released) if cell.role in ("prompt", "solution")]
        # A gap such as `...` is in many questions, so it says nothing of where a cell belongs.
        self._landmarks = [None if place in gaps else text for place, text in enumerate(texts)]
        self._spans: dict[str, tuple[int, int, set[str]]] = {}
        for name in (question.name for question in master.questions):
            if own := [place for place, cell in enumerate(released) if cell.question == name]:
                own_gaps = [place for place in own if place in gaps]
                first = own_gaps[0] if own_gaps else own[0] + 1
                self._spans[name] = first, own[-1], {texts[place] for place in own_gaps}

    def is_work(self, source: str) -> bool:
        return _text(source) not in self._given and not _CLOSING.match(source)

    def fits(self, cells: Sequence[Cell], names: Sequence[str]) -> bool:
        """Whether it may be this assignment's. With only a zip's tests to go by, any may be."""
        if not self._spans:
            return True
        prose = {_text(cell.source) for cell in cells if cell.kind == "markdown"}
        if 2 * len(prose & self._prose) > len(self._prose):
            return True
        return any(name in cell.source for cell in cells for name in names)

    def answers(self, cells: Sequence[Cell]) -> dict[str, Answer]:
        """Where a given cell was lost or edited, an answer reaches to the next that is found."""
        texts: list[str | None] = [_text(cell.source) for cell in cells]
        blocks = SequenceMatcher(None, self._landmarks, texts, autojunk=False).get_matching_blocks()
        found = {block.a + n: block.b + n for block in blocks for n in range(block.size)}
        answers = {}
        for name, (first, last, gaps) in self._spans.items():
            start = max((index + 1 for place, index in found.items() if place < first), default=0)
            end = min((index for place, index in found.items() if place > last), default=len(cells))
            own = list(cells[start:end])
            work = [cell for cell in own if self.is_work(cell.source)]
            answers[name] = Answer(
                own, work, bool(gaps) and not work and gaps <= {*texts[start:end]}
            )
        return answers


def written_text(work: Sequence[Cell]) -> str:
    """As Markdown, for a marker."""
    texts = (
        f"```python\n{cell.source}\n```"
        if cell.kind == "code"
        else _DECORATION.sub("", cell.source)
        for cell in work
    )
    return "\n\n".join(text.strip() for text in texts)


def _text(source: str) -> str:
    return squeezed(_DECORATION.sub("", source))
