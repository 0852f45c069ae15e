def triangle(n):
    raise NotImplementedError
