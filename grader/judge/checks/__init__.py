"""The kinds of check, one in each file, from its declaration in `checks.py` to its score.

A new kind subclasses `base.Check` and has a `declare` function, which `authoring.Problem` offers
as a method. No other code asks what kind a check is.
"""
