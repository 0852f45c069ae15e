"""An assignment as it was handed out, which tells the student's own text from ours."""

import ast
import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct

from grader.notebook.blank import has_gap, is_blank_statement, squeezed
from grader.notebook.source import fenced_code, names_in, statements_of
from grader.notebook.write import NewCell

_PICTURE_OR_COMMENT = re.compile(r"^(?:!\[|#).*", re.M)


class Outline(Struct, frozen=True):
    answers: dict[str, tuple[str, ...]]  # The names that each problem asks for, in their order.
    written: tuple[str, ...] = ()  # The answers that are in words.
    # The digest of each text that was handed out, with its problem, or "" if it has no single one.
    texts: dict[str, str] = {}
    unfinished: dict[str, str] = {}  # The digest of each function that was handed out with a gap.
    provided: dict[str, str] = {}  # The other names that our cells define, each with its problem.

    @classmethod
    def of(
        cls,
        answers: Mapping[str, Collection[str]],
        written: Collection[str],
        cells: Iterable[NewCell],
    ) -> "Outline":
        """The id of a problem's cell is the problem's id, a hyphen and the cell's role."""
        asked = {name for names in answers.values() for name in names}
        texts: dict[str, str] = {}
        unfinished: dict[str, str] = {}
        provided: dict[str, str] = {}
        for cell in cells:
            owners = [id_ for id_ in answers if cell.id.startswith(f"{id_}-")]
            owner = max(owners, key=len, default="")
            statements = statements_of(cell.source) if cell.kind == "code" else []
            # A script is cut into statements, so each of those must be known by itself.
            for digest in map(_digest, [cell.source, *(each.text for each in statements)]):
                texts[digest] = owner if texts.get(digest, owner) == owner else ""
            for example in fenced_code(cell.source) if cell.kind == "markdown" else []:
                texts[_digest(f"```{example}")] = owner
            for statement in statements:
                node = statement.node
                for name in sorted(names_in(node).bound - asked):
                    provided.setdefault(name, owner)
                if (
                    isinstance(node, ast.FunctionDef)
                    and node.name in asked
                    and _is_half_given(node)
                ):
                    unfinished[_digest(statement.text)] = node.name
        ordered = {id_: tuple(names) for id_, names in answers.items()}
        return cls(ordered, tuple(written), texts, unfinished, provided)

    def owner_of(self, text: str) -> str | None:
        """The problem that this text was handed out for, or None if it is the student's own."""
        return self.texts.get(_digest(text))

    def is_handed_out(self, text: str) -> bool:
        return self.owner_of(text) is not None

    def is_example(self, fenced_code: str) -> bool:
        """Copied into a code cell, an example is the student's answer. In its fence it is not."""
        return self.is_handed_out(f"```{fenced_code}")

    def unfinished_in(self, source: str) -> dict[str, range]:
        """The lines of each function in this cell that is still as it was handed out."""
        if not any(f"def {name}" in source for name in self.unfinished.values()):
            return {}
        digests = {_digest(each.text): each.lines for each in statements_of(source)}
        return {self.unfinished[d]: lines for d, lines in digests.items() if d in self.unfinished}

    def names(self) -> set[str]:
        return {name for names in self.answers.values() for name in names}

    def shared_names(self) -> set[str]:
        """Those that several problems ask for, as when each goes on with one table."""
        counts = Counter(name for names in self.answers.values() for name in names)
        return {name for name, count in counts.items() if count > 1}


def _is_half_given(function: ast.FunctionDef) -> bool:
    return has_gap(function) and not is_blank_statement(function)


def _digest(text: str) -> str:
    """Pictures are drawn anew for each release, and an export to a script adds comments."""
    kept = squeezed(_PICTURE_OR_COMMENT.sub("", text)) or squeezed(text)
    return hashlib.sha256(kept.encode()).hexdigest()[:12]
