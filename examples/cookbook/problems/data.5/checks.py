import pandas as pd

problem = Problem("A bar chart")


@problem.cases("draw_totals", count=3)
def a_few_bars(rng, size):
    """Draws a bar for each label."""
    return [pd.Series(rng.integers(1, 20, size), index=list("abcdef")[:size])]
