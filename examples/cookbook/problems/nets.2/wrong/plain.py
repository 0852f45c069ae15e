"""The values are right, but `round` has a gradient of 0."""


def round_through(x):
    return x.round()
