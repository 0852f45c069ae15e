problem = Problem("Counting parameters", strand="basics", points=2)


@problem.cases("parameter_count", count=36, keeps_arguments=True)
def any_widths(rng, size):
    """Counts weights and biases, with no hidden layer, one, or many."""
    widest = [4, 6, 10, 30, 100, 1000][size - 1]  # Small enough to build the network and count.
    return [rng.integers(1, widest, 1 + rng.integers(1, size + 2)).tolist()]


@problem.cases("parameter_count", count=6, keeps_arguments=True)
def repeated_widths(rng, size):
    """Counts every layer of a deep stack of equal ones."""
    d, width, k = rng.integers(1, 20, 3).tolist()
    return [[d, *[width] * 2 * size, k]]
