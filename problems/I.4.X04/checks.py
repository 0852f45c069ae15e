problem = Problem("A change of coordinates", strand="concept", points=3)
BENT_LINE = np.array([[0, 8], [0, 6], [0, 4], [1, 2], [2, 0], [3, 0], [4, 0]])


@problem.cases("hidden_coordinates", points=0.5, count=18, keeps_arguments=True)
def any_layer(rng, size):
    """Maps each row into hidden space."""
    n, d, m = rng.integers(1, size + 1, 3)
    return [rng.normal(0, 2, shape).round(size // 3) + 0.0 for shape in [(n, d), (d, m), m]]


def separates(v, c, H, y):
    assert np.shape(v) == H.shape[1:], f"v has shape {np.shape(v)}, not {H.shape[1:]}."
    v, c = np.asarray(v, dtype=float), np.asarray(c, dtype=float).item()
    for h, z, label in zip(H.tolist(), H @ v + c, y, strict=True):
        assert (z if label else -z) > 0, (
            f"With H = {H.tolist()} and y = {y.tolist()}, you chose v = {v.round(4).tolist()} and "
            f"c = {c:.4g}. The point {h} is of class {label}, but h·v + c = {z:.4g}."
        )


def assert_finds_plane(separating_plane, H, y):
    plane = separating_plane(H, y)
    assert len(plane) == 2, "Return a pair, (v, c)."
    separates(*plane, H, y)


@problem.check(points=1)
def separates_the_seven(bent_line_separator):
    """The line separates the seven points in hidden space."""
    assert np.shape(bent_line_separator) == (3,), "Give three numbers, (v1, v2, c)."
    *v, c = bent_line_separator
    separates(v, c, BENT_LINE, np.array([0, 0, 1, 1, 1, 0, 0]))


@problem.check(repeat=30, keeps_arguments=True)
def separates_any(separating_plane, rng, size):
    """Finds a separating hyperplane, also where one class is small."""
    m = rng.integers(1, 2 + size // 3)
    H = np.vstack([np.zeros(m), np.eye(m), rng.integers(-2, 6, (2 * size, m)).clip(min=0)])
    H = rng.permutation(H)
    score = H @ rng.choice([-2, -1, 1, 2], m)
    y = (score > rng.choice(np.unique(score)[:-1])).astype(int)
    assert_finds_plane(separating_plane, H, y)


@problem.check(keeps_arguments=True)
def narrow_gap(separating_plane, rng):
    """Carries on until it is done, where the perceptron rule needs hundreds of passes."""
    H = np.array([[0.25], [7.25], [7.5], [9.0]])
    assert_finds_plane(separating_plane, H, np.array([0, 0, 1, 1]) ^ rng.integers(2))
