"""What a call does besides returning a value."""

from contextlib import closing

import pytest
from judge.judging import Judge, judging, problem, told
from support import PRELUDE, REPOSITORY, write_files

from grader.details import Picture, Plot
from grader.judge.rules import rules_of

NUMBER, NUMBERS = "int(rng.integers(2, 99))", "rng.permutation(50)[: size + 3].tolist()"


def f(parameters, *lines):
    return f"def f({parameters}):\n" + "".join(f"    {line}\n" for line in lines)


def cases(solution, arguments, options="", above="", **files):
    generator = f"def some(rng, size):\n    'Works.'\n    return [{arguments}]"
    checks = f"{above}\n@problem.cases('f', count=8, {options})\n{generator}"
    return problem(checks, solution, solution.partition(":")[0] + ":\n    pass", **files)


def asserts(solution, *lines):
    checks = "@problem.check\ndef holds(f):\n    'It holds.'\n    " + "\n    ".join(lines)
    return problem(checks, solution, solution.partition(":")[0] + ":\n    pass")


PAIR = """class f:
    def __init__(self, x): self.x = x
    def __eq__(self, other): return {}
    def __add__(self, other): return f(self.x + other.x)
    def __len__(self): return 1
    def __str__(self): return f"{}"
"""
SAME, TEXT = "isinstance(other, f) and self.x == other.x", "<{self.x}>"
DRAW = "import matplotlib.pyplot as plt"
SIGMOID = "return 1 / (1 + np.exp(-z))"
PROBLEMS = {
    "prints": cases(f("n", "print('Count:', n)", "print(n / 7)"), NUMBER),
    "chatty": cases(f("n", "print('working')", "return n"), NUMBER),
    "in_place": cases(f("xs", "xs.sort()"), NUMBERS),
    "keeps": cases(f("xs", "return min(xs)"), NUMBERS, "keeps_arguments=True"),
    "through": cases(f("xs", "return min(xs)"), NUMBERS, "through=lambda f, xs: (f(xs), xs)"),
    "raises": cases(
        f("n", "if n % 2: raise ValueError", "return n"),
        f"{NUMBER} * 2 + size",
        "raises=ValueError",
    ),
    "asks": cases(f("", "print(int(input('a? ')) * int(input('b? ')))"), f"Typed({NUMBER}, 3)"),
    "writes": cases(
        f("source, target", "open(target, 'w').write(open(source).read().upper())"),
        f"File('in.txt', 'a' * {NUMBER}), 'out.txt'",
    ),
    "endless": cases(f("n", "while True: yield (n := n + 1)"), NUMBER, "take=4"),
    "draws": cases(f("xs", DRAW, "plt.plot(xs)", "plt.title('Sales')", "plt.show()"), NUMBERS),
    "returns_axes": cases(f("xs", DRAW, "plt.figure()", "return plt.plot(xs)[0].axes"), NUMBERS),
    "snippet_draws": problem("problem.snippet('f([3, 1, 4])')", f("xs", DRAW, "plt.plot(xs)")),
    "snippet_axes": problem(
        "problem.snippet('f([3, 1, 4])')", f("xs", DRAW, "return plt.plot(xs)[0].axes")
    ),
    "object": cases(
        PAIR.format(SAME, TEXT),
        NUMBER,
        "through=use",
        "def use(f, n):\n    a = f(n) + f(1)\n"
        "    return [a == f(n + 1), a != f(n), str(a), len(a), isinstance(a, f)]",
    ),
    "unchanged": asserts(f("xs", "return sorted(xs)"), "xs = [2, 1]", "assert f(xs) == sorted(xs)"),
    "sorts": asserts(f("xs", "xs.sort()"), "xs = [2, 1]", "f(xs)", "assert xs == [1, 2]"),
    "lists": asserts(f("xs", "return [*xs, 3]"), "assert f([1]) + [4] == [1, 3, 4]"),
    "catches": asserts(
        f("", "raise KeyError"),
        "try: f()",
        "except LookupError: return",
        "assert False, 'No error.'",
    ),
    "tail": cases(
        f("z", SIGMOID), "float(rng.choice([-51, 1, 2, 3]) - size)", "plot=(-8, 8), atol=0"
    ),
    "marked": problem("problem.figure('f([1, 2])', {'Clear': 2})", f("xs", DRAW, "plt.plot(xs)")),
    "nothing": cases(f("n", "n + 1"), NUMBER),
    "never_raises": cases(f("n", "return n"), NUMBER, "raises=ValueError"),
}
RIGHT = [
    ("prints", f("n", "print(f'Count: {n}  ')", "print(n * (1 / 7), end='\\n\\n')")),
    ("chatty", f("n", "return n")),
    ("in_place", f("xs", "xs[:] = sorted(xs)")),
    ("keeps", f("xs", "print(xs)", "return sorted(xs)[0]")),
    ("through", f("xs", "return sorted(xs)[0]")),
    ("raises", "class Odd(ValueError): pass\n" + f("n", "if n % 2: raise Odd", "return n")),
    ("asks", f("", "a, b = input(), input('Next: ')", "print(int(a) * int(b))")),
    (
        "writes",
        f("a, b", "from pathlib import Path", "Path(b).write_text(Path(a).read_text().upper())"),
    ),
    ("endless", f("n", "import itertools", "return itertools.count(n + 1)")),
    (
        "draws",
        f(
            "xs",
            DRAW,
            "ax = plt.subplots()[1]",
            "ax.plot(xs)",
            "ax.set_title('Sales')",
            "return ax",
        ),
    ),
    ("object", PAIR.format("type(other) is f and other.x == self.x", TEXT)),
    ("unchanged", f("xs", "xs.sort()", "return xs")),
    ("sorts", f("xs", "xs.reverse()")),
    ("lists", f("xs", "return np.append(xs, 3)")),
    ("catches", "class Missing(KeyError): pass\n" + f("", "raise Missing")),
]
WRONG = [
    ("prints", f("n", "print('count:', n)", "print(n / 7)"), "count:"),
    ("prints", f("n", "return f'Count: {n}'"), "printed nothing"),
    ("in_place", f("xs", "return sorted(xs)"), "left xs as"),
    ("keeps", f("xs", "xs.sort()", "return xs[0]"), "must not change"),
    ("through", f("xs", "xs.sort()", "return xs[0]"), "expected"),
    ("raises", f("n", "return n"), "ValueError to be raised"),
    ("raises", f("n", "if n % 2: raise KeyError", "return n"), "should raise"),
    ("raises", f("n", "raise ValueError"), "raised ValueError"),
    ("asks", f("", "print(int(input()) + int(input()))"), "typed:"),
    ("writes", f("a, b", "open(b, 'w').write(open(a).read())"), "The file out.txt"),
    ("writes", f("a, b", "print(a)"), "did not write"),
    ("endless", f("n", "while True: yield n"), "expected"),
    ("draws", f("xs", DRAW, "plt.plot(xs)"), "no title"),
    ("draws", f("xs", "print(xs)"), "no figure"),
    ("object", PAIR.format(SAME, "{self.x}"), "expected"),
    ("object", PAIR.format("True", TEXT), "equal everything"),
    ("unchanged", f("xs", "xs.clear()", "return []"), "Not yet true"),
    ("lists", f("xs", "return xs"), "assert f([1]) + [4]"),
    ("sorts", f("xs", "return sorted(xs)"), "Not yet true"),
]


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    yield from judging(tmp_path_factory, PROBLEMS)


@pytest.mark.parametrize("is_practice", [False, True])
@pytest.mark.parametrize(("name", "answer"), RIGHT)
def test_a_right_answer_passes(judge, name, answer, is_practice):
    result = judge.result(name, answer, practice=is_practice)
    assert result.status == "passed", told(result)


@pytest.mark.parametrize(("name", "answer", "said"), WRONG)
def test_a_wrong_answer_is_told_what_it_did(judge, name, answer, said):
    result = judge.result(name, answer)
    assert result.score == 0 and said in told(result), told(result)


@pytest.mark.parametrize(
    ("name", "said"), [("nothing", "nothing to compare"), ("never_raises", "none")]
)
def test_a_check_that_would_see_nothing_is_the_author_s_fault(judge, name, said):
    assert said in judge.fault(name)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("prints", "prints"),
        ("in_place", "in place"),
        ("keeps", "not change"),
        ("raises", "ValueError"),
    ],
)
def test_each_rule_is_stated(judge, name, said):
    suite = judge.assignment(name).suite(name, "default", False, judge.launcher)
    assert said in " ".join(rules_of(suite.checks))


def test_a_plot_is_shown_only_where_it_shows_the_fault(judge):
    def plots(*lines):
        (check,) = judge.result("tail", f("z", *lines)).checks
        assert check.status == "failed"
        return [each for each in check.details if isinstance(each, Plot)]

    assert plots("return 1 / (1 + np.exp(z))") and not plots("if z < -50: return 0.0", SIGMOID)


@pytest.mark.parametrize("name", ["draws", "returns_axes", "snippet_draws", "snippet_axes"])
def test_a_figure_that_cannot_be_read_is_held(judge, name):
    def result(*lines):
        shading = "plt.fill_between(range(len(xs)), xs)"
        return judge.result(
            name, f("xs", DRAW, "plt.figure()", shading, *lines, "return plt.gca()")
        )

    assert result().held
    wrong_line = result("plt.plot(xs[::-1])")
    assert wrong_line.status == "failed" and not wrong_line.held


def test_a_figure_goes_to_the_marker(judge):
    (check,) = judge.result("marked", f("xs", DRAW, "plt.bar(xs, xs)", "plt.show()")).checks
    assert (check.status, check.rubric) == ("needs-review", (("Clear", 2),))
    assert [each.png[1:4] for each in check.details if isinstance(each, Picture)] == [b"PNG"]
    assert judge.result("marked", f("xs", "return xs")).status == "failed"


@pytest.mark.parametrize(
    ("name", "line", "overwriting"),
    [
        ("I.3.X04", "return np.maximum(z, 0.0)", "z[z < 0] = 0\n    return z"),
        ("I.4.X13", "centred = Z - ", "centred = Z\n    Z -= "),
        ("I.4.X17", "return np.where(self.on, G, 0)", "G *= self.on\n        return G"),
    ],
)
def test_in_our_course_an_answer_may_not_overwrite_its_input(tmp_path, name, line, overwriting):
    files = {path.name: path.read_text() for path in (REPOSITORY / "problems" / name).glob("*.*")}
    with closing(Judge(tmp_path, {name: files})) as judge:
        write_files(tmp_path, {"problems/prelude.py": PRELUDE})
        result = judge.result(name, PRELUDE, files["solution.py"].replace(line, overwriting))
    assert result.status == "partial" and "must not change" in told(result), told(result)
