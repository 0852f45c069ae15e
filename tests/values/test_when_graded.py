"""Values in real student processes: the grade and the self-check give the same verdict."""

import pytest
from judge.judging import judging, problem, told

SALES = "import pandas as pd\nsales = pd.DataFrame({'city': [*'bab'], 'price': [1.5, 2.25, 4.0]})"
FRAMES = """import pandas as pd
@problem.cases("f", count=6)
def frames(rng, size):
    "Works."
    days = pd.to_datetime(rng.integers(0, 9999, size), unit="D")
    return [pd.DataFrame({"day": days, "n": pd.array([None, *range(size - 1)], "Int64")})]
"""
FLOAT32 = """@problem.cases("f", count=6)
def numbers(rng, size):
    "Works."
    return [rng.normal(size=5 * size).astype("float32")]
"""
PREDICTS = """import pandas as pd
@problem.check
def predicts(model):
    "Works."
    assert model.predict(pd.DataFrame({"b": [1, 2], "a": [3, 4]})) == [6, 8]
"""
MODEL = "class Model:\n    def predict(self, X): return list(X[{!r}] * 2)\nmodel = Model()"


def value(options, solution, kind="value", **files):
    return problem(f"problem.{kind}('x', {options})", f"x = {solution}", "x = ...", **files)


PROBLEMS = {
    "means": value(
        "",
        "sales.groupby('city').price.mean()",
        given=SALES,
        wrong__total="'''Not a mean.'''\nx = sales.groupby('city').price.sum()",
    ),
    "frames": problem(FRAMES, "def f(df): return df.day.max(), df.n[0]", "def f(df): pass"),
    "float32": problem(FLOAT32, "def f(z): return 1 / (1 + np.exp(-z))", "def f(z): pass"),
    "model": problem(PREDICTS, MODEL.format("a"), "model = ..."),
    "pair": value("", "(6.02e23, 0.5)"),
    "loose": value("rtol=0.05", "1000", kind="number"),
    "several": value("rtol=0.05", "[1000.0, 3.7]"),
    "prefix": value("text='exact'", "'M'"),
    "letters": value("", "{'A'}"),
    "letter": value("", "'B'"),
    "unknown": value("", "type('Grid', (), {'__array__': lambda self: np.ones(2)})()"),
}


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    yield from judging(tmp_path_factory, PROBLEMS)


@pytest.mark.parametrize(
    ("name", "answer", "is_right"),
    [
        ("means", "x = sales.groupby('city', sort=False).price.mean()", True),
        ("means", "x = pd.Series([2.25, 2.75], ['b', 'a'])", False),
        ("means", "x = [2.25, 2.75]", False),
        ("frames", "def f(df): return sorted(df['day'])[-1].date(), float('nan')", True),
        ("frames", "def f(df): return df.day.max(), 0", False),
        ("float32", "def f(z): return (1 + np.tanh(z / 2)) / 2", True),
        ("float32", "def f(z): return 1 / (1.001 + np.exp(-z))", False),
        ("model", MODEL.format("a"), True),
        ("model", MODEL.format("b"), False),
        ("pair", "x = [602e21, 1 / 2]", True),
        ("pair", "x = (6.02e23, -99999.0)", False),
        ("loose", "x = 950", True),
        ("loose", "x = 1051", False),
        ("several", "x = np.array([1010, 3.55])", True),
        ("prefix", "x = 'm'", False),
        ("letters", "x = {'a'}", True),
        ("letter", "x = '(B)'", True),
    ],
)
def test_the_grade_and_the_self_check_agree(judge, name, answer, is_right):
    for is_practice in (False, True):
        result = judge.result(name, answer, practice=is_practice)
        assert result.status == ("passed" if is_right else "failed"), told(result)


def test_a_mistake_in_a_table_gets_its_hint_and_the_expected_rows_stay_secret(judge):
    result = judge.result("means", "x = sales.groupby('city', sort=False)['price'].agg('sum')")
    assert "Hint: Not a mean." in told(result) and "5.5" in told(result)
    assert "2.75" not in told(result)


def test_a_type_outside_the_table_is_the_author_s_fault(judge):
    assert "<Grid> is not a type of value that can be compared" in judge.fault("unknown")
