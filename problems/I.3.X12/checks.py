problem = Problem("Dead on a whole box", strand="mathematics", points=3)


def layer_and_box(rng, d, m):
    """Quarters, so that every method is exact."""
    low, span = rng.integers([[-8], [0]], 7, (2, d)) / 4
    return [rng.integers(-6, 7, (d, m)) / 4, rng.integers(-8, 9, m) / 4, low, low + span]


def reached(liveliest_input, w, low, high):
    x = np.asarray(liveliest_input(w, low, high), dtype=float)
    assert x.shape == w.shape, f"The point should have shape {w.shape}, not {x.shape}."
    assert np.all((low <= x) & (x <= high)), f"The point {x} is outside the box."
    return {"x · w at the point": x @ w}


@problem.cases("liveliest_input", through=reached, count=24, keeps_arguments=True)
def best_point(rng, size):
    """Finds a point of the box at which x · w is largest."""
    W, _, low, high = layer_and_box(rng, size + 1, 1)
    return [W[:, 0], low, high]


@problem.cases("peak_on_box", count=24, keeps_arguments=True)
def small_boxes(rng, size):
    """Finds each unit's largest pre-activation."""
    return layer_and_box(rng, *rng.integers(1, size + 1, 2))


@problem.cases("peak_on_box", count=2, practice=False, keeps_arguments=True)
def too_many_corners(rng, size):
    """Works with 50 inputs, where the corners cannot all be tried."""
    return layer_and_box(rng, 50, size)


@problem.cases("dead_on_box", count=36, keeps_arguments=True)
def at_the_edge(rng, size):
    """Tells a unit that just reaches 0 from one that just misses it."""
    W, _, low, high = layer_and_box(rng, *rng.integers(1, size + 2, 2))
    peaks = np.maximum(low * W.T, high * W.T).sum(axis=1)
    nudge = rng.choice([0, -1, -1, 1], len(peaks)) * 2.0 ** -rng.choice([0, 2, 40])
    b = nudge - peaks
    if size == 4:  # With no weights, every method is exact, and no tolerance is small enough.
        W[:, 0], b[0] = 0, -1e-60
    return [W, b, low, high]
