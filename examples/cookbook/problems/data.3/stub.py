def best(scores, n):
    raise NotImplementedError
