"""Reads a master notebook into a `Master`, by the rules of `otter assign`."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from msgspec.structs import replace

from grader.courses.otter import markers
from grader.courses.otter.cases import (
    Malformed,
    StatedCase,
    number,
    share_points,
    stated_case,
    with_autograder_settings,
)
from grader.courses.otter.master import Case, Example, Master, MasterCell, Question, Role
from grader.errors import GraderError
from grader.limits import Limits
from grader.notebook.read import Cell, metadata_at, read_notebook

PLACEHOLDER = "_Type your answer here, replacing this text._"
MASTER_LIMITS = Limits(file_mb=1024)  # An instructor's notebook may hold large outputs.
_BOUNDARY = re.compile(r"#\s+(begin|end)\s+(question|prompt|solution|tests)", re.I)
_ASSIGNMENT_CONFIG = re.compile(r"#\s+assignment\s+config", re.I)
_HEADING = re.compile(r"^\s*#{1,6} +([^<\n]{0,80}[^<\s#])[ #]*$", re.M)
_IGNORED_CELL = re.compile(r"##\s*ignore\s*##|#\s*ignore", re.I)
_FENCED = re.compile(r"^[ \t]*```otter[ \t]*\n(.*?)^[ \t]*```[ \t]*$", re.M | re.S)
_OLD_FORMAT = re.compile(r"^```\s*\nBEGIN (QUESTION|ASSIGNMENT)", re.M)
_TEST_CONFIG = re.compile(
    r"""(?:.\s*=\s*)?"{1,3}\s*#\s*BEGIN\s*TEST\s*CONFIG[^\n]*\n"""
    r"""(.*?)^"{1,3}\s*#\s*END\s*TEST\s*CONFIG[^\n]*\n?""",
    re.I | re.M | re.S,
)


def read_master(path: Path) -> Master:
    try:
        notebook = read_notebook(path.name, path.read_bytes(), MASTER_LIMITS, outputs=True)
    except OSError as error:
        raise GraderError(f"{path} cannot be read: {error.strerror}.") from None
    language = str(metadata_at(notebook.metadata, "kernelspec", "language") or "python")
    if "python" not in language.lower():
        raise GraderError(f"{path.name} is in {language}. Only Python notebooks can be graded.")
    reader = _Reader(path)
    for cell in _with_fences_opened(notebook.cells):
        try:
            reader.read(cell)
        except Malformed as error:
            raise GraderError(f"{path.name}, cell {cell.number}: {error}.") from None
    try:
        return reader.finish()
    except Malformed as error:
        raise GraderError(f"{path.name}: {error}.") from None


def is_ignored(cell: Cell) -> bool:
    """Whether Otter leaves the cell out when it runs a notebook."""
    return _has_tag(cell, "otter_ignore") or bool(metadata_at(cell.metadata, "otter", "ignore"))


def checks_after(cell: Cell) -> tuple[str, ...]:
    """The questions that the cell's metadata asks to have tested after it."""
    names = metadata_at(cell.metadata, "otter", "tests")
    return tuple(map(str, names)) if isinstance(names, list) else ()


def _has_tag(cell: Cell, tag: str) -> bool:
    tags = cell.metadata.get("tags")
    return isinstance(tags, list) and tag in tags


def _with_fences_opened(cells: list[Cell]) -> Iterator[Cell]:
    """Where an editor has no raw cells, a block fenced as `otter` in Markdown stands for one."""
    for cell in cells:
        pieces = _FENCED.split(cell.source)
        if len(pieces) == 1:
            yield cell
            continue
        for index, text in enumerate(pieces):
            if text.strip():
                yield replace(
                    cell, kind="raw" if index % 2 else "markdown", source=text.strip("\n")
                )


@dataclass
class _OpenQuestion:
    name: str
    config: dict[str, Any]
    tests: list[StatedCase]
    has_prompt: bool = False


class _Reader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._config: dict[str, Any] = {}
        self._cells: list[MasterCell] = []
        self._questions: dict[str, Question] = {}
        self._tests: dict[str, list[StatedCase]] = {}
        self._question: _OpenQuestion | None = None
        self._block = ""  # The one that is open within the question.

    def read(self, cell: Cell) -> None:
        if _IGNORED_CELL.match(cell.source):
            return
        if cell.kind == "markdown" and _OLD_FORMAT.search(cell.source):
            raise Malformed(
                "it is in the format that Otter itself no longer reads. Update the notebook, or "
                "grade with its autograder zip in another folder"
            )
        if cell.kind == "raw" and _ASSIGNMENT_CONFIG.match(cell.source):
            config = _mapping(cell.source)
            if shared := config.get("config_file"):
                self._configure(_mapping(b"".join(self._files(shared).values())))
            self._configure(config)
        elif cell.kind == "raw" and (boundary := _BOUNDARY.match(cell.source)):
            if boundary[1].lower() == "begin":
                self._begin(boundary[2].lower(), cell)
            else:
                self._end(boundary[2].lower())
        elif self._question and self._block == "tests":
            is_doctest = metadata_at(self._config, "tests", "ok_format") is not False
            self._question.tests.append(_test(cell, is_doctest))
        else:
            self._add(cell)

    def _configure(self, config: dict[str, Any]) -> None:
        for key, value in config.items():
            earlier = self._config.get(key)
            both_are_tables = isinstance(earlier, dict) and isinstance(value, dict)
            self._config[key] = self._config[key] | value if both_are_tables else value

    def _begin(self, block: str, cell: Cell) -> None:
        if self._block or (self._question and block == "question"):
            raise Malformed(f"`# END {self._block.upper() or 'QUESTION'}` is missing above it")
        if block == "question":
            config = _mapping(cell.source)
            name = str(config.get("name", ""))
            if not name:
                raise Malformed("give the question a `name`")
            # As in Otter, a second question of the same name adds its tests to the first.
            self._question = _OpenQuestion(name, config, self._tests.setdefault(name, []))
        elif self._question is None:
            raise Malformed(f"`# BEGIN {block.upper()}` stands outside any question")
        else:
            self._block = block
            self._question.has_prompt |= block == "prompt"

    def _end(self, block: str) -> None:
        if self._question is None or block != (self._block or "question"):
            if self._block:
                raise Malformed(f"`# END {self._block.upper()}` is missing above it")
            raise Malformed(f"`# END {block.upper()}` has no `# BEGIN {block.upper()}` above it")
        self._block = ""
        if block == "question":
            self._close(self._question)
            self._question = None

    def _add(self, cell: Cell) -> None:
        question = self._question
        name = question.name if question else ""
        roles: dict[str, Role] = {"prompt": "prompt", "solution": "solution"}
        role = roles.get(self._block, "given")
        solved = markers.without_ignored_lines(cell.source)
        released: str | None = solved
        if cell.kind == "code":
            if role == "solution" or self._config.get("strip_solutions_from_all_cells"):
                released = markers.without_solutions(solved)
            if released and (variable := metadata_at(self._config, "seed", "variable")):
                seed = self._config["seed"].get("student_value")
                released = markers.with_student_seed(released, str(variable), seed)
        elif question and role == "solution" and cell.kind == "markdown":
            if question.config.get("manual") and not question.has_prompt:
                self._cells.append(MasterCell("markdown", "prompt", None, PLACEHOLDER, name))
                question.has_prompt = True
            if _has_tag(cell, "otter_include"):
                role = "given"
            else:
                released = None
        made = MasterCell(cell.kind, role, solved, released, name, cell.number)
        self._cells.append(replace(made, ignored=is_ignored(cell), attachments=cell.attachments))

    def _close(self, question: _OpenQuestion) -> None:
        name, config = question.name, question.config
        # In Otter's test file, a function replaces an earlier one of its name.
        tests = {each.case.function or place: each for place, each in enumerate(question.tests)}
        shadowed = [each for each in question.tests if each not in tests.values()]
        total = config.get("points")
        cases = share_points(total, list(tests.values())) if tests else ()
        made = Question(
            name,
            cases,
            bool(config.get("all_or_nothing")),
            bool(config.get("manual")),
            title=self._heading(name),
            shadowed=tuple(each.case.function for each in shadowed),
        )
        if made.manual and total is not None and not isinstance(total, list | dict):
            left = round(number(total, "`points`") - made.automatic_points, 6)
            made = replace(made, manual_points=max(0.0, left))
        self._questions[name] = made
        if not cases:
            return
        shows_something = question.has_prompt or any(not case.hidden for case in cases)
        if config.get("check_cell", True) and shows_something:
            call = f'grader.check("{name}")'
            self._cells.append(MasterCell("code", "check", call, call, name))
        elif self._cells:
            self._cells[-1] = replace(self._cells[-1], checks=(name,))

    def _heading(self, question: str) -> str:
        texts = (c.released for c in self._cells if c.question == question and c.kind == "markdown")
        found = _HEADING.search(next(texts, None) or "")
        return found[1] if found else ""

    def finish(self) -> Master:
        config = self._config
        if self._question:
            raise Malformed(f"the question {self._question.name} has no `# END QUESTION`")
        questions = tuple(each for each in self._questions.values() if each.cases or each.manual)
        if not questions:
            raise Malformed("no question has tests or is marked `manual: true`")
        cells = self._cells
        if config.get("init_cell", True):
            init = f'# Initialize Otter\nimport otter\ngrader = otter.Notebook("{self._path.name}")'
            cells = [MasterCell("code", "given", init, init), *cells]
        master = Master(
            self._path.stem,
            questions,
            tuple(cells),
            self._files(config.get("files")),
            self._files(config.get("autograder_files")),
            self._files(config.get("student_files")),
            tests_as_files=bool(metadata_at(config, "tests", "files")),
        )
        generate = config.get("generate")
        settings = dict(generate) if isinstance(generate, dict) else {}
        settings["plugins"] = [*_listed(settings.get("plugins")), *_listed(config.get("plugins"))]
        if config.get("name"):
            settings["assignment_name"] = config["name"]
        if variable := metadata_at(config, "seed", "variable"):
            settings |= {"seed_variable": variable, "seed": config["seed"].get("autograder_value")}
        return with_autograder_settings(master, settings)

    def _files(self, listed: Any) -> dict[str, bytes]:
        folder, found = self._path.parent.resolve(), {}
        for name in map(str, _listed(listed)):
            path = folder / name
            if not path.exists():
                raise Malformed(f"its settings name the file {name}, which is not beside it")
            for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
                if file.is_file() and not {".ipynb_checkpoints", "__pycache__"} & set(file.parts):
                    # What lies outside the folder arrives under its own name.
                    inside = ".." not in Path(name).parts and file.is_relative_to(folder)
                    key = file.relative_to(folder if inside else path.parent)
                    found[key.as_posix()] = file.read_bytes()
        return found


def _listed(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _mapping(text: str | bytes) -> dict[str, Any]:
    try:
        found = yaml.safe_load(text) or {}
    except yaml.YAMLError as error:
        raise Malformed(
            f"its settings are not valid YAML: {' '.join(str(error).split())}"
        ) from None
    if not isinstance(found, dict):
        raise Malformed("its settings must be lines of the form `key: value`")
    return found


def _test(cell: Cell, is_doctest: bool) -> StatedCase:
    if cell.kind != "code":
        raise Malformed("only code cells may stand among the tests")
    source, config = cell.source, {}
    first_line = source.partition("\n")[0]
    hidden = first_line.lstrip().startswith("#") and re.search(r"\bhidden\b", first_line, re.I)
    if stated := _TEST_CONFIG.match(source):
        source, config = source[stated.end() :], _mapping(stated[1])
    elif hidden:
        source = source.partition("\n")[2]
    try:
        statements = ast.parse(source).body
    except (SyntaxError, ValueError) as error:
        raise Malformed(f"the test is not valid Python: {error}") from None
    if is_doctest:
        *earlier, last = [ast.unparse(statement) for statement in statements] or ["pass"]
        examples = (*map(Example, earlier), Example(last, _saved_output(cell)))
        case = Case(source.strip("\n"), examples)
    elif 1 <= len(statements) <= 2 and isinstance(statements[0], ast.FunctionDef):
        case = Case(ast.unparse(statements[0]), function=statements[0].name)
    else:
        raise Malformed("with `ok_format: false`, a test is one function and at most one call")
    return stated_case(case, {"hidden": hidden} | config)


def _saved_output(cell: Cell) -> str:
    """What a doctest expects is what the cell showed when the master was saved."""
    texts = (each.get("text") or metadata_at(each, "data", "text/plain") for each in cell.outputs)
    text = "".join("".join(each) for each in texts if each)
    return text if not text or text.endswith("\n") else f"{text}\n"
