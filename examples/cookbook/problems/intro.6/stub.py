def powers(base):
    raise NotImplementedError
