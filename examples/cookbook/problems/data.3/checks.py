import pandas as pd

problem = Problem("Top rows")


@problem.cases("best", count=20, ordered=True, keeps_arguments=True)
def no_ties(rng, size):
    """Returns the best rows, in order."""
    points = rng.permutation(20)[: size + 1]
    return [pd.DataFrame({"name": list("abcdefg")[: size + 1], "points": points}), size]
