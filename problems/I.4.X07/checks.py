from networks import random_layers

problem = Problem("Backpropagation", strand="mathematics", points=4)


@problem.cases("backprop", count=36, keeps_arguments=True)
def whole_numbers(rng, size):
    """Gives every gradient, for one layer or many, also where a pre-activation is exactly 0."""
    n, *widths = rng.integers(1, size + 2, 2 + rng.integers(1, 2 + size // 2))
    X, Y = (rng.integers(-2, 3, (n, width)) + 0.0 for width in (widths[0], widths[-1]))
    return [random_layers(rng, widths), X, Y]


@problem.cases("backprop", count=12, keeps_arguments=True)
def equal_widths(rng, size):
    """Is right when all the shapes are square, and when a unit is only just on."""
    layers, (X, Y) = random_layers(rng, [4] * (size + 1), 3), rng.normal(0, 1, (2, 4, 4)).round(3)
    layers[0][1][0] = 1e-9 - X[0] @ layers[0][0][:, 0]
    return [layers, X, Y]


@problem.cases("backprop", count=3, keeps_arguments=True)
def long_batch(rng, size):
    """Averages over all of a long batch of large integers, and leaves large gradients whole."""
    X = rng.integers(-9999, 10_000, (rng.integers(130, 160), 2))
    layers = [(W / 4, b / 4) for W, b in random_layers(rng, [2, 5, 4, 2])]
    return [layers, X, rng.normal(0, 100, X.shape).round(1)]


@problem.cases("backprop", count=3, keeps_arguments=True)
def faint_signal(rng, size):
    """Keeps its accuracy when the gradients are tiny."""
    layers = [(W, b / 2**30) for W, b in random_layers(rng, [2, 5, 4, 2])]
    return [layers, *rng.integers(-3, 4, (2, 3, 2)) / 2**30]
