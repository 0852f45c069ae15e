"""Generated formulas: identities hold, small changes show, and bad input is survived."""

import re
from contextlib import suppress

import msgspec
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.formulas import FormulaError, equivalent, fits, read, sample
from grader.values.expressions import OVERSIZED, from_plain, from_sympy, to_plain, to_sympy

quickly = settings(derandomize=True, database=None, deadline=None, max_examples=60)
x, y = sp.symbols("x y")

# Real for all real x and y, and free of poles.
formulas = st.recursive(
    st.sampled_from(["x", "y", "2", "1/3", "0.7", "pi", "sqrt(2)"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                *("({})+({})", "({})-({})", "({})*({})", "({})/(1+({})**2)", "Max({},{})"),
                *("sin({})", "atan({})", "Abs({})", "sqrt(1+({})**2)", "log(2+cos({}))"),
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=4,
)
identities = st.sampled_from(
    [
        ("(A+B)**2", "A**2+2*A*B+B**2"),
        ("A**3-B**3", "(A-B)*(A**2+A*B+B**2)"),
        ("sin(A+B)", "sin(A)*cos(B)+cos(A)*sin(B)"),
        ("cos(2*A)", "1-2*sin(A)**2"),
        ("1/(sqrt(A**2+1)+A)", "sqrt(A**2+1)-A"),
        ("Max(A,B)", "(A+B+Abs(A-B))/2"),
        ("tanh(A)", "2/(1+exp(-2*A))-1"),
        ("log(1+exp(A))", "A+log(1+exp(-A))"),
        ("exp(I*A)", "cos(A)+I*sin(A)"),
        ("floor(A+1)", "-ceiling(-A)+1"),
    ]
)


def filled(identity, a, b):
    return [
        re.sub(r"\b[AB]\b", lambda m: f"({a if m[0] == 'A' else b})", side) for side in identity
    ]


@quickly
@given(identities, formulas, formulas)
def test_identities_hold(identity, a, b):
    left, right = filled(identity, a, b)
    assert equivalent(left, right).equal is True
    assert fits(left, sample(right, None, seed=0)).equal is not False


@quickly
@given(
    identities,
    formulas,
    formulas,
    st.sampled_from(
        ["1e-20", "x/10**9", "Max(0,x-321)", "Heaviside(y+0.123,1)-Heaviside(y+0.123,0)"]
    ),
)
def test_small_changes_show(identity, a, b, change):
    left, right = filled(identity, a, b)
    assert equivalent(f"{left}+{change}", right).equal is False


@quickly
@given(formulas)
def test_sympy_agrees_on_derivatives_and_on_its_own_latex(text):
    real = {name: sp.Symbol(name.name, real=True) for name in (x, y)}
    formula = to_sympy(read(text)).subs(real)
    assert equivalent(sp.latex(formula), formula, rtol=1e-12).equal is True
    assert equivalent(f"diff({text}, x)", formula.diff(real[x]), rtol=1e-12).equal is not False


@quickly
@given(formulas)
def test_a_formula_survives_the_wire_and_printing(text):
    formula = read(text)
    assert from_plain(msgspec.msgpack.decode(msgspec.msgpack.encode(to_plain(formula)))) == formula
    assert equivalent(str(formula), formula).equal is True


PIECES = r"""
x y e i n 0 1 2 0.5 1e9 oo pi + - * / ^ ( ( ) ) [ ] { } | , ! = < _ % ± sin log sqrt Max( Sum(
diff( Integral( Piecewise( Matrix( floor( gamma( \frac \sqrt \sum_{k=1}^n \int dx d/dx
\begin{pmatrix} \end{pmatrix} & \\ ²
"""


@settings(quickly, max_examples=400)
@given(
    st.lists(st.sampled_from([*PIECES.split(), " "]), max_size=9).map("".join) | st.text(max_size=8)
)
def test_any_text_gets_a_verdict_or_a_refusal(text):
    with suppress(FormulaError):
        assert equivalent(text, "x + 123.456").equal is not True


HEADS = r"""
Add Mul Pow Tuple Matrix FiniteSet Interval Union Piecewise Sum Product Integral Subs Derivative
Max Lt Eq And Not log Abs floor gamma binomial Mod Transpose Determinant Indexed
"""
LEAVES = [
    ["Symbol", "x"],
    ["Symbol", "k"],
    ["Number", "0", "1"],
    ["Number", "-3", "2"],
    ["Float", 1e300],
]
trees = st.recursive(
    st.sampled_from([*LEAVES, ["oo", 0], ["I", 0], ["nan", 0]]).map(lambda leaf: [leaf]),
    lambda inner: st.builds(
        lambda head, args: [[head, len(args)], *(node for arg in args for node in arg)],
        st.sampled_from(HEADS.split()),
        st.lists(inner, max_size=4),
    ),
    max_leaves=8,
)


@settings(quickly, max_examples=300)
@given(trees)
def test_any_tree_from_the_wire_gets_a_verdict(data):
    formula = from_plain(data)
    assert equivalent(formula, "x + 123.456").equal is not True
    assert fits(formula, sample("x + 123.456", None, 0)).equal is not True


scalars = st.sampled_from(
    ["Symbol", "Number", "Float", "Add", "x", "1", "0", -1, 0, 1, 2, 0.5, None]
)


@settings(quickly, max_examples=200)
@given(st.lists(st.lists(scalars, max_size=3) | scalars, max_size=3) | scalars)
def test_the_decoder_raises_only_value_errors(data):
    with suppress(ValueError):
        assert len(to_plain(from_plain(data))) == len(data)


@pytest.mark.parametrize(
    "data",
    [
        [["sin", 1]] * 500 + [["Symbol", "x"]],
        [["Add", 30_000]] + [["Symbol", "x"]] * 30_000,
        [["Number", "f" * 10_000, "1"]],
        [["Number", "1", "0"]],
        [["Float", float("nan")]],
        [["Symbol", "x" * 1000]],
        [["Add", 2], ["Symbol", "x"]],
    ],
)
def test_the_decoder_refuses_what_is_too_big_or_malformed(data):
    with pytest.raises(ValueError, match="formula"):
        from_plain(data)


def test_a_sympy_formula_that_doubles_at_each_level_is_undecided():
    formula = x
    for _ in range(16):
        formula = sp.Tuple(formula, formula)
    assert from_sympy(formula) == OVERSIZED
    assert equivalent(formula, formula).equal is None


RUNAWAYS = [
    "9**9**9**9",
    "x^" * 4000 + "x",
    "(" * 4000 + "x" + ")" * 4000,
    "-" * 9000 + "2x",
    "sin " * 2000 + "x",
    "x" + "!" * 5000,
    "9" * 9000,
    "1e999999999",
    "x+" * 100_000 + "x",
    "|x|" * 3000,
    " ".join(["xyzsin" * 6 + "x"] * 260),
    "Integral(" * 50 + "x" + ",(k,0,1),(m,0,1))" * 50,
    "(10^100)!",
    "exp(exp(exp(exp(exp(9)))))",
    "floor(2^(10^10)) + sin(2^(10^10))",
    "binomial(10^300, 10^150)",
    "zeta(1/2 + 10^30 I)",
    "Sum(k, (k, 1, 10^18))",
    "Sum(a b c x, (a, 1, 9999), (b, 1, 9999), (c, 1, 9999))",
    "Integral(sin(a b c x), (a, 0, 9), (b, 0, 9), (c, 0, 9))",
    "diff(x^x^x^x, x, 20)",
    "Matrix([[x, 1], [1, x]])^999999",
    "x + 0*Max(" + ",".join(f"sin({k}x)" for k in range(900)) + ")",
]


@pytest.mark.parametrize("text", RUNAWAYS, ids=lambda text: text[:20])
def test_runaway_formulas_end(text):
    with suppress(FormulaError):
        assert equivalent(text, "x").equal is not True
