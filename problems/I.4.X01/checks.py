problem = Problem("Gates from one perceptron", strand="basics", points=2)


@problem.cases("perceptron_output", count=36, keeps_arguments=True)
def on_and_beside_the_boundary(rng, size):
    """Outputs 1 where z is positive, however slightly, and 0 elsewhere."""
    n, d = rng.integers(1, size + 1, 2)
    X, w = rng.integers(-3, 4, (n, d)) + 0.0, rng.integers(-4, 5, d) / 2
    return [X, w, float(rng.choice([0, 0, 2.0**-30, 0.25, -1]) - rng.choice(X @ w))]


def computes(gate, table):
    assert np.shape(gate) == (3,), "A gate is three numbers, (w1, w2, b)."
    gate = np.asarray(gate, dtype=float)
    assert np.isfinite(gate).all(), "The three numbers must be finite."
    for corner, wanted in zip([(0, 0), (0, 1), (1, 0), (1, 1)], table, strict=True):
        z = gate @ [*corner, 1]
        assert abs(z) > 1e-15 * abs(gate).max(), f"The corner {corner} lies on your line."
        assert (z > 0) == wanted, f"At {corner}, z = {z:g}, but the output should be {wanted}."


@problem.check
def computes_and(and_gate):
    """`and_gate` outputs 1 only when both inputs are 1."""
    computes(and_gate, [0, 0, 0, 1])


@problem.check
def computes_or(or_gate):
    """`or_gate` outputs 0 only when both inputs are 0."""
    computes(or_gate, [0, 1, 1, 1])


@problem.check
def computes_nand(nand_gate):
    """`nand_gate` outputs 0 only when both inputs are 1."""
    computes(nand_gate, [1, 1, 1, 0])
