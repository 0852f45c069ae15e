from networks import random_layers

problem = Problem("A linear stack collapses", strand="theory", points=2)


@problem.cases("collapse", count=18, atol=1e-9, keeps_arguments=True)
def equal_widths(rng, size):
    """Collapses a stack of square layers, in the right order."""
    return [random_layers(rng, [rng.choice([1, 2, 2, 3])] * (size + 1))]


@problem.cases("collapse", count=24, atol=1e-9, keeps_arguments=True)
def any_widths(rng, size):
    """Collapses one layer or many, of any widths."""
    depth = [1, 2, 2, 3, 4, 9][size - 1]
    return [random_layers(rng, rng.integers(1, 5, depth + 1), decimals=size - 1)]
