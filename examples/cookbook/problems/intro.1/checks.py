problem = Problem("Printing")


@problem.cases("triangle")
def any_height(rng, size):
    """Prints the triangle."""
    return [int(rng.integers(1, 4 * size))]
