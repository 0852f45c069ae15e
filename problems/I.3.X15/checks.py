problem = Problem("One fold for each unit", strand="concept", points=2)

problem.formula("slope_jump", {"v_i": "real", "w_i": "nonzero"}, points=0.5)


@problem.cases("fold_points", count=18, atol=1e-8, keeps_arguments=True)
def near_and_far(rng, size):
    """Finds each unit's fold, however far out, faint or close to the next."""
    w, v = rng.choice([-1, 1], (2, size)) * rng.integers(1, 30, (2, size)) / 10
    places = rng.choice([-900, -2, 0.5, 3], size) + rng.permutation(size) * rng.choice([1e-5, 0.11])
    b = (-w * (places + rng.choice([0, 1 / 3]))).round(7) + 0.0
    return [w, b, v / rng.choice([1, 1, 1000])]


@problem.cases("fold_points", count=60, atol=1e-8, keeps_arguments=True)
def idle_and_cancelling_units(rng, size):
    """Counts a shared fold once, and leaves out a point where the slope stays the same."""
    w, v = rng.choice([-2, -1, 1, 2], size), rng.integers(-1, 2, size) * 2.0
    b = -w * rng.integers(-1, 2, size) / 2
    return [np.where(rng.random(size) < 0.15, 0.0, w), b + 0.0, v / np.abs(w)]
