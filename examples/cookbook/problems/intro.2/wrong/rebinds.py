"""Assigning to `items` makes a new list, and leaves the caller's as it was."""


def rotate(items):
    items = [*items[1:], items[0]]
