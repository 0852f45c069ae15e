"""These are the right rows. Now put the highest first."""


def best(scores, n):
    return scores.nlargest(n, "points").sort_index()
