def rotate(items):
    raise NotImplementedError
