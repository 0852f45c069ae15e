import itertools
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.reports.similarity import similar_pairs

STUB = "def answer(X, W, b):\n    X, W, b = np.asarray(X), np.asarray(W), np.asarray(b)\n"
# A student picks one way of writing each step. The earlier ways are the more popular.
STEPS = [
    ["z = X @ W + b", "z = np.dot(X, W) + b", "z = X.dot(W) + b", "z = b + np.matmul(X, W)"],
    [
        "h = np.maximum(z, 0)",
        "h = np.maximum(0, z)",
        "h = np.where(z > 0, z, 0)",
        "h = z * (z > 0)",
        "h = z.copy()\n    h[h < 0] = 0",
        "h = np.clip(z, 0, None)",
    ],
    [
        "e = np.exp(h - h.max(axis=1, keepdims=True))",
        "e = np.exp(h - np.max(h, axis=1, keepdims=True))",
        "m = h.max(axis=-1)[:, None]\n    e = np.exp(h - m)",
        "e = np.exp(h)",
    ],
    [
        "return e / e.sum(axis=1, keepdims=True)",
        "return e / np.sum(e, axis=1, keepdims=True)",
        "s = e.sum(1)\n    return e / s[:, np.newaxis]",
        "s = np.sum(e, axis=-1).reshape(-1, 1)\n    m = e / s\n    return m",
    ],
]
UNUSUAL = (
    STUB
    + """\
    z = np.zeros((len(X), W.shape[1]))
    for e, h in enumerate(X):
        for m in range(W.shape[1]):
            s = sum(h[k] * W[k, m] for k in range(len(h))) + b[m]
            z[e, m] = math.exp(s) if s >= 0 else 1.0
    return (z.T / z.T.sum(0)).T
"""
)


def independent(size, problems=5):
    rng = random.Random(size)

    def answer():
        steps = [rng.choices(ways, [2**-n for n in range(len(ways))])[0] for ways in STEPS]
        return STUB + "".join(f"    {step}\n" for step in steps)

    return {f"s{n:04}": {f"p{p}": answer() for p in range(problems)} for n in range(size)}


def disguised(source):
    names = {"z": "sum_", "h": "max", "e": "größe", "m": "col", "s": "total", "np": "numpy"}
    source = re.sub(r"\w+", lambda word: names.get(word[0], word[0]), source)
    source = source.replace(", ", ",\n        ").replace(" = ", "=").replace("1.0", "(1)")
    return '%%time\n"""My own work."""\n' + source.replace(":\n", ":  # it's mine\n\n")


@pytest.mark.parametrize("size", [3, 8, 30, 300])
def test_independent_answers_are_not_reported(size):
    assert similar_pairs(independent(size), [STUB]) == []


@pytest.mark.parametrize("size", [3, 30, 300])
def test_one_disguised_answer_among_many_is_found(size):
    code = independent(size, problems=20)
    code["s0000"]["p3"], code["s0002"]["p3"] = UNUSUAL, disguised(UNUSUAL)
    pair = similar_pairs(code, [STUB])[0]
    assert (pair.first, pair.second) == ("s0000", "s0002")
    assert next(overlap for overlap in pair.overlaps if overlap.problem == "p3").share == 1


@pytest.mark.parametrize("size", [30, 300])
def test_a_copy_of_many_ordinary_answers_is_found(size):
    code = independent(size, problems=20)
    code["s0001"] |= {p: disguised(source) for p, source in list(code["s0005"].items())[3:]}
    pairs = similar_pairs(code, [STUB])
    assert [(pair.first, pair.second) for pair in pairs] == [("s0001", "s0005")]


def test_the_lines_point_at_the_copy_on_each_side():
    code = {"a": {"p": UNUSUAL}, "b": {"p": "# one\n# two\n" + UNUSUAL + "oops = = ('\n"}, "c": {}}
    (overlap,) = similar_pairs(code, [STUB])[0].overlaps
    assert overlap.first_lines == (2, 3, 4, 5, 6, 7, 8)
    assert overlap.second_lines == (4, 5, 6, 7, 8, 9, 10)


def test_a_ring_is_reported_but_not_what_much_of_the_class_wrote():
    code = independent(100)
    students = list(code)
    for student in students[:4]:
        code[student]["p0"] = UNUSUAL
    for student in students[50:80]:
        code[student]["p1"] = STUB + "    " + "\n    ".join(itertools.chain(*STEPS))
    pairs = [(pair.first, pair.second) for pair in similar_pairs(code, [STUB])]
    assert sorted(pairs) == list(itertools.combinations(students[:4], 2))


def test_the_given_code_is_not_copying():
    assert similar_pairs({"a": {"p": UNUSUAL}, "b": {"p": UNUSUAL}}, [UNUSUAL]) == []


@settings(derandomize=True, deadline=None)
@given(st.text("'\"\\#%!\n\t .(=e1é٣"))
def test_no_text_after_a_copy_hides_it(noise):
    code = {"a": {"p": UNUSUAL}, "b": {"p": UNUSUAL + noise}}
    assert [(pair.first, pair.second) for pair in similar_pairs(code, [])] == [("a", "b")]


def test_ordinary_answers_written_in_one_cell_are_not_reported():
    code = {
        student: {"p0": answers["p0"], "p1": UNUSUAL}
        for student, answers in independent(60).items()
    }
    for student in ("s0000", "s0001"):
        code[student] = {"p0": code[student]["p0"] + UNUSUAL}
    assert similar_pairs(code, [STUB]) == []
