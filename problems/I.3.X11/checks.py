problem = Problem("Dead units", strand="practice", points=2)


@problem.cases("dead_units", count=40, keeps_arguments=True)
def small_whole_numbers(rng, size):
    """Finds the units that are negative on every row."""
    n, d, m = rng.integers(1, size + 1, 3)
    return [rng.integers(-2, 3, shape).astype(float) for shape in [(n, d), (d, m), m]]


@problem.cases("dead_units", count=24, keeps_arguments=True)
def at_the_edge(rng, size):
    """Tells a unit that reaches 0 on one row from one that just misses it."""
    n, d, m = rng.choice([size + 1, 1 + 30 * (size - 1)]), size, size + 2
    X, W = rng.integers(-9, 10, (n, d)) / 4, rng.integers(-9, 10, (d, m)) / 4
    nudge = rng.choice([0, 0, -1, -1, 1], m) * 2.0 ** -rng.choice([2, 40])
    scale = 2.0**-200 if size == 4 else 1  # No tolerance is small enough.
    return [X, W * scale, (nudge - (X @ W).max(axis=0)) * scale]


@problem.cases("dead_units", count=1, keeps_arguments=True)
def one_row_in_many(rng, size):
    """Counts a unit as alive if it fires on one row in 1500."""
    X = np.r_[rng.integers(-3, 0, 1499), 1.0][:, None]
    return [X, np.ones((1, 2)), np.array([0.0, -2.0])]
