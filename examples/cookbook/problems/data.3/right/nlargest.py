def best(scores, n):
    return scores.nlargest(n, "points")
