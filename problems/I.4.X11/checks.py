from networks import widths_of

problem = Problem("Choosing the starting weights", strand="mathematics", points=4)
FANS = {"n_in": "positive integer", "n_out": "positive integer"}
problem.formula("glorot_variance", FANS, points=0.5)
problem.formula("he_variance", FANS, points=0.5)
problem.formula("leaky_he_variance", FANS | {"alpha": "unit interval"}, points=1)


# The messages leave out what chance decides, so that one mistake gets one hint however it is drawn.
def measured(initialise, widths, variance, seed):
    layers, again, other = (
        initialise(widths, variance, np.random.default_rng(seed + step)) for step in (0, 0, 1)
    )
    assert widths_of(layers) == widths, f"The network's widths are {widths_of(layers)}."
    before = 0
    for k, (W, b) in enumerate(layers):
        assert not np.any(b), f"The biases of layer {k + 1} are not 0."
        about = f"The weights of layer {k + 1}"
        assert np.isfinite(W).all() and np.any(W), f"{about} are all 0, or are not finite."
        assert np.array_equal(W, again[k][0]), f"{about} differ between two runs with one seed."
        if np.size(W) > 16_000:  # Each bound is at least six standard errors wide.
            assert not np.array_equal(W, other[k][0]), f"{about} are the same for another seed."
            U = W / np.sqrt(np.mean(W**2))
            assert abs(U.mean()) < 0.05, f"{about} are not centred on 0."
            ratio = W.var() / variance(*W.shape)
            rough = float(f"{ratio:.{2 if 0.9 < ratio < 1.5 else 1}g}")
            assert abs(ratio - 1) < 0.07, f"{about} have about {rough:g} times the right variance."
            pairs = [U[1:] * U[:-1], U[:, 1:] * U[:, :-1], U.flat[:16_000] * before]
            assert all(abs(p.mean()) < 0.05 for p in pairs), f"{about} repeat earlier draws."
            before = U.flat[:16_000]
    return widths


def lopsided(n_in, n_out):
    return 96 / (n_in + 4 * n_out)


def by_inputs(n_in, n_out):
    return 0.5 / n_in


@problem.cases("initialise_layers", through=measured, count=6, keeps_arguments=True)
def narrow_and_wide(rng, size):
    """Draws independent weights from `rng`, with mean 0 and the variance asked for."""
    wide = [[64, 256], [4, 256, 64, 2], [128, 128, 128]]
    widths = [[1, 1], [2, 3], [3, 1, 4, 4], *wide][size - 1]
    return [widths, by_inputs if size % 2 else lopsided, int(rng.integers(10**6))]
