"""Reads an autograder zip, as `otter generate` or `otter assign` wrote it, into a `Master`."""

import ast
import doctest
import json
import textwrap
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec.structs import replace

from grader.courses.otter.cases import (
    Malformed,
    StatedCase,
    number,
    share_points,
    stated_case,
    with_autograder_settings,
)
from grader.courses.otter.master import Case, Example, Master, MasterCell, Question
from grader.courses.otter.source import MASTER_LIMITS, checks_after, is_ignored
from grader.errors import GraderError
from grader.notebook.read import read_notebook

_FILE_SETTINGS = ("test", "name", "points", "all_or_nothing")
_CASE_SETTINGS = ("name", "points", "hidden", "success_message", "failure_message")


def read_archive(path: Path, name: str) -> Master:
    try:
        with zipfile.ZipFile(path) as archive:
            members = {
                PurePosixPath(member.filename): archive.read(member)
                for member in archive.infolist()
                if not member.is_dir()
            }
        settings = json.loads(members.get(PurePosixPath("otter_config.json"), b"{}"))
    except (OSError, zipfile.BadZipFile, ValueError) as error:
        raise GraderError(f"{path} is damaged: {error}.") from None
    files = {
        "/".join(member.parts[1:]): content
        for member, content in members.items()
        if member.parts[0] == "files" and ".." not in member.parts
    }
    tests = sorted(member for member in members if member.parent.name == member.parts[0] == "tests")
    place = path.name
    try:
        master = Master(name, (), tuple(_cells_beside(path, name)), autograder_files=files)
        master = with_autograder_settings(master, settings)
        questions = []
        for test in (test for test in tests if test.suffix == ".py" and test.stem != "__init__"):
            place = f"{path.name}, {test}"
            questions.append(_question(test.stem, members[test]))
    except Malformed as error:
        raise GraderError(f"{place}: {error}.") from None
    if not any(question.cases for question in questions):
        raise GraderError(f"{path.name} has no tests: its folder tests/ holds no test case.")
    return replace(master, questions=tuple(question for question in questions if question.cases))


def released_folder(archive: Path) -> Path:
    """Where `otter assign` put the students' files."""
    return archive.parent.parent / "student"


def _cells_beside(archive: Path, name: str) -> Iterator[MasterCell]:
    """`otter assign` leaves the solutions beside the zip, and the students' notebook nearby."""
    if archive.parent.name != "autograder":
        return
    for folder in (archive.parent, released_folder(archive)):
        path = folder / f"{name}.ipynb"
        if not path.is_file():
            continue
        for cell in read_notebook(path.name, path.read_bytes(), MASTER_LIMITS).cells:
            yield MasterCell(
                cell.kind,
                "given",
                solved=cell.source if folder == archive.parent else None,
                released=None if folder == archive.parent else cell.source,
                number=cell.number,
                checks=checks_after(cell),
                ignored=is_ignored(cell),
            )


def _question(file_stem: str, content: bytes) -> Question:
    try:
        tree = ast.parse(content)
    except (SyntaxError, ValueError) as error:
        raise Malformed(f"it is not valid Python: {error}") from None
    names = _assigned(tree)
    try:
        if isinstance(names.get("test"), dict) and names.get("OK_FORMAT", True):
            settings, cases = names["test"], _doctests(names["test"])
        else:
            settings, cases = names, _functions(tree, names)
        name = str(settings["name"])
    except (KeyError, TypeError, AttributeError) as error:
        raise Malformed(f"it is not one of Otter's test files ({error!r})") from None
    shared = share_points(settings.get("points"), cases) if cases else ()
    return Question(name, shared, bool(settings.get("all_or_nothing")), checked_as=file_stem)


def _assigned(tree: ast.Module) -> dict[str, Any]:
    """The file's settings. Any other variable is data for a test, and stays unknown here."""
    names: dict[str, Any] = {}
    for statement in tree.body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                try:
                    names[name] = _value(value, names)
                except Malformed as error:
                    if name in _FILE_SETTINGS:
                        raise Malformed(f"{name}: {error}") from None
    return names


def _value(node: ast.expr, names: dict[str, Any]) -> Any:
    """Nothing in a zip is run outside the sandbox: it may be a student's, lying in the course."""
    match node:
        case ast.Name(id=name) if name in names:
            return names[name]
        case ast.BinOp(op=ast.Div()):
            return number(_value(node.left, names), "it") / (
                number(_value(node.right, names), "it") or 1
            )
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        raise Malformed(f"write `{ast.unparse(node)[:60]}` as a plain value") from None


def _doctests(test: dict[str, Any]) -> list[StatedCase]:
    suite, *others = test["suites"]
    if others or suite.get("setup") or suite.get("teardown"):
        raise Malformed("Otter takes one suite, with no `setup` or `teardown`")
    cases = []
    for stated in suite["cases"]:
        try:
            parsed = doctest.DocTestParser().get_examples(textwrap.dedent(stated["code"]))
        except ValueError as error:
            raise Malformed(f"a doctest cannot be read: {error}") from None
        examples = tuple(
            Example(
                each.source.rstrip("\n"),
                each.want,
                each.exc_msg,
                sum(flag for flag, is_on in each.options.items() if is_on),
            )
            for each in parsed
            if not each.options.get(doctest.SKIP)
        )
        case = Case("\n".join(example.source for example in examples), examples)
        cases.append(stated_case(case, {"hidden": True} | stated))
    return cases


def _functions(tree: ast.Module, names: dict[str, Any]) -> list[StatedCase]:
    """Each case gets the whole file, without its decorators, since tests may share helpers."""
    found: dict[str, dict[str, Any]] = {}
    for function in (each for each in tree.body if isinstance(each, ast.FunctionDef)):
        for call in [each for each in function.decorator_list if isinstance(each, ast.Call)]:
            if ast.unparse(call.func).endswith("test_case"):
                function.decorator_list.remove(call)
                given = dict(zip(_CASE_SETTINGS, call.args, strict=False))
                given |= {str(keyword.arg): keyword.value for keyword in call.keywords}
                found[function.name] = {key: _value(node, names) for key, node in given.items()}
    imports_otter = [
        s for s in tree.body if ast.unparse(s).startswith(("from otter", "import otter"))
    ]
    source = ast.unparse(ast.Module([s for s in tree.body if s not in imports_otter], []))
    return [stated_case(Case(source, function=name), settings) for name, settings in found.items()]
