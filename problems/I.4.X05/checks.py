from networks import random_layers

problem = Problem("The forward pass", strand="basics", points=2)


@problem.cases("forward", count=30, keeps_arguments=True)
def any_depth(rng, size):
    """Gives every layer's pre-activation and post-activation, for one layer or many."""
    n, *widths = rng.integers(1, size + 2, 2 + rng.integers(1, size + 1))
    X = rng.normal(0, 2, (n, widths[0])).round(size // 3) + 0.0
    return [random_layers(rng, widths, size // 3), X]


@problem.cases("forward", count=12, keeps_arguments=True)
def equal_widths(rng, size):
    """Is right when all the shapes are square, and however faint the signal is."""
    scale = 1e-12 if size > 2 else 1
    layers = [(W, b * scale) for W, b in random_layers(rng, [3] * (size + 1), 2)]
    return [layers, rng.normal(0, 2, (3, 3)).round(2) * scale]


@problem.cases("forward", count=4, keeps_arguments=True)
def repeated_layer(rng, size):
    """Tells the last layer by its place, and copes with large inputs held as integers."""
    return [random_layers(rng, [3, 3], 1) * (size + 1), rng.integers(-(10**6), 10**6, (2, 3))]
