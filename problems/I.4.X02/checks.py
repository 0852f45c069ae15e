problem = Problem("Why no line computes XOR", strand="theory", points=3)
DIRECTIONS = [(1, 0), (0, 1), (1, 1), (-1, 1), (-2, -1), (1, -3)]


def contradicts(multipliers, points):
    weights = np.ravel(multipliers).astype(float)
    said = f"For the points {points.tolist()}, the multipliers are {weights.round(6).tolist()}."
    assert weights.size == 4, f"{said} There should be four."
    assert np.isfinite(weights).all() and weights.any(), f"{said} They must be finite, not all 0."
    assert weights.min() >= 0, f"{said} Each must be at least 0, or its inequality turns round."
    left = weights * [-1, 1, 1, -1] @ np.column_stack([points, np.ones(4)])
    terms = "{:.6g}·w1 {:+.6g}·w2 {:+.6g}·b".format(*left)
    assert abs(left).max() <= 1e-6 * weights.sum(), f"{said} The sum is {terms}, not 0."


@problem.check(points=1)
def on_the_square(xor_multipliers):
    """XOR's four inequalities add up to 0 > 0."""
    contradicts(xor_multipliers, np.array([[0, 0], [0, 1], [1, 0], [1, 1]]))


@problem.check(points=1.5, repeat=30, keeps_arguments=True)
def on_any_crossing(crossing_multipliers, rng, size):
    """The inequalities of any two crossing segments add up to 0 > 0."""
    u, v = rng.choice(DIRECTIONS, 2, replace=False)
    points = rng.integers(-2, 3, 2) + rng.integers(1, size + 2, (4, 1)) * [-u, -v, v, u] + 0.0
    points /= 4 if size > 4 else 1
    contradicts(crossing_multipliers(points), points)


problem.number("separable_gate_count", practice=False)
