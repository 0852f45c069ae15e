def double(x):
    return x + x  # the-reference-source
