"""A course of five tiny problems, two of which ask for the same name."""

from support import write_files

EXAMPLE = "```python\nt = 17\n```"
GAP = "def double(x):\n    y = ...\n    return y"
# The prompt, the given cell, the stub, the solution and the checks.
PROBLEMS = {
    "w.1": (f"Such as:\n{EXAMPLE}", "", "t = ...", "t = 17", 'problem.number("t")'),
    "w.2": (
        "Double it.",
        "",
        GAP,
        "def double(x):\n    return 2 * x",
        '@problem.cases("double")\ndef whole(rng, size):\n    "Doubles."\n'
        "    return [int(rng.integers(1, 10**6))]",
    ),
    "w.3": ("List them.", "", "rows = ...", "rows = [3, 1, 2]", 'problem.value("rows")'),
    "w.4": (
        "Sort them.",
        "rows = [2, 3, 1]\nrows.reverse()\ndoubles = 2",
        "rows = ...",
        "rows = [1, 2, 3]",
        'problem.value("rows")',
    ),
    "w.5": (
        "Slope, and why.",
        "",
        "slope = ...",
        'slope = "3"\nwhy = "Because."',
        'problem.formula("slope", {"x": "real"})\nproblem.written("why", {"Says why": 1})',
    ),
}
DOUBLE, TRIPLE = "def double(x):\n    return 2 * x", "def double(x):\n    return 3 * x"


def write_small_course(root, settings=""):
    files = {
        "course.toml": f'seed = "a seed for the tests"\n{settings}',
        "prelude.py": "import math",
    }
    for id_, (prompt, given, stub, solution, checks) in PROBLEMS.items():
        points = 2 if "written" in checks else 1
        files |= {
            f"{id_}/prompt.md": prompt,
            f"{id_}/given.py": given,
            f"{id_}/stub.py": stub,
            f"{id_}/solution.py": solution,
            f"{id_}/checks.py": f'problem = Problem("A problem", points={points})\n{checks}',
        }
    files["w.1/waivers.toml"] = '[secrets]\nt = "The example is there to be mistaken for it."'
    write_files(root / "problems", files)
    return root
