"""Doubling is not squaring."""


def double(x):
 return x * x
