"""Reading notebooks, the names that source binds and uses, and the rule for a blank."""

import ast
import json

import pytest

from grader.limits import Limits
from grader.notebook.blank import is_blank_statement, is_blank_value
from grader.notebook.read import read_cells, read_notebook
from grader.notebook.source import names_in, parse_cell


@pytest.mark.parametrize("odd", ["1", "NaN", '"\\ud83d"'])
def test_metadata_and_outputs_are_read_only_for_those_who_ask(odd):
    cell = {
        "cell_type": "markdown",
        "id": "a",
        "source": ["x\r\n", "y"],
        "metadata": {"tags": ["t"]},
        "attachments": {"a.png": {}},
        "outputs": [{"odd": "ODD"}],
    }
    text = json.dumps({"cells": [cell], "metadata": {"k": 1}}).replace('"ODD"', odd)
    file = "a.ipynb", text.encode(), Limits()
    [quick] = read_cells(*file)
    assert (quick.id, quick.source, quick.metadata) == ("a", "x\ny", {})
    notebook = read_notebook(*file)
    [whole] = notebook.cells
    assert (whole.metadata, whole.attachments) == (cell["metadata"], cell["attachments"])
    assert (notebook.metadata, whole.outputs) == ({"k": 1}, ())
    assert list(read_notebook(*file, outputs=True).cells[0].outputs[0]) == ["odd"]


@pytest.mark.parametrize(
    ("source", "bound", "used", "changed"),
    [
        ("a, *b = c", "a b", "c", ""),
        ("for t in ts: n += t", "t n", "ts t n", "n"),
        ("y = [t * k for t in t]", "y", "t k", ""),
        ("def f(x, k=d):\n    y = g(x)\n    y.sort()", "f", "d g", ""),
        ("def f():\n    global n\n    n = n + 1", "f", "n", ""),
        ("class A(B):\n    def f(self): return f", "A", "B f", ""),
        ("import a.b, c as d", "a d", "", ""),
        ("df.loc[0, 'a'] = v", "", "df v", "df"),
        ("%time 1\nrows.sort()\nfiles = !ls", "files", "rows get_ipython", "rows"),
    ],
)
def test_names(source, bound, used, changed):
    names = names_in(parse_cell(source))
    expected = [set(each.split()) for each in (bound, used, changed)]
    assert [names.bound, names.used, names.changed] == expected


@pytest.mark.parametrize(
    ("source", "blank"),
    [
        ("a = ...", True),
        ("a = None", True),
        ("a = 0", False),
        ("def a(x): ...", True),
        ("def a(x):\n    'Doc.'\n    pass", True),
        ("def a(x):\n    ...\n    return ...", True),
        ("def a(x):\n    'Doc.'\n    raise NotImplementedError('Write this')", True),
        ("def a(x): raise ValueError", False),
        ("def a(x): print(x)", False),
        ("def a(x): return x", False),
        ("def a(x): return 0", False),
        ("def a(x): x[0] = 1", False),
        ("def a(x):\n    if x: return 1\n    raise NotImplementedError", False),
        ("class a:\n    def __init__(s): s.n = 0\n    def f(s): raise NotImplementedError", True),
        ("class a:\n    def f(s): return 1\n    def g(s): ...", False),
        ("class a(Exception): pass", False),
    ],
)
def test_a_blank_is_the_same_as_source_and_as_a_value(source, blank):
    namespace = {}
    exec(source, namespace)
    assert is_blank_statement(ast.parse(source).body[0]) == blank
    assert is_blank_value(namespace["a"]) == blank
