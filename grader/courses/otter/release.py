"""Makes the students' files from a master: the notebook with its gaps, and the public tests."""

import json
import pprint
from typing import Any

from grader.courses.otter.master import Case, Master, Question
from grader.notebook.write import NewCell, notebook_bytes


def released_files(master: Master) -> dict[str, bytes]:
    """Otter's own `grader.check` works on them."""
    tests = {q.name: _public_tests(q) for q in master.questions if q.cases}
    are_doctests = not any(case.function for q in master.questions for case in q.cases)
    metadata: dict[str, Any] = {"assignment_name": master.assignment_name or None}
    files = dict(master.files)
    if master.tests_as_files:
        for name, test in tests.items():
            text = f"OK_FORMAT = True\n\ntest = {pprint.pformat(test)}\n" if are_doctests else test
            files[f"tests/{name}.py"] = str(text).encode()
    else:
        metadata |= {"OK_FORMAT": are_doctests, "tests": tests}
    return {f"{master.name}.ipynb": _notebook(master, metadata), **files}


def _notebook(master: Master, metadata: dict[str, Any]) -> bytes:
    given = [cell for cell in master.cells if cell.released is not None or cell.checks]
    cells = []
    for number, cell in enumerate(given, 1):
        own: dict[str, Any] = {"otter": {"tests": list(cell.checks)}} if cell.checks else {}
        if cell.ignored:
            own["tags"] = ["otter_ignore"]
        cells.append(NewCell(f"cell-{number}", cell.kind, cell.released or "", own))
    notebook = json.loads(notebook_bytes(cells, {"otter": metadata}))
    for stored, cell in zip(notebook["cells"], given, strict=True):
        if cell.attachments and cell.released:
            stored["attachments"] = cell.attachments
    return json.dumps(notebook, indent=1).encode()


def _public_tests(question: Question) -> dict[str, Any] | str:
    cases = [case for case in question.cases if not case.hidden]
    if question.cases[0].function:
        lines = ["from otter.test_files import test_case", "OK_FORMAT = False"]
        lines.append(f"name = {question.name!r}")
        lines += [f"@test_case(**{_settings(case)!r})\n{case.source}" for case in cases]
        return "\n\n".join(lines) + "\n"
    suite = {"cases": [{"code": _doctest(case), **_settings(case)} for case in cases]}
    return {"name": question.name, "points": None, "suites": [suite]}


def _settings(case: Case) -> dict[str, Any]:
    return {
        "points": case.points,
        "hidden": False,
        "success_message": case.success_message or None,
        "failure_message": case.failure_message or None,
    }


def _doctest(case: Case) -> str:
    lines = []
    for example in case.examples:
        lines.append(">>> " + example.source.replace("\n", "\n... "))
        lines += [line if line.strip() else "<BLANKLINE>" for line in example.expected.splitlines()]
    return "\n".join(lines) + "\n"
