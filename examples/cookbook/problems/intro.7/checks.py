problem = Problem("Recursion")
problem.ban("total", "sum", "for", "while")
problem.require("total", "recursion")


@problem.cases("total")
def short_lists(rng, size):
    """Adds up the list."""
    return [rng.integers(0, 10, size - 1).tolist()]
