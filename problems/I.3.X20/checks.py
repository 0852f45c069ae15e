problem = Problem("A gradient check that knows about kinks", strand="practice", points=3)


@problem.cases("central_gradient", points=1, count=30, rtol=1e-6, atol=1e-9, keeps_arguments=True)
def vectors_and_matrices(rng, size):
    """Takes the central difference in each entry, with the step given."""
    x = rng.integers(-4, 5, [1, 2, 3, (2, 2), (1, 3), (3, 2)][size - 1]) / 2
    f = [np.linalg.norm, np.var, np.max][rng.integers(3)]
    return [f, x, float(rng.choice([1, 0.1, 0.01]))]


@problem.check(repeat=24, keeps_arguments=True)
def planted_bugs_and_kinks(gradient_bugs, rng, size):
    """Flags every planted bug, and no entry that is right."""
    n, scale = size + 1, [1, 1, 2e-7, 1e5, 2e-7, 1][size - 1]
    x = rng.normal(size=n).round(1)
    below, above = rng.integers(-2, 3, (2, n)) * rng.choice([1, 1, 15], n)
    past = rng.choice([-0.5, 0.5, 0, 0, 0, -1e-10, 1e-10], n)  # How far x is past each kink.

    def f(point):
        z = np.subtract(point, x) + past
        total = np.sum(np.where(z > 0, above, below) * z)
        return scale * (total + np.sin(total) / 2)

    left, right = np.where(past > 0, above, below), np.where(past < 0, below, above)
    left, right = scale * (1 + np.cos(left @ past) / 2) * np.array([left, right])
    bugs = (rng.random(n) < 0.5) & (np.abs(past) != 1e-10)
    miss = rng.choice([0.011, 0.011, 1], n) * np.maximum(np.abs([left, right]).max(0), scale / 2)
    wrong = rng.choice([np.minimum(left, right) - miss, np.maximum(left, right) + miss])
    claimed = np.where(bugs, wrong, left + rng.choice([0, 0.3, 1], n) * (right - left))
    flags = np.asarray(gradient_bugs(f, x, claimed))
    assert flags.shape == (n,), f"For {n} entries, the result has the shape {flags.shape}."
    for i in range(n):
        hair = ", a hair from a kink" if abs(past[i]) == 1e-10 and below[i] != above[i] else ""
        assert flags[i] == bugs[i], (
            f"Entry {i} has the slope {left[i]:.6g} on the left and {right[i]:.6g} on the right"
            f"{hair}. The claim {claimed[i]:.6g} is {'a bug' if bugs[i] else 'right'}, but your "
            f"verdict is {flags[i]}."
        )
