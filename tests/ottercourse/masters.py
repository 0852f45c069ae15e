"""Writes Otter master notebooks, and submissions made from a student's notebook."""

import json

from nbcourse.courses import cell, dump, text
from support import write_files


def raw(source):
    return cell(source, "raw")


def case(source, output="True", **config):
    """A test cell, with the output that it was saved with."""
    if config:
        stated = "".join(f"{key}: {json.dumps(value)}\n" for key, value in config.items())
        source = f'""" # BEGIN TEST CONFIG\n{stated}""" # END TEST CONFIG\n{source}'
    shown = {"output_type": "execute_result", "data": {"text/plain": output}, "metadata": {}}
    return cell(source) | {"outputs": [shown | {"execution_count": 1}] if output else []}


def question(name, solution, *tests, **config):
    stated = "".join(f"\n{key}: {json.dumps(value)}" for key, value in config.items())
    solution = cell(solution) if isinstance(solution, str) else solution
    return [
        raw(f"# BEGIN QUESTION\nname: {name}{stated}"),
        text(f"Answer {name}."),
        *(raw("# BEGIN SOLUTION"), solution, raw("# END SOLUTION")),
        *([raw("# BEGIN TESTS"), *tests, raw("# END TESTS")] if tests else []),
        raw("# END QUESTION"),
    ]


def master(root, cells, config="", files=None, name="hw"):
    notebook = dump([raw(f"# ASSIGNMENT CONFIG\n{config}"), *cells])
    return write_files(root, {f"{name}.ipynb": notebook} | (files or {}))


def answered(released, after=(), **answers):
    """Puts each answer in the cell below its question's text."""
    notebook = json.loads(released)
    cells = notebook["cells"]
    for name, source in answers.items():
        place = next(n for n, c in enumerate(cells) if f"Answer {name}." in "".join(c["source"]))
        cells[place + 1]["source"] = source
    cells += after
    return json.dumps(notebook)
