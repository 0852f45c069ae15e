"""A tuple looks like a list, but has no `append`."""

mutable = "ABC"
