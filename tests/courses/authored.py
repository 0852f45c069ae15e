"""Builds courses and handed-in notebooks for the tests of authoring."""

import json

from support import write_files


def course_of(root, files, settings=""):
    write_files(
        root / "problems", {"course.toml": f'seed = "a seed for tests"\n{settings}'} | files
    )
    return root


def md(text):
    return ("markdown", text)


def cells_of(handout):
    return [(c["cell_type"], "".join(c["source"])) for c in json.loads(handout)["cells"]]


def filled_in(handout, *changes):
    """The handout with each (old, new) text replaced, in the first cell that holds it."""
    stored = json.loads(handout)
    for old, new in changes:
        cell = next(c for c in stored["cells"] if old in "".join(c["source"]))
        cell["source"] = "".join(cell["source"]).replace(old, new, 1)
    return json.dumps(stored).encode()


def as_script(content):
    code = (source for kind, source in cells_of(content) if kind == "code")
    return "\n\n".join(source for source in code if "grader" not in source)
