"""Doubling is not squaring."""


def doubled(xs):
    return [x * x for x in xs]
