def read_total():
    raise NotImplementedError
