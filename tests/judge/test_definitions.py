"""Which definition counts, in notebooks with and without their headings and self-check cells."""

import json
import random
from contextlib import closing

import pytest
from small_course import DOUBLE, EXAMPLE, GAP, PROBLEMS, TRIPLE, write_small_course
from support import notebook

from grader.courses.isolation import authoring_launcher
from grader.courses.native.assignment import NativeAssignment
from grader.courses.native.course import NativeCourse
from grader.courses.native.lesson import lesson
from grader.notebook.write import notebook_bytes
from grader.results import Job

HELPED = "def double(x):\n    return times(x)"
CHECK = object()
RIGHT = {
    "w.1": ["t = 17", CHECK],
    "w.2": [DOUBLE, CHECK],
    "w.3": ["rows = [3, 1]", "rows.append(2)", CHECK],
    "w.4": ["rows = sorted(rows)", CHECK],
    "w.5": ["slope = 3", CHECK],
}


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    write_small_course(root)
    assignment = NativeAssignment(NativeCourse(root), "w")
    with closing(authoring_launcher(root)) as launcher:

        def grade(content, filename="a.ipynb", parts=tuple(PROBLEMS)):
            return assignment.grade(Job("s", filename, content, {}, parts), launcher).problems

        grade.handout = lesson(assignment.course, "w", "default", "stub.py", "", lambda *_: "")
        yield grade


def cells_of(work, *, headings=True, checks=True):
    for id_, cells in (RIGHT | work).items():
        if headings and id_ in PROBLEMS:
            yield "markdown", f"## {id_} A problem"
        for cell in cells:
            if cell is not CHECK:
                yield cell
            elif checks:
                yield f'grader.check("{id_}")'


def outcome(results):
    """Of each problem that is not plainly right. The written answer is left blank."""
    return {
        id_: "held" if result.held else "lost"
        for id_, result in results.items()
        if result.held or result.score != 1
    }


ALWAYS_RIGHT = {
    "plain": {},
    "formula_becomes_a_number": {"w.5": ['slope = "3*x"', CHECK, "slope = 3"]},
    "number_becomes_text": {"w.1": ["t = 3.0", CHECK, 't = "34/2"']},
    "corrected_with_sympy": {
        "w.2": [TRIPLE, CHECK, "import sympy as sp\ndouble = lambda x: x * sp.binomial(2, 1)"]
    },
    "helper_mended": {"w.2": ["times = abs", HELPED, CHECK, "def times(x):\n    return 2 * x"]},
    "helper_mended_at_the_end": {
        "w.2": ["times = abs", HELPED, CHECK],
        "end": ["times = lambda x: 2 * x"],
    },
    "helper_reused": {"w.2": ["times = lambda x: 2 * x", HELPED, CHECK], "end": ["times = abs"]},
    "loop_borrows_the_name": {"w.1": ["t = 17", "for t in range(3): pass", CHECK]},
    "loop_searches": {"w.1": ["t = 0\nfor t in range(99):\n    if t > 16: break", CHECK]},
    "called_and_deleted": {"end": ["double = double(2)", "def t(): return 1", "del slope"]},
    "built_upon_later": {"w.3": ["t = t + 1", *RIGHT["w.3"]], "end": ["t *= 2"]},
    "answered_at_the_end": {"w.1": ["t = ...", CHECK], "end": ["t = 17"]},
    "above_the_unfinished_stub": {"w.2": [DOUBLE, GAP, CHECK]},
    "changed_in_place_by_the_next": {"w.4": ["rows.sort()", CHECK]},
    "defined_anew_by_the_next": {"w.4": ["rows = [1, 2, 3]", CHECK]},
}


@pytest.mark.parametrize("checks", [True, False])
@pytest.mark.parametrize("headings", [True, False])
@pytest.mark.parametrize("name", ALWAYS_RIGHT)
def test_corrections_count_and_reuse_does_not(judge, name, headings, checks):
    content = notebook(*cells_of(ALWAYS_RIGHT[name], headings=headings, checks=checks))
    assert outcome(judge(content)) == {}


@pytest.mark.parametrize(
    ("work", "expected"),
    [
        ({"w.3": ["t = 5", *RIGHT["w.3"]], "w.5": [TRIPLE, "slope = 3", CHECK]}, {}),
        ({"w.1": ["t = 16", CHECK, "t = 17", CHECK, "t = 18", CHECK]}, {"w.1": "lost"}),
        ({"w.1": ["t = 17", "t = 18", CHECK]}, {"w.1": "lost"}),
        ({"w.1": ["t = 16", CHECK], "end": ["t = 17", 'grader.check("w.1")']}, {}),
        ({"w.1": ["t = 17", CHECK, "t = 18"]}, {"w.1": "held"}),
        ({"w.1": ["t = 16", CHECK], "end": ["t = 17"]}, {"w.1": "held"}),
        ({"w.1": ["t = 16", CHECK, "t = 18"], "end": ["t = 19"]}, {"w.1": "lost"}),
        ({"w.3": [*RIGHT["w.3"], "rows[0] = 3.5\nrows[0] = 3"]}, {}),
        ({"w.3": ["rows = [1, 2, 3]", CHECK], "w.4": ["rows = ...", CHECK]}, ["w.3", "w.4"]),
        ({"w.3": ["rows = ...", CHECK], "w.4": ["rows = [3, 1, 2]", CHECK]}, ["w.3", "w.4"]),
    ],
)
def test_guesses_are_never_several_chances(judge, work, expected):
    expected = expected if isinstance(expected, dict) else dict.fromkeys(expected, "lost")
    content = notebook(*cells_of(work))
    results = judge(content)
    assert outcome(results) == expected
    # Grading one problem again gives it the same result.
    assert judge(content, parts=("w.3",))["w.3"] == results["w.3"]


@pytest.mark.parametrize(
    ("work", "expected"),
    [
        ({}, {}),
        ({"w.4": ["rows.sort()"]}, {}),
        ({"w.1": ["t = 16", "t = 17"], "end": ["for t in range(3): pass"]}, {}),
        ({"w.1": ["t = 16", "t = 17", "t = 18"]}, {"w.1": "held"}),
        ({"end": ["t = 5"]}, {"w.1": "held"}),
    ],
)
def test_a_script_is_held_only_where_two_answers_differ(judge, work, expected):
    script = "\n\n".join(cells_of(work, headings=False, checks=False))
    assert outcome(judge(script.encode(), "a.py")) == expected


@pytest.mark.parametrize(
    "prose", ["# In[1]:\n\n# {}\n", "# %% [markdown]\n# {}\n\n# %%", '"""{}\n\nText.\n"""']
)
def test_an_exported_script_keeps_its_sections(judge, prose):
    cells = cells_of({"w.3": ["t = 5", *RIGHT["w.3"]]}, checks=False)
    script = "\n\n".join(cell if isinstance(cell, str) else prose.format(cell[1]) for cell in cells)
    assert outcome(judge(script.encode(), "a.py")) == {}


def test_a_given_cell_below_a_self_check_changes_no_answer(judge):
    cells = list(cells_of({}))
    cells.insert(cells.index('grader.check("w.3")') + 1, "rows.reverse()")
    payload = f'grader.setup("""\n{"A" * 300_000}\n""")'
    script = "\n\n".join([payload, *(c if isinstance(c, str) else f"# {c[1]}" for c in cells)])
    assert outcome(judge(notebook(*cells))) == outcome(judge(script.encode(), "a.py")) == {}


def test_an_earlier_problem_s_answer_does_not_stand_in_for_a_cell_that_failed(judge):
    work = {"w.3": ["rows = [1, 2, 3]", CHECK], "w.4": ["rows = sorted(rows", CHECK]}
    assert judge(notebook(*cells_of(work)))["w.4"].status == "error"


@pytest.mark.parametrize("seed", range(15))
def test_any_of_the_headings_and_self_checks_may_be_lost(judge, seed):
    rng = random.Random(seed)
    cells = cells_of(rng.choice(list(ALWAYS_RIGHT.values())))
    kept = [cell for cell in cells if "w." not in str(cell) or rng.random() < 0.5]
    assert outcome(judge(notebook(*kept))) == {}, kept


def test_with_no_self_check_a_rewrite_that_scores_less_is_held(judge):
    result = judge(notebook(*cells_of({"w.1": ["t = 17", "t = 5"]}, checks=False)))["w.1"]
    assert (result.status, result.score) == ("needs-review", 0)


def test_a_written_answer_survives_an_export_to_a_script(judge):
    script = b"# ## w.5 A problem\n\nslope = 3\n\n# <!-- answer: why -->\n# It is $x$.\n  \n"
    assert judge(script, "a.py")["w.5"].checks[1].written == "It is $x$."


def test_code_that_is_commented_out_is_no_answer(judge):
    assert judge(b"# # My first try\n# t = 17\n\nu = 1", "a.py")["w.1"].status == "unanswered"


def test_a_script_is_read_in_the_encoding_that_it_states(judge):
    script = "# -*- coding: cp1252 -*-\nrésultat = 17\nt = résultat".encode("cp1252")
    assert judge(script, "a.py")["w.1"].score == 1


def test_text_that_we_handed_out_is_never_the_answer(judge):
    cells = [(cell.kind, cell.source) for cell in judge.handout]
    for content in (
        notebook_bytes(judge.handout),
        notebook(*cells),
        notebook(*cells, ("markdown", f"Such as:\n{EXAMPLE}")),
    ):
        assert {result.status for result in judge(content).values()} == {"unanswered"}


TEX = r"$\frac{1}{2} \neq \xi$, as $\theta \underline{x}$"


@pytest.mark.parametrize(
    ("cells", "written"),
    [
        ([("markdown", f"<!-- answer: why -->\n{TEX}")], TEX),
        ([("markdown", "<!-- answer: why -->\nOne."), ("markdown", "Two.")], "One.\n\nTwo."),
        (["<!-- answer: why -->\nMade code."], "Made code."),
        ([("markdown", "My own cell.")], "My own cell."),
        ([f'why = """{TEX}"""'], TEX),
        ([f'why = r"{TEX}"'], TEX),
        ([f'why = ("{TEX}"\n  "\\beta")'], TEX + r"\beta"),
        ([r'why = "$\\frac12$\nto be"'], "$\\frac12$\nto be"),
    ],
)
def test_a_written_answer_arrives_as_it_was_typed(judge, cells, written):
    result = judge(notebook(*cells_of({"w.5": ["slope = 3", *cells, CHECK]})))["w.5"]
    assert (result.checks[1].written, result.score, result.held) == (written, 1, None)


def test_a_written_answer_is_found_by_its_id_when_its_marker_is_typed_over(judge):
    stored = json.loads(notebook_bytes(judge.handout))
    [cell] = [cell for cell in stored["cells"] if "answer: why" in "".join(cell["source"])]
    cell["source"] = TEX
    stored["cells"] = [each for each in stored["cells"] if not each["id"].endswith("prompt")]
    assert judge(json.dumps(stored).encode())["w.5"].checks[1].written == TEX
