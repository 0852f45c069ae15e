def round_through(x):
    raise NotImplementedError
