def best(scores, n):
    return scores.sort_values("points", ascending=False).head(n)
