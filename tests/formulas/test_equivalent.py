"""Verdicts on pairs of formulas. The pairs are model-labelled."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import flint
import numpy as np
import pytest
import sympy as sp

from grader.formulas import FormulaError, equivalent, fits, sample

SYMBOLS = {
    "n": "positive integer",
    "m": "positive integer",
    "j": "integer",
    "p": "unit interval",
    "b": "positive",
    "c": "positive",
    "u": "complex",
    "t": (0, np.pi / 2),
}
x, y = sp.symbols("x y")


def pairs(table):
    return [tuple(line.strip().split("  ~  ")) for line in table.strip().splitlines()]


EQUAL = pairs("""
    (x+1)^2  ~  x^2+2x+1
    (x^3-y^3)/(x-y)  ~  x^2+xy+y^2
    1/(x-1)-1/(x+1)  ~  2/(x^2-1)
    (n^2-1)/(n-1)  ~  n+1
    0.1x+0.2x  ~  3x/10
    0.3333333333333333x  ~  x/3
    x^0.5  ~  sqrt(x)
    b^0.3333333333333333  ~  cbrt(b)
    1.4142135623730951x  ~  sqrt(2)x
    3.14159265358979  ~  pi
    1/sqrt(x)  ~  sqrt(x)/x
    log(1/x)  ~  -log(x)
    log(bc)  ~  log(b)+log(c)
    sqrt(x^2)  ~  |x|
    cbrt(x^3)  ~  x
    (-8)^(1/3)  ~  -2
    sqrt(5+2sqrt(6))  ~  sqrt(2)+sqrt(3)
    1/(sqrt(3)-1)  ~  (sqrt(3)+1)/2
    cbrt(2+sqrt(5))+cbrt(2-sqrt(5))  ~  1
    sqrt(x-1000)*2  ~  sqrt(4x-4000)
    sqrt(8)-2sqrt(2)  ~  0
    sin(2x)  ~  2sin(x)cos(x)
    tan(x/2)  ~  sin(x)/(1+cos(x))
    sec(x)^2-tan(x)^2  ~  1
    cot(pi x)  ~  cos(pi x)/sin(pi x)+sin(x)^2+cos(x)^2-1
    sin(pi x)/sin(pi x)  ~  1
    sin(pi/12)  ~  (sqrt(6)-sqrt(2))/4
    sqrt(1-sin(t)^2)  ~  cos(t)
    sqrt(1-sin(x)^2)  ~  |cos(x)|
    asin(x)+acos(x)  ~  pi/2+0sqrt(1-x^2)
    cos(asin(x))  ~  sqrt(1-x^2)
    atan(b)+atan(1/b)  ~  pi/2
    asinh(x)  ~  log(x+sqrt(x^2+1))
    cos(pi j)  ~  (-1)^j
    sin(pi n)  ~  0
    exp(I x)  ~  cos(x)+I sin(x)
    exp(I pi)  ~  -1
    I^I  ~  exp(-pi/2)
    sqrt(-4)sqrt(-9)  ~  -6
    sqrt(-4)  ~  2I
    log(-1)  ~  I pi
    (1+I)/(1-I)  ~  I
    u conjugate(u)  ~  |u|^2
    re(u)  ~  (u+conjugate(u))/2
    |u|exp(I arg(u))  ~  u
    |x+I y|  ~  sqrt(x^2+y^2)
    (-1+sqrt(3)I)^3  ~  8
    n!/(m!(n-m)!)  ~  binomial(n,m)
    gamma(b+1)  ~  b gamma(b)
    gamma(1/2)  ~  sqrt(pi)
    (2n)!!  ~  2^n n!
    (n+1)!/n!  ~  n+1
    binomial(x,2)  ~  x(x-1)/2
    erfc(x)  ~  1-erf(x)
    Sum(k^2,(k,1,n))  ~  n(n+1)(2n+1)/6
    Sum(i,(i,1,N))  ~  N(N+1)/2
    Sum(Sum(1,(i,1,k)),(k,1,n))  ~  n(n+1)/2
    Sum(k,(k,1,1000))  ~  500500
    Product(1+1/k,(k,1,n))  ~  n+1
    Sum(k p^k,(k,1,oo))  ~  p/(1-p)^2
    Sum(1/k^2,(k,1,oo))  ~  pi^2/6
    Sum((-1)^(k+1)/k,(k,1,oo))  ~  log(2)
    Sum(x^k/k!,(k,0,oo))  ~  exp(x)
    Derivative(x^x,x)  ~  x^x(1+log(x))
    Derivative(sin(xy),x,y)  ~  cos(xy)-xy sin(xy)
    Derivative(exp(2x),x,3)  ~  8exp(2x)
    Derivative(|x|,x)  ~  sign(x)
    Derivative(Max(0,x),x)  ~  Heaviside(x)
    Derivative(Integral(exp(-s^2),(s,0,x)),x)  ~  exp(-x^2)
    Subs(Derivative(s^3,s),s,2x)  ~  12x^2
    Integral(exp(-s^2/2),(s,-oo,x))  ~  sqrt(pi/2)(1+erf(x/sqrt(2)))
    Integral(s exp(-b s),(s,0,oo))  ~  1/b^2
    Integral(|s-1|,(s,0,3))  ~  5/2
    Integral(1/sqrt(s),(s,0,b))  ~  2sqrt(b)
    Integral(cos(s),(s,0,x))  ~  sin(x)
    Integral(sin(s),(s,-1,1))  ~  0
    Integral(r s,(r,0,1),(s,0,2))  ~  1
    Integral(2x,x)  ~  x^2+1
    floor(x)+floor(x+1/2)  ~  floor(2x)
    floor(log(n)/log(10))+1  ~  ceiling(log10(n+1))
    floor(sqrt(n^2+1))  ~  n
    Mod(j^2,2)  ~  Mod(j,2)
    gcd(n,m)lcm(n,m)  ~  nm
    KroneckerDelta(n,m)  ~  Piecewise((1,n=m),(0,True))
    Derivative(Max(|x|,x),x)  ~  sign(x)
    Derivative(x floor(x),x)  ~  floor(x)
    Max(x,y)+Min(x,y)  ~  x+y
    Heaviside(x^2-2)  ~  Heaviside(|x|-sqrt(2))
    Heaviside(x-1.4142135623730951)  ~  Heaviside(x-sqrt(2))
    sign(tanh(x))  ~  sign(x)
    floor(1/(1+exp(-x)))  ~  0
    Matrix([[1,x],[0,1]])^3  ~  [[1,3x],[0,1]]
    Matrix([[1,2],[3,4]])^-1  ~  [[-2,1],[1.5,-0.5]]
    det(Matrix([[x,1],[y,2]]))  ~  2x-y
    Matrix([x,y])/2  ~  (x/2,y/2)
    {1,2,x}  ~  {x,2,1,2}
    {(1,2),(3,4)}  ~  {(3,4),(1,2)}
    (1±sqrt(5))/2  ~  {(1-sqrt(5))/2,1/2+sqrt(5)/2}
    {sqrt(-1),-sqrt(-1)}  ~  {I,-I}
    x^2<4  ~  -2<x<2
    y=2x+1  ~  2y-4x=2
    Interval(0,oo)  ~  Interval(1-1,oo)
    -oo  ~  -2oo
""")

UNEQUAL = pairs("""
    (x+y)^2  ~  x^2+y^2
    2.718281828  ~  e
    0.333333333333x  ~  x/3
    1.41421356237  ~  sqrt(2)
    x+1e-300  ~  x
    cosh(x)+exp(-500)  ~  cosh(x)
    10^400+1  ~  10^400
    exp(pi sqrt(163))  ~  262537412640768744
    sqrt(x^2)  ~  x
    sqrt(x)^2  ~  x
    sqrt(x)sqrt(y)  ~  sqrt(xy)
    log(x^2)  ~  2log(x)
    log(|x|)  ~  log(x)
    sqrt(3-2sqrt(2))  ~  1-sqrt(2)
    sqrt((x-12345)^2)  ~  12345-x
    asin(sin(x))  ~  x
    acos(cos(b))  ~  b
    atan(x)+atan(y)  ~  atan((x+y)/(1-xy))
    atan2(y,x)  ~  atan(y/x)
    sqrt((1+cos(x))/2)  ~  cos(x/2)
    sin(pi x)  ~  0
    sqrt(-4)sqrt(-9)  ~  6
    sqrt(-4)  ~  -2I
    log(exp(u))  ~  u
    u^2  ~  |u|^2
    1/0  ~  1
    x/Max(x,0)*Max(x,0)  ~  x
    Piecewise((x,x>-50))  ~  x
    n Mod(n,2)/Mod(n,2)  ~  n
    Piecewise((0,x=7.25),(x,True))  ~  x
    Piecewise((1,x>=pi),(0,True))  ~  Piecewise((1,x>pi),(0,True))
    Piecewise((1,x^2>=2),(0,True))  ~  Piecewise((1,x^2>2),(0,True))
    Piecewise((0,|x-5|+|y-7|<0.01),(1,True))  ~  1
    Piecewise((0,(x>40)&(x<40.1)&(y>-3.3)&(y<-3.2)),(1,True))  ~  1
    Piecewise((x,x>5000),(log(1+exp(x)),True))  ~  log(1+exp(x))
    Max(1/(1+exp(-x)),1e-30)  ~  1/(1+exp(-x))
    Min(1/(1+exp(-x)),1-1e-15)  ~  1/(1+exp(-x))
    log(Max(p,1e-300))  ~  log(p)
    Min(p,0.999999999999999)  ~  p
    Piecewise((1,x>100),(erf(x),True))  ~  erf(x)
    Piecewise((x,x>10),(log(1+exp(100x))/100,True))  ~  log(1+exp(100x))/100
    cosh(x)+exp(-10^12(x-3.7)^4)  ~  cosh(x)
    Min(x,1e15)  ~  x
    Min(exp(x),1e300)  ~  exp(x)
    Min(n m,10^9)  ~  n m
    Mod(n,100000)  ~  n
    floor(n/3)+floor(m/3)  ~  floor((n+m)/3)
    gcd(n,97)  ~  1
    cosh(x)+exp(-10^12(x-3.7)^2)  ~  cosh(x)
    Sum(k,(k,1,n))  ~  n(n-1)/2
    Sum(p^k,(k,1,oo))  ~  1/(1-p)
    Sum(x^k,(k,0,oo))  ~  1/(1-x)
    Sum(1/k^2,(k,1,oo))  ~  1.644934
    Derivative(x^3,x)  ~  3x^3
    Integral(s,(s,0,x))  ~  x^2
    Integral(x,x)  ~  x^2
    [[1,2],[3,4]]  ~  [[1,3],[2,4]]
    Matrix([[x,y]])  ~  Matrix([x,y])
    (1,2)  ~  (2,1)
    (x,x)  ~  x
    {1,2}  ~  {1,2,3}
    {1,2}  ~  (1,2)
    x>2  ~  x>=2
    y=2x  ~  y=3x
    oo  ~  -oo
    oo  ~  1
    x^(10^100)  ~  x
""")


@pytest.mark.parametrize(("one", "other"), EQUAL)
def test_equal_formulas(one, other):
    for answer, reference in ((one, other), (other, one)):
        verdict = equivalent(answer, reference, SYMBOLS)
        assert (verdict.equal, verdict.witness) == (True, None), verdict


@pytest.mark.parametrize(("one", "other"), EQUAL)
def test_a_right_answer_never_fails_the_self_check(one, other):
    for answer, reference in ((one, other), (other, one)):
        verdict = fits(answer, sample(reference, SYMBOLS, seed=7))
        assert verdict.equal is not False, verdict


@pytest.mark.parametrize(("answer", "reference"), UNEQUAL)
def test_unequal_formulas(answer, reference):
    verdict = equivalent(answer, reference, SYMBOLS)
    assert verdict.equal is False, verdict
    assert verdict.witness is not None
    assert verdict.answer_value != verdict.reference_value


@pytest.mark.parametrize(
    ("answer", "reference"),
    pairs("""
        mystery(x)  ~  x
        Limit(sin(x)/x,x,0)  ~  1
        Sum(1/k,(k,1,oo))  ~  5
        Piecewise((9^9^9^9,x>100),(x,True))  ~  x
        x^3=2  ~  x^3=3
        1  ~  1/0
        x Integral(x,x)  ~  x^3/2+x
    """),
)
def test_what_cannot_be_checked_is_undecided(answer, reference):
    assert equivalent(answer, reference).equal is None


@pytest.mark.parametrize(
    ("answer", "reference"),
    [
        (1 / 3, sp.Rational(1, 3)),
        (0.1 + 0.2, "0.3"),
        (np.sqrt(2) * x, sp.sqrt(2) * x),
        (np.log(99), sp.log(99)),
        (np.float32(0.25), Fraction(1, 4)),
        (np.float32(0.1), "0.1"),
        (np.int64(3), 3.0),
        (np.exp(1j * np.pi / 2), sp.I),
        (sp.pi.evalf(40), "pi"),
        (np.array([[0.5, 1], [2, 3]]), sp.Matrix([[sp.S.Half, 1], [2, 3]])),
        ([2 * x, "y"], sp.Matrix([x + x, y])),
        (sp.solve(x**2 - 2), {2**0.5, -(2**0.5)}),
        (sp.solveset(x**2 + 1), {1j, -1j}),
        (sp.Symbol("x", positive=True) + 1, x + 1),
        (sp.IndexedBase("s")[sp.Symbol("i")], "s_i"),
        (sp.Symbol(r"\sigma_{1}") * sp.Symbol("lr"), sp.Symbol("sigma_1") * sp.Symbol("lr")),
        (sp.Symbol("lr") * x, "lr*x"),
        (sp.Poly(x**2 - 1), "(x-1)(x+1)"),
        (sp.Derivative(sp.Matrix([x**2, x * y]), x), "[2x, y]"),
        (sp.real_root(x, 3) ** 3, x),
        (sp.Function("f")(x) + 1, "1 + f(x)"),
        (sp.Interval.open(0, 1) | sp.Interval(2, 3), sp.Interval(2.0, 3) | sp.Interval.open(0, 1)),
    ],
)
def test_any_kind_of_value_can_stand_for_a_formula(answer, reference):
    assert equivalent(answer, reference).equal is True


def test_a_witness_is_simple_and_the_reason_keeps_the_reference_secret():
    verdict = equivalent("x", "Abs(x) * 1 + 0", {"x": "real"})
    assert verdict.witness == {"x": -1}
    assert (verdict.answer_value, verdict.reference_value) == ("-1", "1")
    assert verdict.reason == "At x = -1, your formula gives -1, which is not the right value."


def test_an_equation_is_not_a_formula():
    verdict = equivalent("y = 2x", "2x")
    assert verdict.equal is False
    assert "no = sign" in verdict.reason


def test_the_wrong_entry_of_a_matrix_is_named():
    assert "row 2, column 1" in equivalent("[[1,x],[x,1]]", "[[1,x],[-x,1]]").reason


@pytest.mark.parametrize(
    ("domain", "equal"),
    [
        *(
            (words, True)
            for words in ("positive", "nonnegative", "unit interval", "[0, 2)", (3, 4))
        ),
        *(
            (words, True)
            for words in ("positive integer", "non-negative integer", "integer [1, 2]")
        ),
        *((words, False) for words in ("real", "integer", "negative", "nonzero", "complex")),
        ((-1e-9, 1), False),
    ],
)
def test_the_domain_decides(domain, equal):
    assert equivalent("abs(x)", "x", {"x": domain}).equal is equal


@pytest.mark.parametrize("domain", ["posative", (2, 1), "integer (0, 1)", None, (1, 2, 3)])
def test_a_bad_domain_is_refused(domain):
    with pytest.raises(FormulaError, match="domain of x"):
        equivalent("x", "x", {"x": domain})


@pytest.mark.parametrize(
    ("answer", "reference", "rtol", "equal"),
    [
        ("3.14", "pi", 1e-3, True),
        ("3.14", "pi", 3e-4, False),
        ("1.414x", "sqrt(2)x", 1e-3, True),
        ("exp(0.693147x)", "2^x", 1e-5, True),
        ("x - 0.693147", "x - log(2)", 1e-5, True),
        ("1.01x", "x", 1e-3, False),
    ],
)
def test_a_tolerance_forgives_rounding(answer, reference, rtol, equal):
    assert equivalent(answer, reference, rtol=rtol).equal is equal
    assert fits(answer, sample(reference, None, 1), rtol=rtol).equal is equal


def test_decimals_that_cancel_cannot_widen_the_tolerance():
    assert equivalent("1e9 (0.5 - 0.5)", "x", rtol=1e-3).equal is False


def test_threads_get_the_same_verdicts_and_leave_the_precision_alone():
    before = flint.ctx.prec
    chosen = EQUAL[:20] + UNEQUAL[:40]
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(lambda pair: equivalent(*pair, SYMBOLS), chosen))
    assert together == [equivalent(*pair, SYMBOLS) for pair in chosen]
    assert flint.ctx.prec == before


@pytest.mark.parametrize(
    ("answer", "reference", "domain", "equal"),
    [
        ("P*V = n*R*T", "P = n*R*T/V", "positive", True),
        ("T = P*V/(n*R)", "P = n*R*T/V", "positive", True),
        ("P*V = n*R/T", "P = n*R*T/V", "positive", False),
        ("P*V = 1.001*n*R*T", "P = n*R*T/V", "positive", False),
        ("1/P = 1/V + 1/T", "P = V*T/(V + T)", "positive", True),
        ("V^2 = 2*P*T", "V = sqrt(2*P*T)", "positive", True),
        ("log(P) = T", "P = e^T", "positive", True),
        ("P*V = 1", "P = 1/V", "nonzero", True),
        ("V^2 = P^2", "V = P", "real", False),
        ("(V^2 - 3)^2 = 0", "(V^2 - 2)^2 = 0", "real", None),
    ],
)
def test_a_rearranged_equation_is_the_same_equation(answer, reference, domain, equal):
    assert equivalent(answer, reference, dict.fromkeys("PVnRT", domain)).equal is equal


@pytest.mark.parametrize(
    ("answer", "reference", "equal"),
    [
        ("f(z) - f(z)^2", "f(z)*(1 - f(z))", True),
        ("f(z) + f(z)^2", "f(z)*(1 - f(z))", False),
        ("g(z + 1)*f(z) + f(z)", "f(z)*(1 + g(1 + z))", True),
        ("2*f(z)*diff(f(z), z)", "diff(f(z)^2, z)", True),
        # Each of these is right if f is the sigmoid.
        ("f(z)*f(-z)", "f(z)*(1 - f(z))", None),
        ("e^-z/(1 + e^-z)^2", "f(z)*(1 - f(z))", None),
        ("f(z)", "1/(1 + e^-z)", None),
    ],
)
def test_a_function_that_is_only_named_may_be_any_function(answer, reference, equal):
    assert equivalent(answer, reference).equal is equal
    assert fits(answer, sample(reference, None, 0)).equal is equal


@pytest.mark.parametrize("name", ["pi", "π"])
def test_pi_cannot_be_declared_as_a_symbol(name):
    with pytest.raises(FormulaError, match="leave it out of the symbols"):
        equivalent("pi r^2", "pi r^2", {"r": "positive", name: "positive"})
