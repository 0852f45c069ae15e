"""Tells what each cell of an authored notebook is for. docs/notebooks.md has the form."""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from grader.courses.native.outline import cells as kinds
from grader.courses.native.outline.cells import Outline, ProblemOutline
from grader.courses.native.outline.checks import DECLARATION
from grader.courses.native.outline.finding import TEXT_FORMS
from grader.courses.native.outline.gaps import BadMarker, marked_lines
from grader.errors import BrokenProblem
from grader.limits import Limits
from grader.notebook.read import Cell, Unreadable, read_notebook
from grader.notebook.source import syntax_error

_LIMITS = Limits(file_mb=1024)  # An author's notebook may hold large outputs.
_POINTS = r"[(\[]\s*(\d+(?:[.,]\d+)?|\.\d+)\s*(?:points?|pts?\.?|marks?)\s*[)\]]"
_HEADING = re.compile(rf"#{{1,4}}\s+(\S+?)[.:]?(?:\s+(.*?))??\s*(?:{_POINTS})?[ #]*", re.I)
_ID_PART = re.compile(r"[\w-]+(\.[\w-]+)*", re.ASCII)
_ROLE = re.compile(r"\s*#+ *(hidden +)?(check|wrong|right)\b(.*)", re.I)
_HIDDEN = re.compile(r"[\s:,(\[-]*hidden\b[)\]]?|.*[(\[]hidden[)\]]", re.I)
_FOREIGN_MARKER = re.compile(r"^\s*#+ *((BEGIN )?HIDDEN( TESTS?)?|BEGIN TESTS)\b *#*$", re.I | re.M)
_WRITTEN = re.compile(
    r"^[#<!*= -]*BEGIN SOLUTION\b[^\n]*\n(.*?)^[#<!*= -]*END SOLUTION\b[^\n]*$", re.I | re.M | re.S
)
_WRITTEN_LINE = re.compile(r"^([^#\s].*?) *# *SOLUTION *$", re.M)
_ANY_MARKER = re.compile(r"^[#<!*=_ -]*((?i:(BEGIN|END) +SOL)|SOLUTION\b)", re.M)
_WITH_POINTS = re.compile(rf"^##\s.*{_POINTS}\s*$", re.I | re.M)
_RUBRIC_LINE = re.compile(rf"^\s*[-*+] +(.+?)\s*{_POINTS}\s*$", re.I | re.M)
_FENCED = re.compile(r"^```.*?^```", re.M | re.S)


class _BadCell(Exception):
    """The message follows "cell N", and ends with the fix."""


def read_paired(name: str, paths: Sequence[Path]) -> Outline:
    """One notebook of problems/, which jupytext may keep in several files."""
    main, *others = sorted(paths, key=lambda path: path.suffix != ".ipynb")
    cells = read_authored(main)
    for other in others:
        if _words(read_authored(other)) != _words(cells):
            raise BrokenProblem(
                f"{main.name} and {other.name} are one assignment, but differ. Run "
                f"`jupytext --sync` on the newer one, or remove one of them."
            )
    return read_outline(name, f"problems/{main.name}", cells)


def read_authored(path: Path) -> list[Cell]:
    if path.suffix not in TEXT_FORMS:
        try:
            return read_notebook(path.name, path.read_bytes(), _LIMITS).cells
        except Unreadable as error:
            raise BrokenProblem(f"{error}. Save it again.") from None
    import jupytext

    try:
        notebook = jupytext.reads(path.read_text("utf-8-sig"), path.suffix.removeprefix("."))
    except Exception as error:  # It raises whatever its YAML and Markdown parsers do.
        raise BrokenProblem(f"jupytext cannot read {path.name}: {error}") from None
    return [Cell(n, cell.cell_type, cell.source) for n, cell in enumerate(notebook.cells, 1)]


def _words(cells: list[Cell]) -> list[str]:
    return [word for cell in cells for word in cell.source.split()]


def read_outline(name: str, label: str, cells: Sequence[Cell]) -> Outline:
    outline = Outline(name, label)
    for cell in cells:
        try:
            if cell.kind == "code":
                _add(outline, _code_cell(cell))
            else:
                _add_markdown(outline, cell)
        except BadMarker as error:
            raise BrokenProblem(f"{label}, cell {cell.number}: {error}") from None
        except _BadCell as error:
            raise BrokenProblem(f"{label}, cell {cell.number} {error}") from None
    if not outline.problems:
        raise BrokenProblem(
            f"{label} has no problem. Start one with a Markdown heading such as "
            f"`## {name}.1 Its title (2 points)`."
        )
    return outline


def with_attachments(text: str, attachments: Mapping[str, Any]) -> str:
    """Puts each pasted picture into the text, which then stands without its cell."""
    for filename, forms in attachments.items():
        for media_type, encoded in forms.items():
            address = f"data:{media_type};base64,{''.join(''.join(encoded).split())}"
            for spelling in (filename, filename.replace(" ", "%20")):
                text = text.replace(f"attachment:{spelling}", address)
    return text


def _add(outline: Outline, cell: kinds.Cell) -> None:
    if isinstance(cell, kinds.Text | kinds.Given) and not cell.source.strip():
        return
    if outline.problems:
        if isinstance(cell, kinds.Solution | kinds.Written):
            _require_own_id(outline)
        outline.problems[-1].cells.append(cell)
    elif isinstance(cell, kinds.Text | kinds.Given):
        outline.opening.append(cell)
    else:
        raise _BadCell(
            "is marked as a solution, a check or a sample answer, but no problem has begun. Put "
            f"a heading such as `## {outline.name}.1 Its title (2 points)` above it. If it is an "
            "ordinary cell, reword its comment."
        )


def _require_own_id(outline: Outline) -> None:
    """A heading with points and no ID would join the problem above, and its points be lost."""
    for cell in outline.problems[-1].cells:
        if isinstance(cell, kinds.Text) and (heading := _WITH_POINTS.search(cell.source)):
            raise _BadCell(
                f"is a solution below `{heading[0].strip()}`, which has no ID. Start that heading "
                f"with `## {outline.name}.{len(outline.problems) + 1}`."
            )


def _add_markdown(outline: Outline, cell: Cell) -> None:
    """A heading may also stand in the middle of a cell, as it does in a text notebook."""
    for piece in _split_at_problems(
        with_attachments(cell.source, cell.attachments).strip(), outline.name
    ):
        first, _, rest = piece.partition("\n")
        if problem := _problem(first, outline.name, cell.number):
            if any(other.id == problem.id for other in outline.problems):
                raise _BadCell(f"starts {problem.id} a second time. Give it another number.")
            outline.problems.append(problem)
            piece = rest
        _add(outline, _markdown_cell(cell.number, piece.strip()))


def _split_at_problems(text: str, name: str) -> Iterator[str]:
    lines: list[str] = []
    fenced = False
    for line in text.split("\n"):
        fenced ^= line.startswith("```")
        if not fenced and _problem(line, name, 0):
            yield "\n".join(lines)
            lines = []
        lines.append(line)
    yield "\n".join(lines)


def _problem(line: str, name: str, number: int) -> ProblemOutline | None:
    if not (heading := _HEADING.fullmatch(line.strip())):
        return None
    word, title, worth = heading.groups()
    own = word.casefold().startswith(f"{name.casefold()}.")
    part = word[len(name) + 1 :] if own else word
    if not own and not (worth and line.lstrip().startswith("## ")):
        return None
    if not _ID_PART.fullmatch(part) or not (own or re.fullmatch(r"[A-Za-z]{0,3}\d[\d.a-z]*", part)):
        if not own and not re.search(r"\.\w", part):
            return None  # Such as "## Part A (10 points)", which stands above several problems.
        raise _BadCell(
            f"starts the problem {word}, but the IDs in this notebook begin with its name. "
            f"Write `## {name}.{part.rpartition('.')[2]} {title or 'Its title'}`, "
            "or rename the file."
        )
    points = _number(worth) if worth else None
    return ProblemOutline(f"{name}.{part}", (title or "").strip(" :-–—") or word, points, number)


def _markdown_cell(number: int, text: str) -> kinds.Text | kinds.Written:
    given = _WRITTEN.sub("", text)
    model_answer = "\n".join([*_WRITTEN.findall(text), *_WRITTEN_LINE.findall(given)])
    given = _WRITTEN_LINE.sub("", given).strip()
    if _ANY_MARKER.search(_FENCED.sub("", given)):
        raise _BadCell(
            "has a solution marker with no partner. In Markdown, put the answer between a line "
            "`### BEGIN SOLUTION` and a line `### END SOLUTION`."
        )
    if given == text:
        return kinds.Text(number, text)
    rubric = {line: _number(worth) for line, worth in _RUBRIC_LINE.findall(model_answer)}
    return kinds.Written(number, given, _RUBRIC_LINE.sub("", model_answer).strip(), rubric)


def _code_cell(cell: Cell) -> kinds.Cell:
    source = cell.source.rstrip()
    if foreign := _FOREIGN_MARKER.search(source):
        raise _BadCell(
            f"has the line `{foreign[0].strip()}`, which hides nothing here. Put those tests in "
            "a cell of their own that starts `# check hidden`."
        )
    role = _ROLE.match(source)
    gaps = marked_lines(source)
    if (role or gaps) and (error := syntax_error(source)):
        raise _BadCell(f"has a syntax error in line {error.lineno}: {error.msg}. Fix that line.")
    if gaps and not (role and role[2].lower() != "check"):
        return kinds.Solution(cell.number, source, gaps)
    if not role and DECLARATION.search(source):
        return _check(cell.number, source, "", hidden=False)
    if not role:
        return kinds.Given(cell.number, source)
    code = source[role.end() :].strip("\n")
    if role[2].lower() == "check":
        return _check(cell.number, code, role[3], hidden=bool(role[1]))
    hint = role[3].strip(" :-–—")
    if role[2].lower() == "right":
        return kinds.Sample(cell.number, code, None)
    if not hint:
        raise _BadCell("has no hint. Write its first line as `# wrong: what the student missed`.")
    return kinds.Sample(cell.number, code, hint)


def _check(number: int, code: str, heading: str, hidden: bool) -> kinds.Check:
    """`heading` is what follows `# check`: `hidden`, the points and a sentence, each optional."""
    worth = re.search(_POINTS, heading, re.I)
    heading = re.sub(_POINTS, "", heading, flags=re.I)
    if _HIDDEN.match(heading):
        hidden, heading = True, re.sub(r"[(\[]?hidden[)\]]?", "", heading, count=1, flags=re.I)
    about = heading.strip(" :,-–—")
    if about and difflib.get_close_matches(about.split()[0].lower(), ["hidden"], cutoff=0.7):
        raise _BadCell(f"starts `# check {about}`. To hide it, write `# check hidden`.")
    if not code.strip():
        raise _BadCell("is a check with no code. Below its first line, write what to compare.")
    points = _number(worth[1]) if worth else None
    return kinds.Check(number, code, f"check_in_cell_{number}", hidden, points, about)


def _number(text: str) -> float:
    return float(text.replace(",", "."))
